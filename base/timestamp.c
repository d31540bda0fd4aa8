#include "base/timestamp.h"

#include "base/number.h"

#include <math.h>
#include <time.h>

// The years 2001 and 2286: a smaller number is more likely a duration, and a larger milliseconds.
#define EARLIEST_SECONDS 1e9
#define LATEST_SECONDS 1e10

// Skips the separator if it is there, and takes exactly `width` digits.
static bool take_field(Str *text, const char *separator, size_t width, int most, int *field) {
    uint64_t value;
    take_prefix(text, separator);
    if (text->len < width || !parse_u64(str_head(*text, width), 10, &value) || (int)value > most)
        return false;
    *field = (int)value;
    *text = str_from(*text, width);
    return true;
}

// Seconds east of UTC.
static double zone_offset(Str text) {
    if (!text.len || str_is(text, "Z"))
        return 0;
    int hours, minutes = 0;
    bool is_west = take_prefix(&text, "-");
    if ((!is_west && !take_prefix(&text, "+")) || !take_field(&text, "", 2, 23, &hours) ||
        (text.len && !take_field(&text, ":", 2, 59, &minutes)) || text.len)
        return NAN;
    return (is_west ? -60.0 : 60.0) * (60 * hours + minutes);
}

double parse_timestamp(Str text) {
    double seconds;
    if (parse_double(text, &seconds))
        return seconds >= EARLIEST_SECONDS && seconds < LATEST_SECONDS ? seconds : NAN;
    struct tm moment = {0};
    if (!take_field(&text, "", 4, 9999, &moment.tm_year) ||
        !take_field(&text, "-", 2, 12, &moment.tm_mon) ||
        !take_field(&text, "-", 2, 31, &moment.tm_mday) || !moment.tm_mon || !moment.tm_mday)
        return NAN;
    if ((take_prefix(&text, "T") || take_prefix(&text, " ")) &&
        (!take_field(&text, "", 2, 23, &moment.tm_hour) ||
         !take_field(&text, ":", 2, 59, &moment.tm_min)))
        return NAN;
    take_field(&text, ":", 2, 60, &moment.tm_sec);
    if (take_prefix(&text, ".") || take_prefix(&text, ","))
        while (is_digit(str_first(text)))
            text = str_from(text, 1);
    moment.tm_year -= 1900;
    moment.tm_mon--;
    return (double)timegm(&moment) - zone_offset(trim(text));
}

Str format_timestamp(Arena *arena, double seconds) {
    if (isnan(seconds))
        return S("");
    time_t whole = (time_t)seconds;
    struct tm moment = {0};
    gmtime_r(&whole, &moment);
    return format(arena, "%04d-%02d-%02dT%02d:%02d:%02dZ", moment.tm_year + 1900, moment.tm_mon + 1,
                  moment.tm_mday, moment.tm_hour, moment.tm_min, moment.tm_sec);
}

double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

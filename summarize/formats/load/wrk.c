// The report of wrk and wrk2.
#include "summarize/formats/load/load_report.h"

typedef struct {
    double planned_s;
    double errors, timeouts;
    bool is_wrk2;
    bool has_p99_column;   // a fork of wrk2 prints it in place of the maximum
    double last_column_ms; // of the Latency row
} Wrk;

static bool sniff(Str head) {
    return str_starts(head, "Running ") && str_has(first_line(head), " test @ ");
}

// "connect 0, read 330, write 0, timeout 0"
static void count_socket_errors(Wrk *wrk, Str list) {
    while (list.len) {
        Str item = take_until(&list, ',');
        double count = leading_number(take_last_word(&item));
        wrk->errors += count;
        if (str_is(trim(item), "timeout"))
            wrk->timeouts += count;
    }
}

// "33.67MB", in powers of 1024. NaN if it is no size.
static double bytes_of(Str text) {
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB", "PB"};
    double value;
    if (!take_double(&text, &value))
        return NAN;
    size_t power = str_index(text, units, COUNT_OF(units));
    return power < COUNT_OF(units) ? value * pow(1024, (double)power) : NAN;
}

// When every request timed out, wrk prints latencies of zero.
static double latency_ms(Str text) {
    double seconds = seconds_of(text);
    return seconds > 0 ? seconds * 1000 : NAN;
}

static void read_latency(Wrk *wrk, Values *values, Str line) {
    Str label = take_word(&line), percent = label;
    double level;
    if (str_is(label, "Latency") && isnan(wrk->last_column_ms)) {
        take_word(&line);
        take_word(&line);
        wrk->last_column_ms = latency_ms(take_word(&line));
    } else if (take_suffix(&percent, "%") && parse_double(percent, &level)) {
        set_percentile(values, level, latency_ms(line));
        if (level == 100 && isnan(values->of[VALUE_MAX_MS]))
            values->of[VALUE_MAX_MS] = latency_ms(line);
    } else if (wrk->is_wrk2 && str_is(take_word(&line), "0.950000") && leading_number(label) > 0) {
        // Only the detailed spectrum has this level, in rows of milliseconds and then a fraction.
        set_percentile(values, 95, leading_number(label));
    }
}

// `rest` is the "3.01s, 33.67MB read" after "31654 requests in".
static void read_totals(Reader *reader, Str count, Str rest) {
    reader_set_once(reader, VALUE_REQUESTS, leading_number(count));
    reader_set_once(reader, VALUE_DURATION_S, seconds_of(take_until(&rest, ',')));
    set_response_bytes(&reader->input->values, bytes_of(take_word(&rest)));
}

static void read_line(Reader *reader, Wrk *wrk, Str line) {
    Str count, rest;
    if (cut(line, " requests in ", &count, &rest))
        read_totals(reader, count, rest);
    else if (take_label(line, "Requests/sec:", &rest) && !reader_line_is_cut(reader))
        reader_set_once(reader, VALUE_RPS, leading_number(rest));
    else if (take_label(line, "Socket errors:", &rest))
        count_socket_errors(wrk, rest);
    else if (take_label(line, "Non-2xx or 3xx responses:", &rest))
        wrk->errors += leading_number(rest);
    else if (take_label(line, "Running ", &rest) && str_has(rest, " test @ "))
        wrk->planned_s = seconds_of(take_word(&rest));
    else if (take_label(line, "Thread Stats", &rest))
        wrk->has_p99_column = str_has(rest, "99%");
    else if (str_has(line, "Thread calibration:") || str_has(line, "(HdrHistogram"))
        wrk->is_wrk2 = true;
    else if (str_has(line, " threads and "))
        reader_fact(reader, "load", line);
    else
        read_latency(wrk, &reader->input->values, line);
}

// wrk times the load by the wall clock, so its duration wraps or leaps when that clock is set.
static void check_duration(Reader *reader, double planned_s) {
    enum { YEAR_S = 365 * 24 * 3600, MOST_TIMES_PLANNED = 10, SLACK_S = 600 };
    double *of = reader->input->values.of;
    if (!(of[VALUE_DURATION_S] > fmin(planned_s * MOST_TIMES_PLANNED + SLACK_S, YEAR_S)))
        return;
    Doubt *doubt = READER_DOUBT(reader, DOUBT_IMPOSSIBLE,
                                "a duration of %.3g s cannot be true of this load, so it and the "
                                "rate are not used",
                                of[VALUE_DURATION_S]);
    doubt->advice = S("was the clock set during the run?");
    reader_doubt_touches(reader, doubt, VALUE_DURATION_S);
    reader_doubt_touches(reader, doubt, VALUE_RPS);
    of[VALUE_DURATION_S] = of[VALUE_RPS] = NAN;
}

static bool read_wrk(Reader *reader) {
    Wrk wrk = {.planned_s = NAN, .last_column_ms = NAN};
    for (Str line; stream_line(reader->stream, &line);)
        read_line(reader, &wrk, line);
    if (!reader_require(reader, VALUE_REQUESTS, "its request count") ||
        !reader_require(reader, VALUE_RPS, "its Requests/sec line"))
        return false;
    Values *values = &reader->input->values;
    values->of[VALUE_ERRORS] = wrk.errors;
    if (wrk.has_p99_column)
        set_percentile(values, 99, wrk.last_column_ms);
    else
        values->of[VALUE_MAX_MS] = wrk.last_column_ms;
    round_latencies(reader, &reader->input->values, &reader->input->precisions, to_two_decimals);
    check_duration(reader, wrk.planned_s);
    // wrk2 keeps a response that is slower than its --timeout in the latencies.
    if (!wrk.is_wrk2)
        doubt_timeouts(reader, "wrk", wrk.timeouts);
    return true;
}

const Format WRK_FORMAT = {
    .kind = {"wrk", ROLE_LOAD, 1, SEVERAL_COMPETE}, .sniff = sniff, .read = read_wrk};

#include "summarize/formats/system/perf_stat_row.h"

#include "base/number.h"
#include "summarize/input/json_tree.h"

#include <math.h>

static bool is_unit(Str word) {
    static const char *const units[] = {"msec", "ns", "Joules", "MiB", "MB", "C", "Bytes", NULL};
    return str_among(word, units);
}

static bool is_count(Str text) {
    if (str_starts(text, "<not "))
        return true;
    for (size_t i = 0; i < text.len; i++)
        if (is_letter(text.data[i]) || strchr("-/:_", text.data[i]))
            return false;
    return is_digit(str_first(text));
}

static bool is_event(Str word) {
    return is_letter(str_first(word)) && !is_unit(word) && !str_has(word, " ");
}

static Str join(Str first, Str last) {
    return (Str){first.data, (size_t)(last.data + last.len - first.data)};
}

static bool is_digits(Str text) {
    uint64_t unused;
    return parse_u64(text, 10, &unused);
}

// "CPUs utilized", or in newer perf "CPUs  CPUs_utilized".
static bool is_cpus_utilized(Str metric) {
    return str_has(metric, "CPUs utilized") || str_has(metric, "CPUs_utilized");
}

// [thread or CPU] count [unit] event [cgroup], and perhaps figures in parentheses
static bool read_columns(Str line, StatRow *row) {
    Str whole = line, before_share;
    while (str_last(trim_end(line)) == ')' && cut_last(line, " (", &before_share, NULL))
        line = before_share; // "( +- 0.5% )", "(66.67%)", and old perf's "task-clock (msec)"
    row->event = take_last_word(&line);
    Str before_unit = line, unit = take_last_word(&before_unit), before_cgroup = line;
    if (is_event(unit) && !str_ends(unit, ">")) { // the last word was a cgroup
        row->cgroup = row->event;
        row->event = take_last_word(&before_cgroup);
        line = before_unit = before_cgroup;
        unit = take_last_word(&before_unit);
    }
    if (is_unit(unit)) {
        row->unit = unit;
        line = before_unit;
    }
    // A thread's or a CPU's name may precede the count, whose digit groups are one space apart.
    row->count = trim(line);
    cut_last(row->count, "  ", NULL, &row->count);
    if (!is_count(row->count))
        row->count = take_last_word(&line);
    if (!is_event(row->event) || !is_count(row->count))
        return false;
    row->place = trim(join(whole, str_head(row->count, 0)));
    return true;
}

bool stat_row_from_text(Str line, bool has_time, StatRow *row) {
    StatRow common = {.time = has_time ? take_word(&line) : S("")};
    Str rest = trim_end(line), columns = line, remark = S(""), thread_id;
    if (take_suffix(&rest, "%)"))
        cut_last(rest, "(", NULL, &common.running_pct);
    cut_last(line, " # ", &columns, &remark);
    *row = common;
    if (is_cpus_utilized(remark))
        row->cpus_utilized = take_word(&remark);
    if (!read_columns(columns, row)) {
        *row = common; // the "#" may be in a thread's name
        if (!read_columns(line, row))
            return false;
    }
    return !str_has(row->place, "#") ||
           (cut_last(row->place, "-", NULL, &thread_id) && is_digits(thread_id));
}

// "100.00", or under a decimal comma "100,00" or the two fields "100" and "00".
static bool is_percentage(const Str *fields, size_t count) {
    double value;
    Str field = fields[0];
    if (is_digits(field))
        return count > 1 && field.len <= 3 && fields[1].len == 2 && is_digits(fields[1]);
    return field.len >= 4 && !is_digit(field.data[field.len - 3]) && parse_decimal(field, &value);
}

// After the event: [cgroup,] [variance,] run time, percentage, metric, its unit
static bool read_tail(const Str *fields, size_t count, StatRow *row) {
    enum { MOST_BEFORE_RUN_TIME = 3, MOST_AFTER_IT = 7 };
    if (count > 2 && !is_digit(str_first(fields[0])))
        row->cgroup = fields[0];
    // A decimal comma cuts the metric short.
    if (count > 2 && is_cpus_utilized(fields[count - 1]) && !is_digits(fields[count - 2]))
        row->cpus_utilized = fields[count - 2];
    for (size_t i = 0; i <= MOST_BEFORE_RUN_TIME && i + 1 < count; i++) {
        if (is_digits(fields[i]) && is_percentage(fields + i + 1, count - i - 1)) {
            Str percentage = fields[i + 1];
            row->running_pct = is_digits(percentage) ? join(percentage, fields[i + 2]) : percentage;
            return count - i <= MOST_AFTER_IT;
        }
    }
    return false;
}

// [time,] [thread or CPU,] count, unit, event, and the tail
static bool row_from_fields(const Str *fields, size_t count, char separator, StatRow *row) {
    enum { LAST_EVENT_FIELD = 7 };
    size_t event = 2;
    while (event < count && !(is_event(fields[event]) && is_count(fields[event - 2]) &&
                              (!fields[event - 1].len || is_unit(fields[event - 1]))))
        event++;
    if (event >= count || event > LAST_EVENT_FIELD)
        return false;
    size_t start = 0, end = event - 2; // of the place
    *row = (StatRow){.count = fields[end], .unit = fields[event - 1], .event = fields[event]};
    Str decimals;
    if (end > 0 && cut(fields[0], ".", NULL, &decimals) && decimals.len == 9 && is_count(fields[0]))
        row->time = fields[start++];
    // A decimal comma splits a time in two fields.
    if (separator == ',' && end > start && row->unit.len && row->count.len == 2 &&
        is_digits(fields[end - 1]))
        row->count = join(fields[--end], row->count);
    if (end > start)
        row->place = join(fields[start], fields[end - 1]);
    // The terms of cpu/event=1,umask=2/ are separated by commas too.
    size_t last = event;
    Str terms;
    if (separator == ',' && cut(row->event, "/", NULL, &terms) && !str_has(terms, "/"))
        while (last + 1 < count && !str_has(fields[++last], "/"))
            continue;
    row->event = join(row->event, fields[last]);
    return read_tail(fields + last + 1, count - last - 1, row);
}

bool stat_row_from_csv(Str line, StatRow *row) {
    enum { MOST_FIELDS = 24 };
    for (const char *separator = ";\t|,:"; *separator; separator++) {
        Str fields[MOST_FIELDS], rest = line;
        size_t count = 0;
        while (rest.len && count < MOST_FIELDS) {
            Str field = trim(take_until(&rest, *separator));
            if (take_prefix(&field, "\""))
                take_suffix(&field, "\"");
            fields[count++] = trim(field);
        }
        if (row_from_fields(fields, count, *separator, row))
            return true;
    }
    return false;
}

// perf writes some figures as strings, and others as numbers.
static Str figure_text(Arena *arena, const cJSON *object, const char *key) {
    double number = json_tree_number(object, key);
    return isnan(number) ? str_copy(arena, json_tree_string(object, key))
                         : format(arena, "%.9f", number);
}

// Under a locale with decimal commas, perf's numbers are not JSON.
static Str with_decimal_points(Arena *arena, Str line) {
    char *copy = arena_copy(arena, line.data, line.len, 1);
    for (size_t i = 1; i + 1 < line.len; i++)
        if (copy[i] == ',' && is_digit(copy[i - 1]) && is_digit(copy[i + 1]))
            copy[i] = '.';
    return (Str){copy, line.len};
}

bool stat_row_from_json(Arena *arena, Str line, StatRow *row) {
    static const char *const places[] = {"thread",  "cpu", "core",   "cache",
                                         "cluster", "die", "socket", "node"};
    cJSON *object = json_tree_parse(with_decimal_points(arena, line), S(""), 0, NULL);
    *row = (StatRow){.time = figure_text(arena, object, "interval"),
                     .cgroup = figure_text(arena, object, "cgroup"),
                     .count = figure_text(arena, object, "counter-value"),
                     .unit = figure_text(arena, object, "unit"),
                     .event = figure_text(arena, object, "event"),
                     .running_pct = figure_text(arena, object, "pcnt-running")};
    for (size_t i = 0; i < COUNT_OF(places) && !row->place.len; i++)
        if (json_tree_member(object, places[i]))
            row->place = format(arena, "%s%.*s", strcmp(places[i], "cpu") == 0 ? "CPU" : "",
                                ARG(figure_text(arena, object, places[i])));
    if (is_cpus_utilized(json_tree_string(object, "metric-unit")))
        row->cpus_utilized = figure_text(arena, object, "metric-value");
    cJSON_Delete(object);
    return row->event.len && is_count(row->count);
}

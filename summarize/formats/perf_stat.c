// `perf stat` as text, CSV or JSON: CPU time from its clock event, and a counter for each other.
#include "base/input_limits.h"
#include "summarize/formats/perf_common.h"
#include "summarize/formats/perf_stat_row.h"

typedef enum { STYLE_TEXT, STYLE_TEXT_INTERVALS, STYLE_CSV, STYLE_JSON, STYLE_NONE } Style;

// Rows of one event add up: they are intervals, threads or CPUs.
typedef struct {
    Str spelled;
    double count, cpus_utilized;
} EventTotal;

typedef struct {
    Reader *reader;
    Style style;
    VEC(EventTotal) events;
    double elapsed_s, last_interval_s, user_and_system_s;
    bool has_title, is_finished, is_system_wide;
} Stat;

static Style style_of(Str line) {
    StatRow row;
    Str rest = line;
    if (str_starts(trim_start(line), "Performance counter stats for"))
        return STYLE_TEXT;
    if (str_is(take_word(&rest), "#") && str_is(take_word(&rest), "time") &&
        str_has(rest, " counts "))
        return STYLE_TEXT_INTERVALS;
    if (str_first(line) == '{')
        return has_json_key(line, "counter-value") ? STYLE_JSON : STYLE_NONE;
    bool has_percentage =
        str_has(line, "100.00") || str_has(line, "100,00") || str_has(line, "msec");
    return has_percentage && stat_row_from_csv(line, &row) ? STYLE_CSV : STYLE_NONE;
}

static bool sniff(Str head) {
    Str line = take_until(&head, '\n');
    while (head.len && (!trim(line).len || str_starts(line, "# started on")))
        line = take_until(&head, '\n');
    return style_of(line) != STYLE_NONE;
}

// A figure with decimals has its mark last; whole counts have only digit groups.
static double read_figure(Str text, bool has_decimals) {
    size_t comma = str_find_last(text, S(",")), point = str_find_last(text, S("."));
    bool comma_is_last = comma != NOT_FOUND && (point == NOT_FOUND || comma > point);
    size_t digits_after = text.len - 1 - (comma_is_last ? comma : point);
    bool ends_in_group = !has_decimals && digits_after == 3;
    double value;
    return parse_localized(text, comma_is_last != ends_in_group ? ',' : '.', &value) ? value : NAN;
}

static bool add_row(Stat *stat, const StatRow *row) {
    if (row->time.len)
        stat->last_interval_s = fmax(stat->last_interval_s, read_figure(row->time, true));
    if (str_starts(row->count, "<not "))
        return true;
    double count = read_figure(row->count, row->unit.len && !str_is(row->unit, "ns"));
    if (isnan(count))
        return LINE_FAIL(stat->reader, NAME " is not a count", ARG(row->count));
    if (perf_event_is_clock(perf_event_name(row->event))) // newer perf gives whole nanoseconds
        count /= str_is(row->unit, "msec") || count != floor(count) ? 1e3 : 1e9;
    size_t index = 0;
    while (index < stat->events.len && !str_equal(stat->events.items[index].spelled, row->event))
        index++;
    Arena *scratch = &stat->reader->scratch;
    EXTEND(scratch, &stat->events, index + 1, (EventTotal){str_copy(scratch, row->event), 0, 0});
    stat->events.items[index].count += count;
    stat->events.items[index].cpus_utilized += read_figure(row->cpus_utilized, true);
    return index < LIMIT_METRICS ||
           LINE_FAIL(stat->reader, "more events than the limit of %d", LIMIT_METRICS);
}

static bool read_text_line(Stat *stat, Str line) {
    Str rest = line, seconds = take_word(&rest);
    StatRow row;
    if (style_of(line) == STYLE_TEXT) {
        stat->is_system_wide = str_has(line, "'system wide'") || str_has(line, "'CPU(s) ");
        bool is_first = !stat->has_title && stat->style == STYLE_TEXT;
        stat->has_title = true;
        stat->is_finished = stat->style == STYLE_TEXT_INTERVALS; // --summary repeats the intervals
        return is_first || stat->is_finished ||
               LINE_FAIL(stat->reader,
                         "a second perf stat report begins in this file; keep one per run");
    }
    if (str_has(line, "seconds time elapsed")) {
        stat->elapsed_s = read_figure(seconds, true);
        stat->is_finished = true;
    } else if (str_has(line, "seconds user") || str_has(line, "seconds sys")) {
        stat->user_and_system_s = fmax(stat->user_and_system_s, 0) + read_figure(seconds, true);
    } else if (!stat->is_finished &&
               stat_row_from_text(line, stat->style == STYLE_TEXT_INTERVALS, &row)) {
        return add_row(stat, &row);
    } else if (!stat->is_finished && !str_has(line, "#")) {
        reader_strange_line(stat->reader);
    }
    return true;
}

static bool read_line(Stat *stat, Str line) {
    if (stat->style == STYLE_NONE)
        stat->style = style_of(line);
    if (str_starts(line, "# started on") && stat->events.len)
        return LINE_FAIL(stat->reader,
                         "a second perf stat report begins in this file; keep one per run");
    if (!trim(line).len || str_first(trim_start(line)) == '#' || stat->style == STYLE_NONE)
        return true;
    if (stat->style <= STYLE_TEXT_INTERVALS)
        return read_text_line(stat, line);
    StatRow row;
    if (stat->style == STYLE_JSON ? stat_row_from_json(&stat->reader->scratch, line, &row)
                                  : stat_row_from_csv(line, &row))
        return str_starts(trim_start(line), "summary") || add_row(stat, &row);
    // A line without a count adds a second metric to the one above.
    bool is_extra_metric =
        stat->style == STYLE_JSON
            ? str_last(line) == '}' && !has_json_key(line, "counter-value")
            : str_has(line, ",,,") || str_has(line, ";;;") || str_has(line, "\t\t\t");
    if (!is_extra_metric && !perf_chatter(stat->reader, line))
        reader_strange_line(stat->reader);
    return true;
}

// "context-switches" becomes context_switches, and "cycles:u" cycles_u.
static Str counter_name(Arena *arena, Str event) {
    Text name = {.arena = arena};
    for (size_t i = 0; i < event.len; i++)
        if (is_word(event.data[i]))
            text_add_char(&name, event.data[i]);
        else if (i + 1 < event.len && is_word(event.data[i + 1]))
            text_add_char(&name, '_');
    return text_str(&name);
}

static void set_values(Stat *stat) {
    Input *input = stat->reader->input;
    double cpu_s = stat->user_and_system_s, cores = NAN;
    bool has_task_clock = false;
    EACH (const EventTotal, event, stat->events) {
        Str name = perf_event_name(event->spelled);
        if (perf_event_is_clock(name) && !has_task_clock) {
            has_task_clock = str_is(name, "task-clock");
            cpu_s = event->count;
            cores = event->cpus_utilized;
        }
    }
    double window_s = !isnan(stat->last_interval_s) ? stat->last_interval_s
                      : !isnan(stat->elapsed_s)     ? stat->elapsed_s
                                                    : cpu_s / cores;
    window_s = window_s > 0 && isfinite(window_s) ? window_s : NAN;
    if (stat->is_system_wide) {
        cpu_s = NAN;
        READER_NOTE(stat->reader, NOTE_WARNING,
                    "a system-wide clock also counts idle time, so it is not used as CPU time; run "
                    "perf stat with -p");
    }
    input->values.of[VALUE_CPU_S] = cpu_s;
    input->values.of[VALUE_DURATION_S] = window_s;
    input->values.of[VALUE_CPU_CORES] = cpu_s / window_s;
    EACH (const EventTotal, event, stat->events)
        if (!perf_event_is_clock(perf_event_name(event->spelled)) &&
            !str_ends(event->spelled, "_time"))
            PUSH(stat->reader->arena, &input->counters,
                 (Counter){counter_name(stat->reader->arena, event->spelled), event->count,
                           window_s});
}

static bool read_stat(Reader *reader) {
    Stat stat = {reader, STYLE_NONE, .elapsed_s = NAN, .last_interval_s = NAN,
                 .user_and_system_s = NAN};
    for (Str line; stream_line(reader->stream, &line);)
        if (!read_line(&stat, line))
            return false;
    if (stat.style == STYLE_TEXT && !stat.is_finished)
        return LINE_FAIL(reader,
                         "the perf stat report ends without its elapsed time; it is cut off");
    if (stat.style == STYLE_TEXT_INTERVALS)
        reader_line_is_cut(reader);
    set_values(&stat);
    return stat.events.len || FILE_FAIL(reader, "perf stat counted nothing; did the process run?");
}

const Format PERF_STAT_FORMAT = {
    .kind = {"perf-stat", ROLE_CPU, 1, SEVERAL_COMPETE}, .sniff = sniff, .read = read_stat};

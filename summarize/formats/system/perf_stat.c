// `perf stat` as text, CSV or JSON: CPU time from its clock event, and a counter for each other.
#include "base/input_limits.h"
#include "summarize/formats/perf_common.h"
#include "summarize/formats/system/perf_stat_counters.h"
#include "summarize/formats/system/perf_stat_row.h"

typedef enum { STYLE_TEXT, STYLE_TEXT_INTERVALS, STYLE_CSV, STYLE_JSON, STYLE_NONE } Style;

typedef struct {
    Reader *reader;
    Style style;
    EventTotals events;
    double elapsed_s, last_interval_s, user_s, system_s;
    bool has_title, is_finished, is_system_wide, has_cgroups;
    bool has_threads; // perf may leave out their counts of zero

    size_t intervals;

    // The current interval: which counts it has had.
    Arena interval_arena;
    Interner counted;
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
        return has_json_keys(line, "counter-value") ? STYLE_JSON : STYLE_NONE;
    return stat_row_from_csv(line, &row) ? STYLE_CSV : STYLE_NONE;
}

static bool sniff(Str head) {
    Str line = take_until(&head, '\n');
    while (head.len && (!trim(line).len || str_starts(line, "# started on")))
        line = take_until(&head, '\n');
    return style_of(line) != STYLE_NONE;
}

static bool has_one_decimal(Str figure) {
    return figure.len > 2 && !is_digit(figure.data[figure.len - 2]);
}

// "CPU3", "S0", "S0-D0-C1" or "N0", where a thread would be "name-123".
static bool is_part_of_machine(Str place) {
    uint64_t number;
    if (!(take_prefix(&place, "CPU") || take_prefix(&place, "S") || take_prefix(&place, "N")) ||
        !take_u64(&place, 10, &number))
        return false;
    return !str_has(place, "-") || str_starts(place, "-D") || str_starts(place, "-C");
}

// An event that is in two groups is listed twice, and --summary lists the intervals' sums.
static bool is_repeated(Stat *stat, const StatRow *row) {
    if (!row->time.len && !isnan(stat->last_interval_s))
        return true;
    size_t known = stat->counted.strings.len;
    Str key = format(&stat->interval_arena, "%.*s\n%.*s\n%.*s", ARG(row->place), ARG(row->cgroup),
                     ARG(row->event));
    return intern(&stat->interval_arena, &stat->counted, key) < known;
}

static bool refuse_second_report(const Stat *stat) {
    return LINE_FAIL(stat->reader,
                     "a second perf stat report begins in this file; keep one per run");
}

static bool enter_interval(Stat *stat, Str time) {
    double time_s = localized_number(time, true);
    if (time_s < stat->last_interval_s)
        return refuse_second_report(stat);
    if (time.len && time_s != stat->last_interval_s) {
        arena_free(&stat->interval_arena);
        stat->counted = (Interner){0};
        stat->last_interval_s = time_s;
        stat->intervals++;
    }
    return true;
}

// Within one report, a clock that is listed twice shows the same time.
static bool check_repeated_clock(const Stat *stat, const StatRow *row, double seconds,
                                 double known_s) {
    bool is_whole = isnan(stat->last_interval_s) && !row->place.len && !row->cgroup.len;
    return !is_whole || fabs(seconds - known_s) <= seconds * 0.001 || refuse_second_report(stat);
}

static EventTotal *event_named(Stat *stat, Str spelled) {
    EACH (EventTotal, event, stat->events)
        if (str_equal(event->spelled, spelled))
            return event;
    Arena *scratch = &stat->reader->scratch;
    Str copy = str_copy(scratch, spelled);
    PUSH(scratch, &stat->events,
         (EventTotal){.spelled = copy, .parsed = perf_event(copy), .latest_s = NAN});
    return LAST(stat->events);
}

static bool add_row(Stat *stat, const StatRow *row) {
    if (!enter_interval(stat, row->time))
        return false;
    EventTotal *event = event_named(stat, row->event);
    event->intervals += row->time.len && event->latest_s != stat->last_interval_s;
    event->latest_s = stat->last_interval_s;
    if (stat->events.len > LIMIT_METRICS)
        return LINE_FAIL(stat->reader, "more events than the limit of %d", LIMIT_METRICS);
    double running_pct =
        row->running_pct.len ? localized_number(trim(row->running_pct), true) : 100;
    if (str_starts(row->count, "<not ")) {
        event->rows += running_pct == 0; // else the thread slept, and there was nothing to count
        return true;
    }
    double count = localized_number(row->count, row->unit.len && !str_is(row->unit, "ns"));
    if (isnan(count))
        return LINE_FAIL(stat->reader, NAME " is not a count", ARG(row->count));
    bool is_clock = perf_event_is_clock(event->parsed);
    if (is_clock) // newer perf gives whole nanoseconds
        count /= str_is(row->unit, "msec") || count != floor(count) ? 1e3 : 1e9;
    if (is_repeated(stat, row))
        return !is_clock || check_repeated_clock(stat, row, count, event->count);
    stat->is_system_wide |= is_part_of_machine(row->place);
    stat->has_cgroups |= row->cgroup.len > 0;
    stat->has_threads |= row->place.len && !is_part_of_machine(row->place);
    event->count += count;
    event->cpus_utilized += localized_number(row->cpus_utilized, true);
    event->cpus_rounding += has_one_decimal(row->cpus_utilized) ? 0.05 : 0;
    event->unscaled_count += count * running_pct / 100;
    event->running_pct_sum += running_pct;
    event->rows++;
    event->is_counted = true;
    return true;
}

// --table lists each run as "0.1813 (+0.0451) #####".
static bool is_row_of_runs(Str line) {
    Str seconds = take_word(&line), deviation = take_word(&line);
    return is_digit(str_first(seconds)) &&
           (str_starts(deviation, "(+") || str_starts(deviation, "(-"));
}

static bool is_remark(Str line) {
    Str first = take_word(&line);
    return !first.len || str_is(first, "#");
}

static bool read_text_line(Stat *stat, Str line) {
    // A web page indents with no-break spaces.
    for (line = trim_start(line); take_prefix(&line, "\u00a0");)
        line = trim_start(line);
    Str rest = line, seconds = take_word(&rest);
    StatRow row;
    if (style_of(line) == STYLE_TEXT) {
        stat->is_system_wide |= str_has(line, "'system wide'") || str_has(line, "'CPU(s) ");
        bool is_first = !stat->has_title && stat->style == STYLE_TEXT;
        stat->has_title = true;
        stat->is_finished = stat->style == STYLE_TEXT_INTERVALS; // --summary repeats the intervals
        return is_first || stat->is_finished || refuse_second_report(stat);
    }
    if (str_has(line, "seconds time elapsed")) {
        stat->elapsed_s = localized_number(seconds, true);
        stat->is_finished = true;
    } else if (str_has(line, "seconds user") || str_has(line, "seconds sys")) {
        *(str_has(line, "user") ? &stat->user_s : &stat->system_s) =
            localized_number(seconds, true);
    } else if (!stat->is_finished &&
               stat_row_from_text(line, stat->style == STYLE_TEXT_INTERVALS, &row)) {
        return add_row(stat, &row);
    } else if (!stat->is_finished && !str_has(line, " # ") && !is_remark(line) &&
               !is_row_of_runs(line)) {
        reader_strange_line(stat->reader);
    }
    return true;
}

// Whether a line can do without its line end.
static bool looks_whole(const Stat *stat, Str line) {
    line = trim_end(line);
    return str_ends(line, "utilized") || str_ends(line, "_per_second") || str_ends(line, "/sec") ||
           str_ends(line, ",,") || str_ends(line, ";;") || str_ends(line, "}") ||
           str_ends(line, " elapsed") || (stat->is_finished && str_ends(line, " sys"));
}

static bool read_line(Stat *stat, Str line) {
    if (stat->style == STYLE_NONE)
        stat->style = style_of(line);
    if (str_starts(line, "# started on") && stat->events.len)
        return refuse_second_report(stat);
    if ((!looks_whole(stat, line) && reader_line_is_cut(stat->reader)) || !trim(line).len)
        return true;
    if (stat->style <= STYLE_TEXT_INTERVALS)
        return read_text_line(stat, line);
    StatRow row;
    if (stat->style == STYLE_JSON ? stat_row_from_json(&stat->reader->scratch, line, &row)
                                  : stat_row_from_csv(line, &row))
        return add_row(stat, &row);
    // A line without a count adds a second metric to the one above.
    bool is_extra_metric =
        stat->style == STYLE_JSON
            ? str_last(line) == '}' && !has_json_keys(line, "counter-value")
            : str_has(line, ",,,") || str_has(line, ";;;") || str_has(line, "\t\t\t");
    if (!is_extra_metric && !is_remark(line) && !perf_chatter(stat->reader, line))
        reader_strange_line(stat->reader);
    return true;
}

// The task clock, else the CPU clock, else NULL.
static const EventTotal *find_clock(const Stat *stat) {
    const EventTotal *clock = NULL;
    EACH (const EventTotal, event, stat->events) {
        if (str_is(event->parsed.name, "task-clock"))
            return event;
        clock = !clock && perf_event_is_clock(event->parsed) ? event : clock;
    }
    return clock;
}

// The window as the file states it; NaN if it does not.
static double stated_window_s(const Stat *stat) {
    double window_s = isnan(stat->last_interval_s) ? stat->elapsed_s : stat->last_interval_s;
    EACH (const EventTotal, event, stat->events)
        if (isnan(window_s) && str_starts(event->spelled, "duration_time"))
            window_s = event->count / 1e9;
    return window_s > 0 ? window_s : NAN;
}

// The window as it follows from the number of CPUs that the clock kept busy; NaN if unknown.
static double derived_window_s(const EventTotal *clock) {
    const double most_error = 0.05;
    double window_s = clock->count / clock->cpus_utilized;
    bool is_too_coarse = clock->cpus_rounding > clock->cpus_utilized * most_error;
    return window_s > 0 && isfinite(window_s) && !is_too_coarse ? window_s : NAN;
}

// Only the text's title says so. Elsewhere, -a shows as perf's choice of cpu-clock, which then
// keeps a whole number of CPUs busy.
static bool counts_idle_time(const Stat *stat, const EventTotal *clock, double window_s) {
    double cores = clock->count / window_s;
    bool looks_so = !stat->has_title && str_is(clock->parsed.name, "cpu-clock") &&
                    fabs(cores - round(cores)) < round(cores) * 0.01;
    return !stat->has_cgroups && (stat->is_system_wide || looks_so);
}

// Keeps the events that were counted. One that an interval lacks has lost a part of its count.
static void settle_events(Stat *stat) {
    size_t kept = 0;
    EACH (const EventTotal, event, stat->events) {
        if (event->intervals < stat->intervals && !stat->has_threads)
            READER_DOUBT(stat->reader, DOUBT_DAMAGE, NAME " is in only %zu of the %zu intervals",
                         ARG(event->spelled), event->intervals, stat->intervals);
        if (event->is_counted)
            stat->events.items[kept++] = *event;
    }
    stat->events.len = kept;
}

static void set_values(Stat *stat) {
    Reader *reader = stat->reader;
    const EventTotal *clock = find_clock(stat);
    double window_s = stated_window_s(stat), cpu_s = NAN;
    bool is_derived = clock && isnan(window_s);
    if (is_derived)
        window_s = derived_window_s(clock);
    if (clock)
        cpu_s = clock->count;
    else if (!stat->is_system_wide)
        cpu_s = stat->user_s + stat->system_s;

    if (clock && counts_idle_time(stat, clock, window_s)) {
        cpu_s = NAN;
        stat->is_system_wide = true;
        READER_DOUBT(reader, DOUBT_READING,
                     "a system-wide clock also counts idle time, so it is not used as CPU time")
            ->advice = S("run perf stat with -p and -e task-clock");
    } else if (isnan(window_s) && clock && str_is(clock->parsed.name, "cpu-clock")) {
        READER_DOUBT(reader, DOUBT_READING,
                     "does not tell how long perf stat counted, nor whether cpu-clock is "
                     "system-wide and so includes idle time")
            ->advice = S("add -e duration_time");
    } else if (isnan(window_s)) {
        READER_DOUBT(
            reader, DOUBT_READING,
            "does not tell how long perf stat counted, so it is taken to cover the whole load")
            ->advice = S("add -e duration_time");
    } else if (is_derived && clock->cpus_rounding > 0) {
        READER_DOUBT(reader, DOUBT_READING,
                     "tells how long perf stat counted only to within %.1f%%",
                     clock->cpus_rounding / clock->cpus_utilized * 100)
            ->advice = S("add -e duration_time");
    }
    reader->input->values.of[VALUE_CPU_S] = cpu_s;
    reader->input->values.of[VALUE_DURATION_S] = window_s;
    reader->input->values.of[VALUE_CPU_CORES] = cpu_s / window_s;
    stat_add_counters(reader, stat->events, window_s, stat->is_system_wide);
}

static bool read_stat(Reader *reader) {
    Stat stat = {reader,        STYLE_NONE,     .elapsed_s = NAN, .last_interval_s = NAN,
                 .user_s = NAN, .system_s = NAN};
    bool ok = true;
    for (Str line; ok && stream_line(reader->stream, &line);) {
        ok = read_line(&stat, line);
        // In the text styles, no-break spaces can be a locale's digit groups.
        if (stat.style == STYLE_TEXT || stat.style == STYLE_TEXT_INTERVALS)
            reader->stream->makes_spaces_plain = false;
    }
    arena_free(&stat.interval_arena);
    if (!ok)
        return false;
    if (stat.style == STYLE_TEXT && !stat.is_finished)
        return LINE_FAIL(reader,
                         "the perf stat report ends without its elapsed time; it is cut off");
    settle_events(&stat);
    set_values(&stat);
    return stat.events.len || !isnan(stat.user_s + stat.system_s) ||
           FILE_FAIL(reader, "perf stat counted nothing; did the process run?");
}

const Format PERF_STAT_FORMAT = {.kind = {"perf-stat", ROLE_CPU, 1, SEVERAL_COMPETE},
                                 .sniff = sniff,
                                 .read = read_stat,
                                 .may_start_with_row = true};

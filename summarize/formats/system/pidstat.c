// pidstat: the mean CPU use of the listed processes together, and their peak resident memory.
#include "summarize/formats/reading.h"

typedef enum { PROCESS, USER_PCT, SYSTEM_PCT, CPU_PCT, RESIDENT, FIGURE_COUNT } Figure;

static const char *const TITLES[FIGURE_COUNT] = {"PID", "%usr", "%system", "%CPU", "RSS"};

// An interval's rows follow their own heading, or else begin again with the same process.
typedef struct {
    Reader *reader;

    // The current table. Columns count from after the clock; NOT_FOUND if absent.
    size_t columns[FIGURE_COUNT], column_count;
    size_t clock_words; // 0 where the heading has "# Time" instead
    Str heading_clock;
    bool is_average;
    double first_process, resident_kib;

    double sums_pct[FIGURE_COUNT], cpu_intervals, peak_kib;
    size_t rows;
    bool spans_no_time;
    double highest_pct; // of any row

    // The last clock in a table of CPU use, and how many intervals had ended by then.
    double clock_s, clock_intervals;
    Doubles interval_lengths_s;
} Pidstat;

static bool is_title(Str line) {
    return str_starts(line, "Linux ") && str_ends(trim_end(line), " CPU)");
}

static bool is_heading(Str line) {
    return (str_has(line, " PID ") || str_has(line, " TGID ")) &&
           str_ends(trim_end(line), " Command");
}

static bool sniff(Str head) {
    Str line = take_until(&head, '\n');
    return is_title(line) && is_heading(first_line(trim_start(head)));
}

// "Average:" is translated, and French puts a blank before the colon.
static bool is_average(Str line) {
    return str_last(take_word(&line)) == ':' || str_is(take_word(&line), ":");
}

// Depending on the locale, a clock is one word or several: "04:10:18 AM", "07시 27분 58초".
static Str take_clock(Str *line, size_t words) {
    Str whole = *line = trim_start(*line);
    take_word(line);
    for (size_t taken = 1;; taken++) {
        Str rest = *line, word = take_word(&rest);
        double number;
        bool goes_on = str_equal_fold(word, S("AM")) || str_equal_fold(word, S("PM")) ||
                       (is_digit(str_first(word)) && !parse_double(word, &number));
        if (words ? taken == words : !goes_on)
            return str_head(whole, whole.len - line->len);
        *line = rest;
    }
}

// Seconds from hours, minutes and seconds in any locale's dress, or from those since the epoch.
static double clock_seconds(Str clock) {
    double seconds = 0, part = 0;
    for (size_t i = 0; i < clock.len; i++) {
        if (!is_digit(clock.data[i]))
            continue;
        if (i > 0 && !is_digit(clock.data[i - 1])) {
            seconds = (seconds + part) * 60;
            part = 0;
        }
        part = part * 10 + (clock.data[i] - '0');
    }
    return seconds + part;
}

// A heading bears the time at which its interval began, and a row the time at which it ended.
// Differences are taken on a 12-hour dial, which spares reading AM and PM, and passes midnight.
static void time_intervals(Pidstat *pidstat, Str clock, double intervals_ended) {
    enum { DIAL_S = 12 * 3600 };
    if (pidstat->columns[CPU_PCT] == NOT_FOUND || pidstat->is_average)
        return;
    double clock_s = clock_seconds(clock);
    double passed_s = fmod(clock_s - pidstat->clock_s + 2 * DIAL_S, DIAL_S);
    if (intervals_ended > pidstat->clock_intervals && passed_s >= 0)
        PUSH(&pidstat->reader->scratch, &pidstat->interval_lengths_s,
             passed_s / (intervals_ended - pidstat->clock_intervals));
    pidstat->clock_s = clock_s;
    pidstat->clock_intervals = intervals_ended;
}

// The median interval is proof against clocks that are cut to the second, or set on the way.
static double window_seconds(const Pidstat *pidstat) {
    Doubles lengths_s = pidstat->interval_lengths_s;
    if (lengths_s.len == 0)
        return NAN;
    SORT(lengths_s, compare_doubles);
    double interval_s = lengths_s.items[(lengths_s.len - 1) / 2];
    return interval_s > 0 ? interval_s * pidstat->cpu_intervals : NAN;
}

static void begin_interval(Pidstat *pidstat) {
    pidstat->cpu_intervals += pidstat->columns[CPU_PCT] != NOT_FOUND && !pidstat->is_average;
    pidstat->first_process = NAN;
    pidstat->resident_kib = 0;
}

// An interval in which no process ran has a heading and no rows; it counts, as in pidstat's
// average.
static void read_heading(Pidstat *pidstat, Str line) {
    static const char *const first_titles[] = {"UID", "USER", "PID", "TGID", "", NULL};
    Str titles = line;
    pidstat->clock_words = pidstat->column_count = 0;
    for (Str rest = line; !str_among(take_word(&rest), first_titles); titles = rest)
        pidstat->clock_words++;
    pidstat->heading_clock =
        str_copy(&pidstat->reader->scratch, trim(str_head(line, line.len - titles.len)));
    pidstat->clock_words *= str_first(line) != '#';
    pidstat->is_average = is_average(line);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        pidstat->columns[i] = NOT_FOUND;
    for (Str title; (title = take_word(&titles)).len && !str_is(title, "Command");) {
        size_t figure = str_is(title, "TGID") ? PROCESS : str_index(title, TITLES, FIGURE_COUNT);
        if (figure < FIGURE_COUNT)
            pidstat->columns[figure] = pidstat->column_count;
        pidstat->column_count++;
    }
    if (pidstat->clock_words)
        time_intervals(pidstat, pidstat->heading_clock, pidstat->cpu_intervals);
    begin_interval(pidstat);
}

// With --human, shares end in "%" and sizes in a unit; plain sizes are in KiB.
static bool parse_cell(Str cell, double *value) {
    static const char *const endings[] = {"%", "k", "M", "G", "T"};
    static const double scales[] = {1, 1, 1 << 10, 1 << 20, 1 << 30};
    size_t ending = 0;
    while (ending < COUNT_OF(endings) && !take_suffix(&cell, endings[ending]))
        ending++;
    if (!parse_decimal(str_is(cell, "-") ? S("0") : cell, value))
        return false;
    *value *= ending < COUNT_OF(scales) ? scales[ending] : 1;
    return true;
}

static bool read_row(Pidstat *pidstat, Str cells) {
    Str clock = take_clock(&cells, pidstat->clock_words);
    double row[FIGURE_COUNT] = {0};
    for (size_t column = 0; column < pidstat->column_count; column++) {
        Str cell = take_word(&cells);
        for (size_t i = 0; i < FIGURE_COUNT; i++)
            if (pidstat->columns[i] == column && !parse_cell(cell, &row[i]))
                return false;
    }
    if (!trim(cells).len || pidstat->is_average)
        return false;
    if (row[PROCESS] == 0) // a thread, which repeats a part of its process's row
        return true;
    if (row[PROCESS] == pidstat->first_process)
        begin_interval(pidstat);
    if (isnan(pidstat->first_process))
        pidstat->first_process = row[PROCESS];
    time_intervals(pidstat, clock, pidstat->cpu_intervals);
    for (size_t i = USER_PCT; i <= CPU_PCT; i++) {
        pidstat->sums_pct[i] += row[i];
        pidstat->highest_pct = fmax(pidstat->highest_pct, fabs(row[i]));
    }
    pidstat->resident_kib += row[RESIDENT];
    if (pidstat->columns[RESIDENT] != NOT_FOUND)
        pidstat->peak_kib = fmax(pidstat->peak_kib, pidstat->resident_kib);
    pidstat->spans_no_time &= str_equal(clock, pidstat->heading_clock);
    pidstat->rows++;
    return true;
}

// With -I, %CPU is a share of the machine, which shows in that %usr and %system are not.
static double mean_cores(const Pidstat *pidstat, double cpus) {
    const double *sums = pidstat->sums_pct;
    bool is_of_machine = sums[USER_PCT] + sums[SYSTEM_PCT] > sums[CPU_PCT] * 1.5;
    return pidstat->cpu_intervals > 0
               ? sums[CPU_PCT] * (is_of_machine ? cpus : 1) / pidstat->cpu_intervals / 100
               : NAN;
}

// A counter that wraps gives an absurd share. Honest rows overshoot a little, since ticks are
// coarse.
static void set_cpu_use(Reader *reader, const Pidstat *pidstat) {
    const double row_leeway = 1.5, mean_leeway = 1.1;
    double *of = reader->input->values.of;
    double cpus = of[VALUE_CPUS], cores = mean_cores(pidstat, cpus);
    if (pidstat->spans_no_time && pidstat->cpu_intervals > 0) {
        READER_DOUBT(
            reader, DOUBT_READING,
            "without an interval, pidstat averages since boot, so its CPU figure is not used")
            ->advice = S("run it as " CODE("pidstat -p PID 1"));
    } else if (pidstat->highest_pct / 100 > cpus * row_leeway || cores > cpus * mean_leeway) {
        Doubt *doubt =
            READER_DOUBT(reader, DOUBT_IMPOSSIBLE,
                         "a use of %.3g cores cannot be true of a host with %.0f, so pidstat's CPU "
                         "figure is not used",
                         fmax(pidstat->highest_pct / 100, cores), cpus);
        doubt->advice = S("a counter may have wrapped");
        reader_doubt_touches(reader, doubt, VALUE_CPU_CORES);
        reader_doubt_touches(reader, doubt, VALUE_CPU_S);
    } else {
        of[VALUE_CPU_CORES] = cores;
        of[VALUE_DURATION_S] = window_seconds(pidstat);
    }
}

static bool read_pidstat(Reader *reader) {
    Pidstat pidstat = {.reader = reader, .peak_kib = NAN, .spans_no_time = true, .clock_s = NAN};
    Values *values = &reader->input->values;
    for (Str line, rest; stream_line(reader->stream, &line);) {
        if (is_title(line) && cut_last(line, "(", NULL, &rest)) {
            reader_set_once(reader, VALUE_CPUS, leading_number(rest));
        } else if (is_heading(line)) {
            read_heading(&pidstat, line);
        } else if (!is_average(line) && trim(line).len) {
            reader_line_is_cut(reader);
            if (!read_row(&pidstat, line))
                reader_strange_line(reader);
        }
    }
    if (pidstat.rows == 0)
        return FILE_FAIL(reader, "pidstat listed no process");
    set_cpu_use(reader, &pidstat);
    values->of[VALUE_RSS_PEAK_BYTES] = pidstat.peak_kib * 1024;
    return true;
}

const Format PIDSTAT_FORMAT = {
    .kind = {"pidstat", ROLE_CPU, 4, SEVERAL_COMPETE}, .sniff = sniff, .read = read_pidstat};

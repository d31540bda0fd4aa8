// pidstat: the mean CPU use of the listed processes together, and their peak resident memory.
#include "summarize/formats/reading.h"

// Readings with the same clock time belong together, whichever table they stand in.
typedef struct {
    double cpu_pct, rss_kib;
} Reading;

typedef struct {
    Reader *reader;
    size_t cpu_column, rss_column, process_column; // after the clock; NOT_FOUND if absent
    size_t figure_columns;
    Interner clocks;
    VEC(Reading) readings;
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

// A 24-hour or epoch clock, a 12-hour clock with its AM or PM, or "# Time" in a heading.
static Str take_clock(Str *line) {
    take_label(*line, "#", line);
    Str clock = take_word(line), rest = *line, next = take_word(&rest);
    if (str_is(next, "AM") || str_is(next, "PM"))
        *line = rest;
    return clock;
}

static void read_heading(Pidstat *pidstat, Str titles) {
    pidstat->cpu_column = pidstat->rss_column = pidstat->process_column = NOT_FOUND;
    size_t column = 0;
    for (Str title; !str_is(title = take_word(&titles), "Command") && title.len; column++)
        if (str_is(title, "%CPU"))
            pidstat->cpu_column = column;
        else if (str_is(title, "RSS"))
            pidstat->rss_column = column;
        else if (str_is(title, "PID") || str_is(title, "TGID"))
            pidstat->process_column = column;
    pidstat->figure_columns = column;
}

static bool read_row(Pidstat *pidstat, Str clock, Str cells) {
    Reading row = {NAN, NAN};
    bool is_thread = false;
    for (size_t column = 0; column < pidstat->figure_columns; column++) {
        Str cell = take_word(&cells);
        is_thread |= column == pidstat->process_column && (str_is(cell, "-") || str_is(cell, "0"));
        if ((column == pidstat->cpu_column && !parse_decimal(cell, &row.cpu_pct)) ||
            (column == pidstat->rss_column && !parse_decimal(cell, &row.rss_kib)))
            return false;
    }
    if (!trim(cells).len)
        return false;
    if (is_thread) // repeats a part of its process's row
        return true;
    Arena *scratch = &pidstat->reader->scratch;
    uint32_t id = intern(scratch, &pidstat->clocks, clock);
    EXTEND(scratch, &pidstat->readings, (size_t)id + 1, (Reading){NAN, NAN});
    Reading *sum = &pidstat->readings.items[id];
    sum->cpu_pct = isnan(row.cpu_pct) ? sum->cpu_pct : fmax(sum->cpu_pct, 0) + row.cpu_pct;
    sum->rss_kib = isnan(row.rss_kib) ? sum->rss_kib : fmax(sum->rss_kib, 0) + row.rss_kib;
    return true;
}

static bool read_pidstat(Reader *reader) {
    Pidstat pidstat = {.reader = reader};
    Values *values = &reader->input->values;
    for (Str line, rest; stream_line(reader->stream, &line);) {
        if (is_title(line) && cut_last(line, "(", NULL, &rest)) {
            if (!reader_set_once(reader, VALUE_CPUS, leading_number(rest)))
                return false;
            continue;
        }
        rest = line;
        Str clock = take_clock(&rest);
        if (is_heading(line))
            read_heading(&pidstat, rest);
        else if (is_digit(str_first(clock)) && !read_row(&pidstat, clock, rest)) // not an average
            reader_strange_line(reader);
    }
    double sum_pct = 0, count = 0;
    EACH (const Reading, reading, pidstat.readings) {
        sum_pct += fmax(reading->cpu_pct, 0);
        count += !isnan(reading->cpu_pct);
        values->of[VALUE_RSS_PEAK_BYTES] =
            fmax(values->of[VALUE_RSS_PEAK_BYTES], reading->rss_kib * 1024);
    }
    values->of[VALUE_CPU_CORES] = count > 0 ? sum_pct / count / 100 : NAN;
    return pidstat.readings.len || FILE_FAIL(reader, "pidstat listed no process");
}

const Format PIDSTAT_FORMAT = {
    .kind = {"pidstat", ROLE_CPU, 4, SEVERAL_COMPETE}, .sniff = sniff, .read = read_pidstat};

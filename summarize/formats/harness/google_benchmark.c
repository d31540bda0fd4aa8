// Google Benchmark: its JSON, and its console's table.
#include "summarize/formats/harness/repeats.h"

typedef struct {
    Str name;
    double wall_us, cpu_us;
    double count; // iterations; for an aggregate, repetitions
} Timing;

typedef VEC(Timing) Timings;

// Unless they are fixed, it first tries 1, 10, 100 and so on, until it can predict how many fill
// its time with 40% to spare.
static double trial_iterations(Timing timing) {
    double last = pow(10, floor(log10(timing.count / 1.4)));
    return str_has(timing.name, "/iterations:") || last < 1 ? 0 : (10 * last - 1) / 9;
}

// `rows` are single repetitions, in their order.
static void add_timed_cpu(Reader *reader, Timings rows) {
    double cpu_us = 0;
    EACH (const Timing, row, rows) {
        bool is_first = row == rows.items || !str_equal(row[-1].name, row->name);
        cpu_us += row->cpu_us * (row->count + (is_first ? trial_iterations(*row) : 0));
    }
    if (cpu_us > 0)
        reader_fact(reader, FACT_OF_TIMED_CPU, format(&reader->scratch, "%.9g", cpu_us / 1e6));
}

static void add_timing(Reader *reader, Timing timing) {
    Repeat *repeat = add_repeat(reader, timing.name);
    repeat->values.of[VALUE_WALL_US_PER_REQ] = timing.wall_us;
    set_per_request(reader, repeat, COUNTER_CPU_US, timing.cpu_us);
}

static void add_single(Reader *reader, Timings *singles, Timing timing) {
    add_timing(reader, timing);
    PUSH(&reader->scratch, singles, timing);
}

// A mean stands in for repetitions that were not reported, as one repeat.
static void add_means(Reader *reader, Timings means) {
    EACH (const Timing, mean, means) {
        const Benchmark *known = input_benchmark(reader->input, mean->name);
        bool has_own_rows = known && known->unlisted_repeats == 0 &&
                            known->repeats.items[0].values.of[VALUE_ERRORS] == 0;
        if (has_own_rows || (known && (double)known->repeats.len >= mean->count))
            continue;
        add_timing(reader, *mean);
        if (mean->count > 1 && mean->count <= INT32_MAX)
            input_benchmark(reader->input, mean->name)->unlisted_repeats += (size_t)mean->count - 1;
        READER_DOUBT(reader, DOUBT_READING,
                     "only the mean of the repetitions is reported, which counts as one run");
    }
}

static bool read_json_row(Reader *reader, const cJSON *row, Timings *singles, Timings *means) {
    Str name = json_tree_string(row, "run_name"), unit = json_tree_string(row, "time_unit");
    bool is_aggregate = str_is(json_tree_string(row, "run_type"), "aggregate");
    if (!name.len)
        name = json_tree_string(row, "name");
    if (is_aggregate && !str_is(json_tree_string(row, "aggregate_name"), "mean"))
        return true;
    Timing timing = {.name = name,
                     .wall_us = json_tree_number(row, "real_time") * microseconds_per(unit),
                     .cpu_us = json_tree_number(row, "cpu_time") * microseconds_per(unit),
                     .count = json_tree_number(row, is_aggregate ? "repetitions" : "iterations")};
    if (cJSON_IsTrue(json_tree_member(row, "error_occurred")))
        add_failure(reader, name, json_tree_string(row, "error_message"));
    else if (cJSON_IsTrue(json_tree_member(row, "skipped")))
        note_skipped(reader, name);
    else if (isnan(timing.wall_us) || isnan(timing.cpu_us))
        return FILE_FAIL(reader, NAME " lacks its real_time, cpu_time or time_unit", ARG(name));
    else if (is_aggregate)
        PUSH(&reader->scratch, means, timing);
    else
        add_single(reader, singles, timing);
    return true;
}

static bool read_json(Reader *reader, const cJSON *report) {
    const cJSON *rows = json_tree_member(report, "benchmarks"), *row;
    Timings singles = {0}, means = {0};
    bool ok = true;
    cJSON_ArrayForEach(row, rows) {
        ok = ok && read_json_row(reader, row, &singles, &means);
    }
    add_timed_cpu(reader, singles);
    add_means(reader, means);
    reader_fact(reader, "host", json_tree_string(json_tree_member(report, "context"), "host_name"));
    return ok && check_benchmarks(reader);
}

static bool sniff_console(Str head) {
    Str line = first_line(head);
    return str_starts(line, "Benchmark ") && str_is(take_word(&line), "Benchmark") &&
           str_is(take_word(&line), "Time") && str_is(take_word(&line), "CPU") &&
           str_is(take_word(&line), "Iterations");
}

static double take_time_us(Str *text) {
    double value;
    if (!parse_double(take_word(text), &value))
        return NAN;
    return value * microseconds_per(take_word(text));
}

// A name may hold spaces, so it ends where two times and a count follow.
static bool parse_row(Str line, Timing *timing) {
    for (Str rest = line; take_word(&rest).len;) {
        Str figures = rest;
        timing->name = str_head(line, line.len - rest.len);
        timing->wall_us = take_time_us(&figures);
        timing->cpu_us = take_time_us(&figures);
        if (!isnan(timing->wall_us + timing->cpu_us) &&
            parse_double(take_word(&figures), &timing->count)) {
            timing->name = trim(timing->name);
            return true;
        }
    }
    return false;
}

static bool is_statistic(Timing row, Timing mean, const char *suffix) {
    return take_suffix(&row.name, suffix) && str_equal(row.name, mean.name) &&
           row.count == mean.count;
}

// A benchmark's own name may end in _mean. A true mean has its median or deviation next, and all
// the rows of its set count the repetitions.
static void add_rows(Reader *reader, Timings rows) {
    Timings singles = {0}, means = {0};
    for (size_t i = 0; i < rows.len; i++) {
        Timing mean = rows.items[i];
        if (i + 1 == rows.len || !take_suffix(&mean.name, "_mean") ||
            !(is_statistic(rows.items[i + 1], mean, "_median") ||
              is_statistic(rows.items[i + 1], mean, "_stddev"))) {
            add_single(reader, &singles, rows.items[i]);
            continue;
        }
        PUSH(&reader->scratch, &means, mean);
        const char *prefix = format(&reader->scratch, "%.*s_", ARG(mean.name)).data;
        while (i + 1 < rows.len && str_starts(rows.items[i + 1].name, prefix) &&
               rows.items[i + 1].count == mean.count && !str_ends(rows.items[i + 1].name, "_mean"))
            i++;
    }
    add_timed_cpu(reader, singles);
    add_means(reader, means);
}

static bool read_console(Reader *reader) {
    Timings rows = {0};
    for (Str line; stream_line(reader->stream, &line) && !reader_line_is_cut(reader);) {
        Str name, reason;
        Timing row;
        if (cut(line, " ERROR OCCURRED: '", &name, &reason)) {
            take_suffix(&reason, "'");
            add_failure(reader, trim(name), reason);
        } else if (cut(line, " SKIPPED: '", &name, NULL)) {
            note_skipped(reader, trim(name));
        } else if (parse_row(line, &row)) {
            row.name = str_copy(&reader->scratch, row.name);
            PUSH(&reader->scratch, &rows, row);
        }
    }
    add_rows(reader, rows);
    return check_benchmarks(reader);
}

const Format GOOGLE_BENCHMARK_FORMAT = {
    .kind = {"google-benchmark", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
    .json_keys = {"context mhz_per_cpu"},
    .read_tree = read_json,
    .follows_chatter = true};

const Format GOOGLE_BENCHMARK_TEXT_FORMAT = {
    .kind = {"google-benchmark-text", ROLE_HARNESS, RANK_OF_CONSOLE, SEVERAL_COMPETE},
    .sniff = sniff_console,
    .read = read_console,
    .follows_chatter = true};

// Google Benchmark: its JSON, and its console's table.
#include "summarize/formats/harness/repeats.h"

typedef enum { ROW_REPETITION, ROW_MEAN, ROW_DEVIATION, ROW_FAILURE } RowKind;

typedef struct {
    RowKind kind;
    Str name;
    double family; // tells benchmarks of one name apart
    Figure wall_us, cpu_us;
    double count; // iterations; for an aggregate, repetitions
    Str failure;
} Timing;

typedef VEC(Timing) Timings;

// Unless they are fixed, it first tries 1, 10, 100 and so on, until it can predict how many fill
// its time with 40% to spare.
static double trial_iterations(Timing timing) {
    double last = pow(10, floor(log10(timing.count / 1.4)));
    return str_has(timing.name, "/iterations:") || last < 1 ? 0 : (10 * last - 1) / 9;
}

static void add_timed_cpu(Reader *reader, Timings rows) {
    double cpu_us = 0;
    EACH (const Timing, row, rows) {
        bool is_first = row == rows.items || !str_equal(row[-1].name, row->name);
        if (row->kind == ROW_REPETITION)
            cpu_us += row->cpu_us.value * (row->count + (is_first ? trial_iterations(*row) : 0));
    }
    if (cpu_us > 0)
        reader_fact(reader, FACT_OF_TIMED_CPU, format(&reader->scratch, "%.9g", cpu_us / 1e6));
}

// A family's index changes when another is added, so namesakes are numbered among themselves.
static void number_namesakes(Arena *arena, Timings rows) {
    Interner names = {0}, benchmarks = {0};
    size_t *counts = NEW_ARRAY(arena, size_t, rows.len), // by name
        *numbers = NEW_ARRAY(arena, size_t, rows.len);   // by benchmark, from 1
    EACH (Timing, row, rows) {
        uint32_t name = intern(arena, &names, row->name),
                 benchmark = intern(arena, &benchmarks, format(arena, "%u %g", name, row->family));
        if (!numbers[benchmark])
            numbers[benchmark] = ++counts[name];
        row->name = numbered_name(arena, row->name, numbers[benchmark] - 1);
    }
}

static void add_timing(Reader *reader, Timing timing) {
    Repeat *repeat = add_repeat(reader, (BenchmarkId){.name = timing.name});
    set_figure(reader, repeat, ELAPSED_TIME, timing.wall_us);
    set_figure(reader, repeat, &CPU_COST, timing.cpu_us);
}

// A mean stands in for repetitions that were not reported, as one repeat. `next` may be NULL.
static void add_mean(Reader *reader, Timing mean, const Timing *next) {
    Benchmark *known =
        input_add_benchmark(reader->arena, reader->input, (BenchmarkId){.name = mean.name});
    bool has_own_rows = known->repeats.len && known->unlisted_repeats == 0 &&
                        known->repeats.items[0].values.of[VALUE_ERRORS] == 0;
    if (has_own_rows || (known->repeats.len && (double)known->repeats.len >= mean.count))
        return;
    if (mean.count > 1 && mean.count <= INT32_MAX)
        known->unlisted_repeats += (size_t)mean.count - 1;
    if (next && next->kind == ROW_DEVIATION && str_equal(next->name, mean.name)) {
        mean.wall_us.spread = spread_of_mean(next->wall_us.value, mean.count);
        mean.cpu_us.spread = spread_of_mean(next->cpu_us.value, mean.count);
    }
    add_timing(reader, mean);
    READER_DOUBT(reader, DOUBT_READING,
                 "only the mean of the repetitions is reported, which counts as one run");
}

static bool add_rows(Reader *reader, Timings rows) {
    number_namesakes(&reader->scratch, rows);
    add_timed_cpu(reader, rows);
    EACH (const Timing, row, rows)
        if (row->kind == ROW_FAILURE)
            add_failure(reader, (BenchmarkId){.name = row->name}, row->failure);
        else if (row->kind == ROW_REPETITION)
            add_timing(reader, *row);
        else if (row->kind == ROW_MEAN)
            add_mean(reader, *row, row == LAST(rows) ? NULL : row + 1);
    return finish_benchmarks(reader);
}

// It names no processor, but the sizes of the caches tell most apart.
static void add_cache(Text *caches, double level, double kibibytes) {
    text_add_item(caches, ", ", format(caches->arena, "L%g %g KiB", level, kibibytes));
}

static void note_clock(Reader *reader, double mhz) {
    if (mhz > 0)
        reader_fact(reader, FACT_OF_CLOCK, format(&reader->scratch, "%.0f MHz", mhz));
}

static void read_context(Reader *reader, const cJSON *context) {
    const cJSON *list = json_tree_member(context, "caches"), *cache;
    Text caches = {.arena = &reader->scratch};
    cJSON_ArrayForEach(cache, list) {
        add_cache(&caches, json_tree_number(cache, "level"),
                  json_tree_number(cache, "size") / 1024);
    }
    reader_fact(reader, "host", json_tree_string(context, "host_name"));
    note_machine(reader, text_str(&caches), json_tree_number(context, "num_cpus"));
    if (!cJSON_IsTrue(json_tree_member(context, "cpu_scaling_enabled")))
        note_clock(reader, json_tree_number(context, "mhz_per_cpu"));
}

static bool read_json_row(Reader *reader, const cJSON *row, Timings *rows) {
    Str name = json_tree_string(row, "run_name"),
        aggregate = json_tree_string(row, "aggregate_name");
    double unit_us = microseconds_per(json_tree_string(row, "time_unit"));
    bool is_aggregate = str_is(json_tree_string(row, "run_type"), "aggregate");
    if (is_aggregate && !str_is(aggregate, "mean") && !str_is(aggregate, "stddev"))
        return true;
    Timing timing = {.name = name.len ? name : json_tree_string(row, "name"),
                     .family = json_tree_number(row, "family_index"),
                     .wall_us = {json_tree_number(row, "real_time") * unit_us},
                     .cpu_us = {json_tree_number(row, "cpu_time") * unit_us},
                     .count = json_tree_number(row, is_aggregate ? "repetitions" : "iterations"),
                     .failure = json_tree_string(row, "error_message")};
    if (is_aggregate)
        timing.kind = str_is(aggregate, "mean") ? ROW_MEAN : ROW_DEVIATION;
    if (cJSON_IsTrue(json_tree_member(row, "error_occurred"))) {
        timing.kind = ROW_FAILURE;
    } else if (cJSON_IsTrue(json_tree_member(row, "skipped"))) {
        note_skipped(reader, timing.name);
        return true;
    } else if (isnan(timing.wall_us.value + timing.cpu_us.value) && timing.kind != ROW_DEVIATION) {
        return FILE_FAIL(reader, NAME " lacks its real_time, cpu_time or time_unit",
                         ARG(timing.name));
    }
    PUSH(&reader->scratch, rows, timing);
    return true;
}

static bool read_json(Reader *reader, const cJSON *report) {
    const cJSON *list = json_tree_member(report, "benchmarks"), *row;
    Timings rows = {0};
    cJSON_ArrayForEach(row, list) {
        if (!read_json_row(reader, row, &rows))
            return false;
    }
    read_context(reader, json_tree_member(report, "context"));
    return add_rows(reader, rows);
}

static bool is_header(Str line) {
    return str_starts(line, "Benchmark ") && str_is(take_word(&line), "Benchmark") &&
           str_is(take_word(&line), "Time") && str_is(take_word(&line), "CPU") &&
           str_is(take_word(&line), "Iterations");
}

// The machine is described on standard error, which may have gone elsewhere than the table.
static bool sniff_console(Str head) {
    Str line = take_until(&head, '\n');
    if (!str_starts(line, "Run on ("))
        return is_header(line);
    while (head.len)
        if (is_header(take_until(&head, '\n')))
            return true;
    return false;
}

// A name may hold spaces, so it ends where two times and a count follow.
static bool parse_row(Str line, Timing *timing) {
    for (Str rest = line; take_word(&rest).len;) {
        Str figures = rest;
        timing->name = str_head(line, line.len - rest.len);
        timing->wall_us = take_time_us(&figures);
        timing->cpu_us = take_time_us(&figures);
        if (!isnan(timing->wall_us.value + timing->cpu_us.value) &&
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
static Timings with_aggregates(Arena *arena, Timings rows) {
    Timings known = {0};
    for (size_t i = 0; i < rows.len; i++) {
        Timing mean = rows.items[i];
        if (i + 1 == rows.len || !take_suffix(&mean.name, "_mean") ||
            !(is_statistic(rows.items[i + 1], mean, "_median") ||
              is_statistic(rows.items[i + 1], mean, "_stddev"))) {
            PUSH(arena, &known, rows.items[i]);
            continue;
        }
        mean.kind = ROW_MEAN;
        PUSH(arena, &known, mean);
        const char *prefix = format(arena, "%.*s_", ARG(mean.name)).data;
        while (i + 1 < rows.len && str_starts(rows.items[i + 1].name, prefix) &&
               rows.items[i + 1].count == mean.count &&
               !str_ends(rows.items[i + 1].name, "_mean")) {
            Timing row = rows.items[++i];
            if (is_statistic(row, mean, "_stddev"))
                PUSH(arena, &known, (Timing){ROW_DEVIATION, mean.name, 0, row.wall_us, row.cpu_us});
        }
    }
    return known;
}

// The console shows no families. But it prints a benchmark's repetitions together, and then its
// aggregates, so a name that comes back later in the same table is another benchmark's.
static void add_table(Arena *arena, Timings *table, Timings *rows) {
    Timings known = with_aggregates(arena, *table);
    Interner names = {0};
    Ids earlier = {0}; // by name
    EACH (Timing, row, known) {
        uint32_t name = intern(arena, &names, row->name);
        bool goes_on = row > known.items && str_equal(row[-1].name, row->name) &&
                       (row[-1].kind == ROW_REPETITION || row[-1].kind == ROW_FAILURE ||
                        row->kind == ROW_DEVIATION);
        EXTEND(arena, &earlier, (size_t)name + 1, 0);
        earlier.items[name] += !goes_on;
        row->family = earlier.items[name];
        PUSH(arena, rows, *row);
    }
    table->len = 0;
}

static bool read_console(Reader *reader) {
    Arena *scratch = &reader->scratch;
    Timings rows = {0}, table = {0};
    Text caches = {.arena = scratch};
    double cpus = NAN;
    for (Str line; stream_line(reader->stream, &line) && !reader_line_is_cut(reader);) {
        Str name, rest;
        Timing row = {0};
        if (is_header(line)) {
            add_table(scratch, &table, &rows);
            note_machine(reader, text_str(&caches), cpus);
        } else if (take_label(line, "Run on (", &rest)) {
            cpus = leading_number(take_until(&rest, 'X'));
            note_clock(reader, leading_number(rest));
        } else if (str_starts(line, "  L") && str_has(line, " KiB (x")) {
            double level = leading_number(str_from(take_word(&line), 1));
            take_word(&line);
            add_cache(&caches, level, leading_number(line));
        } else if (cut(line, " ERROR OCCURRED: '", &name, &rest)) {
            take_suffix(&rest, "'");
            PUSH(scratch, &table,
                 (Timing){ROW_FAILURE, str_copy(scratch, trim(name)),
                          .failure = str_copy(scratch, rest)});
        } else if (cut(line, " SKIPPED: '", &name, NULL)) {
            note_skipped(reader, trim(name));
        } else if (parse_row(line, &row)) {
            row.name = str_copy(scratch, row.name);
            PUSH(scratch, &table, row);
        }
    }
    add_table(scratch, &table, &rows);
    return add_rows(reader, rows);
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

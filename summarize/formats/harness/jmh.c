// JMH's -rf json. A fork is a repeat.
#include "summarize/formats/harness/repeats.h"
#include "summarize/stats/estimate.h"

// Of the modes that give a time, the first that a benchmark has is used.
static const char *const MODES[] = {"avgt", "sample", "ss", "thrpt"};

static bool sniff(Str head) {
    head = trim_start(head);
    return take_prefix(&head, "[") && is_json_object(head) &&
           (has_json_keys(head, "jmhVersion") || has_json_keys(head, "primaryMetric"));
}

// The name is "Class.method", and then the parameters.
static BenchmarkId id_of(Arena *arena, const cJSON *entry) {
    Str whole = json_tree_string(entry, "benchmark"), class, package = S("");
    if (cut_last(whole, ".", &class, NULL) && cut_last(class, ".", &package, NULL))
        package.len++;
    return (BenchmarkId){package,
                         format(arena, "%.*s%.*s", ARG(str_from(whole, package.len)),
                                ARG(parameters_text(arena, json_tree_member(entry, "params"))))};
}

// A batch's time is that of all its calls, and a rate is that of all threads.
static Str mode_of(Arena *arena, const cJSON *entry) {
    double threads = json_tree_number(entry, "threads"),
           batch = json_tree_number(entry, "measurementBatchSize");
    Text mode = {.arena = arena};
    text_add(&mode, json_tree_string(entry, "mode"));
    if (threads > 1)
        text_printf(&mode, ", %g threads", threads);
    if (batch > 1)
        text_printf(&mode, ", batches of %g", batch);
    return text_str(&mode);
}

// An iteration is a number, or a histogram of [value, count]. NaN if the fork has neither.
static double fork_mean(const cJSON *fork) {
    double sum = 0, count = 0;
    const cJSON *iteration, *bin;
    cJSON_ArrayForEach(iteration, fork) {
        if (!cJSON_IsArray(iteration)) {
            sum += cJSON_GetNumberValue(iteration);
            count++;
        }
        cJSON_ArrayForEach(bin, iteration) {
            double weight = cJSON_GetNumberValue(cJSON_GetArrayItem(bin, 1));
            sum += cJSON_GetNumberValue(cJSON_GetArrayItem(bin, 0)) * weight;
            count += weight;
        }
    }
    return count > 0 ? sum / count : NAN;
}

static const cJSON *first_fork(const cJSON *metric) {
    const cJSON *forks = json_tree_member(metric, "rawData");
    if (!forks)
        forks = json_tree_member(metric, "rawDataHistogram");
    return forks ? forks->child : NULL;
}

// Before JMH 1.37, a middle dot begins the name.
static const cJSON *allocation_of(const cJSON *entry) {
    const cJSON *metrics = json_tree_member(entry, "secondaryMetrics");
    const cJSON *found = json_tree_member(metrics, "gc.alloc.rate.norm");
    return found ? found : json_tree_member(metrics, "·gc.alloc.rate.norm");
}

// The forks of a second mode join those of the first, and add no repeats.
static Repeat *repeat_of_fork(Reader *reader, BenchmarkId id, size_t index) {
    Benchmark *known = input_add_benchmark(reader->arena, reader->input, id);
    return index < known->repeats.len ? &known->repeats.items[index] : add_repeat(reader, id);
}

// Where there is one fork, only its iterations tell of the spread.
static Spread spread_of_iterations(Arena *arena, const cJSON *fork) {
    Doubles scores = {0};
    const cJSON *iteration;
    cJSON_ArrayForEach(iteration, fork) {
        PUSH(arena, &scores, cJSON_GetNumberValue(iteration));
    }
    return spread_of_mean(sqrt(sample_variance((Sample){scores.items, scores.len})),
                          (double)scores.len);
}

static bool read_entry(Reader *reader, const cJSON *entry, BenchmarkId id) {
    const cJSON *metric = json_tree_member(entry, "primaryMetric");
    Str unit = json_tree_string(metric, "scoreUnit");
    bool is_rate = take_prefix(&unit, "ops/");
    double unit_us = is_rate || take_suffix(&unit, "/op") ? microseconds_per(unit) : NAN;
    const cJSON *fork = first_fork(metric), *bytes = first_fork(allocation_of(entry));
    if (!fork || isnan(unit_us))
        return FILE_FAIL(reader, NAME " lacks its rawData, or a scoreUnit of time", ARG(id.name));
    benchmark_fact(reader, id, FACT_OF_MODE, mode_of(&reader->scratch, entry));
    for (size_t index = 0; fork; fork = fork->next, index++) {
        Figure score = {fork_mean(fork)};
        if (isnan(score.value))
            return FILE_FAIL(reader, "a fork of " NAME " has no numbers", ARG(id.name));
        if (index == 0 && !fork->next)
            score.spread = spread_of_iterations(&reader->scratch, fork);
        Repeat *repeat = repeat_of_fork(reader, id, index);
        set_figure(reader, repeat, is_rate ? &VALUES[VALUE_RPS] : ELAPSED_TIME,
                   scaled_figure(score, is_rate ? 1e6 / unit_us : unit_us));
        set_figure(reader, repeat, &ALLOCATED_BYTES, (Figure){fork_mean(bytes)});
        bytes = bytes ? bytes->next : NULL;
    }
    return true;
}

static bool read_report(Reader *reader, const cJSON *report) {
    Arena *scratch = &reader->scratch;
    for (size_t mode = 0; mode <= COUNT_OF(MODES); mode++) {
        Interner seen = {0};
        const cJSON *entry;
        cJSON_ArrayForEach(entry, report) {
            if (str_index(json_tree_string(entry, "mode"), MODES, COUNT_OF(MODES)) != mode)
                continue;
            BenchmarkId id = id_of(scratch, entry);
            Str name = format(scratch, "%.*s%.*s", ARG(id.package), ARG(id.name));
            if (is_interned(&seen, name))
                return FILE_FAIL(reader, NAME " has two results of one mode", ARG(id.name));
            intern(scratch, &seen, name);
            if (!read_entry(reader, entry, id))
                return false;
        }
    }
    return finish_benchmarks(reader);
}

const Format JMH_FORMAT = {.kind = {"jmh", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
                           .sniff = sniff,
                           .read_tree = read_report};

// JMH's -rf json. A fork is a repeat.
#include "summarize/formats/harness/repeats.h"

// Of the modes that give a time, the first that a benchmark has is used.
static const char *const MODES[] = {"avgt", "sample", "ss", "thrpt"};

static bool sniff(Str head) {
    head = trim_start(head);
    return take_prefix(&head, "[") && is_json_object(head) &&
           (has_json_keys(head, "jmhVersion") || has_json_keys(head, "primaryMetric"));
}

static Str name_of(Arena *arena, const cJSON *entry, bool with_package) {
    Str name = json_tree_string(entry, "benchmark"), class, package;
    if (!with_package && cut_last(name, ".", &class, NULL) && cut_last(class, ".", &package, NULL))
        name = str_from(name, package.len + 1);
    Text text = {.arena = arena};
    text_add(&text, name);
    const cJSON *params = json_tree_member(entry, "params"), *param;
    cJSON_ArrayForEach(param, params) {
        text_printf(&text, "/%.*s=%.*s", ARG(str(param->string)),
                    ARG(str(cJSON_GetStringValue(param))));
    }
    return text_str(&text);
}

// The short names that classes of different packages share.
static Interner find_shared_names(Arena *arena, const cJSON *report) {
    Interner full_names = {0}, names = {0}, shared = {0};
    const cJSON *entry;
    cJSON_ArrayForEach(entry, report) {
        Str full = name_of(arena, entry, true), name = name_of(arena, entry, false);
        if (interned_id(&full_names, full) != NO_ID)
            continue;
        intern(arena, &full_names, full);
        intern(arena, interned_id(&names, name) == NO_ID ? &names : &shared, name);
    }
    return shared;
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
static Repeat *repeat_of_fork(Reader *reader, Str name, size_t index) {
    Benchmark *known = input_benchmark(reader->input, name);
    if (known && index < known->repeats.len)
        return &known->repeats.items[index];
    return add_repeat(reader, name);
}

static bool read_entry(Reader *reader, const cJSON *entry, Str name) {
    const cJSON *metric = json_tree_member(entry, "primaryMetric");
    Str unit = json_tree_string(metric, "scoreUnit");
    bool is_rate = take_prefix(&unit, "ops/");
    double unit_us = is_rate || take_suffix(&unit, "/op") ? microseconds_per(unit) : NAN;
    const cJSON *fork = first_fork(metric), *bytes = first_fork(allocation_of(entry));
    if (!fork || isnan(unit_us))
        return FILE_FAIL(reader, NAME " lacks its rawData, or a scoreUnit of time", ARG(name));
    for (size_t index = 0; fork; fork = fork->next, index++) {
        double mean = fork_mean(fork);
        if (isnan(mean))
            return FILE_FAIL(reader, "a fork of " NAME " has no numbers", ARG(name));
        Repeat *repeat = repeat_of_fork(reader, name, index);
        double *value = &repeat->values.of[is_rate ? VALUE_RPS : VALUE_WALL_US_PER_REQ];
        if (isnan(*value))
            *value = is_rate ? mean * 1e6 / unit_us : mean * unit_us;
        set_per_request(reader, repeat, COUNTER_ALLOC_BYTES, fork_mean(bytes));
        bytes = bytes ? bytes->next : NULL;
    }
    return true;
}

static bool read_report(Reader *reader, const cJSON *report) {
    Arena *scratch = &reader->scratch;
    Interner shared = find_shared_names(scratch, report);
    for (size_t mode = 0; mode <= COUNT_OF(MODES); mode++) {
        Interner seen = {0};
        const cJSON *entry;
        cJSON_ArrayForEach(entry, report) {
            if (str_index(json_tree_string(entry, "mode"), MODES, COUNT_OF(MODES)) != mode)
                continue;
            Str name = name_of(scratch, entry, false);
            if (interned_id(&shared, name) != NO_ID)
                name = name_of(scratch, entry, true);
            if (interned_id(&seen, name) != NO_ID)
                return FILE_FAIL(reader, NAME " has two results of one mode", ARG(name));
            intern(scratch, &seen, name);
            if (!read_entry(reader, entry, name))
                return false;
        }
    }
    return check_benchmarks(reader);
}

const Format JMH_FORMAT = {.kind = {"jmh", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
                           .sniff = sniff,
                           .read_tree = read_report};

// pytest-benchmark's JSON. A benchmark's rounds share a process, and so are one repeat.
#include "summarize/formats/harness/repeats.h"

static bool read_report(Reader *reader, const cJSON *report) {
    const cJSON *benchmarks = json_tree_member(report, "benchmarks"), *benchmark;
    Interner names = {0}, shared = {0};
    cJSON_ArrayForEach(benchmark, benchmarks) {
        Str name = json_tree_string(benchmark, "name");
        intern(&reader->scratch, interned_id(&names, name) == NO_ID ? &names : &shared, name);
    }
    cJSON_ArrayForEach(benchmark, benchmarks) {
        Str name = json_tree_string(benchmark, "name");
        if (interned_id(&shared, name) != NO_ID)
            name = json_tree_string(benchmark, "fullname");
        double mean_us = json_tree_number(json_tree_member(benchmark, "stats"), "mean") * 1e6;
        if (isnan(mean_us))
            return FILE_FAIL(reader, NAME " has no number at stats.mean", ARG(name));
        Str timer = json_tree_string(json_tree_member(benchmark, "options"), "timer");
        Repeat *repeat = add_repeat(reader, name);
        if (str_ends(timer, "process_time") || str_ends(timer, "thread_time"))
            set_per_request(reader, repeat, COUNTER_CPU_US, mean_us);
        else
            repeat->values.of[VALUE_WALL_US_PER_REQ] = mean_us;
    }
    reader_fact(reader, "host", json_tree_string(json_tree_member(report, "machine_info"), "node"));
    return check_benchmarks(reader);
}

const Format PYTEST_BENCHMARK_FORMAT = {
    .kind = {"pytest-benchmark", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
    .json_keys = {"machine_info python_implementation", "machine_info benchmarks"},
    .read_tree = read_report};

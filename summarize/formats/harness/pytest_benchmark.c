// pytest-benchmark's JSON. A benchmark's rounds share a process, and so are one repeat.
#include "summarize/formats/harness/repeats.h"

// The full name is that of the file and any class, and then the name.
static BenchmarkId id_of(const cJSON *benchmark) {
    BenchmarkId id = {json_tree_string(benchmark, "fullname"), json_tree_string(benchmark, "name")};
    take_suffix(&id.package, id.name.len ? id.name.data : "");
    return id;
}

static bool read_benchmark(Reader *reader, const cJSON *benchmark) {
    BenchmarkId id = id_of(benchmark);
    const cJSON *stats = json_tree_member(benchmark, "stats");
    Figure seconds = {json_tree_number(stats, "mean"),
                      .spread = spread_of_mean(json_tree_number(stats, "stddev"),
                                               json_tree_number(stats, "rounds"))};
    if (isnan(seconds.value))
        return FILE_FAIL(reader, NAME " has no number at stats.mean", ARG(id.name));
    Str timer = json_tree_string(json_tree_member(benchmark, "options"), "timer");
    bool is_cpu_time = str_ends(timer, "process_time") || str_ends(timer, "thread_time");
    set_figure(reader, add_repeat(reader, id), is_cpu_time ? &CPU_COST : ELAPSED_TIME,
               scaled_figure(seconds, 1e6));
    return true;
}

static bool read_report(Reader *reader, const cJSON *report) {
    const cJSON *machine = json_tree_member(report, "machine_info"),
                *cpu = json_tree_member(machine, "cpu"),
                *benchmarks = json_tree_member(report, "benchmarks"), *benchmark;
    reader_fact(reader, "host", json_tree_string(machine, "node"));
    note_machine(reader, json_tree_string(cpu, "brand_raw"), json_tree_number(cpu, "count"));
    cJSON_ArrayForEach(benchmark, benchmarks) {
        if (!read_benchmark(reader, benchmark))
            return false;
    }
    return finish_benchmarks(reader);
}

const Format PYTEST_BENCHMARK_FORMAT = {
    .kind = {"pytest-benchmark", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
    .json_keys = {"machine_info python_implementation", "machine_info benchmarks"},
    .read_tree = read_report};

// BenchmarkDotNet's JSON, brief or full. A benchmark's iterations are one repeat.
#include "summarize/formats/harness/repeats.h"

// Of "Cart.Total: Job-NFPNDJ(Runtime=.NET 8.0) [Items=100]", the part in parentheses; else the
// job's name. A name such as that one is made up anew.
static Str job_of(const cJSON *benchmark) {
    Str job = S("");
    cut(json_tree_string(benchmark, "DisplayInfo"), ": ", NULL, &job);
    cut(job, " [", &job, NULL);
    if (str_starts(job, "Job-") && cut(job, "(", NULL, &job))
        take_suffix(&job, ")");
    return job;
}

// Named as JMH's are: "Class.Method/key=value".
static BenchmarkId id_of(Arena *arena, const cJSON *benchmark) {
    Text name = {.arena = arena};
    text_add(&name, json_tree_string(benchmark, "Type"));
    text_add_item(&name, ".", json_tree_string(benchmark, "Method"));
    for (Str rest = json_tree_string(benchmark, "Parameters"); rest.len;)
        text_add_item(&name, "/", take_until(&rest, '&'));
    Str space = json_tree_string(benchmark, "Namespace"), job = job_of(benchmark);
    return (BenchmarkId){space.len ? format(arena, "%.*s.", ARG(space)) : space, text_str(&name),
                         job.len ? format(arena, "/%.*s", ARG(job)) : job};
}

// Long parameters are shortened, so two benchmarks can have one name.
static BenchmarkId unused_id(Reader *reader, BenchmarkId id) {
    size_t earlier = input_add_benchmark(reader->arena, reader->input, id)->namesakes++;
    id.name = numbered_name(&reader->scratch, id.name, earlier);
    return id;
}

static bool read_benchmark(Reader *reader, const cJSON *benchmark) {
    BenchmarkId id = unused_id(reader, id_of(&reader->scratch, benchmark));
    const cJSON *statistics = json_tree_member(benchmark, "Statistics");
    benchmark_fact(reader, id, FACT_OF_PARAMETERS, job_of(benchmark));
    if (!cJSON_IsObject(statistics)) {
        add_failure(reader, id, S(""));
        return true;
    }
    Figure ns = {json_tree_number(statistics, "Mean"),
                 .spread = {json_tree_number(statistics, "StandardError"),
                            json_tree_number(statistics, "N")}};
    if (isnan(ns.value))
        return FILE_FAIL(reader, NAME " has no number at Statistics.Mean", ARG(id.name));
    const cJSON *memory = json_tree_member(benchmark, "Memory");
    Repeat *repeat = add_repeat(reader, id);
    set_figure(reader, repeat, ELAPSED_TIME, scaled_figure(ns, 1e-3));
    set_figure(reader, repeat, &ALLOCATED_BYTES,
               (Figure){json_tree_number(memory, "BytesAllocatedPerOperation")});
    return true;
}

static bool read_report(Reader *reader, const cJSON *report) {
    const cJSON *host = json_tree_member(report, "HostEnvironmentInfo"),
                *benchmarks = json_tree_member(report, "Benchmarks"), *benchmark;
    note_machine(reader, json_tree_string(host, "ProcessorName"),
                 json_tree_number(host, "LogicalCoreCount"));
    cJSON_ArrayForEach(benchmark, benchmarks) {
        if (!read_benchmark(reader, benchmark))
            return false;
    }
    return finish_benchmarks(reader);
}

const Format BENCHMARK_DOTNET_FORMAT = {
    .kind = {"benchmarkdotnet", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
    .json_keys = {"HostEnvironmentInfo Benchmarks"},
    .read_tree = read_report};

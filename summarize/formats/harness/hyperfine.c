// hyperfine's --export-json: with `times`, as before version 2, or with `measurements`.
#include "summarize/formats/harness/repeats.h"

// A parameter need not show in the command, as when only --prepare uses it.
static BenchmarkId id_of(Arena *arena, const cJSON *result) {
    Str name = json_tree_string(result, "name");
    return (BenchmarkId){.name = name.len ? name : json_tree_string(result, "command"),
                         .variant = parameters_text(arena, json_tree_member(result, "parameters"))};
}

// The code is null where a signal ended the command.
static bool has_failed(const cJSON *code) {
    return code && cJSON_GetNumberValue(code) != 0;
}

static bool read_times(Reader *reader, BenchmarkId id, const cJSON *result) {
    const cJSON *times = json_tree_member(result, "times"), *time;
    const cJSON *codes = json_tree_member(result, "exit_codes");
    const cJSON *code = codes ? codes->child : NULL;
    bool any_failed = false;
    cJSON_ArrayForEach(time, times) {
        if (!cJSON_IsNumber(time))
            return FILE_FAIL(reader, "a time of " NAME " is not a number", ARG(id.name));
        any_failed |= has_failed(code);
        if (has_failed(code))
            add_failure(reader, id, S(""));
        else
            set_figure(reader, add_repeat(reader, id), ELAPSED_TIME,
                       (Figure){time->valuedouble * 1e6});
        code = code ? code->next : NULL;
    }
    // There is one CPU time for all the runs. Given to each, it would seem to have no noise.
    Benchmark *benchmark = input_add_benchmark(reader->arena, reader->input, id);
    double cpu_s = json_tree_number(result, "user") + json_tree_number(result, "system");
    if (benchmark->repeats.len && !any_failed)
        set_figure(reader, &benchmark->repeats.items[0], &CPU_COST, (Figure){cpu_s * 1e6});
    reader_fact(reader, FACT_OF_BATCH_CPU, S("one mean for all repeats"));
    return true;
}

static double time_us(const cJSON *measurement, const char *key) {
    const cJSON *time = json_tree_member(measurement, key);
    return json_tree_number(time, "value") * microseconds_per(json_tree_string(time, "unit"));
}

static bool read_measurement(Reader *reader, BenchmarkId id, const cJSON *measurement) {
    if (has_failed(json_tree_member(measurement, "exit_code"))) {
        add_failure(reader, id, S(""));
        return true;
    }
    double elapsed_us = time_us(measurement, "time_wall_clock"),
           cpu_us = time_us(measurement, "time_user") + time_us(measurement, "time_system");
    if (isnan(elapsed_us))
        return FILE_FAIL(reader, "a measurement of " NAME " has no time_wall_clock", ARG(id.name));
    Repeat *repeat = add_repeat(reader, id);
    set_figure(reader, repeat, ELAPSED_TIME, (Figure){elapsed_us});
    set_figure(reader, repeat, &CPU_COST, (Figure){cpu_us});
    const cJSON *memory = json_tree_member(measurement, "memory_peak_resident");
    if (str_is(json_tree_string(memory, "unit"), "byte"))
        repeat->values.of[VALUE_RSS_PEAK_BYTES] = json_tree_number(memory, "value");
    return true;
}

static bool read_command(Reader *reader, const cJSON *result) {
    BenchmarkId id = id_of(&reader->scratch, result);
    if (input_add_benchmark(reader->arena, reader->input, id)->repeats.len)
        return FILE_FAIL(reader, "two commands are named " NAME "; tell them apart with -n",
                         ARG(id.name));
    benchmark_fact(reader, id, FACT_OF_PARAMETERS, str_from(id.variant, 1));
    const cJSON *measurements = json_tree_member(result, "measurements"), *measurement;
    bool ok = measurements || read_times(reader, id, result);
    cJSON_ArrayForEach(measurement, measurements) {
        ok = ok && read_measurement(reader, id, measurement);
    }
    return ok && (input_add_benchmark(reader->arena, reader->input, id)->repeats.len ||
                  FILE_FAIL(reader, NAME " has no times", ARG(id.name)));
}

static bool read_report(Reader *reader, const cJSON *report) {
    const cJSON *results = json_tree_member(report, "results"), *result;
    cJSON_ArrayForEach(result, results) {
        if (!read_command(reader, result))
            return false;
    }
    return finish_benchmarks(reader);
}

const Format HYPERFINE_FORMAT = {
    .kind = {"hyperfine", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
    .json_keys = {"results command mean", "results command time_wall_clock"},
    .read_tree = read_report};

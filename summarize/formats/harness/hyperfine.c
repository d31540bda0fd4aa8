// hyperfine's --export-json.
#include "summarize/formats/harness/repeats.h"

// The code is null where a signal ended the command.
static bool has_failed(const cJSON *code) {
    return code && cJSON_GetNumberValue(code) != 0;
}

static bool read_command(Reader *reader, const cJSON *result) {
    Str name = json_tree_string(result, "command");
    if (input_benchmark(reader->input, name))
        return FILE_FAIL(reader, "two commands are named " NAME "; tell them apart with -n",
                         ARG(name));
    const cJSON *times = json_tree_member(result, "times"), *time;
    const cJSON *codes = json_tree_member(result, "exit_codes");
    const cJSON *code = codes ? codes->child : NULL;
    bool any_failed = false;
    cJSON_ArrayForEach(time, times) {
        if (!cJSON_IsNumber(time))
            return FILE_FAIL(reader, "a time of " NAME " is not a number", ARG(name));
        any_failed |= has_failed(code);
        if (has_failed(code))
            add_failure(reader, name, S(""));
        else
            add_repeat(reader, name)->values.of[VALUE_WALL_US_PER_REQ] = time->valuedouble * 1e6;
        code = code ? code->next : NULL;
    }
    Benchmark *benchmark = input_benchmark(reader->input, name);
    if (!benchmark)
        return FILE_FAIL(reader, NAME " has no times", ARG(name));
    // There is one CPU time for all the runs. Given to each, it would seem to have no noise.
    if (!any_failed)
        set_per_request(reader, &benchmark->repeats.items[0], COUNTER_CPU_US,
                        (json_tree_number(result, "user") + json_tree_number(result, "system")) *
                            1e6);
    return true;
}

static bool read_report(Reader *reader, const cJSON *report) {
    const cJSON *results = json_tree_member(report, "results"), *result;
    reader_fact(reader, FACT_OF_BATCH_CPU, S("one mean for all repeats"));
    cJSON_ArrayForEach(result, results) {
        if (!read_command(reader, result))
            return false;
    }
    return check_benchmarks(reader);
}

const Format HYPERFINE_FORMAT = {.kind = {"hyperfine", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
                                 .json_keys = {"results command mean"},
                                 .read_tree = read_report};

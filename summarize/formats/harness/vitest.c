// The --outputJson of `vitest bench`. A benchmark's samples share a process, and so are one repeat.
#include "summarize/formats/harness/results.h"

// A group's full name is its file's path, and then the title of each `describe` around it. A
// benchmark that threw is listed without figures.
static void read_group(Arena *arena, const cJSON *group, Results *results) {
    Str package = format(arena, "%.*s > ", ARG(json_tree_string(group, "fullName"))),
        titles = S("");
    cut(package, " > ", NULL, &titles);
    package.len -= titles.len;
    const cJSON *benchmarks = json_tree_member(group, "benchmarks"), *benchmark;
    cJSON_ArrayForEach(benchmark, benchmarks) {
        Figure time = {json_tree_number(benchmark, "mean"),
                       .spread = {json_tree_number(benchmark, "sem"),
                                  json_tree_number(benchmark, "sampleCount")}};
        Str name = format(arena, "%.*s%.*s", ARG(titles), ARG(json_tree_string(benchmark, "name")));
        PUSH(arena, results, (Result){package, name, time, S("ms")});
    }
}

static bool read_report(Reader *reader, const cJSON *report) {
    Results results = {0};
    const cJSON *files = json_tree_member(report, "files"), *file, *group;
    cJSON_ArrayForEach(file, files) {
        const cJSON *groups = json_tree_member(file, "groups");
        cJSON_ArrayForEach(group, groups) {
            read_group(&reader->scratch, group, &results);
        }
    }
    return add_results(reader, results);
}

const Format VITEST_FORMAT = {.kind = {"vitest", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
                              .json_keys = {"files filepath groups"},
                              .read_tree = read_report};

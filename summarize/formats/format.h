// What a format is, and what its reader works with.
#pragma once

#include "summarize/input/json_tree.h"
#include "summarize/input/stream.h"
#include "summarize/model/run.h"
#include "summarize/symbols/search.h"
#include "summarize/symbols/symbols.h"

typedef struct {
    Symbols *symbols; // a sidecar's, or NULL
    SymbolOptions search;
    Str trigger;          // read only the Callgrind parts with this tag; "" for all
    bool previews_sheets; // read only the start of a long CSV
} ReadOptions;

typedef struct {
    Arena *arena;  // holds the result
    Arena scratch; // lasts for this file
    Stream *stream;
    ReadOptions options;

    Input *input;     // the result
    Symbols *symbols; // a sidecar's content

    size_t strange_lines, first_strange_line;
} Reader;

typedef struct Format Format;

struct Format {
    InputKind kind;
    // Text is of this format, be it whole or broken, if it begins with one of the `openings`, if it
    // is a JSON object with all the keys of one of the `json_keys`, or if `sniff` says so. Both
    // lists end with NULL, so their last places stay empty.
    const char *openings[3];
    const char *json_keys[7]; // each a list, separated by spaces
    bool (*sniff)(Str head);
    // Fills the reader's result, or fails with the stream's error. NULL for a snapshot, which holds
    // inputs of every other format, and which snapshot/ reads.
    bool (*read)(Reader *reader);
    // In place of `read`, for a small JSON document: the same, from the parsed file.
    bool (*read_tree)(Reader *reader, const cJSON *tree);
    // Whether it can be a table without a header, whose broken first row would pass for noise.
    bool may_start_with_row;
    // Whether its tool always prints other lines first, so that those deserve no note.
    bool follows_chatter;
    // The format of its sidecar, if it takes one.
    const Format *sidecar;
    // For a sidecar: adds the paths at which a profile's own would lie.
    void (*default_paths)(Arena *arena, Str profile_path, Strs *paths);
};

extern const Format AUTOCANNON_FORMAT, AUTOCANNON_JSON_FORMAT, LOCUST_FORMAT, OHA_FORMAT,
    PGBENCH_FORMAT, REDIS_BENCHMARK_FORMAT, VEGETA_FORMAT;
extern const Format ALLOC_BY_TYPE_FORMAT, AB_FORMAT, ADDRESS_MAP_FORMAT, CALLGRIND_FORMAT,
    CAPTURE_TXT_FORMAT, CGROUP_FORMAT, CPUPROFILE_FORMAT, CSV_FORMAT, FIREFOX_FORMAT, FOLDED_FORMAT,
    GNU_TIME_FORMAT, H2LOAD_FORMAT, H2LOAD_JSON_FORMAT, HEAP_FORMAT, HEY_CSV_FORMAT, HEY_FORMAT,
    IGPROF_FORMAT, IGPROF_SYMBOLS_FORMAT, JFR_FORMAT, K6_FORMAT, PERF_DATA_FORMAT,
    PERF_REPORT_FORMAT, PERF_SCRIPT_FORMAT, PERF_STAT_FORMAT, PIDSTAT_FORMAT, PPROF_FORMAT,
    SAMPLY_SYMBOLS_FORMAT, SNAPSHOT_FORMAT, SPEEDSCOPE_FORMAT, WRK_FORMAT;

extern const Format BENCHMARK_DOTNET_FORMAT, CATCH2_FORMAT, CRITERION_FORMAT, CRITERION_TEXT_FORMAT,
    GO_BENCH_FORMAT, GO_BENCH_JSON_FORMAT, GOOGLE_BENCHMARK_FORMAT, GOOGLE_BENCHMARK_TEXT_FORMAT,
    HYPERFINE_FORMAT, JMH_FORMAT, LIBTEST_FORMAT, PLAIN_JSON_FORMAT, PYTEST_BENCHMARK_FORMAT,
    VITEST_FORMAT;

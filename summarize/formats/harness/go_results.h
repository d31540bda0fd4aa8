// Makes benchmarks of the results in a log of `go test -bench`.
#pragma once

#include "summarize/formats/harness/go_config.h"
#include "summarize/formats/harness/repeats.h"

typedef enum { GO_MEASURED, GO_FAILED, GO_SKIPPED } GoOutcome;

typedef struct {
    GoOutcome outcome;
    Str package, name; // the name is without "Benchmark"
    uint32_t config;
    Figure ns;
    double bytes, allocs;
    Str first_unit;
} GoResult;

typedef VEC(GoResult) GoResults;

static inline bool has_known_unit(const GoResult *result) {
    return !isnan(result->ns.value) || !isnan(result->bytes) || !isnan(result->allocs);
}

bool add_go_results(Reader *reader, GoResults results, const GoConfigs *configs);

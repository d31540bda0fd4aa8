// Reports that give each benchmark one figure, in a unit of its own choice.
#pragma once

#include "summarize/formats/harness/repeats.h"

typedef struct {
    Str package, name; // as in BenchmarkId
    Figure figure;     // NaN if the benchmark failed
    Str unit;          // such as "ns/iter", "ops/s", "MiB" or "cycles"
    Str failure;       // the reason, if one is given
} Result;

typedef VEC(Result) Results;

// Of one execution of the harness, in which a name that recurs is another benchmark's.
bool add_results(Reader *reader, Results results);
// Of a log that may hold several executions, one after another.
bool add_logged_results(Reader *reader, Results results);

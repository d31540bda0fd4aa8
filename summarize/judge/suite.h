// Judges each scenario by itself, and all of them as one suite.
#pragma once

#include "summarize/judge/ranking.h"

// Both lists are sorted by key. `saved` holds the runs of --baseline SNAPSHOT, whose keys say so.
// NULL on failure.
//
// With scenarios, the result has the gates, doubts and verdict of them all, and the arms and
// comparisons of the worst.
Analysis *analyse(Arena *arena, const Settings *settings, RunSummaries runs, RunSummaries saved,
                  Error *error);

// The analyses of its scenarios, worst first; or itself, if it has none.
Analyses scenarios_of(const Analysis *const *analysis);

// A harness's benchmarks are scenarios too, whose names begin with their folder's.
static inline bool is_of_benchmark(Str scenario, Str benchmark) {
    return !benchmark.len || str_equal(take_until(&scenario, '/'), benchmark);
}

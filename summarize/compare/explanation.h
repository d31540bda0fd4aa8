// Why one metric rose from a reference to an arm: its causes, and the inclusive changes.
#pragma once

#include "summarize/compare/cause.h"
#include "summarize/compare/correction.h"

typedef enum {
    FINDING_NOTHING, // it did not clearly rise
    FINDING_CAUSES,
    FINDING_SPREAD, // it rose, but no function stands out
    FINDING_UNSEEN, // it rose, but the samples are too few for a function to stand out
    FINDING_NOISY,  // it rose, and seems to in one function, but the runs differ too much
    FINDING_SHIFT,  // cost only moved from one function to another
} Finding;

typedef struct {
    Str name;
    double from, to;
} InclusiveChange;

typedef struct {
    Str metric;
    const Quantity *of; // what its figures are in; NULL for percentage points
    Finding finding;
    bool is_drift_removed;
    double before, change; // of the total
    Causes causes;
    VEC(InclusiveChange) inclusive; // the largest changes, largest first; none without stacks
} Explanation;

typedef VEC(Explanation) Explanations;

// One for the split, first, and one for each other metric that a gate is on. A metric is left out
// unless the runs kept trees of one shape for it. `correction` is NULL where there is no drift.
Explanations explain_changes(Arena *arena, const PooledRuns *pooled, const Correction *correction);

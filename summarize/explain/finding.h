// What the profiles say of why one cost changed from a reference to an arm.
#pragma once

#include "summarize/explain/cause.h"
#include "summarize/explain/movers.h"

typedef enum {
    FINDING_NOTHING, // it did not clearly rise
    FINDING_CAUSES,
    FINDING_SHIFT,  // cost only moved from one function to another
    FINDING_SPREAD, // it rose, but no function stands out
    // It rose, but the evidence falls short.
    FINDING_FEW_SAMPLES, // no function could stand out
    FINDING_FEW_RUNS,    // one seems to, but the runs differ too much
    FINDING_BROKEN_STACKS,
    FINDING_NO_CALLER, // it rose in a library, and no function of the user's answers for that
} FindingKind;

typedef struct {
    const Breakdown *cost; // that of one of the runs
    const Quantity *of;    // what its figures are in; NULL for percentage points
    FindingKind kind;
    bool is_drift_removed;
    bool is_recorded;      // so that its profiles have all the lines that the program has
    double before, change; // of the total
    Causes causes;         // largest first
    Str function;          // that traded cost in a shift, or the library without a caller
} Finding;

// `finding` may be NULL.
static inline bool names_edited_code(const Finding *finding) {
    return finding && finding->causes.len && is_edit(finding->causes.items[0].source.match);
}

typedef struct {
    double confidence; // at which the report shows the rise
    const Estimate
        *measured;       // the total's change over all runs, where only some are profiled; or NULL
    bool has_drift;      // the machine may have been faster for one arm than for the other
    bool is_recorded;    // profsum took the profiles
    bool has_only_moved; // a second opinion found the rise to be of code that only moved
    // Who knows the arms' source, and their commits.
    Repository *repository;
    Str commits[SIDE_COUNT];
} Circumstances;

// The table's functions learn from the repository whether they were edited, or are the user's.
Finding explain_change(Arena *arena, CostTable *table, const Movers *movers,
                       Circumstances circumstances);

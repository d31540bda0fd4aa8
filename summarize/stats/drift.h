// Drift correction: a machine's changing speed slows all functions about alike, so those that did
// not change can serve as the yardstick for those that did. docs/gates.md gives the method.
#pragma once

#include "summarize/stats/estimate.h"

enum { DRIFT_FEWEST_RUNS = 3 };

typedef struct {
    const double *shares; // by function, of 1; what no function holds is never taken to have moved
    double samples;       // that the shares were counted from
    double cost;          // per request, in any unit
} DriftRun;

typedef struct {
    const DriftRun *runs;
    size_t count;
} DriftSide;

typedef enum {
    DRIFT_CORRECTED,
    DRIFT_MOST_MOVED,       // withheld: too little is left to measure by
    DRIFT_REST_GOT_CHEAPER, // withheld: the yardstick itself seems to have changed
} DriftOutcome;

typedef struct {
    DriftOutcome outcome;
    Estimate change; // in logs; exactly zero if nothing moved
    size_t *moved;   // functions, in the order found
    size_t moved_count;
} Drift;

// Each side needs DRIFT_FEWEST_RUNS runs; paired sides have theirs in the same order.
Drift drift_correct(Arena *arena, DriftSide side, DriftSide reference, size_t function_count,
                    bool is_paired);

// Why a correction is withheld, as a clause.
const char *drift_outcome_text(DriftOutcome outcome);

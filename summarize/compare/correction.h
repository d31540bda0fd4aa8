// The change in CPU time per request with the machine's drift removed.
//
// It is the change in each run's log of the total over the cost of the unmoved functions. For its
// bounds, that is worked out again with each unmoved function in turn counted as moved, once with
// all that was too small to test, and once allowing for many small changes. The bounds are the
// outermost ends of those intervals.
#pragma once

#include "summarize/compare/change.h"
#include "summarize/explain/movers.h"

// How far the change may go, allowing for functions that moved too little to show.
typedef struct {
    double change_pct;
    Str function;   // empty for those too small to test, taken together
    Change change;  // with that function counted as moved
    bool is_spread; // over many functions, so that it names none
} CorrectionBound;

typedef struct {
    bool is_possible;      // there are enough profiled runs with a cost
    Yardstick yardstick;   // unless it is sound, the correction is withheld
    Change change;         // unless it is a rise, its interval runs between the bounds
    double p_after_search; // of the change, allowing for the functions that were tried
    CorrectionBound lowest, highest;
    VEC(FrameName) shifted; // they only traded cost with other functions
    VEC(FrameName) moved;
} Correction;

Correction correct_drift(Arena *arena, const Movers *movers, double confidence);

// Why a bound keeps a gate from passing, as a clause.
Str unseen_change_text(Arena *arena, const CorrectionBound *bound);

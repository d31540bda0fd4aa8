// Which functions changed against the rest. A machine's changing speed slows all functions about
// alike, so those that did not can serve as the yardstick for those that did.
//
// 1. Take each function's fraction, in each run, of all the functions not yet marked as moved.
// 2. Test each between the arms, both by the scatter of the runs and by the noise of counting
//    samples. Of those that pass Bonferroni's rule at 5% both ways, take the one that best accounts
//    for the difference.
// 3. If its callers or its callees offset its change, the cost only shifted, and from now on they
//    are tested as one group. Otherwise mark it as moved. Repeat until none is significant.
#pragma once

#include "summarize/explain/groups.h"

// Runs of each arm.
enum { FEWEST_RUNS_FOR_YARDSTICK = 3 };

typedef enum {
    YARDSTICK_SOUND,
    YARDSTICK_TOO_SMALL, // most of the cost moved
    YARDSTICK_CHEAPER,   // it seems to have changed itself
} Yardstick;

typedef struct {
    Groups groups;
    Ids moved;              // a function for each group that moved, in the order found
    Ids shifted;            // one for each group that only traded cost
    const double *untested; // by column: the share of the unmoved functions too small to test
    Yardstick yardstick;
} Movers;

// The table needs its calls.
Movers find_movers(Arena *arena, const CostTable *table);

// The change, in logs, of the whole cost against the unmoved cost, less `part` of that unless it is
// NULL. `part` is by column.
Estimate change_against_unmoved(const Movers *movers, const double *part);

// How much, in logs and either way, the unmoved cost may itself have changed, if many of its
// functions moved too little to show, and those with half of it did not move at all.
double spread_change(const Movers *movers);

// Why the yardstick cannot be used, as a clause.
const char *yardstick_problem(Yardstick yardstick);

// Finds the stacks whose cost grew out of proportion, and beyond noise.
#pragma once

#include "summarize/align/stacks.h"
#include "summarize/explain/groups.h"

// Of a cost or of a growth: so much that what is left tells nothing.
#define NEARLY_ALL 0.8

// The sets of stacks and the costs that come from a search live in its arena.
typedef struct {
    Arena *arena;
    const CostTable *table;
    const Groups *groups;
    const bool *live;      // the stacks that no earlier cause has claimed
    StackCosts live_costs; // of those
    bool has_risen;        // the total is known to have, so that some growth is sure to be real
} GrowthSearch;

// Whether the one grew, and at least twice as fast as the other.
bool outgrows(Means part, Means other);

// Whether the stacks' part of `within`, which holds them, grew beyond noise. That is for a single
// question, and not for the best of many.
bool has_gained_share(const GrowthSearch *search, const bool *stacks, const bool *within);

// The growth of stacks with these costs, less what only came from other stacks or functions.
double net_growth(const GrowthSearch *search, const StackCosts *costs);

typedef struct {
    const bool *stacks;      // NULL if none is proven
    double largest_unproven; // the growth of the largest part that may be noise
} Standout;

// The part of `within` that best accounts for its growth, of those that grew by `least` or more.
Standout find_standout(const GrowthSearch *search, const bool *within, double least);

// Narrows the stacks to whatever stands out among them, until they have grown evenly.
const bool *narrow_down(const GrowthSearch *search, const bool *stacks);

// Generated programs with a planted change, sampled with noise and explained by the real analysis.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    PLANT_SLOWER_LEAF,
    PLANT_MORE_CALLS, // of several callees, or of one that others call too
    PLANT_NEW_SUBTREE,
    PLANT_TWO_CAUSES,
    PLANT_SHIFT, // inlining, a rename or a split
    PLANT_UNIFORM_RISE,
    PLANT_NOTHING,
    PLANT_CUT_STACKS, // one of the first three, where stacks lose their outer frames
    PLANT_COUNT,
} Plant;

// An answer is wrong if it names any function that is no cause, or if it calls a cause spread thin
// or a shift. It is withheld if it does not tell of what was planted.
typedef struct {
    size_t right, wrong, withheld;
} Answers;

// Each trial has a program of its own, and five runs of each arm with this many samples each.
Answers simulate_causes(Plant plant, double samples, size_t trials, uint64_t seed);

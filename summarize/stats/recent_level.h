// The level that a short series is on now, and its noise, whatever steps and spikes came before.
#pragma once

#include "summarize/stats/estimate.h"

typedef struct {
    const bool *holds; // by point: whether it is on the level
    size_t count;      // of those points
    double mean;
    double variance, degrees_of_freedom; // of one point about its level, from all the levels

    // The newest one or two points may have left a level, too recently to be found as a step.
    size_t fresh_count;
    double former; // the level that they left; NaN if there are none
    double rival;  // the level in case the newest point is a spike; NaN unless it stands alone
} RecentLevel;

// `series` has two points or more, and no NaN. A level is known to begin at `known_start`, which
// may be 0. `fresh_chance` is how often noise may be taken for a fresh level.
RecentLevel find_recent_level(Arena *arena, Sample series, size_t known_start, double fresh_chance);

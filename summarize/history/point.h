// Reduces the runs of one arm and scenario in one snapshot to a point of a history.
#pragma once

#include "summarize/compare/arm.h"
#include "summarize/history/changes.h"

// What a timeline can follow, in the order of preference.
typedef enum {
    FOLLOW_CPU,
    FOLLOW_PROFILE, // a profile's own total, such as instructions
    FOLLOW_WALL,
    FOLLOW_CPU_PER_RUN,
    FOLLOW_COUNT,
} Followed;

// A point whose cost is still to be chosen.
typedef struct {
    RunKey key; // without a round
    HistoryPoint point;
    Measurement costs[FOLLOW_COUNT]; // each with a quantity, unless its value is NaN
    bool shares_are_of_cpu;
    bool shared_cpu;
    bool is_program;
    Doubts spoilers; // one for each run that does not count
} PointDraft;

// The draft holds nothing of the runs. Functions' names are added to `names`.
PointDraft draft_point(Arena *arena, Interner *names, const Rules *rules, RunSummaries runs);

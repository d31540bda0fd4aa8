// When a recording has rounds and profiles enough. It looks a few times, at a strict level.
#pragma once

#include "summarize/judge/suite.h"

enum { MOST_ROUNDS = 40 };

// Each look is one more chance to fail wrongly. At this level, all four together fail identical
// arms less than once in a hundred times.
#define SEQUENTIAL_CONFIDENCE_PCT 99.5

// Whether to look at the analysis after this many rounds: 5, 10, 20 or 40.
bool is_look(size_t rounds);

// What one benchmark still needs.
typedef struct {
    // A gate failed anywhere, or none of its own is inconclusive; gates that only warn count if
    // there are no others. Without a gate: each change in cost, or else each arm's cost, is known
    // to 1%.
    bool is_decided;
    bool lacks_cause; // its cost rose, and more rounds might show where
    // How many of its rounds should have profiles before a look, and once it is decided.
    size_t profiles_to_judge, profiles_to_explain;
} Needs;

// `profiled` of its rounds have profiles so far.
Needs benchmark_needs(const Analysis *suite, Str benchmark, size_t profiled);

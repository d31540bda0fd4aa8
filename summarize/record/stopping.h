// When a recording has rounds enough. It looks after every round.
#pragma once

#include "summarize/judge/suite.h"

enum { FEWEST_ROUNDS = 5, FEWEST_SOLO_ROUNDS = 3, MOST_ROUNDS = 200 };

// A regression that strikes only some runs needs a few more to show at all.
enum { FEWEST_ROUNDS_TO_PASS = 8 };

// The level of each look. Over all of them, a change that is just at its limit passes about once in
// twenty times. A failure must hold at a stricter level still; see judge/gates.c.
#define SEQUENTIAL_CONFIDENCE_PCT 99.0

// How far one benchmark has got.
typedef struct {
    size_t rounds;
    size_t solo_rounds; // those in which each arm also ran alone
    bool skips_solo;    // in its next round
    bool is_set_aside;  // it is left out of later rounds

    size_t profiled;               // the first so many rounds have a profile of CPU time
    size_t passes[RESOURCE_COUNT]; // over its first rounds, to explain a rise
    double explaining_s;           // that those took
    bool has_second_opinion;
} Tally;

// What one benchmark still needs.
typedef struct {
    // None of its gates is open; gates that only warn count if there are no others. Without a gate:
    // each change in cost, or else each arm's cost, is known to 1%.
    bool is_decided;
    bool lacks_solo;     // what solo runs measure is still in doubt
    bool lacks_profiles; // every round must have one before it is judged
} Needs;

Needs benchmark_needs(const Analysis *suite, Str benchmark, const Tally *tally);

// Whatever makes a measurement suspect. Any stage may raise a doubt; one table says what each
// kind does to a gate.
#pragma once

#include "summarize/model/run_key.h"

typedef enum {
    DOUBT_CONFLICT,  // two files of equal standing disagree
    DOUBT_OVERWRITE, // an output would replace an input

    DOUBT_DAMAGE,          // part of a file is lost
    DOUBT_CRASH,           // the program was killed, or exited with a failure
    DOUBT_EMPTY_RUN,       // a run left no data, though others of its arm did
    DOUBT_MISSING_ARM,     // an arm left no data at all
    DOUBT_NOTHING_SERVED,  // the load completed no request
    DOUBT_FAILED_REQUESTS, // enough requests failed to change what the load costs
    DOUBT_FAILED_CHECKS,   // as many responses failed the load's own checks
    DOUBT_MODES,           // a tool measured different things in two arms
    DOUBT_IMPOSSIBLE,      // a figure cannot be true
    DOUBT_HIDDEN_LATENCY,  // the slowest responses are missing from a latency
    DOUBT_CPU_SOURCES,     // runs count CPU time in different ways
    DOUBT_CPU_MISMATCH,    // two measures of one run's CPU time are far apart
    DOUBT_RIVAL_PROFILES,  // a run has two profiles of equal standing, which differ
    DOUBT_NO_SYMBOLS,      // much of a profile has no names
    DOUBT_BROKEN_STACKS,   // much of a profile lacks its callers
    DOUBT_SHARED_CPU,      // CPU time from a shared CPU is used outside its round

    DOUBT_ERRORS,             // a few requests failed, or a report cannot show all that did
    DOUBT_DROPPED_ITERATIONS, // the load could not keep up its rate
    DOUBT_RESPONSE_SIZE,      // arms gave responses of different sizes
    DOUBT_OUTPUT,             // two builds of a program printed different things
    DOUBT_MIXED_COMMITS,      // an arm's runs are of several commits
    DOUBT_SETUP,              // hosts, processors, numbers of CPUs, loads or parameters differ
    DOUBT_MULTIPLEXED,        // a counter ran for part of the time, and was scaled up
    DOUBT_WINDOW,             // CPU time and load cover different stretches of time
    DOUBT_INCOMPLETE,         // samples or names are missing from a profile
    DOUBT_NOT_COMPARED,       // arms or runs could not be compared as was asked
    DOUBT_ASSUMPTION,         // a figure is right only if something unknown holds

    DOUBT_PASSED_OVER, // a copy, a backup or another file was not used
    DOUBT_OUTLIER,     // one run is far from its arm's others
    DOUBT_ROUGH,       // a profile is small or partial, which the figures allow for
    DOUBT_READING,     // how a file was read, or why it gives no figure
    DOUBT_KIND_COUNT,
} DoubtKind;

// From mildest to gravest.
typedef enum {
    EFFECT_NOTE,   // folded away
    EFFECT_WARN,   // shown above the fold
    EFFECT_BLOCK,  // a gate on what it touches can fail, but cannot pass
    EFFECT_REFUSE, // there is no report
    EFFECT_COUNT,
} Effect;

typedef struct {
    const char *name; // as `allow`, JSON and snapshots spell it
    Effect effect;
    unsigned topics; // that it can falsify, as bits
} DoubtTraits;

extern const DoubtTraits DOUBT_KINDS[DOUBT_KIND_COUNT];

typedef struct {
    DoubtKind kind;
    RunKey key;       // as much of it as applies; empty until the doubt leaves its file
    Str file;         // within the run; may be empty
    Strs quantities;  // the only ones that it touches; empty for all that its kind can
    RunKey reference; // an arm, if it touches only the comparison with that one
    bool is_of_level; // it touches only gates without a reference
    Str text;         // what happened. Marked text: a sentence without its capital and full stop
    Str advice;       // what to do about it or make of it, in the same form; may be empty
} Doubt;

typedef VEC(Doubt) Doubts;

// Adds a doubt, unless the same one is there. The result is valid until the next is added. Doubts
// that cannot repeat, as one for each of many runs, are better pushed, which spares the search.
Doubt *doubt_add(Arena *arena, Doubts *doubts, DoubtKind kind, RunKey key, Str file,
                 const char *format, ...) PRINTF_LIKE(6);
// Narrows a doubt to a gate's subject, such as "p99_ms", beside any that it has already.
void doubt_touches(Arena *arena, Doubt *doubt, Str subject);
// Likewise adds a copy of `doubt`, which then belongs to this run and file.
void doubt_copy(Arena *arena, Doubts *doubts, const Doubt *doubt, RunKey key, Str file);
// Adds copies of `more`, which then belong to this run, and to `file` unless that is empty.
void doubts_adopt(Arena *arena, Doubts *doubts, Doubts more, RunKey key, Str file);

// "text; advice"
Str doubt_with_advice(Arena *arena, const Doubt *doubt);
// "`arm/run`, `file`: text; advice"
Str doubt_sentence(Arena *arena, const Doubt *doubt);

// DOUBT_KIND_COUNT if no kind has that name.
DoubtKind doubt_kind_named(Str name);

// A function of the user's that made an arm cost more than its reference.
#pragma once

#include "summarize/align/stacks.h"
#include "summarize/source/source_diff.h"

typedef struct {
    Str name;
    Strs path;        // its most grown call path, outermost first, ending with itself
    Strs callers;     // those before it on that path that are the user's
    double change;    // the cost that it added, which is above zero
    Str spent_in;     // the other function that holds most of that; else empty
    uint32_t bucket;  // where most of the change is spent
    Str file;         // empty if not known
    uint32_t line;    // in the arm, where the change is spent or passes; 0 if not known
    bool has_lines;   // in the profile
    bool is_compiled; // into a program or a library, and not by a JIT
    SourcePlace source;
} Cause;

typedef VEC(Cause) Causes;

// The smallest part of the whole change that earns a cause its place.
#define SMALLEST_CAUSE 0.15

// Of a cause's change, for a report to say that it is mostly in one function.
#define MOSTLY 0.6

// What a search for causes comes to.
typedef struct {
    Causes causes;
    Str outside; // the library's or nameless function that grew most with no cause above it
    double outside_change; // its growth
    bool has_unproven;     // some function seems to hold much of the rise, but that may be noise
} Suspects;

static inline void note_outside(Suspects *suspects, Str library, double change) {
    if (change > suspects->outside_change) {
        suspects->outside = library;
        suspects->outside_change = change;
    }
}

// The costs are those that the function answers for, and `callee` is where most of their growth
// goes, or NO_ID for its own code.
Cause describe_cause(Arena *arena, const CostTable *table, const StackCosts *costs,
                     uint32_t function, uint32_t callee);

// The call to this function, from one that has a name, whose cost grew most; NO_ID if there is
// none. Callers that `is_excluded` marks, by function, do not count.
uint32_t most_grown_call(const CostTable *table, const StackCosts *costs, uint32_t callee,
                         const bool *is_excluded);

// The call from this function that grew most, if it grew more than its own code; else NO_ID.
uint32_t most_grown_call_from(const CostTable *table, const StackCosts *costs, uint32_t caller);

static inline Str table_label(Arena *arena, const CostTable *table, uint32_t function) {
    return function_label(arena, table->functions.items[function].name);
}

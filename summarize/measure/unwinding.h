// How much of a profile lost its callers when its stacks were unwound.
#pragma once

#include "summarize/model/doubt.h"
#include "summarize/model/view.h"

typedef struct {
    // The share of the cost in functions that have neither a callee nor a direct caller with a
    // name.
    double callerless_pct;
    bool is_broken; // that is most of the cost, and frames without names show why
} Unwinding;

// Whether a program or a thread starts here. A root above it is the process, as in folded stacks.
bool is_program_entry(Str symbol);

// Zeroed for a profile without stacks.
Unwinding measure_unwinding(const View *view);

void doubt_broken_stacks(Arena *arena, Doubts *doubts, RunKey key, Str file);

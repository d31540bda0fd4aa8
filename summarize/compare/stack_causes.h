// Finds causes in sampled stacks, or in self cost where there are none. docs/causes.md gives the
// method.
#pragma once

#include "summarize/compare/cause.h"

typedef struct {
    bool is_paired;
    bool has_risen; // the total is known to have, so a function's growth needs less evidence
} CauseEvidence;

typedef struct {
    Causes causes;
    bool has_shift;    // some function grew, but only by what others lost
    bool has_unproven; // no cause is proven, but some function seems to hold the rise
} StackFindings;

StackFindings find_stack_causes(Arena *arena, const AlignedTree *tree, CauseEvidence evidence);

// The least and the most that the runs of an arm can have measured, where a tool rounded them.
#pragma once

#include "summarize/compare/arm.h"

typedef struct {
    Sample low, high; // by run
    bool is_rounded;  // else both are the stated figures
} Unrounded;

// `stated` is by run, and of the quantity of that name.
Unrounded unround(Arena *arena, const Arm *arm, Str quantity, Sample stated);

// Finds where the stacks of some runs go on beyond the function at which those of others end.
//
// Luck can decide how far an unwinder gets, as it does in a libc without frame pointers. Left so,
// the same calls would lie under two roots, and seem to grow under one.
#pragma once

#include "summarize/measure/stack_tree.h"

// One run's tree. `function_of` gives each of its names a number that all the runs share.
typedef struct {
    const StackTree *tree;
    const uint32_t *function_of;
    const bool *is_cut; // by node: whether it is to stand as a root; NULL if none is
} RootedTree;

// Sets each tree's `is_cut`, and says whether any node is.
bool find_uneven_roots(Arena *arena, RootedTree *trees, size_t tree_count, size_t function_count);

// Finds the functions at which the stacks of some runs end, while those of others go on.
//
// Luck can decide how far an unwinder gets, as it does in a libc without frame pointers. Drawn so,
// the same calls would lie in two towers of a flame graph, and seem to grow in one.
#pragma once

#include "summarize/align/table.h"

// By function.
bool *find_uneven_roots(Arena *arena, const CostTable *table);

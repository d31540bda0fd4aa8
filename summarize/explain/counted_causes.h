// Finds causes in a call graph that counts its calls.
//
// Counts need no test. A function answers for what it does more in each invocation: its own cost,
// and further calls at their price. Calls within a cycle are left out.
#pragma once

#include "summarize/explain/cause.h"

// The table's total has risen by `change`.
Suspects find_counted_causes(Arena *arena, const CostTable *table, double change);

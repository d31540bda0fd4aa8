// Finds causes in a call graph that counts its calls. docs/causes.md gives the method.
#pragma once

#include "summarize/explain/cause.h"

// The table's total has risen by `change`.
Suspects find_counted_causes(Arena *arena, const CostTable *table, double change);

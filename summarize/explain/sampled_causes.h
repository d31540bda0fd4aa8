// Finds causes in stacks, or in self cost where there are none. docs/causes.md gives the method.
#pragma once

#include "summarize/explain/cause.h"
#include "summarize/explain/groups.h"

// `table` may have other amounts than that of the groups. `change` is that of its total.
Suspects find_sampled_causes(Arena *arena, const CostTable *table, const Groups *groups,
                             double change, bool has_risen);

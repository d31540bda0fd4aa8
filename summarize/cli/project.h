// What a repository says of its own benchmarks, in `profsum.rules`.
#pragma once

#include "summarize/cli/command.h"
#include "summarize/record/plan.h"

// The path of the nearest such file, from the current directory up to the top of its repository.
// Empty if there is none.
Str find_project_file(Arena *arena, bool looks_above);

// Fills `flags`, which lie at the start of the invocation's options, with the statements of the
// experiment's rules. The command line wins. `chosen` names the benchmarks, or is empty for all.
bool apply_statements(Invocation *invocation, const Flag *table, Strs chosen, PlanFlags *flags);

// Makes CPU time per run the cost, where runs have CPU time and nothing counts their requests.
#pragma once

#include "summarize/compare/arm.h"

// Replaces the runs of both lists with copies that have CPU_PER_RUN.
// Changes nothing if any run has a count or a load's report, since the others have then lost
// theirs.
void cost_per_run_if_uncounted(Arena *arena, RunSummaries *runs, RunSummaries *saved);

// One repeat of a harness's benchmark: its figures, which are per request as they come, and its
// part of the profiles.
#pragma once

#include "summarize/measure/run_summary.h"

// The run's report from a harness; NULL if it has none.
const Input *harness_report(const Run *run);

// The run, with each profile of a whole harness cut down to the stacks that pass through its
// benchmark's function. Where no function has that name, the profile stays whole if the harness ran
// nothing else, and is otherwise left out.
Run narrow_to_benchmark(Arena *arena, const Run *run);

void measure_benchmark(RunSummary *summary, const Input *report);

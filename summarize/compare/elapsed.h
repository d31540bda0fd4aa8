// A program's elapsed time over all rounds of `--schedule both`. It is the waiting of its solo
// runs, plus its CPU time in the shared runs times the busy time that a solo run takes for each
// second of CPU time. So each part is averaged over the runs that tell it best.
#pragma once

#include "summarize/compare/change.h"
#include "summarize/measure/run_summary.h"

// NaN unless the runs give all three parts.
double mean_elapsed(RunSummaries runs);

// The relative change, given that in CPU time. Both arms must have a mean.
Change elapsed_change(RunSummaries runs, RunSummaries reference, const Change *cpu);

// Whether the program's threads had work at once, but mostly had to take turns on a CPU.
bool lacked_cpus(const RunSummary *solo);

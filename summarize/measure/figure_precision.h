// Gives a run's measurements the rounding and the spread that its files state for them.
#pragma once

#include "summarize/measure/run_summary.h"

// A figure that was worked out from another, as CPU time per request is, gets that one's.
void attach_precision(RunSummary *summary, const Run *run);

// A small comparison, read once, for the fuzz targets that need something to report on.
#pragma once

#include "summarize/report/summary.h"

// Two arms of three runs, each with stacks, counts of calls, a CSV and a load. Lasts for the
// process.
Runs sample_runs(void);

// Summarizes runs under finished rules and, unless that fails, writes the result through the
// template and in every other form.
void report_on(Runs runs, const Rules *rules, Str template_text);

// The charts of the main report and of single profiles. Call these only if the document wants them.
#pragma once

#include "summarize/judge/analysis.h"
#include "summarize/render/chart.h"
#include "summarize/report/profile_report.h"

// Of a suite, the page details the worst scenario and this many more.
enum { MOST_OTHER_SCENARIOS = 20 };

// A series for each bucket. `weights` is by bucket.
Legend *bucket_legend(Arena *arena, const Rules *rules, const double *weights);
// The legend that all charts of a report share.
Legend *report_legend(Arena *arena, const Analysis *analysis);

// Cost by arm and bucket, the spread of the runs, and the changes with their intervals.
void report_charts(Document *document, const Analysis *analysis, const Legend *legend);

void report_arm_flame(Document *section, const Analysis *analysis, const Arm *arm,
                      const Legend *legend);
void report_comparison_flames(Document *section, const Analysis *analysis,
                              const Comparison *comparison);

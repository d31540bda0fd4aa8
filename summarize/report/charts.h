// The charts of the main report and of single profiles. Call these only if the document wants them.
#pragma once

#include "summarize/judge/analysis.h"
#include "summarize/render/chart.h"
#include "summarize/report/profile_report.h"

// A series for each bucket. `weights` is by bucket.
Legend *bucket_legend(Arena *arena, const Rules *rules, const double *weights);
// The legend that all charts of a report share.
Legend *report_legend(Arena *arena, const Analysis *analysis);

// Cost by arm and bucket, the spread of the runs, and the changes with their intervals.
void report_charts(Document *document, const Analysis *analysis, const Legend *legend);

// The frames that each graph may have, where `graphs` of them share their half of the page: one
// half is for the worst scenario, and one for the others.
size_t most_frames_each(size_t graphs);

void report_arm_flame(Document *section, const Analysis *analysis, const Arm *arm,
                      const Legend *legend, size_t most_frames);
// A graph for the cost that its tables divide up, and for each other cost that has a cause or was
// profiled to find one. A graph's subject is the Finding on its cost.
void report_comparison_flames(Document *section, const Analysis *analysis,
                              const Comparison *comparison, size_t most_frames);

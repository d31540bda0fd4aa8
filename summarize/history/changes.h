// Finds the lasting changes in a timeline, and where its recent past begins.
#pragma once

#include "summarize/history/timeline.h"

#define USUAL_LEAST_CHANGE_PCT 3.0

enum { MOST_RECENT_POINTS = 20 };

extern const char *const HISTORY_KIND_NAMES[HISTORY_KIND_COUNT];

// By scenario, arm and rank, for qsort and bsearch.
int compare_timelines(const void *a, const void *b);

// Fills in the changes of `least_pct` or more, and the levels. `timeline_count` is the number that
// are searched, over which false alarms are kept rare.
void find_history_changes(Arena *arena, Timeline *timeline, double least_pct,
                          size_t timeline_count);

// Whether a point has anything to search.
bool point_has_data(const HistoryPoint *point);

// Finds the lasting changes in a timeline, and where its recent past begins.
//
// 1. The cost of the kernel and of libraries goes to the nearest caller of the program's own. Each
//    function that reaches 1% is followed as the log of its cost over the rest.
// 2. Spikes of one or two commits are replaced, and steps and ramps are fitted. One counts at six
//    standard errors, allowing for noise that persists, and for the number of series.
// 3. The strongest change at each place is divided out, and the search repeats. Changes at one
//    place add up, so a rename or an inlining is none.
// 4. What is left of the totals is searched likewise, host by host. Without a cause in the
//    profiles, a change in a time or a rate must also be four times the noise.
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

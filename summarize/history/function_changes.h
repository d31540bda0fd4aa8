// Lasting changes in each function's cost against the rest, which a machine's drift does not touch.
#pragma once

#include "summarize/history/timeline.h"
#include "summarize/stats/change_point.h"

// All that the functions did at one place.
typedef struct {
    ChangePoint total; // its size is the log of what it did to the total
    Str rose, fell;    // the functions that added and saved most; empty if there is none
} FunctionChange;

typedef VEC(FunctionChange) FunctionChanges;

// `totals` holds the log of each point's cost. `least` is a fraction of the total.
FunctionChanges find_function_changes(Arena *arena, const Timeline *timeline, const double *totals,
                                      double least, size_t timeline_count);

// Whether two changes are one event: steps at about the same point, or ramps over mostly the same.
bool changes_coincide(const ChangePoint *a, const ChangePoint *b);

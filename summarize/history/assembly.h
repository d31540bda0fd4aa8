// Turns the drafts of one workload into a timeline for each of its costs.
#pragma once

#include "summarize/history/point.h"

typedef VEC(const PointDraft *) Drafts;

typedef struct {
    Str only_cost; // as in Drafter
    bool wants_main_cost_only;
    Timelines *timelines;
    Doubts *doubts;
} Assembly;

// Adds timelines without changes, the main cost's first, and the doubts about their points.
// `model` has the fields that they share.
void assemble_timelines(Arena *arena, Assembly assembly, Timeline model, Drafts drafts);

// Chooses the runs of a history that a pull request is held against: those of its recent past.
#pragma once

#include "summarize/history/history.h"

// Marks the recent points of each timeline, and gives their snapshots, oldest first.
Strs mark_recent_past(Arena *arena, History *history);

// The key under which a run of that snapshot joins the baseline.
RunKey recent_past_key(Arena *arena, const History *history, Str path, RunKey key);

// If a run that was measured under such a key is of the recent past, adds it to `past`, with the
// number of its commit and the doubts about its timeline.
void admit_to_recent_past(Arena *arena, const History *history, Str path, RunSummary run,
                          RunSummaries *past);

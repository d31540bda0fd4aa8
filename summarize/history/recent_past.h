// Chooses the runs of a history that a pull request is held against: those of its recent past.
#pragma once

#include "summarize/history/history.h"

// Marks the recent points of each timeline, and gives their snapshots, oldest first.
Strs mark_recent_past(Arena *arena, History *history);

// The key under which a run of that snapshot joins the baseline.
RunKey recent_past_key(Arena *arena, const History *history, Str path, RunKey key);

// Whether a run that was measured under such a key is of the recent past. If so, it is told which
// commit it is of, and gains the doubts about its timeline.
bool admit_to_recent_past(Arena *arena, const History *history, Str path, RunSummary *run);

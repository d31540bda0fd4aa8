// The parts of a history's report that history.c puts together, each from its own file.
#pragma once

#include "summarize/history/history.h"
#include "summarize/render/document.h"

// A change, and the timeline that it is in.
typedef struct {
    const Timeline *timeline;
    const HistoryChange *change;
} Found;

// `told` is the headline's change; zeroed if there is none.
void add_history_charts(Document *document, const History *history, Found told);
void add_history_json(Document *document, const History *history);

// How a point differs from the last one with a measurement, and the command that shows more.
Strs history_point_notes(Arena *arena, const Timeline *timeline, size_t index);
// Says that only the profiles show a change; empty if the totals show it too.
Str history_unseen_sentence(Arena *arena, const Timeline *timeline, const HistoryChange *change);

// Its shortened commit, or else its file.
Str history_point_name(Arena *arena, const HistoryPoint *point);
// Its scenario and arm; empty for a history's only workload.
Str timeline_name(Arena *arena, const Timeline *timeline);
// "CPU time per request", or "no total".
Str timeline_cost_phrase(Arena *arena, const Timeline *timeline);
Tone history_change_tone(const HistoryChange *change);
// "+6.7%", or "from zero".
Str history_size_phrase(Arena *arena, const HistoryChange *change);
// The command that finds the commit; empty if that is certain, or the snapshots name no commits.
Str history_bisect_command(Arena *arena, const Timeline *timeline, const HistoryChange *change);
// "at `1a2b3c`", or a range.
Str history_place_phrase(Arena *arena, const Timeline *timeline, const HistoryChange *change);
Str history_cause_phrase(Arena *arena, const Timeline *timeline, const HistoryChange *change);
// "a step of +6.7% at `1a2b3c`: `parse` costs more"
Str history_change_sentence(Arena *arena, const Timeline *timeline, const HistoryChange *change);

#include "summarize/history/recent_past.h"

// A commit whose benchmark crashed must not block the next twenty pull requests. Where no commit is
// sound, all are taken, so that their doubts show.
static void mark_timeline(Timeline *timeline) {
    HistoryPoint *points = timeline->points.items;
    size_t start = recent_past_start(timeline);
    bool has_sound = false;
    for (size_t i = start; i < timeline->points.len; i++)
        has_sound |= points[i].spoiled_runs == 0;
    for (size_t i = start; i < timeline->points.len; i++)
        points[i].is_recent = !has_sound || points[i].spoiled_runs == 0;
}

Strs mark_recent_past(Arena *arena, History *history) {
    Interner recent = {0};
    EACH (Timeline, timeline, history->timelines) {
        // A scenario or an arm that the newest commit lacks is no longer expected.
        if (!str_equal(LAST(timeline->points)->path, *LAST(history->paths)))
            continue;
        mark_timeline(timeline);
        EACH (const HistoryPoint, point, timeline->points)
            if (point->is_recent)
                intern(arena, &recent, point->path);
    }
    Strs paths = {0};
    EACH (const Str, path, history->paths)
        if (interned_id(&recent, *path) != NO_ID)
            PUSH(arena, &paths, *path);
    return paths;
}

RunKey recent_past_key(Arena *arena, const History *history, Str path, RunKey key) {
    key.is_saved = true;
    key.arm = history->only_arm.len ? history->only_arm : key.arm;
    key.round = run_key_label(arena, (RunKey){.arm = path_base(path), .round = key.round});
    return key;
}

static void describe_past(Arena *arena, const Timeline *timeline, size_t count, RunSummary *run) {
    RunKey key = without_round(run->key);
    if (count == 1)
        doubt_add(arena, &run->doubts, DOUBT_ASSUMPTION, key, S(""),
                  "its recent past is one commit, so the spread between commits is not known");
    if (timeline->newest_pct != 0)
        doubt_add(arena, &run->doubts, DOUBT_ASSUMPTION, key, S(""),
                  "its newest commit is %+.1f%% from the recent past, so a change may have come "
                  "with that one",
                  timeline->newest_pct);
}

void admit_to_recent_past(Arena *arena, const History *history, Str path, RunSummary run,
                          RunSummaries *past) {
    Timeline wanted = {.scenario = run.key.scenario,
                       .arm = history->only_arm.len ? S("") : run.key.arm};
    const Timeline *timeline = bsearch(&wanted, history->timelines.items, history->timelines.len,
                                       sizeof wanted, compare_timelines);
    if (!timeline)
        return;
    uint32_t count = 0;
    for (size_t i = recent_past_start(timeline); i < timeline->points.len; i++) {
        if (!timeline->points.items[i].is_recent)
            continue;
        count++;
        if (str_equal(timeline->points.items[i].path, path))
            run.past_commit = count;
    }
    if (run.past_commit && run.past_commit == count)
        describe_past(arena, timeline, count, &run);
    if (run.past_commit)
        PUSH(arena, past, arena_copy(arena, &run, 1, sizeof run));
}

#include "summarize/history/recent_past.h"

#include "summarize/stats/change_point.h"

enum { FEWEST_AFTER_CREEP = 5 };

// The first of the newest points after which nothing changed; or only the machine, if asked.
static size_t start_after_changes(const Timeline *timeline, bool only_of_machine) {
    size_t count = timeline->points.len, start = count - min_size(count, MOST_RECENT_POINTS);
    EACH (const HistoryChange, change, timeline->changes) {
        // A creep may still be going on, and one step's place may be in doubt.
        size_t fewest = change->kind == HISTORY_CREEP ? FEWEST_AFTER_CREEP : SHORTEST_LEVEL;
        if (!only_of_machine || change->kind == HISTORY_MACHINE)
            start = max_size(start, min_size(change->latest, count - fewest));
    }
    return start;
}

// A commit whose benchmark crashed must not block the next twenty pull requests. Where no commit
// since the last change is sound, all of those are taken, so that their doubts show. Commits before
// the change still tell of the noise, unless it was another machine's.
static void mark_timeline(Timeline *timeline) {
    HistoryPoint *points = timeline->points.items;
    size_t start = start_after_changes(timeline, false);
    bool has_sound = false;
    for (size_t i = start; i < timeline->points.len; i++)
        has_sound |= points[i].spoiled_runs == 0;
    for (size_t i = start_after_changes(timeline, true); i < timeline->points.len; i++)
        points[i].is_recent = i < start ? points[i].spoiled_runs == 0 && !isnan(points[i].cost)
                                        : points[i].spoiled_runs == 0 || !has_sound;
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

// Only doubts about the snapshots' order have no run.
static void add_order_doubts(Arena *arena, const History *history, const HistoryPoint *point,
                             RunSummary *run) {
    EACH (const Doubt, doubt, history->doubts)
        if (doubt->kind == DOUBT_ASSUMPTION && !doubt->key.arm.len &&
            str_equal(doubt->file, point->path))
            doubt_copy(arena, &run->doubts, doubt, without_round(run->key), doubt->file);
}

static void describe_past(Arena *arena, const History *history, const Timeline *timeline,
                          size_t count, RunSummary *run) {
    RunKey key = without_round(run->key);
    if (count == 1)
        doubt_add(arena, &run->doubts, DOUBT_ASSUMPTION, key, S(""),
                  "its recent past is one commit, so the spread between commits is not known");
    if (timeline->fresh.first)
        doubt_add(arena, &run->doubts, DOUBT_ASSUMPTION, key, S(""),
                  "its cost %s with " NAME ", and it is too early to tell whether that lasts",
                  timeline->fresh.change_pct > 0 ? "rose" : "fell",
                  ARG(path_base(timeline->points.items[timeline->fresh.first].path)));
    add_order_doubts(arena, history, LAST(timeline->points), run);
}

void admit_to_recent_past(Arena *arena, const History *history, Str path, RunSummary run,
                          RunSummaries *past) {
    Timeline wanted = {.scenario =
                           common_name(&history->benchmarks, run.harness.naming, run.key.scenario),
                       .arm = history->only_arm.len ? S("") : run.key.arm};
    const Timeline *timeline = bsearch(&wanted, history->timelines.items, history->timelines.len,
                                       sizeof wanted, compare_timelines);
    if (!timeline)
        return;
    uint32_t count = 0;
    for (size_t i = start_after_changes(timeline, true); i < timeline->points.len; i++) {
        if (!timeline->points.items[i].is_recent)
            continue;
        count++;
        if (str_equal(timeline->points.items[i].path, path)) {
            run.past_commit = count;
            run.is_before_change = i < start_after_changes(timeline, false);
        }
    }
    if (run.past_commit && run.past_commit == count)
        describe_past(arena, history, timeline, count, &run);
    if (run.past_commit)
        PUSH(arena, past, arena_copy(arena, &run, 1, sizeof run));
}

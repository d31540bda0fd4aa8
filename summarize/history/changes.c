// The functions' changes are found first and taken out of the totals. What still moves there is
// the machine, or a change that no profile shows.
#include "summarize/history/changes.h"

#include "summarize/history/function_changes.h"
#include "summarize/model/run_key.h"

#include <math.h>

// In deviations of the noise. Where profiles show nothing, a smaller move is most likely drift.
#define UNEXPLAINED_DEVIATIONS 4.0
#define NEWEST_DEVIATIONS 5.0

enum { FEWEST_AFTER_CREEP = 5, MOST_RECENT_POINTS = 20 };

const char *const HISTORY_KIND_NAMES[HISTORY_KIND_COUNT] = {
    [HISTORY_STEP] = "step", [HISTORY_CREEP] = "creep", [HISTORY_MACHINE] = "machine"};

typedef struct {
    FunctionChange change;
    bool is_new_host;
} Event;

typedef struct {
    Arena arena;
    Timeline *timeline;
    size_t count;
    double least; // a fraction of the total
    size_t timeline_count;
    double *rest; // by point: the log of its cost, less the events so far
    VEC(Event) events;
} Study;

int compare_timelines(const void *a, const void *b) {
    const Timeline *x = a, *y = b;
    return run_key_compare((RunKey){.scenario = x->scenario, .arm = x->arm},
                           (RunKey){.scenario = y->scenario, .arm = y->arm});
}

bool point_has_data(const HistoryPoint *point) {
    return !isnan(point->cost) || point->shares.len;
}

static void take_out(Study *study, const ChangePoint *change_point) {
    for (size_t i = change_point->first; i < study->count; i++)
        study->rest[i] -= change_point->size * change_progress(change_point, i);
}

// Joins the event at the same place, if there is one.
static Event *add_event(Study *study, FunctionChange change) {
    take_out(study, &change.total);
    EACH (Event, event, study->events) {
        if (changes_coincide(&event->change.total, &change.total)) {
            event->change.total.size += change.total.size;
            return event;
        }
    }
    PUSH(&study->arena, &study->events, (Event){.change = change});
    return LAST(study->events);
}

// The first point of each stay on one host, and then the count. Hosted runners have a new name for
// every job, which says nothing, so a move counts only between hosts that were used for a while.
static Ids host_stays(Study *study) {
    const HistoryPoint *points = study->timeline->points.items;
    Ids moves = {0}, stays = {0};
    Str host = S("");
    PUSH(&study->arena, &moves, 0);
    for (uint32_t i = 0; i < study->count; i++) {
        if (!points[i].host.len)
            continue;
        if (host.len && !str_equal(host, points[i].host))
            PUSH(&study->arena, &moves, i);
        host = points[i].host;
    }
    PUSH(&study->arena, &moves, (uint32_t)study->count);
    PUSH(&study->arena, &stays, 0);
    bool has_stayed = false;
    for (size_t i = 0; i + 1 < moves.len; i++) {
        bool lasts = moves.items[i + 1] - moves.items[i] >= SHORTEST_LEVEL;
        if (lasts && has_stayed)
            PUSH(&study->arena, &stays, moves.items[i]);
        has_stayed |= lasts;
    }
    PUSH(&study->arena, &stays, (uint32_t)study->count);
    return stays;
}

static bool is_mostly_profiled(const Study *study, size_t from, size_t to) {
    size_t profiled = 0;
    for (size_t i = from; i < to; i++)
        profiled += study->timeline->points.items[i].shares.len > 0;
    return profiled >= (to - from) - (to - from) / 4;
}

static void search_totals(Study *study, size_t from, size_t to) {
    Sample series = {study->rest + from, to - from};
    ChangePointSearch wanted = {.small = log1p(study->least),
                                .series_count = study->timeline_count};
    double least_unexplained = UNEXPLAINED_DEVIATIONS * series_noise(series);
    ChangePoints change_points = find_change_points(&study->arena, series, wanted);
    EACH (ChangePoint, change_point, change_points) {
        change_point->first += from;
        change_point->last += from;
        change_point->earliest += from;
        change_point->latest += from;
        if (fabs(change_point->size) >= least_unexplained ||
            !is_mostly_profiled(study, from + change_point->from, from + change_point->to))
            add_event(study, (FunctionChange){.total = *change_point});
    }
}

// The place is known here, so far less evidence will do than in a search.
static void add_new_host(Study *study, size_t from, size_t at, size_t to) {
    Sample before = sample_present(&study->arena, (Sample){study->rest + from, at - from}),
           after = sample_present(&study->arena, (Sample){study->rest + at, to - at});
    ChangePoint change_point = {.first = at, .last = at, .earliest = at, .latest = at};
    if (before.count > 1 && after.count > 1) {
        Estimate move = estimate_difference(after, before, false);
        if (estimate_p(move) < SIGNIFICANCE)
            change_point.size = move.value;
    }
    Event *event = add_event(study, (FunctionChange){.total = change_point});
    change_point.size = event->change.total.size;
    event->change.total = change_point;
    event->is_new_host = true;
}

static int compare_changes(const void *a, const void *b) {
    const HistoryChange *x = a, *y = b;
    if (x->first != y->first)
        return ORDER(x->first, y->first);
    return x->last != y->last ? ORDER(x->last, y->last) : ORDER(x->change_pct, y->change_pct);
}

static void list_changes(Arena *arena, const Study *study) {
    EACH (const Event, event, study->events) {
        const ChangePoint *change_point = &event->change.total;
        if (fabs(expm1(change_point->size)) < study->least)
            continue;
        HistoryKind kind = change_point->first < change_point->last ? HISTORY_CREEP : HISTORY_STEP;
        PUSH(arena, &study->timeline->changes,
             (HistoryChange){.kind = event->is_new_host ? HISTORY_MACHINE : kind,
                             .first = change_point->first,
                             .last = change_point->last,
                             .earliest = change_point->earliest,
                             .latest = change_point->latest,
                             .change_pct = 100 * expm1(change_point->size),
                             .function =
                                 change_point->size > 0 ? event->change.rose : event->change.fell});
    }
    SORT(study->timeline->changes, compare_changes);
}

static void set_levels(Study *study) {
    Timeline *timeline = study->timeline;
    Sample rest = {study->rest, study->count};
    double base = sample_quantile(rest, 0.5);
    for (size_t i = 0; i < study->count; i++) {
        double level = base;
        EACH (const Event, event, study->events)
            level += event->change.total.size * change_progress(&event->change.total, i);
        timeline->points.items[i].level = exp(level);
    }
    double noise = series_noise(rest);
    timeline->noise_pct = sample_present(&study->arena, rest).count > 2 ? 100 * noise : NAN;
    size_t recent = min_size(study->count, MOST_RECENT_POINTS);
    double newest = study->rest[study->count - 1] -
                    sample_quantile((Sample){study->rest + study->count - recent, recent}, 0.5);
    if (study->count >= SHORTEST_RAMP && fabs(expm1(newest)) >= study->least &&
        fabs(newest) > NEWEST_DEVIATIONS * noise)
        timeline->newest_pct = 100 * expm1(newest);
}

void find_history_changes(Arena *arena, Timeline *timeline, double least_pct,
                          size_t timeline_count) {
    Study study = {.timeline = timeline,
                   .count = timeline->points.len,
                   .least = least_pct / 100,
                   .timeline_count = timeline_count};
    study.rest = NEW_ARRAY(&study.arena, double, study.count);
    for (size_t i = 0; i < study.count; i++)
        study.rest[i] = log(timeline->points.items[i].cost);
    FunctionChanges changes =
        find_function_changes(&study.arena, timeline, study.rest, study.least, timeline_count);
    EACH (const FunctionChange, change, changes)
        add_event(&study, *change);
    Ids stays = host_stays(&study);
    for (size_t i = 0; i + 1 < stays.len; i++)
        search_totals(&study, stays.items[i], stays.items[i + 1]);
    for (size_t i = 1; i + 1 < stays.len; i++)
        add_new_host(&study, stays.items[i - 1], stays.items[i], stays.items[i + 1]);
    list_changes(arena, &study);
    set_levels(&study);
    arena_free(&study.arena);
}

size_t recent_past_start(const Timeline *timeline) {
    size_t count = timeline->points.len, start = count - min_size(count, MOST_RECENT_POINTS);
    EACH (const HistoryChange, change, timeline->changes) {
        // A creep may still be going on, and one step's place may be in doubt.
        size_t fewest = change->kind == HISTORY_CREEP ? FEWEST_AFTER_CREEP : SHORTEST_LEVEL;
        start = max_size(start, min_size(change->latest, count - fewest));
    }
    return start;
}

// The functions' changes are found first and taken out of the totals. What still moves there is
// the machine, or a change that no profile shows.
#include "summarize/history/changes.h"

#include "summarize/history/function_changes.h"
#include "summarize/model/run_key.h"
#include "summarize/stats/recent_level.h"

#include <math.h>

// In deviations of the noise. Where profiles show nothing, a smaller move is most likely drift.
#define UNEXPLAINED_DEVIATIONS 4.0
#define FALSE_FRESH_RATE 0.001 // in a whole history
// Logs need costs above zero. So where one is zero, all get this fraction of the least other.
#define ZERO_OFFSET 0.01

const char *const HISTORY_KIND_NAMES[HISTORY_KIND_COUNT] = {
    [HISTORY_STEP] = "step", [HISTORY_CREEP] = "creep", [HISTORY_MACHINE] = "machine"};

typedef struct {
    FunctionChange change;
    bool is_new_host;
} Event;

typedef VEC(Event) Events;

typedef struct {
    Arena *arena;
    Timeline *timeline;
    size_t count;
    double least; // a fraction of the total
    size_t timeline_count;
    double offset; // that is added to each cost
    double *rest;  // by point: the log of its cost, less the events so far
    Events events;
} Study;

int compare_timelines(const void *a, const void *b) {
    const Timeline *x = a, *y = b;
    int order = run_key_compare((RunKey){.scenario = x->scenario, .arm = x->arm},
                                (RunKey){.scenario = y->scenario, .arm = y->arm});
    return order ? order : ORDER(x->rank, y->rank);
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
    PUSH(study->arena, &study->events, (Event){.change = change});
    return LAST(study->events);
}

// The first point of each stay on one host, and then the count. Hosted runners have a new name for
// every job, which says nothing, so a move counts only between hosts that were used for a while.
static Ids host_stays(Study *study) {
    const HistoryPoint *points = study->timeline->points.items;
    Ids moves = {0}, stays = {0};
    Str host = S("");
    PUSH(study->arena, &moves, 0);
    for (uint32_t i = 0; i < study->count; i++) {
        if (!points[i].host.len)
            continue;
        if (host.len && !str_equal(host, points[i].host))
            PUSH(study->arena, &moves, i);
        host = points[i].host;
    }
    PUSH(study->arena, &moves, (uint32_t)study->count);
    PUSH(study->arena, &stays, 0);
    bool has_stayed = false;
    for (size_t i = 0; i + 1 < moves.len; i++) {
        bool lasts = moves.items[i + 1] - moves.items[i] >= SHORTEST_LEVEL;
        if (lasts && has_stayed)
            PUSH(study->arena, &stays, moves.items[i]);
        has_stayed |= lasts;
    }
    PUSH(study->arena, &stays, (uint32_t)study->count);
    return stays;
}

// A machine's drift moves every time and rate, and a profile of CPU time is a witness for them all.
static bool is_mostly_profiled(const Study *study, size_t from, size_t to) {
    const Quantity *quantity = study->timeline->quantity;
    bool drifts = quantity && quantity->topic & (TOPIC_CPU | TOPIC_LATENCY | TOPIC_THROUGHPUT);
    size_t profiled = 0;
    for (size_t i = from; i < to; i++) {
        const HistoryPoint *point = &study->timeline->points.items[i];
        profiled += point->shares.len > 0 || (drifts && point->has_cpu_profile);
    }
    return profiled >= (to - from) - (to - from) / 4;
}

static void search_totals(Study *study, size_t from, size_t to) {
    Sample series = {study->rest + from, to - from};
    ChangePointSearch wanted = {.small = log1p(study->least),
                                .series_count = study->timeline_count};
    double least_unexplained = UNEXPLAINED_DEVIATIONS * series_noise(series);
    ChangePoints change_points = find_change_points(study->arena, series, wanted);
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
    Sample before = sample_present(study->arena, (Sample){study->rest + from, at - from}),
           after = sample_present(study->arena, (Sample){study->rest + at, to - at});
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

// The log of the cost at a point, as the events have it. `base` is that before them all.
static double log_level(const Study *study, double base, size_t point) {
    EACH (const Event, event, study->events)
        base += event->change.total.size * change_progress(&event->change.total, point);
    return base;
}

static double cost_from_log(const Study *study, double logarithm) {
    double cost = exp(logarithm) - study->offset;
    return cost < study->offset ? 0 : cost;
}

// `before` is the log of the cost that the change began from; NaN if there are only shares.
static double change_in_percent(const Study *study, double before, double size) {
    if (study->offset == 0)
        return 100 * expm1(size);
    double from = cost_from_log(study, before), to = cost_from_log(study, before + size);
    return from == to ? 0 : 100 * (to / from - 1);
}

static bool is_worse(const Timeline *timeline, double change) {
    return timeline->quantity && timeline->quantity->better == BETTER_HIGHER ? change < 0
                                                                             : change > 0;
}

// Within a tie, any commit may be the first, and only the next one surely has the change.
static void widen_over_ties(const Timeline *timeline, HistoryChange *change) {
    const HistoryPoint *points = timeline->points.items;
    uint32_t first_tie = points[change->earliest].position.tie,
             last_tie = points[change->latest].position.tie;
    while (first_tie && change->earliest > 1 &&
           points[change->earliest - 1].position.tie == first_tie)
        change->earliest--;
    while (last_tie && change->latest + 1 < timeline->points.len &&
           points[change->latest].position.tie == last_tie)
        change->latest++;
}

static void list_changes(Arena *arena, const Study *study, double base) {
    EACH (const Event, event, study->events) {
        const ChangePoint *total = &event->change.total;
        HistoryKind kind = total->first < total->last ? HISTORY_CREEP : HISTORY_STEP;
        HistoryChange change = {
            .kind = event->is_new_host ? HISTORY_MACHINE : kind,
            .first = total->first,
            .last = total->last,
            .earliest = total->earliest,
            .latest = total->latest,
            .change_pct =
                change_in_percent(study, log_level(study, base, total->first - 1), total->size),
            .is_worse = is_worse(study->timeline, total->size),
            .function = total->size > 0 ? event->change.rose : event->change.fell};
        widen_over_ties(study->timeline, &change);
        if (fabs(change.change_pct) >= 100 * study->least)
            PUSH(arena, &study->timeline->changes, change);
    }
    SORT(study->timeline->changes, compare_changes);
}

// The newest points get the level that they show, since that is how things stand.
static void find_fresh_step(Study *study) {
    Timeline *timeline = study->timeline;
    Doubles values = {0};
    VEC(size_t) places = {0};
    for (size_t i = study->count - min_size(study->count, MOST_RECENT_POINTS); i < study->count;
         i++)
        if (!isnan(study->rest[i])) {
            PUSH(study->arena, &values, study->rest[i]);
            PUSH(study->arena, &places, i);
        }
    if (values.len <= SHORTEST_LEVEL)
        return;
    RecentLevel level = find_recent_level(study->arena, (Sample){values.items, values.len}, 0,
                                          FALSE_FRESH_RATE / (double)study->timeline_count);
    if (!level.fresh_count)
        return;
    size_t first = places.items[places.len - level.fresh_count];
    double change_pct =
        change_in_percent(study, log_level(study, level.former, first), level.mean - level.former);
    if (fabs(change_pct) < 100 * study->least)
        return;
    timeline->fresh =
        (HistoryChange){.kind = HISTORY_STEP,
                        .first = first,
                        .last = first,
                        .earliest = places.items[places.len - level.fresh_count - 1] + 1,
                        .latest = first,
                        .change_pct = change_pct,
                        .is_worse = is_worse(timeline, change_pct)};
    widen_over_ties(timeline, &timeline->fresh);
    for (size_t i = first; i < study->count; i++)
        timeline->points.items[i].level = cost_from_log(study, log_level(study, level.mean, i));
}

static double offset_for_zeros(const Timeline *timeline) {
    double least = NAN;
    bool has_zero = false;
    EACH (const HistoryPoint, point, timeline->points) {
        has_zero |= point->cost == 0;
        if (point->cost > 0)
            least = fmin(least, point->cost);
    }
    if (!has_zero)
        return 0;
    return isnan(least) ? 1 : ZERO_OFFSET * least;
}

static void find_events(Study *study) {
    const Timeline *timeline = study->timeline;
    study->rest = NEW_ARRAY(study->arena, double, study->count);
    for (size_t i = 0; i < study->count; i++)
        study->rest[i] = log(timeline->points.items[i].cost + study->offset);
    FunctionChanges changes = find_function_changes(study->arena, timeline, study->rest,
                                                    study->least, study->timeline_count);
    EACH (const FunctionChange, change, changes)
        add_event(study, *change);
    Ids stays = host_stays(study);
    for (size_t i = 0; i + 1 < stays.len; i++)
        search_totals(study, stays.items[i], stays.items[i + 1]);
    for (size_t i = 1; i + 1 < stays.len; i++)
        add_new_host(study, stays.items[i - 1], stays.items[i], stays.items[i + 1]);
}

// Points in the wrong order turn a step among them into noise that hides it. So the search is made
// again with one point of each tie, and the one that finds more is kept.
static void search_without_ties(Study *study) {
    Timeline thinned = *study->timeline;
    HistoryPoint *points = thinned.points.items =
        arena_copy(study->arena, thinned.points.items, study->count, sizeof *points);
    bool has_tie = false;
    for (size_t i = 1; i < study->count; i++)
        if (points[i].position.tie && points[i].position.tie == points[i - 1].position.tie) {
            points[i].cost = NAN;
            points[i].shares.len = 0;
            has_tie = true;
        }
    if (!has_tie)
        return;
    Study again = *study;
    again.timeline = &thinned;
    again.events = (Events){0};
    find_events(&again);
    if (again.events.len > study->events.len) {
        study->events = again.events;
        study->rest = again.rest;
    }
}

void find_history_changes(Arena *arena, Timeline *timeline, double least_pct,
                          size_t timeline_count) {
    SCRATCH(scratch);
    Study study = {.arena = &scratch,
                   .timeline = timeline,
                   .count = timeline->points.len,
                   .least = least_pct / 100,
                   .timeline_count = timeline_count,
                   .offset = offset_for_zeros(timeline)};
    find_events(&study);
    search_without_ties(&study);
    Sample rest = sample_present(&scratch, (Sample){study.rest, study.count});
    double base = sample_quantile(rest, 0.5);
    list_changes(arena, &study, base);
    for (size_t i = 0; i < study.count; i++)
        timeline->points.items[i].level = cost_from_log(&study, log_level(&study, base, i));
    timeline->noise_pct = rest.count > 2 ? 100 * series_noise(rest) : NAN;
    find_fresh_step(&study);
}

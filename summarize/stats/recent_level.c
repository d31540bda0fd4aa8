// The series is cut into levels at its steps. Spikes are then left out, and the newest two points
// are tested against the level before them.
#include "summarize/stats/recent_level.h"

#include "summarize/stats/change_point.h"

#include <math.h>

#define FALSE_SPIKE_RATE 0.001 // in a whole series

enum {
    POINTS_PER_SPIKE = 10, // what happens more often is the series' noise
    MOST_FRESH = SHORTEST_LEVEL - 1,
};

typedef struct {
    Arena *arena;
    size_t count;
    double *values;
    bool *starts_level, *is_left_out;
} Levels;

typedef struct {
    double variance, degrees_of_freedom;
} Spread;

typedef struct {
    size_t point;
    double distance; // from the median of its level
} Suspect;

// A ramp is flattened, so that its slope does not count as noise.
static void cut_at_changes(Levels *levels) {
    ChangePoints changes = find_change_points(
        levels->arena, (Sample){levels->values, levels->count}, (ChangePointSearch){0, 1});
    EACH (const ChangePoint, change, changes) {
        size_t start = min_size(change->last, levels->count - SHORTEST_LEVEL);
        levels->starts_level[start] = true;
        for (size_t i = change->first; i < start; i++)
            levels->values[i] -= change->size * change_progress(change, i);
    }
}

static size_t start_of_level(const Levels *levels, size_t point) {
    while (!levels->starts_level[point])
        point--;
    return point;
}

// The points that count in the level of this one.
static Sample level_at(const Levels *levels, size_t point) {
    Doubles kept = {0};
    size_t at = start_of_level(levels, point);
    do {
        if (!levels->is_left_out[at])
            PUSH(levels->arena, &kept, levels->values[at]);
    } while (++at < levels->count && !levels->starts_level[at]);
    return (Sample){kept.items, kept.len};
}

static Spread pooled_spread(const Levels *levels) {
    double squares = 0, degrees_of_freedom = 0;
    for (size_t i = 0; i < levels->count; i++) {
        if (!levels->starts_level[i])
            continue;
        Sample level = level_at(levels, i);
        if (level.count > 1) {
            squares += sample_variance(level) * (double)(level.count - 1);
            degrees_of_freedom += (double)(level.count - 1);
        }
    }
    return (Spread){degrees_of_freedom > 0 ? squares / degrees_of_freedom : NAN,
                    degrees_of_freedom};
}

// Whether noise would put two means so far apart more rarely than `chance`.
static bool are_apart(Sample a, Sample b, Spread spread, double chance) {
    if (!a.count || !b.count || isnan(spread.variance))
        return false;
    double error = sqrt(spread.variance * (1 / (double)a.count + 1 / (double)b.count));
    return estimate_p((Estimate){.value = sample_mean(a) - sample_mean(b),
                                 .standard_error = error,
                                 .degrees_of_freedom = spread.degrees_of_freedom}) < chance;
}

static Sample point_at(const Levels *levels, size_t point) {
    return (Sample){&levels->values[point], 1};
}

static int compare_suspects(const void *a, const void *b) {
    const Suspect *x = a, *y = b;
    return x->distance != y->distance ? ORDER(y->distance, x->distance) : ORDER(y->point, x->point);
}

// The suspects are left out already. The newest may be a fresh level, so they need not be rare.
static bool are_spikes(const Levels *levels, const Suspect *suspects, size_t count) {
    Spread spread = pooled_spread(levels);
    size_t older = 0;
    for (size_t i = 0; i < count; i++) {
        size_t point = suspects[i].point;
        older += point + MOST_FRESH < levels->count;
        if (!are_apart(point_at(levels, point), level_at(levels, point), spread,
                       FALSE_SPIKE_RATE / (double)levels->count))
            return false;
    }
    return spread.degrees_of_freedom > 1 &&
           older * POINTS_PER_SPIKE < levels->count + POINTS_PER_SPIKE;
}

// Spikes hide each other, so all that could be spikes are left out, and taken back one by one.
static void leave_out_spikes(Levels *levels) {
    VEC(Suspect) suspects = {0};
    for (size_t i = 0; i < levels->count; i++)
        PUSH(levels->arena, &suspects,
             (Suspect){i, fabs(levels->values[i] - sample_quantile(level_at(levels, i), 0.5))});
    SORT(suspects, compare_suspects);
    suspects.len = min_size(suspects.len, levels->count / POINTS_PER_SPIKE + 1 + MOST_FRESH);
    EACH (const Suspect, suspect, suspects)
        levels->is_left_out[suspect->point] = true;
    while (suspects.len && !are_spikes(levels, suspects.items, suspects.len))
        levels->is_left_out[suspects.items[--suspects.len].point] = false;
}

// Whether the newest `count` points have left their level. If so, they stay left out of it.
static bool split_off_newest(Levels *levels, size_t count, double chance) {
    Levels trial = *levels;
    trial.is_left_out = arena_copy(levels->arena, levels->is_left_out, levels->count, sizeof(bool));
    size_t first = levels->count - count;
    for (size_t i = first; i < levels->count; i++)
        trial.is_left_out[i] = true;
    Sample fresh = {levels->values + first, count}, former = level_at(&trial, levels->count - 1);
    for (size_t i = 0; i < count; i++)
        if (fabs(fresh.values[i] - sample_mean(fresh)) >=
            fabs(fresh.values[i] - sample_mean(former)))
            return false;
    if (!are_apart(fresh, former, pooled_spread(&trial), chance))
        return false;
    *levels = trial;
    return true;
}

RecentLevel find_recent_level(Arena *arena, Sample series, size_t known_start,
                              double fresh_chance) {
    size_t newest = series.count - 1;
    Levels levels = {.arena = arena,
                     .count = series.count,
                     .values = arena_copy(arena, series.values, series.count, sizeof(double)),
                     .starts_level = NEW_ARRAY(arena, bool, series.count),
                     .is_left_out = NEW_ARRAY(arena, bool, series.count)};
    levels.starts_level[0] = true;
    if (series.count > 2) // else nothing would be left to tell the noise by
        levels.starts_level[known_start] = true;
    cut_at_changes(&levels);
    leave_out_spikes(&levels);
    size_t fresh_count = MOST_FRESH;
    while (fresh_count && !split_off_newest(&levels, fresh_count, fresh_chance))
        fresh_count--;

    Spread spread = pooled_spread(&levels);
    double former = fresh_count ? sample_mean(level_at(&levels, newest)) : NAN, rival = NAN;
    if (fresh_count == 1)
        rival = former;
    else if (fresh_count && are_apart(point_at(&levels, newest), point_at(&levels, newest - 1),
                                      spread, fresh_chance))
        rival = levels.values[newest - 1];
    if (fresh_count) {
        size_t first = isnan(rival) ? series.count - fresh_count : newest;
        levels.starts_level[first] = true;
        levels.is_left_out[first] = levels.is_left_out[newest] = false;
    }

    bool *holds = NEW_ARRAY(arena, bool, series.count);
    for (size_t i = start_of_level(&levels, newest); i < series.count; i++)
        holds[i] = !levels.is_left_out[i];
    Sample level = level_at(&levels, newest);
    return (RecentLevel){.holds = holds,
                         .count = level.count,
                         .mean = sample_mean(level),
                         .variance = spread.variance,
                         .degrees_of_freedom = spread.degrees_of_freedom,
                         .fresh_count = fresh_count,
                         .former = former,
                         .rival = rival};
}

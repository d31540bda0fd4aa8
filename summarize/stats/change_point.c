// The series is first cut wherever a step is plausible. Neighbours that one step or ramp explains
// as well are then joined, and the weakest is dropped until all stand out from the noise.
#include "summarize/stats/change_point.h"

#include "summarize/stats/student.h"

#include <math.h>
#include <string.h>

#define LEAST_NOISE 1e-4       // so that an exact count has a scale too
#define SPIKE_DEVIATIONS 4.0   // from the median of its neighbourhood
#define LEAST_T 6.0            // real noise has heavier tails than any table
#define FALSE_CHANGE_RATE 0.01 // over all points of all series
#define MOST_CORRELATION 0.95

// These are sums of squares, in variances of the noise.
#define CUT_GAIN 16.0
#define RAMP_GAIN 10.0
#define JOIN_LOSS 14.0
#define PLACE_LOSS 7.35 // bounds a 95% interval of a step's place

enum { GRID_STEPS = 16, LONGEST_PAUSE = 25, SPIKE_WINDOW = 2 * SHORTEST_LEVEL - 1 };

// The points that are present. The sums run over those before each index.
typedef struct {
    Arena arena;
    size_t count;
    size_t *places; // in the caller's series
    double *values, *sums, *index_sums, *square_sums;
    double noise_variance;
    ChangePoints changes;
} Series;

// The least squares of a change within its stretch.
typedef struct {
    ChangePoint change;
    double level;   // before it
    double weight;  // the variance of its size is that of the noise over this
    double squares; // that are left
} Fit;

double change_progress(const ChangePoint *change, size_t point) {
    if (point < change->first)
        return 0;
    return fmin((double)(point - change->first + 1) / (double)(change->last - change->first + 1),
                1);
}

double sample_quantile(Sample sample, double fraction) {
    SCRATCH(scratch);
    Doubles sorted = {0};
    for (size_t i = 0; i < sample.count; i++)
        if (!isnan(sample.values[i]))
            PUSH(&scratch, &sorted, sample.values[i]);
    SORT(sorted, compare_doubles);
    double value = NAN;
    if (sorted.len) {
        double place = fraction * (double)(sorted.len - 1);
        value = (sorted.items[(size_t)floor(place)] + sorted.items[(size_t)ceil(place)]) / 2;
    }
    return value;
}

// Not from the median, which is zero where a coarse clock often gives the same reading twice.
double series_noise(Sample series) {
    const double upper_quartile_in_deviations = 1.1503 * M_SQRT2;
    SCRATCH(scratch);
    Sample present = sample_present(&scratch, series);
    Doubles moves = {0};
    for (size_t i = 1; i < present.count; i++)
        PUSH(&scratch, &moves, fabs(present.values[i] - present.values[i - 1]));
    double quartile = sample_quantile((Sample){moves.items, moves.len}, 0.75);
    return fmax(quartile / upper_quartile_in_deviations, LEAST_NOISE);
}

static double median_of(const double *values, size_t odd_count) {
    double sorted[SPIKE_WINDOW];
    memcpy(sorted, values, odd_count * sizeof *values);
    qsort(sorted, odd_count, sizeof *sorted, compare_doubles);
    return sorted[odd_count / 2];
}

// A point beside a step is no spike if it agrees with one side, whatever lies on the other.
static double without_spike(Sample present, size_t index, double noise) {
    const double *own = &present.values[index];
    double most = SPIKE_DEVIATIONS * noise;
    size_t start =
        min_size(index - min_size(index, SPIKE_WINDOW / 2), present.count - SPIKE_WINDOW);
    double around = median_of(present.values + start, SPIKE_WINDOW);
    if (fabs(*own - around) <= most)
        return *own;
    if (index >= SHORTEST_LEVEL &&
        fabs(*own - median_of(own - SHORTEST_LEVEL, SHORTEST_LEVEL)) <= most)
        return *own;
    if (index + SHORTEST_LEVEL < present.count &&
        fabs(*own - median_of(own + 1, SHORTEST_LEVEL)) <= most)
        return *own;
    return around;
}

// False if there are too few points for any change.
static bool prepare(Series *series, Sample given) {
    Arena *arena = &series->arena;
    Sample present = sample_present(arena, given);
    size_t count = series->count = present.count;
    if (count / 2 < SHORTEST_LEVEL)
        return false;
    series->places = NEW_ARRAY(arena, size_t, count);
    for (size_t i = 0, found = 0; i < given.count; i++)
        if (!isnan(given.values[i]))
            series->places[found++] = i;
    double noise = series_noise(present), mean = sample_mean(present);
    series->noise_variance = noise * noise;
    series->values = NEW_ARRAY(arena, double, count);
    series->sums = NEW_ARRAY(arena, double, count + 1);
    series->index_sums = NEW_ARRAY(arena, double, count + 1);
    series->square_sums = NEW_ARRAY(arena, double, count + 1);
    for (size_t i = 0; i < count; i++) {
        double value = series->values[i] = without_spike(present, i, noise) - mean;
        series->sums[i + 1] = series->sums[i] + value;
        series->index_sums[i + 1] = series->index_sums[i] + (double)i * value;
        series->square_sums[i + 1] = series->square_sums[i] + value * value;
    }
    return true;
}

static double flat_squares(const Series *series, size_t from, size_t to) {
    double sum = series->sums[to] - series->sums[from];
    return series->square_sums[to] - series->square_sums[from] - sum * sum / (double)(to - from);
}

// Regresses the values on change_progress, in constant time.
static Fit fit(const Series *series, size_t from, size_t first, size_t last, size_t to) {
    const double *sums = series->sums, *index_sums = series->index_sums;
    double count = (double)(to - from), length = (double)(last - first + 1),
           after = (double)(to - last - 1);
    double x = (length + 1) / 2 + after, y = sums[to] - sums[from];
    double xx = (length + 1) * (2 * length + 1) / (6 * length) + after;
    double on_ramp = index_sums[last + 1] - index_sums[first] -
                     ((double)first - 1) * (sums[last + 1] - sums[first]);
    double xy = on_ramp / length + sums[to] - sums[last + 1];
    double weight = xx - x * x / count, size = (xy - x * y / count) / weight;
    return (Fit){.change = {.first = first, .last = last, .from = from, .to = to, .size = size},
                 .level = (y - size * x) / count,
                 .weight = weight,
                 .squares = fmax(flat_squares(series, from, to) - size * size * weight, 0)};
}

static void keep_better(Fit *best, Fit other) {
    if (other.squares < best->squares)
        *best = other;
}

static Fit best_step(const Series *series, size_t from, size_t to) {
    Fit best = {.squares = INFINITY};
    for (size_t at = from + SHORTEST_LEVEL; at + SHORTEST_LEVEL <= to; at++)
        keep_better(&best, fit(series, from, at, at, to));
    return best;
}

// Tries a coarse grid of both ends, and then ever finer ones around the best.
static Fit best_ramp(const Series *series, size_t from, size_t to) {
    Fit best = {.squares = INFINITY};
    size_t first_low = from + 1, first_high = to - 1, last_low = from + 1, last_high = to - 1;
    for (size_t stride = (to - from) / GRID_STEPS + 1;; stride = (stride + 3) / 4) {
        for (size_t first = first_low; first <= first_high; first += stride)
            for (size_t last = max_size(last_low, first + SHORTEST_RAMP - 1); last <= last_high;
                 last += stride)
                keep_better(&best, fit(series, from, first, last, to));
        if (stride == 1 || isinf(best.squares))
            return best;
        first_low = max_size(best.change.first, from + 1 + stride) - stride;
        first_high = best.change.first + stride;
        last_low = best.change.last - min_size(best.change.last, stride);
        last_high = min_size(best.change.last + stride, to - 1);
    }
}

static double variance_left(const Series *series, double squares, size_t from, size_t to) {
    return fmax(squares / (double)(to - from), series->noise_variance);
}

static Fit best_fit(const Series *series, size_t from, size_t to) {
    Fit step = best_step(series, from, to), ramp = best_ramp(series, from, to);
    double variance = variance_left(series, ramp.squares, from, to);
    return step.squares - ramp.squares > RAMP_GAIN * variance ? ramp : step;
}

// Also looks at halves, quarters and so on, since a rise and a fall hide each other in the whole.
// Gives 0 if no step is plausible.
static size_t best_cut(const Series *series, size_t from, size_t to) {
    size_t cut = 0;
    double most = CUT_GAIN * series->noise_variance;
    for (size_t width = to - from; width / 2 >= SHORTEST_LEVEL; width /= 2) {
        for (size_t start = from; start + width / 2 < to; start += width / 2) {
            Fit step = best_step(series, start, min_size(start + width, to));
            double gain = step.change.size * step.change.size * step.weight;
            if (gain > most) {
                most = gain;
                cut = step.change.first;
            }
        }
    }
    return cut;
}

static void cut_up(Series *series) {
    VEC(size_t) ends = {0};
    PUSH(&series->arena, &ends, series->count);
    for (size_t from = 0; ends.len;) {
        size_t cut = best_cut(series, from, *LAST(ends));
        if (cut) {
            PUSH(&series->arena, &ends, cut);
            continue;
        }
        from = ends.items[--ends.len];
        if (ends.len)
            PUSH(&series->arena, &series->changes, (ChangePoint){.first = from, .last = from});
    }
}

// The change as it lies, between its present neighbours.
static Fit fit_of(const Series *series, size_t index) {
    const ChangePoint *changes = series->changes.items;
    size_t from = index ? changes[index - 1].last : 0;
    size_t to = index + 1 < series->changes.len ? changes[index + 1].first : series->count;
    return fit(series, from, changes[index].first, changes[index].last, to);
}

static void drop(ChangePoints *changes, size_t index) {
    memmove(changes->items + index, changes->items + index + 1,
            (--changes->len - index) * sizeof(ChangePoint));
}

static bool join_next(Series *series, size_t index) {
    if (index + 1 >= series->changes.len)
        return false;
    Fit a = fit_of(series, index), b = fit_of(series, index + 1);
    size_t from = a.change.from, to = b.change.to;
    double apart = a.squares + b.squares - flat_squares(series, b.change.from, a.change.to);
    Fit joined = best_fit(series, from, to);
    if (joined.squares - apart > JOIN_LOSS * variance_left(series, apart, from, to))
        return false;
    series->changes.items[index] = joined.change;
    drop(&series->changes, index + 1);
    return true;
}

// Gives the changes from `start` to before `end` their best shapes, and joins what belongs
// together.
static void settle(Series *series, size_t start, size_t end) {
    for (size_t i = start; i < min_size(end, series->changes.len); i++) {
        ChangePoint now = fit_of(series, i).change;
        Fit best = best_fit(series, now.from, now.to);
        if (isfinite(best.squares))
            series->changes.items[i] = best.change;
        for (bool has_joined = true; has_joined;) {
            has_joined = join_next(series, i);
            if (!has_joined && i > 0 && (has_joined = join_next(series, i - 1)))
                i--;
        }
    }
}

typedef struct {
    double variance;
    double inflation; // of a mean's variance, because a machine stays slow or fast for a while
} Noise;

static Noise noise_left(const Series *series) {
    double squares = 0, products = 0, points = 0;
    for (size_t i = 0; i < series->changes.len; i++) {
        Fit own = fit_of(series, i);
        double previous = 0;
        for (size_t at = own.change.from; at < own.change.to; at++) {
            double residual =
                series->values[at] - own.level - own.change.size * change_progress(&own.change, at);
            squares += residual * residual;
            products += residual * previous;
            previous = residual;
            points++;
        }
    }
    double correlation = products / fmax(squares, points * LEAST_NOISE * LEAST_NOISE);
    // Each level that is fitted takes some of the correlation with it.
    double fitted = (double)(2 * series->changes.len + 1) / (double)series->count;
    correlation = fmin(fmax(correlation + (1 + 3 * correlation) * fitted, 0), MOST_CORRELATION);
    return (Noise){.variance = fmax(squares / points, series->noise_variance),
                   .inflation = (1 + correlation) / (1 - correlation)};
}

static double error_variance(const Fit *own, Noise noise) {
    double points = (double)(own->change.to - own->change.from);
    return fmax(noise.variance, own->squares / points) * noise.inflation;
}

static void drop_weak(Series *series, size_t series_count) {
    double count = (double)series->count, chances = count * (double)max_size(series_count, 1);
    double least_t = fmax(student_critical(FALSE_CHANGE_RATE / chances, count - 2), LEAST_T);
    while (series->changes.len) {
        Noise noise = noise_left(series);
        ChangePoint *changes = series->changes.items;
        size_t weakest = 0;
        for (size_t i = 0; i < series->changes.len; i++) {
            Fit own = fit_of(series, i);
            changes[i] = own.change;
            changes[i].t = fabs(own.change.size) * sqrt(own.weight / error_variance(&own, noise));
            if (changes[i].t < changes[weakest].t)
                weakest = i;
        }
        if (changes[weakest].t >= least_t)
            return;
        drop(&series->changes, weakest);
        settle(series, weakest - min_size(weakest, 1), weakest + 1);
    }
}

static void bound_places(Series *series) {
    Noise noise = noise_left(series);
    for (size_t i = 0; i < series->changes.len; i++) {
        ChangePoint *change = &series->changes.items[i];
        change->earliest = change->first;
        change->latest = change->last;
        Fit own = fit_of(series, i);
        double most = own.squares + PLACE_LOSS * error_variance(&own, noise);
        for (size_t at = change->from + 1; change->first == change->last && at < change->to; at++) {
            if (fit(series, change->from, at, at, change->to).squares <= most) {
                change->earliest = min_size(change->earliest, at);
                change->latest = max_size(change->latest, at);
            }
        }
    }
}

static bool is_gradual(const ChangePoint *change, double small) {
    return change->first < change->last || fabs(change->size) < small;
}

// Where there is little noise, a creep shows as the small steps that it is made of.
static ChangePoints chain_small(Arena *arena, ChangePoints changes, double small) {
    enum { FEWEST_STEPS = 3 };
    ChangePoints chained = {0};
    for (size_t i = 0; i < changes.len; i++) {
        ChangePoint whole = changes.items[i];
        bool has_ramp = whole.first < whole.last;
        size_t end = i + 1;
        for (; is_gradual(&changes.items[i], small) && end < changes.len; end++) {
            const ChangePoint *next = &changes.items[end];
            if (!is_gradual(next, small) || next->size * whole.size < 0 ||
                next->first - whole.last > LONGEST_PAUSE)
                break;
            has_ramp |= next->first < next->last;
            whole.earliest = whole.first;
            whole.last = whole.latest = next->last;
            whole.to = next->to;
            whole.size += next->size;
            whole.t = hypot(whole.t, next->t);
        }
        bool is_chain = has_ramp || end - i >= FEWEST_STEPS;
        PUSH(arena, &chained, is_chain ? whole : changes.items[i]);
        if (is_chain)
            i = end - 1;
    }
    return chained;
}

ChangePoints find_change_points(Arena *arena, Sample given, ChangePointSearch search) {
    Series series = {0};
    ChangePoints changes = {0};
    if (prepare(&series, given))
        cut_up(&series);
    if (series.changes.len) {
        settle(&series, 0, SIZE_MAX);
        drop_weak(&series, search.series_count);
    }
    if (series.changes.len) {
        bound_places(&series);
        changes = chain_small(arena, series.changes, search.small);
    }
    // A step may have come with any of the missing points before it.
    const size_t *places = series.places;
    EACH (ChangePoint, change, changes) {
        change->earliest = places[change->earliest - 1] + 1;
        change->latest = places[change->latest];
        change->first = places[change->first];
        change->last = places[change->last];
        change->from = places[change->from];
        change->to = places[change->to - 1] + 1;
    }
    arena_free(&series.arena);
    return changes;
}

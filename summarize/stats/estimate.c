#include "summarize/stats/estimate.h"

#include "base/vec.h"
#include "summarize/stats/student.h"

#include <math.h>

Sample sample_present(Arena *arena, Sample sample) {
    if (!isnan(sample_mean(sample)))
        return sample;
    double *values = NEW_ARRAY(arena, double, sample.count);
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++)
        if (!isnan(sample.values[i]))
            values[count++] = sample.values[i];
    return (Sample){values, count};
}

// Summing the distances from the first value gives equal values back exactly.
double sample_mean(Sample sample) {
    double offset = 0;
    for (size_t i = 1; i < sample.count; i++)
        offset += sample.values[i] - sample.values[0];
    return sample.count ? sample.values[0] + offset / (double)sample.count : NAN;
}

double sample_variance(Sample sample) {
    double mean = sample_mean(sample), squares = 0;
    for (size_t i = 0; i < sample.count; i++)
        squares += (sample.values[i] - mean) * (sample.values[i] - mean);
    return sample.count > 1 ? squares / (double)(sample.count - 1) : NAN;
}

void sample_counts_add(SampleCounts *counts, double share, double whole, double samples) {
    counts->runs++;
    if (!(samples >= 1) || !isfinite(share * whole))
        return;
    counts->hits += fmin(fmax(share, 0), 1) * samples;
    counts->samples += samples;
    counts->squared_wholes_per_sample += whole * whole / samples;
}

// Agresti and Coull's two extra hits and misses keep a share of none or all from seeming certain.
double sample_counts_error(SampleCounts counts) {
    if (counts.samples == 0)
        return 0;
    double share = (counts.hits + 2) / (counts.samples + 4);
    return sqrt(share * (1 - share) * counts.squared_wholes_per_sample) / counts.runs;
}

Estimate estimate_mean(Sample sample) {
    double count = (double)sample.count;
    return (Estimate){sample_mean(sample), count > 1 ? sqrt(sample_variance(sample) / count) : 0,
                      count - 1};
}

Estimate estimate_with_errors(double value, const Estimate *errors, size_t count) {
    double variance = 0, uncertainty = 0;
    for (size_t i = 0; i < count; i++) {
        double own = errors[i].standard_error * errors[i].standard_error;
        variance += own;
        uncertainty += own > 0 ? own * own / errors[i].degrees_of_freedom : 0;
    }
    return (Estimate){value, sqrt(variance), variance > 0 ? variance * variance / uncertainty : 0};
}

static double *differences_of(Arena *arena, Sample sample, Sample reference) {
    double *differences = NEW_ARRAY(arena, double, sample.count);
    for (size_t i = 0; i < sample.count; i++)
        differences[i] = sample.values[i] - reference.values[i];
    return differences;
}

Estimate estimate_rounds(Sample sample, Sample reference) {
    // Fewer others are too often close together by chance.
    enum { FEWEST_OTHERS = 7, DEVIATIONS_OF_OUTLIER = 5 };
    SCRATCH(scratch);
    double *differences = differences_of(&scratch, sample, reference);
    Estimate all = estimate_mean((Sample){differences, sample.count});
    if (sample.count <= FEWEST_OTHERS)
        return all;
    size_t furthest = 0;
    for (size_t i = 1; i < sample.count; i++)
        if (fabs(differences[i] - all.value) > fabs(differences[furthest] - all.value))
            furthest = i;
    double outlier = differences[furthest];
    differences[furthest] = differences[sample.count - 1];
    Sample others = {differences, sample.count - 1};
    Estimate rest = estimate_mean(others);
    if (!(fabs(outlier - rest.value) > DEVIATIONS_OF_OUTLIER * sqrt(sample_variance(others))) ||
        rest.standard_error == 0)
        return all;
    rest.outlier_pull = all.value - rest.value;
    rest.value = all.value;
    return rest;
}

Estimate estimate_difference(Sample sample, Sample reference, bool is_paired) {
    SCRATCH(scratch);
    if (is_paired && sample.count == reference.count)
        return estimate_mean((Sample){differences_of(&scratch, sample, reference), sample.count});
    Estimate means[] = {estimate_mean(sample), estimate_mean(reference)};
    double value = means[0].value - means[1].value;
    if (sample.count < 2 || reference.count < 2)
        return (Estimate){.value = value};
    return estimate_with_errors(value, means, COUNT_OF(means));
}

// The same value, as uncertain as the counting of samples alone makes it.
static Estimate by_counting(Estimate estimate) {
    return (Estimate){.value = estimate.value,
                      .standard_error = estimate.counting_error,
                      .degrees_of_freedom = INFINITY};
}

// How far chance carries the value, either way, as rarely as this.
static double margin_of(Estimate estimate, double two_sided_p) {
    if (!(estimate.standard_error > 0))
        return 0;
    return student_critical(two_sided_p, estimate.degrees_of_freedom) * estimate.standard_error;
}

static double wider_margin(Estimate estimate, double two_sided_p) {
    return fmax(margin_of(estimate, two_sided_p), margin_of(by_counting(estimate), two_sided_p));
}

Interval estimate_interval(Estimate estimate, double confidence) {
    double margin = wider_margin(estimate, 1 - confidence);
    return (Interval){estimate.value, estimate.value - margin - fmax(estimate.outlier_pull, 0),
                      estimate.value + margin - fmin(estimate.outlier_pull, 0)};
}

static double p_of(Estimate estimate) {
    if (isnan(estimate.value))
        return NAN;
    if (estimate.standard_error > 0)
        return student_two_sided_p(estimate.value / estimate.standard_error,
                                   estimate.degrees_of_freedom);
    return estimate.value == 0 ? 1 : 0;
}

double estimate_p(Estimate estimate) {
    double without_outlier = estimate.value - estimate.outlier_pull;
    if (without_outlier * estimate.value < 0)
        return 1;
    if (fabs(without_outlier) < fabs(estimate.value))
        estimate.value = without_outlier;
    return fmax(p_of(estimate), p_of(by_counting(estimate)));
}

Interval interval_in_percent(Interval logs) {
    return (Interval){100 * expm1(logs.value), 100 * expm1(logs.low), 100 * expm1(logs.high)};
}

double detectable_difference(Estimate estimate, double confidence) {
    const double miss_rate = 0.2;
    double margin = wider_margin(estimate, 1 - confidence);
    return margin > 0 ? margin + wider_margin(estimate, 2 * miss_rate) : NAN;
}

double runs_needed(Estimate estimate, double confidence, size_t runs, double half_width) {
    enum { MOST_RUNS = 1000 };
    size_t too_few = runs, enough = MOST_RUNS + 1;
    bool has_error = estimate.standard_error > 0 || estimate.counting_error > 0;
    while (runs > 1 && has_error && too_few + 1 < enough) {
        size_t tried = (too_few + enough) / 2;
        double shrinkage = sqrt((double)runs / (double)tried);
        Estimate expected = {.standard_error = estimate.standard_error * shrinkage,
                             .degrees_of_freedom = estimate.degrees_of_freedom *
                                                   (double)(tried - 1) / (double)(runs - 1),
                             .counting_error = estimate.counting_error * shrinkage};
        if (wider_margin(expected, 1 - confidence) <= half_width)
            enough = tried;
        else
            too_few = tried;
    }
    return enough > MOST_RUNS ? NAN : (double)enough;
}

void benjamini_hochberg(const double *p_values, size_t count, double confidence,
                        bool *is_discovery) {
    SCRATCH(scratch);
    Doubles sorted = {0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(p_values[i]))
            PUSH(&scratch, &sorted, p_values[i]);
    SORT(sorted, compare_doubles);
    double threshold = -1;
    for (size_t i = 0; i < sorted.len; i++)
        if (sorted.items[i] <= (1 - confidence) * (double)(i + 1) / (double)sorted.len)
            threshold = sorted.items[i];
    for (size_t i = 0; i < count; i++)
        is_discovery[i] = p_values[i] <= threshold;
}

// Grubbs's test is a t test of the farthest value against the rest, allowing for its choice.
size_t find_outlier(Sample sample) {
    enum { FEWEST_VALUES = 4 };
    double mean = sample_mean(sample), n = (double)sample.count;
    size_t farthest = 0;
    for (size_t i = 1; i < sample.count; i++)
        if (fabs(sample.values[i] - mean) > fabs(sample.values[farthest] - mean))
            farthest = i;
    if (sample.count < FEWEST_VALUES || !(sample_variance(sample) > 0))
        return sample.count;
    double square = pow(sample.values[farthest] - mean, 2) / sample_variance(sample);
    double t = sqrt(n * (n - 2) * square / fmax(0, (n - 1) * (n - 1) - n * square));
    return n * student_two_sided_p(t, n - 2) < SIGNIFICANCE ? farthest : sample.count;
}

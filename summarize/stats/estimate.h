// Means and differences of means, with their uncertainty. One value is one run.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

// The chance of error that the searches for changed rows and for outliers allow.
#define SIGNIFICANCE 0.05

typedef struct {
    const double *values;
    size_t count;
} Sample;

// With a single run or no variance, the error is 0 and the value stands by itself.
typedef struct {
    double value, standard_error, degrees_of_freedom;
    // The standard error that counting samples gives in any case, or 0. Runs that happen to agree
    // more closely than that narrow no interval and lower no p-value.
    double counting_error;
    // What one far-off run adds to the value, or 0. The standard error is then of the other runs,
    // and intervals and p-values hold both with that run and without it.
    double outlier_pull;
} Estimate;

// How often the samples of several runs fell on one thing. Start with it zeroed.
typedef struct {
    double runs, hits, samples;
    double squared_wholes_per_sample;
} SampleCounts;

// A run in which the thing had the fraction `share` of `whole`. `samples` is NaN if not sampled.
void sample_counts_add(SampleCounts *counts, double share, double whole, double samples);
// The counting error of the runs' mean of `share` times `whole`.
double sample_counts_error(SampleCounts counts);

typedef struct {
    double value, low, high;
} Interval;

// The values that are not NaN: the sample itself, if none is.
Sample sample_present(Arena *arena, Sample sample);

// NaN for an empty sample.
double sample_mean(Sample sample);
// NaN for fewer than two values.
double sample_variance(Sample sample);

Estimate estimate_mean(Sample sample);
// A value whose error is the sum of those of independent estimates, by Welch and Satterthwaite.
Estimate estimate_with_errors(double value, const Estimate *errors, size_t count);
// The mean of `sample` less that of `reference`: by Welch, or by pairs in the same order.
Estimate estimate_difference(Sample sample, Sample reference, bool is_paired);

// The same by pairs, where one pair that is far from the others may be an accident of the machine
// or a rare slowness of the program. It counts in the value, but its square swells no interval.
Estimate estimate_rounds(Sample sample, Sample reference);

// `confidence` is a fraction, such as 0.95.
Interval estimate_interval(Estimate estimate, double confidence);
// The two-sided p-value against zero.
double estimate_p(Estimate estimate);

// An interval of logs as one of percent changes.
Interval interval_in_percent(Interval logs);

// The smallest true difference that as many runs would show four times in five.
double detectable_difference(Estimate estimate, double confidence);
// How many runs would narrow the interval to this half-width, given that it came from `runs`.
// NaN if more than a thousand.
double runs_needed(Estimate estimate, double confidence, size_t runs, double half_width);

// Marks the discoveries among `count` p-values by Benjamini and Hochberg's rule. NaNs take no part.
// The false discovery rate is what `confidence` leaves, so no discovery's interval holds zero.
void benjamini_hochberg(const double *p_values, size_t count, double confidence,
                        bool *is_discovery);

// The index of a value that Grubbs's test finds out of line with the others; `count` if none.
size_t find_outlier(Sample sample);

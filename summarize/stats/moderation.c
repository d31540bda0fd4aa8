#include "summarize/stats/moderation.h"

#include <math.h>

// The series below are good to five digits from here on, and recurrences lead up to it.
#define SERIES_START 6

// The mean of the log of a sample's variance over the true one: digamma(x) - log(x), for x half the
// degrees of freedom (DLMF 5.11.2).
static double log_variance_bias(double degrees_of_freedom) {
    double half = degrees_of_freedom / 2, sum = 0, x = half + SERIES_START;
    for (int i = 0; i < SERIES_START; i++)
        sum -= 1 / (half + i);
    return sum + log(x / half) - 1 / (2 * x) - 1 / (12 * x * x);
}

// The variance of that log: trigamma(x) (DLMF 5.15.8).
static double log_variance_scatter(double degrees_of_freedom) {
    double half = degrees_of_freedom / 2, sum = 0, x = half + SERIES_START;
    for (int i = 0; i < SERIES_START; i++)
        sum += 1 / ((half + i) * (half + i));
    return sum + 1 / x + 1 / (2 * x * x) + 1 / (6 * x * x * x);
}

// The degrees of freedom, up to `most`, that give this scatter. More of them give less.
static double degrees_for_scatter(double scatter, double most) {
    enum { HALVINGS = 40 };
    double least = 0;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (least + most) / 2;
        *(log_variance_scatter(middle) > scatter ? &least : &most) = middle;
    }
    return most;
}

// The variances scatter by chance, and by how much the members really differ. The less they differ,
// the more the suite tells of each. Members can look alike by luck, few of them above all, so their
// scatter is taken at two standard errors above what was seen.
UsualNoise fit_usual_noise(Sample log_variances, double degrees_of_freedom) {
    enum { FEWEST_MEMBERS = 3 };
    if (log_variances.count < FEWEST_MEMBERS)
        return (UsualNoise){0};
    double others = (double)log_variances.count - 1;
    double scatter = sample_variance(log_variances) * (1 + 2 * sqrt(2 / others));
    double shared = degrees_for_scatter(scatter - log_variance_scatter(degrees_of_freedom),
                                        others * degrees_of_freedom);
    return (UsualNoise){exp(sample_mean(log_variances) - log_variance_bias(degrees_of_freedom) +
                            log_variance_bias(shared)),
                        shared};
}

Moderation moderation_of(UsualNoise usual, double variance, double degrees_of_freedom) {
    double pooled = (usual.variance * usual.degrees_of_freedom + variance * degrees_of_freedom) /
                    (usual.degrees_of_freedom + degrees_of_freedom);
    return (Moderation){sqrt(fmax(pooled / variance, 1)), usual.degrees_of_freedom};
}

Estimate moderated(Estimate estimate, Moderation moderation) {
    if (is_moderated(moderation)) {
        estimate.standard_error *= moderation.error_factor;
        estimate.degrees_of_freedom += moderation.added_degrees_of_freedom;
    }
    return estimate;
}

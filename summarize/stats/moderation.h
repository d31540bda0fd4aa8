// The moderated t (Smyth, 2004). A few runs tell little of their own noise, but the estimates of a
// suite together tell how much noise is usual among them, and how much that varies.
#pragma once

#include "summarize/stats/estimate.h"

// What a suite tells of the variance of any one of its members: as much as a sample with this
// variance and these degrees of freedom would. With none, it tells nothing.
typedef struct {
    double variance, degrees_of_freedom;
} UsualNoise;

// From the log of each member's variance. No member has more than `degrees_of_freedom`.
UsualNoise fit_usual_noise(Sample log_variances, double degrees_of_freedom);

// What that makes of one member's error. It is zeroed for an estimate that stands alone.
typedef struct {
    double error_factor; // at least 1: a noisy member is never taken for a steadier one
    double added_degrees_of_freedom;
} Moderation;

// `variance` is the member's own, and above zero.
Moderation moderation_of(UsualNoise usual, double variance, double degrees_of_freedom);

static inline bool is_moderated(Moderation moderation) {
    return moderation.added_degrees_of_freedom > 0;
}

Estimate moderated(Estimate estimate, Moderation moderation);

// A moderated estimate is tested twice: with the suite's help, and without it, since a steady
// member of a noisy suite is better off alone. The two tests share one chance of error.
enum { TESTS_OF_MODERATED = 2 };

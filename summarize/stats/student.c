#include "summarize/stats/student.h"

#include <math.h>

static double log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

// The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method.
static double beta_fraction(double x, double a, double b) {
    enum { MOST_TERMS = 2000 };
    const double tiny = 1e-300;
    double value = 1, c = 1, d = 0;
    for (int term = 1; term < MOST_TERMS; term++) {
        double m = floor(term / 2.0);
        double coefficient = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                      : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        d = 1 + coefficient * d;
        c = 1 + coefficient / c;
        d = 1 / (fabs(d) < tiny ? tiny : d);
        c = fabs(c) < tiny ? tiny : c;
        value *= c * d;
        if (fabs(c * d - 1) < 1e-15)
            break;
    }
    return 1 / value;
}

// The regularized incomplete beta function, given both x and y = 1 - x to keep their precision.
static double incomplete_beta(double x, double y, double a, double b) {
    double front = exp(a * log(x) + b * log(y) + log_gamma(a + b) - log_gamma(a) - log_gamma(b));
    if (x < (a + 1) / (a + b + 2))
        return front * beta_fraction(x, a, b) / a;
    return 1 - front * beta_fraction(y, b, a) / b;
}

double student_two_sided_p(double t, double degrees_of_freedom) {
    double square = t * t;
    if (isinf(degrees_of_freedom))
        return erfc(fabs(t) / M_SQRT2);
    if (isinf(square))
        return 0;
    return incomplete_beta(degrees_of_freedom / (degrees_of_freedom + square),
                           square / (degrees_of_freedom + square), degrees_of_freedom / 2, 0.5);
}

static double student_density(double t, double degrees_of_freedom) {
    if (isinf(degrees_of_freedom))
        return exp(-t * t / 2) / sqrt(2 * M_PI);
    double peak = exp(log_gamma((degrees_of_freedom + 1) / 2) - log_gamma(degrees_of_freedom / 2)) /
                  sqrt(degrees_of_freedom * M_PI);
    return peak * pow(1 + t * t / degrees_of_freedom, -(degrees_of_freedom + 1) / 2);
}

// The tail is convex, so Newton's steps from below approach the root and never pass it.
static double climb_to_critical(double t, double two_sided_p, double degrees_of_freedom) {
    enum { MOST_STEPS = 200 };
    for (int i = 0; i < MOST_STEPS; i++) {
        double step = (student_two_sided_p(t, degrees_of_freedom) - two_sided_p) /
                      (2 * student_density(t, degrees_of_freedom));
        t += step;
        if (fabs(step) < 1e-11 * t)
            break;
    }
    return t;
}

// The normal distribution's is cheap, and with the first term of Fisher's expansion (Abramowitz and
// Stegun 26.7.5) it saves half of the steps.
double student_critical(double two_sided_p, double degrees_of_freedom) {
    double z = climb_to_critical(0, two_sided_p, INFINITY);
    return climb_to_critical(z + (z * z * z + z) / (4 * fmax(degrees_of_freedom, 1)), two_sided_p,
                             degrees_of_freedom);
}

// Expected values are SciPy 1.18's, unless a test names another source.
#include "base/vec.h"
#include "summarize/compare/change.h"
#include "summarize/stats/student.h"
#include "tests/unit/support.h"

#include <math.h>

#define SAMPLE(...) ((Sample){(double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__}))})

static const double AFTER[] = {161.5, 159.4, 181.2, 166.0, 170.3, 158.8};
static const double BEFORE[] = {162.8, 161.9, 151.7, 163.8, 151.1, 149.9};

static void assert_interval(Interval interval, double low, double high) {
    assert_near(interval.low, low, 1e-7);
    assert_near(interval.high, high, 1e-7);
}

DEFINE_TEST(student_tails_match) {
    static const double cases[][3] = {
        {0.5, 1, 0.704832764699},   {2, 1.37, 0.238695426457},    {2.5, 4, 0.066766544812},
        {1, 7.3, 0.349298456453},   {3, 30, 0.00538996406565},    {8, 12, 3.75989822475e-06},
        {40, 3, 3.43806807892e-05}, {1.96, 1e5, 0.0499985631943}, {-0.001, 9, 0.999223930326}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(student_two_sided_p(cases[i][0], cases[i][1]), cases[i][2], cases[i][2] * 1e-8);
    assert_near(student_two_sided_p(0, 5), 1, 0);
    assert_near(student_two_sided_p(INFINITY, 5), 0, 0);
}

DEFINE_TEST(student_critical_values_match) {
    static const double cases[][3] = {{0.05, 1, 12.7062047362},   {0.05, 2, 4.30265272975},
                                      {0.05, 4.5, 2.6589123472},  {0.05, 9, 2.2621571628},
                                      {0.05, 120, 1.97993040508}, {0.4, 8, 0.888889517767},
                                      {0.001, 3, 12.9239786367}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(student_critical(cases[i][0], cases[i][1]), cases[i][2], 1e-8);
}

DEFINE_TEST(interval_of_a_mean_matches) {
    assert_interval(estimate_interval(estimate_mean((Sample){AFTER, 6}), 0.95), 157.234354955,
                    175.165645045);
}

DEFINE_TEST(welch_matches_with_unequal_counts) {
    Estimate estimate = estimate_difference((Sample){AFTER, 6}, (Sample){BEFORE, 5}, false);
    assert_near(estimate.degrees_of_freedom, 8.911802775, 1e-8);
    assert_near(estimate_p(estimate), 0.1107167077, 1e-9);
    assert_interval(estimate_interval(estimate, 0.95), -2.219091234, 18.099091234);
}

DEFINE_TEST(paired_test_matches) {
    Estimate estimate = estimate_difference((Sample){AFTER, 6}, (Sample){BEFORE, 6}, true);
    assert_near(estimate_p(estimate), 0.1320658011, 1e-9);
    assert_interval(estimate_interval(estimate, 0.95), -4.009062241, 22.675728908);
}

DEFINE_TEST(relative_change_is_between_geometric_means) {
    Change change = relative_change(test_arena(), (Sample){AFTER, 6}, (Sample){BEFORE, 6},
                                    (Design){.confidence = 0.95});
    assert_near(change.interval.value, 5.914212404, 1e-8);
    assert_interval(change.interval, -0.24883747, 12.45804164);
    assert_near(change.from, 156.751295004, 1e-8);
    assert_near(change.to, 166.021899537, 1e-8);
}

DEFINE_TEST(a_missing_run_breaks_the_pairs) {
    Change change = absolute_change(test_arena(), (Sample){AFTER, 6},
                                    SAMPLE(162.8, 161.9, 151.7, 163.8, 151.1, NAN),
                                    (Design){.is_paired = true, .confidence = 0.95});
    assert_interval(change.interval, -2.219091234, 18.099091234);
}

DEFINE_TEST(equal_values_have_no_error) {
    Estimate estimate = estimate_difference(SAMPLE(0.1, 0.1, 0.1), SAMPLE(0.1, 0.1), false);
    assert_interval(estimate_interval(estimate, 0.95), 0, 0);
    assert_near(estimate_p(estimate), 1, 0);
}

// The example of Benjamini and Hochberg (1995), section 4, in which four are rejected.
DEFINE_TEST(false_discovery_rate_matches) {
    const double p[] = {0.0459, 0.0001, 0.324,  0.0004, 0.4262, 0.0019, 0.5719, 0.0095,
                        0.0201, 0.0278, 0.0298, 0.0344, 0.6528, 0.759,  1,      NAN};
    bool found[COUNT_OF(p)];
    benjamini_hochberg(p, COUNT_OF(p), 0.95, found);
    for (size_t i = 0; i < COUNT_OF(p); i++)
        assert_int_equal(found[i], p[i] <= 0.0095);
    benjamini_hochberg((double[]){0.04, 0.03, 0.045}, 3, 0.95, found);
    assert_true(found[0] && found[1] && found[2]);
}

DEFINE_TEST(outlook_matches) {
    Estimate estimate = {.standard_error = 1, .degrees_of_freedom = 8};
    assert_near(detectable_difference(estimate, 0.95), 3.194893653, 1e-8);
    assert_near(runs_needed(estimate, 0.95, 5, 1), 21, 0);
    assert_true(isnan(runs_needed(estimate, 0.95, 5, 0.01)));
}

// For five values, Grubbs's critical distance is 1.715 deviations; 105.5 lies at 1.719.
DEFINE_TEST(outliers_begin_at_grubbs_critical_value) {
    assert_int_equal(find_outlier(SAMPLE(99, 100, 105.5, 100, 101)), 2);
    assert_int_equal(find_outlier(SAMPLE(99, 100, 105.2, 100, 101)), 5);
    assert_int_equal(find_outlier(SAMPLE(100, 100, 200)), 3);
}

// Smyth's equations, with trigamma(2) = 0.6449 and trigamma(1) = 1.6449. Nine members are taken to
// scatter twice as much as they do.
DEFINE_TEST(a_suite_tells_less_of_noise_the_more_its_members_differ) {
    double step = sqrt((0.644934 + 1.644934) / 2);
    const double logs[] = {-step, -step, -step, -step, 0, step, step, step, step}, alike[9] = {0};
    UsualNoise usual = fit_usual_noise((Sample){logs, COUNT_OF(logs)}, 4);
    assert_near(usual.degrees_of_freedom, 2, 1e-4);
    assert_near(usual.variance, 2 / M_E, 1e-4);
    assert_near(fit_usual_noise((Sample){alike, COUNT_OF(alike)}, 4).degrees_of_freedom, 32, 1e-6);
    assert_near(fit_usual_noise((Sample){alike, 2}, 4).degrees_of_freedom, 0, 0);
    assert_near(moderation_of((UsualNoise){10, 2}, 1, 4).error_factor, 2, 1e-12);
    assert_near(moderation_of((UsualNoise){1, 2}, 10, 4).error_factor, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_suite_tells_less_of_noise_the_more_its_members_differ),
        TEST(student_tails_match),
        TEST(student_critical_values_match),
        TEST(interval_of_a_mean_matches),
        TEST(welch_matches_with_unequal_counts),
        TEST(paired_test_matches),
        TEST(relative_change_is_between_geometric_means),
        TEST(a_missing_run_breaks_the_pairs),
        TEST(equal_values_have_no_error),
        TEST(false_discovery_rate_matches),
        TEST(outlook_matches),
        TEST(outliers_begin_at_grubbs_critical_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

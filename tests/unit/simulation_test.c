// How often the gates are wrong. Each test also checks that docs/verdicts.md gives its figures.
#include "tests/unit/simulation.h"

#include "tests/unit/support.h"

#include <math.h>

// With 2,000 trials, 3.5% lies three standard errors above the raw gate's nominal rate of 2.5%.
enum { TRIALS = 500, TRIALS_OF_IDENTICAL_ARMS = 2000 };

static const Scenario USUAL = {
    .runs = 5, .samples = 10000, .drift_pct = 10, .factor = 1, .limit_pct = 2};

// Each scenario has a seed of its own, whichever tests run.
static Rates rates_of(Scenario scenario, size_t trials) {
    uint64_t seed = scenario.runs * 1000003 + scenario.first * 10007 + scenario.last * 101 +
                    (uint64_t)scenario.drift_pct * 2 + scenario.has_heavy_tails;
    return simulate(&scenario, trials, seed);
}

static Rates check_row(Str label, Scenario scenario, size_t trials) {
    Rates rates = rates_of(scenario, trials);
    Text row = {.arena = test_arena()};
    text_printf(&row, "| %.*s | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% |", ARG(label),
                rates.raw.fail_pct, rates.raw.pass_pct, rates.corrected.fail_pct,
                rates.corrected.pass_pct, rates.corrected.no_data_pct);
    assert_documented("docs/verdicts.md", text_str(&row));
    return rates;
}

static void check_identical(size_t runs, const char *drift, Scenario scenario) {
    scenario.runs = runs;
    Rates rates = check_row(format(test_arena(), "%zu | %s", runs, drift), scenario,
                            TRIALS_OF_IDENTICAL_ARMS);
    assert_true(rates.raw.fail_pct <= 3.5 && rates.corrected.fail_pct <= 1.5);
    assert_true(rates.corrected.no_data_pct <= 2.5);
}

DEFINE_TEST(identical_arms_seldom_fail) {
    Scenario heavy = USUAL, unequal = USUAL;
    heavy.has_heavy_tails = true;
    unequal.is_drift_unequal = true;
    check_identical(3, "equal", USUAL);
    check_identical(5, "equal", USUAL);
    check_identical(10, "equal", USUAL);
    check_identical(5, "heavy tails", heavy);
    check_identical(5, "unequal", unequal);
    check_identical(10, "unequal", unequal);
}

// The corrected gate's mean rates over functions that hold 23%, 5% and 0.8% of the cost.
static GateRates regress_each(Scenario scenario) {
    static const size_t functions[] = {1, 5, 30};
    const size_t count = COUNT_OF(functions);
    Rates mean = {0};
    double worst_pass_pct = 0;
    Text row = {.arena = test_arena()};
    text_printf(&row, "| +%g%% | +%g%% | %zu of %.*s | %s |", scenario.added_pct,
                scenario.limit_pct, scenario.runs,
                ARG(format_grouped(row.arena, scenario.samples, 0)),
                scenario.is_drift_unequal ? "unequal" : "equal");
    for (size_t i = 0; i < count; i++) {
        scenario.first = scenario.last = functions[i];
        Rates rates = rates_of(scenario, TRIALS);
        text_printf(&row, " %.0f%% |", rates.corrected.fail_pct);
        mean.raw.fail_pct += rates.raw.fail_pct / (double)count;
        mean.corrected.fail_pct += rates.corrected.fail_pct / (double)count;
        mean.corrected.pass_pct += rates.corrected.pass_pct / (double)count;
        worst_pass_pct = fmax(worst_pass_pct, rates.corrected.pass_pct);
    }
    text_printf(&row, " %.0f%% | %.1f%% |", mean.raw.fail_pct, worst_pass_pct);
    assert_documented("docs/verdicts.md", text_str(&row));
    assert_true(worst_pass_pct <= 2.5);
    return mean.corrected;
}

DEFINE_TEST(four_percent_in_one_function_is_caught) {
    Scenario scenario = USUAL;
    scenario.added_pct = 4;
    assert_true(regress_each(scenario).fail_pct >= 90);
    scenario.is_drift_unequal = true;
    assert_true(regress_each(scenario).fail_pct >= 60);
}

DEFINE_TEST(a_regression_just_over_the_limit_seldom_passes) {
    Scenario scenario = USUAL;
    scenario.added_pct = 2.2;
    regress_each(scenario);
}

DEFINE_TEST(one_percent_is_caught_with_more_samples) {
    Scenario scenario = USUAL;
    scenario.added_pct = 1;
    scenario.limit_pct = 0.5;
    assert_true(regress_each(scenario).fail_pct >= 45);
    scenario.runs = 10;
    scenario.samples = 100000;
    assert_true(regress_each(scenario).fail_pct >= 80);
}

static Rates scale_functions(const char *which, size_t first, size_t last, double factor) {
    Scenario scenario = USUAL;
    scenario.first = first;
    scenario.last = last;
    scenario.factor = factor;
    return check_row(format(test_arena(), "%s %+.0f%%", which, 100 * (factor - 1)), scenario,
                     TRIALS);
}

DEFINE_TEST(speed_ups_fail_less_often_than_identical_arms_may) {
    const Rates rates[] = {scale_functions("the largest", 1, 1, 0.8),
                           scale_functions("the largest three", 1, 3, 0.5),
                           scale_functions("five middling ones", 5, 9, 0.5)};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        assert_true(rates[i].raw.fail_pct <= 1.5 && rates[i].corrected.fail_pct <= 0.5);
}

DEFINE_TEST(a_split_seldom_fails) {
    Scenario scenario = USUAL;
    scenario.first = scenario.last = 1;
    scenario.split_pct = 16;
    scenario.is_drift_unequal = true;
    Str label = S("a sixth of the largest split off; unequal drift");
    assert_true(check_row(label, scenario, TRIALS).corrected.fail_pct <= 1.5);
}

DEFINE_TEST(blind_spots_are_as_documented) {
    scale_functions("all but the largest", 2, FUNCTION_COUNT, 0.95);
    scale_functions("all but the largest", 2, FUNCTION_COUNT, 0.9);
    scale_functions("all but the largest", 2, FUNCTION_COUNT, 0.8);
    Scenario scenario = USUAL;
    scenario.is_drift_unequal = true;
    scenario.slower_pct = 20;
    scenario.is_on_other_host = true;
    check_row(S("none, on another host, 20% slower; unequal drift"), scenario, TRIALS);
    scenario = USUAL;
    scenario.slower_pct = 30;
    scenario.is_on_other_host = true;
    check_row(S("all +30%, on another host"), scenario, TRIALS);
}

DEFINE_TEST(a_regression_in_many_functions_seldom_passes) {
    assert_true(scale_functions("five middling ones", 5, 9, 1.25).corrected.pass_pct <= 2.5);
    assert_true(
        scale_functions("the smallest thirty", 11, FUNCTION_COUNT, 1.13).corrected.pass_pct <= 2.5);
    scale_functions("the second to the twelfth", 2, 12, 1.08);
    GateRates all = scale_functions("all", 1, FUNCTION_COUNT, 1.3).corrected;
    assert_true(all.pass_pct <= 7.5 && all.no_data_pct >= 85);
}

static Rates deal_real(size_t runs, double added_pct, double limit_pct) {
    Scenario scenario = {
        .runs = runs, .is_real = true, .first = 3, .added_pct = added_pct, .limit_pct = limit_pct};
    return check_row(format(test_arena(), "%zu | +%g%% | +%g%%", runs, added_pct, limit_pct),
                     scenario, TRIALS);
}

DEFINE_TEST(real_identical_runs_seldom_fail) {
    assert_true(deal_real(3, 0, 2).corrected.fail_pct <= 2.5);
    assert_true(deal_real(6, 0, 2).corrected.fail_pct <= 2.5);
    assert_true(deal_real(6, 0, 10).corrected.pass_pct >= 50);
}

DEFINE_TEST(a_regression_in_real_runs_seldom_passes) {
    assert_true(deal_real(3, 10, 2).corrected.pass_pct <= 2.5);
    assert_true(deal_real(6, 4, 2).corrected.pass_pct <= 2.5);
    assert_true(deal_real(6, 10, 2).corrected.fail_pct >= 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(identical_arms_seldom_fail),
        TEST(four_percent_in_one_function_is_caught),
        TEST(a_regression_just_over_the_limit_seldom_passes),
        TEST(one_percent_is_caught_with_more_samples),
        TEST(speed_ups_fail_less_often_than_identical_arms_may),
        TEST(a_split_seldom_fails),
        TEST(a_regression_in_many_functions_seldom_passes),
        TEST(blind_spots_are_as_documented),
        TEST(real_identical_runs_seldom_fail),
        TEST(a_regression_in_real_runs_seldom_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// How often the gates are wrong. Each test also checks that docs/gates.md gives its figures.
#include "tests/unit/simulation.h"

#include "summarize/input/stream.h"
#include "tests/unit/support.h"

// A rate near 2.5% needs more trials than the others to be told from 3%.
enum { TRIALS = 500, TRIALS_OF_IDENTICAL_ARMS = 2000 };

static const Scenario USUAL = {
    .runs = 5, .samples = 10000, .drift_pct = 10, .factor = 1, .limit_pct = 2};

// Each scenario has a seed of its own, whichever tests run.
static FailureRates rates_of(Scenario scenario, size_t trials) {
    uint64_t seed = scenario.runs * 1000003 + scenario.first * 10007 + scenario.last * 101 +
                    (uint64_t)scenario.drift_pct * 2 + scenario.has_heavy_tails;
    return simulate(&scenario, trials, seed);
}

static void add_rates(Text *row, FailureRates rates) {
    text_printf(row, " %.1f%% | %.1f%% |", rates.raw_pct, rates.corrected_pct);
}

static void assert_documented(Text row) {
    Str manual;
    Error error = {0};
    assert_true(read_text_file(test_arena(), "docs/gates.md", &manual, &error));
    if (str_find(manual, text_str(&row)) == NOT_FOUND)
        fail_msg("docs/gates.md lacks the row %.*s", ARG(text_str(&row)));
}

DEFINE_TEST(identical_arms_seldom_fail) {
    static const size_t runs[] = {3, 5, 10};
    static const double drifts_pct[] = {3, 12};
    for (size_t i = 0; i < COUNT_OF(runs) * COUNT_OF(drifts_pct); i++) {
        Scenario scenario = USUAL;
        scenario.runs = runs[i / COUNT_OF(drifts_pct)];
        scenario.drift_pct = drifts_pct[i % COUNT_OF(drifts_pct)];
        Text row = {.arena = test_arena()};
        text_printf(&row, "| %zu | %g%% |", scenario.runs, scenario.drift_pct);
        for (int heavy = 0; heavy < 2; heavy++) {
            scenario.has_heavy_tails = heavy;
            FailureRates rates = rates_of(scenario, TRIALS_OF_IDENTICAL_ARMS);
            assert_true(rates.raw_pct <= 3 && rates.corrected_pct <= 1.5);
            add_rates(&row, rates);
        }
        assert_documented(row);
    }
}

// The mean rates over functions that hold 23%, 12%, 5%, 2% and 0.8% of the cost.
static FailureRates regress_each(Scenario scenario) {
    static const size_t functions[] = {1, 2, 5, 12, 30};
    const size_t count = COUNT_OF(functions);
    FailureRates mean = {0, 0};
    Text row = {.arena = test_arena()};
    text_printf(&row, "| +%g%% | +%g%% | %zu of %.*s |", scenario.added_pct, scenario.limit_pct,
                scenario.runs, ARG(format_grouped(row.arena, scenario.samples, 0)));
    for (size_t i = 0; i < count; i++) {
        scenario.first = scenario.last = functions[i];
        FailureRates rates = rates_of(scenario, TRIALS);
        text_printf(&row, " %.0f%% |", rates.corrected_pct);
        mean.raw_pct += rates.raw_pct / (double)count;
        mean.corrected_pct += rates.corrected_pct / (double)count;
    }
    text_printf(&row, " %.0f%% | %.0f%% |", mean.corrected_pct, mean.raw_pct);
    assert_documented(row);
    return mean;
}

DEFINE_TEST(four_percent_in_one_function_is_caught) {
    Scenario scenario = USUAL;
    scenario.added_pct = 4;
    assert_true(regress_each(scenario).corrected_pct >= 90);
}

DEFINE_TEST(one_percent_is_caught_with_more_samples) {
    Scenario scenario = USUAL;
    scenario.added_pct = 1;
    scenario.limit_pct = 0.5;
    assert_true(regress_each(scenario).corrected_pct >= 50);
    scenario.runs = 10;
    scenario.samples = 100000;
    assert_true(regress_each(scenario).corrected_pct >= 80);
}

static FailureRates scale_functions(const char *which, size_t first, size_t last, double factor) {
    Scenario scenario = USUAL;
    scenario.first = first;
    scenario.last = last;
    scenario.factor = factor;
    FailureRates rates = rates_of(scenario, TRIALS);
    Text row = {.arena = test_arena()};
    text_printf(&row, "| %s | %+.0f%% |", which, 100 * (factor - 1));
    add_rates(&row, rates);
    assert_documented(row);
    return rates;
}

DEFINE_TEST(speed_ups_fail_less_often_than_identical_arms_may) {
    const FailureRates rates[] = {scale_functions("the largest", 1, 1, 0.8),
                                  scale_functions("the largest three", 1, 3, 0.5),
                                  scale_functions("five middling ones", 5, 9, 0.5)};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        assert_true(rates[i].raw_pct <= 1.5 && rates[i].corrected_pct <= 0.5);
}

DEFINE_TEST(blind_spots_are_as_documented) {
    scale_functions("all but the largest", 2, FUNCTION_COUNT, 0.95);
    scale_functions("all but the largest", 2, FUNCTION_COUNT, 0.9);
    scale_functions("all but the largest", 2, FUNCTION_COUNT, 0.8);
    scale_functions("all but the largest", 2, FUNCTION_COUNT, 0.5);
    scale_functions("all", 1, FUNCTION_COUNT, 1.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(identical_arms_seldom_fail),
        TEST(four_percent_in_one_function_is_caught),
        TEST(one_percent_is_caught_with_more_samples),
        TEST(speed_ups_fail_less_often_than_identical_arms_may),
        TEST(blind_spots_are_as_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

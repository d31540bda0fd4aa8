// The correction for drift, and the detector of shifts that it rests on, without noise.
#include "summarize/compare/correction.h"
#include "summarize/model/values.h"
#include "tests/unit/support.h"

enum { FUNCTIONS = 5, RUNS = 3 };

static const char *const NAMES[FUNCTIONS] = {"f0", "f1", "f2", "f3", "f4"};
static const double USUAL_COSTS[FUNCTIONS] = {40, 30, 20, 10, 0};

static void add_runs(CostTable *table, Side side, const double costs[FUNCTIONS], double samples) {
    Arena *arena = test_arena();
    Breakdown *breakdown = NEW(arena, Breakdown);
    double total = sample_mean((Sample){costs, FUNCTIONS}) * FUNCTIONS;
    breakdown->sample_count = samples;
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        PUSH(arena, &breakdown->functions, (CostFunction){{str(NAMES[i])}, str(NAMES[i])});
        PUSH(arena, &breakdown->portions, (Portion){i, 0, NO_ID, costs[i] / total});
    }
    for (int run = 0; run < RUNS; run++)
        PUSH(arena, &table->columns, (Column){breakdown, side, total * pow(1.1, run)});
}

// Runs that agree exactly in their shares, on a machine that is 10% slower each time.
static CostTable drifting(const double after[FUNCTIONS], const double before[FUNCTIONS],
                          double samples) {
    CostTable table = {.quantity = &CPU_COST};
    add_runs(&table, SIDE_AFTER, after, samples);
    add_runs(&table, SIDE_BEFORE, before, samples);
    align_functions(test_arena(), &table);
    return table;
}

static Correction correction_of(CostTable table) {
    Movers movers = find_movers(test_arena(), &table);
    return correct_drift(test_arena(), &movers, 0.95);
}

static Correction correction_to(const double costs[FUNCTIONS]) {
    return correction_of(drifting(costs, USUAL_COSTS, 1e15));
}

DEFINE_TEST(drift_correction_recovers_a_planted_change) {
    Correction correction = correction_to((double[]){40, 30, 20, 14, 0});
    assert_int_equal(correction.yardstick, YARDSTICK_SOUND);
    assert_int_equal(correction.moved.len, 1);
    assert_text(correction.moved.items[0].symbol, "f3");
    assert_near(correction.change.interval.value, 4, 1e-7);
    assert_near(correction.highest.change_pct, 4, 1e-4);
}

DEFINE_TEST(drift_correction_is_blind_to_a_uniform_slowdown) {
    Correction correction = correction_to((double[]){80, 60, 40, 20, 0});
    assert_int_equal(correction.moved.len, 0);
    assert_near(correction.change.interval.value, 0, 0);
}

DEFINE_TEST(drift_correction_is_withheld_without_a_yardstick) {
    assert_int_equal(correction_to((double[]){200, 30, 20, 10, 0}).yardstick, YARDSTICK_TOO_SMALL);
    assert_int_equal(correction_to((double[]){20, 15, 10, 10, 0}).yardstick, YARDSTICK_CHEAPER);
}

// The log of a share of 60%, counted from 1,000 samples, has the variance 0.4 / 0.6 / 1000.
DEFINE_TEST(runs_that_agree_exactly_keep_their_counting_noise) {
    Correction correction = correction_of(drifting(USUAL_COSTS, USUAL_COSTS, 1000));
    double highest = log1p(correction.highest.change_pct / 100);
    assert_text(correction.highest.function, "f0");
    assert_near(highest, 1.96 * sqrt(0.4 / 0.6 / 1000 * 2 / RUNS), 1e-4);
    assert_near(log1p(correction.lowest.change_pct / 100), -highest, 1e-12);
}

DEFINE_TEST(the_bound_covers_what_is_too_small_to_test) {
    Correction correction =
        correction_of(drifting((double[]){40, 30, 20, 10, 0.5}, USUAL_COSTS, 1e5));
    assert_int_equal(correction.moved.len, 0);
    assert_text(correction.highest.function, "");
    assert_near(correction.highest.change.interval.value, 0.5, 1e-7);
}

// Two functions add 2% each, and neither shows by itself.
DEFINE_TEST(the_bound_covers_several_functions_that_did_not_clearly_move) {
    const double before[] = {20, 20, 20, 20, 20}, after[] = {20, 20, 20, 22, 22};
    Correction correction = correction_of(drifting(after, before, 5000));
    assert_int_equal(correction.moved.len, 0);
    assert_true(correction.highest.is_spread);
    assert_near(correction.highest.change_pct, 4, 0.1);
}

DEFINE_TEST(cost_that_shifts_along_a_call_does_not_move) {
    for (uint32_t caller = 2; caller <= 3; caller++) {
        CostTable table = drifting((double[]){40, 30, 15, 15, 0}, USUAL_COSTS, 1e15);
        assert_int_equal(correction_of(table).moved.len, 2);
        PUSH(test_arena(), &table.calls, (TableCall){caller, 5 - caller});
        Correction correction = correction_of(table);
        assert_int_equal(correction.moved.len, 0);
        assert_int_equal(correction.shifted.len, 1);
        assert_near(correction.highest.change_pct, 0, 1e-4);
    }
}

DEFINE_TEST(a_split_that_adds_cost_counts_what_it_adds) {
    CostTable table = drifting((double[]){40, 30, 10, 10, 13}, USUAL_COSTS, 1e15);
    PUSH(test_arena(), &table.calls, (TableCall){2, 4});
    Correction correction = correction_of(table);
    assert_int_equal(correction.moved.len, 1);
    assert_text(correction.moved.items[0].symbol, "f4");
    assert_near(correction.change.interval.value, 3, 1e-7);
}

DEFINE_TEST(a_renamed_function_stays_in_the_yardstick) {
    Correction correction =
        correction_of(drifting((double[]){0, 20, 10, 14, 60}, (double[]){60, 20, 10, 10, 0}, 1e15));
    assert_int_equal(correction.yardstick, YARDSTICK_SOUND);
    assert_near(correction.change.interval.value, 4, 1e-7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(drift_correction_recovers_a_planted_change),
        TEST(drift_correction_is_blind_to_a_uniform_slowdown),
        TEST(drift_correction_is_withheld_without_a_yardstick),
        TEST(runs_that_agree_exactly_keep_their_counting_noise),
        TEST(the_bound_covers_what_is_too_small_to_test),
        TEST(the_bound_covers_several_functions_that_did_not_clearly_move),
        TEST(cost_that_shifts_along_a_call_does_not_move),
        TEST(a_split_that_adds_cost_counts_what_it_adds),
        TEST(a_renamed_function_stays_in_the_yardstick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// How often the search for causes is right. It also checks that docs/verdicts.md gives its figures.
#include "tests/unit/call_trees.h"

#include "tests/unit/support.h"

enum { TRIALS = 400 };

static const char *const LABELS[PLANT_COUNT] = {
    [PLANT_SLOWER_LEAF] = "a slower function",
    [PLANT_MORE_CALLS] = "a caller that calls more",
    [PLANT_NEW_SUBTREE] = "a new subtree",
    [PLANT_TWO_CAUSES] = "two slower functions",
    [PLANT_SHIFT] = "inlining, a rename or a split",
    [PLANT_UNIFORM_RISE] = "everything slower alike",
    [PLANT_NOTHING] = "no change",
    [PLANT_CUT_STACKS] = "a cause in cut-off stacks",
};

static double percent_of_trials(size_t count) {
    return 100 * (double)count / TRIALS;
}

DEFINE_TEST(causes_are_seldom_wrong) {
    static const double samples[] = {500, 10000};
    size_t wrong = 0, right_causes = 0;
    Text table = {.arena = test_arena()};
    for (Plant plant = 0; plant < PLANT_COUNT; plant++) {
        text_printf(&table, "| %s |", LABELS[plant]);
        for (size_t i = 0; i < COUNT_OF(samples); i++) {
            Answers answers = simulate_causes(plant, samples[i], TRIALS, 1 + plant * 2 + i);
            wrong += answers.wrong;
            right_causes += plant < PLANT_SHIFT ? answers.right : 0;
            text_printf(&table, " %.1f%% | %.1f%% | %.1f%% |", percent_of_trials(answers.right),
                        percent_of_trials(answers.wrong), percent_of_trials(answers.withheld));
        }
        text_add_char(&table, '\n');
    }
    const size_t trials_of_plant = TRIALS * COUNT_OF(samples);
    assert_true(100 * wrong <= 2 * trials_of_plant * PLANT_COUNT);
    assert_true(100 * right_causes >= 95 * trials_of_plant * PLANT_SHIFT);
    assert_documented("docs/verdicts.md", text_str(&table));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(causes_are_seldom_wrong)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The stopping rule of a recording, run on simulated rounds through the real analysis.
#include "summarize/record/stopping.h"

#include "classify/loader.h"
#include "summarize/measure/measure.h"
#include "tests/unit/support.h"

#include <stdio.h>

// How much the machine's speed varies from round to round. Both arms of a round feel it alike.
#define MACHINE_DEVIATION 0.15
#define COST_GATE(limit) "cpu_us_per_req <= " limit " vs baseline"

static const InputKind CAPTURE_KIND = {"capture", ROLE_OVERRIDES, 0, SEVERAL_COMPETE};

typedef struct {
    const char *gates[2];
    double change_pct;
    double deviation_pct; // of the ratio of the arms' costs
    bool has_one_arm;     // whose cost then has that deviation
} Trial;

typedef struct {
    double fail_pct, pass_pct, mean_rounds;
} Outcome;

typedef struct {
    Trial trial;
    Random random;
    Settings settings;
    Matcher matcher;
    Error error;
} Bench;

static void measure_one(Bench *bench, Str arm, size_t round, double cpu_s, RunSummary *summary) {
    Arena arena = {0};
    Input input = {.path = S("capture.txt"), .kind = &CAPTURE_KIND, .values = values_missing()};
    input.values.of[VALUE_REQUESTS] = 1;
    input.values.of[VALUE_CPU_S] = cpu_s;
    input_add_fact(&arena, &input, "recording", S("ab12"));
    input_add_fact(&arena, &input, "schedule", S("together"));
    Run run = {.key = {.arm = arm, .round = format(&arena, "run-%zu", round)}};
    PUSH(&arena, &run.inputs, input);
    assert_true(measure_run(&bench->settings, &bench->matcher, &run, summary, &bench->error));
    arena_free(&arena);
}

// Returns the number of rounds that it took.
static size_t record(Bench *bench, Verdict *verdict) {
    const Trial *trial = &bench->trial;
    Arena arena = {0};
    RunSummary *baseline = NEW_ARRAY(&arena, RunSummary, MOST_ROUNDS),
               *candidate = NEW_ARRAY(&arena, RunSummary, MOST_ROUNDS);
    size_t rounds = 0;
    for (bool is_over = false; !is_over && rounds < MOST_ROUNDS;) {
        double machine =
            trial->has_one_arm ? 1 : exp(MACHINE_DEVIATION * random_normal(&bench->random));
        double ratio = (1 + trial->change_pct / 100) *
                       exp(trial->deviation_pct / 100 * random_normal(&bench->random));
        measure_one(bench, S("baseline"), rounds, machine, &baseline[rounds]);
        measure_one(bench, S("candidate"), rounds, machine * ratio, &candidate[rounds]);
        if (!is_look(++rounds))
            continue;
        RunSummaries runs = {0};
        for (size_t i = 0; !trial->has_one_arm && i < rounds; i++)
            PUSH(&arena, &runs, &baseline[i]);
        for (size_t i = 0; i < rounds; i++)
            PUSH(&arena, &runs, &candidate[i]);
        const Analysis *analysis =
            analyse(&arena, &bench->settings, runs, (RunSummaries){0}, &bench->error);
        assert_non_null(analysis);
        *verdict = analysis->verdict;
        is_over = benchmark_needs(analysis, S(""), 0).is_decided;
    }
    for (size_t i = 0; i < rounds; i++) {
        arena_free(&baseline[i].arena);
        arena_free(&candidate[i].arena);
    }
    arena_free(&arena);
    return rounds;
}

static Outcome simulate(Trial trial, size_t count) {
    Rules rules = {0};
    Bench bench = {.trial = trial,
                   .random = {1},
                   .settings = {.rules = &rules,
                                .cpus = NAN,
                                .gate_pct = NAN,
                                .confidence = SEQUENTIAL_CONFIDENCE_PCT / 100}};
    for (size_t i = 0; i < COUNT_OF(trial.gates) && trial.gates[i]; i++)
        assert_true(rules_add_gate(&rules, str(trial.gates[i]), &bench.error));
    rules_finish(&rules);
    bench.matcher = matcher_new(&rules, &bench.error);
    size_t verdicts[VERDICT_COUNT] = {0}, rounds = 0;
    for (size_t i = 0; i < count; i++) {
        Verdict verdict = VERDICT_NONE;
        rounds += record(&bench, &verdict);
        verdicts[verdict]++;
    }
    matcher_free(&bench.matcher);
    rules_free(&rules);
    return (Outcome){.fail_pct = 100 * (double)verdicts[VERDICT_FAIL] / (double)count,
                     .pass_pct = 100 * (double)verdicts[VERDICT_PASS] / (double)count,
                     .mean_rounds = (double)rounds / (double)count};
}

static Outcome rates(const char *gate, double change_pct, double deviation_pct, size_t count) {
    Outcome outcome = simulate(
        (Trial){.gates = {gate}, .change_pct = change_pct, .deviation_pct = deviation_pct}, count);
    printf("%s, change %+g%%, deviation %g%%: %.2f%% fail, %.2f%% pass, in %.1f rounds\n", gate,
           change_pct, deviation_pct, outcome.fail_pct, outcome.pass_pct, outcome.mean_rounds);
    return outcome;
}

// For a change of +1%.
static size_t rounds_under(const char *first, const char *second, double deviation_pct) {
    Trial trial = {.gates = {first, second}, .change_pct = 1, .deviation_pct = deviation_pct};
    return (size_t)simulate(trial, 1).mean_rounds;
}

DEFINE_TEST(there_are_four_looks) {
    for (size_t rounds = 0; rounds <= 100; rounds++)
        assert_int_equal(is_look(rounds),
                         rounds == 5 || rounds == 10 || rounds == 20 || rounds == 40);
}

DEFINE_TEST(identical_arms_seldom_fail) {
    assert_true(rates(COST_GATE("+0.5%"), 0, 1.1, 4000).fail_pct <= 1);
    assert_true(rates(COST_GATE("+2%"), 0, 1.1, 300).pass_pct >= 99);
}

DEFINE_TEST(one_percent_is_caught) {
    assert_true(rates(COST_GATE("+0.5%"), 1, 1.1, 1000).fail_pct >= 99);
    assert_true(rates(COST_GATE("+0.5%"), 1, 1.5, 500).fail_pct >= 86);
}

// At this deviation, forty rounds cannot decide it.
#define OPEN_GATE COST_GATE("+1.5%")
#define WIDE_PCT 30

DEFINE_TEST(an_open_gate_goes_on_unless_another_fails) {
    assert_int_equal(rounds_under(OPEN_GATE, "requests >= 1", WIDE_PCT), MOST_ROUNDS);
    assert_int_equal(rounds_under(OPEN_GATE, "cpu_us_per_req < 1us", WIDE_PCT), 5);
}

DEFINE_TEST(rounds_do_not_mend_missing_data) {
    assert_int_equal(rounds_under("p99_ms < 1s", NULL, WIDE_PCT), 5);
}

DEFINE_TEST(gates_that_warn_count_only_without_others) {
    assert_int_equal(rounds_under(OPEN_GATE " warn", NULL, WIDE_PCT), MOST_ROUNDS);
    assert_int_equal(rounds_under(OPEN_GATE " warn", COST_GATE("+900%"), WIDE_PCT), 5);
    assert_int_equal(rounds_under(OPEN_GATE, "cpu_us_per_req < 1us warn", WIDE_PCT), MOST_ROUNDS);
}

// The half-width at 1.1% is about 1.3% after ten rounds, and 0.8% after twenty.
DEFINE_TEST(without_a_gate_it_stops_within_one_percent) {
    for (int arms = 1; arms <= 2; arms++) {
        Trial trial = {.change_pct = 50, .deviation_pct = 0.1, .has_one_arm = arms == 1};
        assert_near(simulate(trial, 20).mean_rounds, 5, 0);
        trial.deviation_pct = 1.1;
        assert_near(simulate(trial, 200).mean_rounds, 18, 3);
        trial.deviation_pct = 5;
        assert_near(simulate(trial, 20).mean_rounds, MOST_ROUNDS, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(there_are_four_looks),
        TEST(identical_arms_seldom_fail),
        TEST(one_percent_is_caught),
        TEST(an_open_gate_goes_on_unless_another_fails),
        TEST(rounds_do_not_mend_missing_data),
        TEST(gates_that_warn_count_only_without_others),
        TEST(without_a_gate_it_stops_within_one_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

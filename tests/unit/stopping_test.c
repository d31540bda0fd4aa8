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
    // The share of the runs of either arm, and of the candidate's alone, that cost so much more.
    double accident_share, strike_share, strike_pct;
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
    input_add_fact(&arena, &input, "most_rounds", S("200"));
    Run run = {.key = {.arm = arm, .round = format(&arena, "run-%zu", round)}};
    PUSH(&arena, &run.inputs, input);
    assert_true(measure_run(&bench->settings, &bench->matcher, &run, summary, &bench->error));
    arena_free(&arena);
}

static double struck(Bench *bench, double share) {
    return random_uniform(&bench->random) < share ? 1 + bench->trial.strike_pct / 100 : 1;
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
        measure_one(bench, S("baseline"), rounds, machine * struck(bench, trial->accident_share),
                    &baseline[rounds]);
        measure_one(bench, S("candidate"), rounds,
                    machine * ratio * struck(bench, trial->accident_share + trial->strike_share),
                    &candidate[rounds]);
        if (++rounds < FEWEST_ROUNDS)
            continue;
        SCRATCH(look);
        RunSummaries runs = {0};
        for (size_t i = 0; !trial->has_one_arm && i < rounds; i++)
            PUSH(&look, &runs, &baseline[i]);
        for (size_t i = 0; i < rounds; i++)
            PUSH(&look, &runs, &candidate[i]);
        const Analysis *analysis =
            analyse(&look, &bench->settings, runs, (RunSummaries){0}, &bench->error);
        assert_non_null(analysis);
        *verdict = analysis->verdict;
        is_over = benchmark_needs(analysis, S(""), &(Tally){.rounds = rounds}).is_decided;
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

// Gives the row of the manual's table too.
static Outcome rates(const char *title, Trial trial, Text *table) {
    trial.gates[0] = COST_GATE("+2%");
    Outcome outcome = simulate(trial, 1000);
    text_printf(table, "| %s | %g%% | %.1f%% | %.1f%% | %.0f |\n", title, trial.deviation_pct,
                outcome.fail_pct, outcome.pass_pct, outcome.mean_rounds);
    return outcome;
}

// For a change of +1%.
static size_t rounds_under(const char *first, const char *second, double deviation_pct) {
    Trial trial = {.gates = {first, second}, .change_pct = 1, .deviation_pct = deviation_pct};
    return (size_t)simulate(trial, 1).mean_rounds;
}

DEFINE_TEST(the_rule_is_seldom_wrong_though_it_looks_every_round) {
    Text table = {.arena = test_arena()};
    for (int noise = 1; noise <= 3; noise += 2) {
        Outcome same = rates("none", (Trial){.deviation_pct = noise}, &table);
        assert_true(same.fail_pct <= 1 && same.pass_pct >= 95);
        Outcome at_limit = rates("+2%", (Trial){.change_pct = 2, .deviation_pct = noise}, &table);
        assert_true(at_limit.pass_pct <= 6);
        Outcome beyond = rates("+3%", (Trial){.change_pct = 3, .deviation_pct = noise}, &table);
        assert_true(beyond.fail_pct >= 97 && beyond.pass_pct <= 1);
    }
    // An estimate that chance has put near the limit is no reason to give up.
    Outcome noisy = rates("none", (Trial){.deviation_pct = 5}, &table);
    assert_true(noisy.fail_pct <= 1.5 && noisy.pass_pct >= 96);
    Outcome accidents =
        rates("none, but 1 run in 30 of either arm costs 15% more",
              (Trial){.deviation_pct = 1, .accident_share = 1 / 30.0, .strike_pct = 15}, &table);
    assert_true(accidents.fail_pct <= 1 && accidents.pass_pct >= 95);
    Outcome strikes =
        rates("1 run in 2 costs 20% more",
              (Trial){.deviation_pct = 1, .strike_share = 0.5, .strike_pct = 20}, &table);
    assert_true(strikes.fail_pct >= 95);
    // It passes only where the first rounds miss it.
    Outcome rare =
        rates("1 run in 5 costs 50% more",
              (Trial){.deviation_pct = 1, .strike_share = 0.2, .strike_pct = 50}, &table);
    assert_true(rare.pass_pct <= 100 * pow(0.8, FEWEST_ROUNDS_TO_PASS) + 3);
    printf("%.*s", ARG(text_str(&table)));
    assert_documented("docs/verdicts.md", text_str(&table));
}

DEFINE_TEST(a_narrow_gate_seldom_fails_identical_arms_and_catches_one_percent) {
    Trial trial = {.gates = {COST_GATE("+0.5%")}, .deviation_pct = 1.1};
    assert_true(simulate(trial, 500).fail_pct <= 1);
    trial.change_pct = 1;
    assert_true(simulate(trial, 300).fail_pct >= 98);
}

// At this deviation it is given up, but not before round forty.
#define EARLIEST_GIVING_UP 40
#define OPEN_GATE COST_GATE("+1.5%")
#define WIDE_PCT 30

DEFINE_TEST(an_open_gate_goes_on_unless_another_fails) {
    assert_in_range(rounds_under(OPEN_GATE, "requests >= 1", WIDE_PCT), EARLIEST_GIVING_UP,
                    MOST_ROUNDS / 2);
    assert_in_range(rounds_under(OPEN_GATE, "cpu_us_per_req < 1us", WIDE_PCT), 5, 15);
}

DEFINE_TEST(rounds_do_not_mend_missing_data) {
    assert_int_equal(rounds_under("p99_ms < 1s", NULL, WIDE_PCT), 5);
}

DEFINE_TEST(gates_that_warn_count_only_without_others) {
    assert_in_range(rounds_under(OPEN_GATE " warn", NULL, WIDE_PCT), EARLIEST_GIVING_UP,
                    MOST_ROUNDS / 2);
    assert_int_equal(rounds_under(OPEN_GATE " warn", COST_GATE("+900%"), WIDE_PCT),
                     FEWEST_ROUNDS_TO_PASS);
    assert_in_range(rounds_under(OPEN_GATE, "cpu_us_per_req < 1us warn", WIDE_PCT),
                    EARLIEST_GIVING_UP, MOST_ROUNDS / 2);
}

// The half-width at 1.1% is about 1% after twelve rounds.
DEFINE_TEST(without_a_gate_it_stops_within_one_percent) {
    for (int arms = 1; arms <= 2; arms++) {
        Trial trial = {.change_pct = 50, .deviation_pct = 0.1, .has_one_arm = arms == 1};
        assert_near(simulate(trial, 20).mean_rounds, 5, 0);
        trial.deviation_pct = 1.1;
        assert_near(simulate(trial, 200).mean_rounds, 11, 3);
        trial.deviation_pct = 5;
        assert_near(simulate(trial, 20).mean_rounds, EARLIEST_GIVING_UP, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_rule_is_seldom_wrong_though_it_looks_every_round),
        TEST(a_narrow_gate_seldom_fails_identical_arms_and_catches_one_percent),
        TEST(an_open_gate_goes_on_unless_another_fails),
        TEST(rounds_do_not_mend_missing_data),
        TEST(gates_that_warn_count_only_without_others),
        TEST(without_a_gate_it_stops_within_one_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

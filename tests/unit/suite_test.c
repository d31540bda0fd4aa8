// How often a gate on many scenarios fails, through the real analysis.
#include "classify/loader.h"
#include "summarize/judge/suite.h"
#include "tests/unit/support.h"

// How the scenarios' deviations differ.
typedef enum { NOISE_ALIKE, NOISE_VARIED, NOISE_FEW_WILD, NOISE_TWO_KINDS, NOISE_ONE_STEADY } Noise;

static const char *const NOISE_WORDS[] = {"2%", "0.5% to 8%", "2%, but 20% in one of 50",
                                          "2%, but 6% in one of 4", "2%, but 0.05% in that one"};

typedef struct {
    size_t scenarios, runs;
    Noise noise;
    double change_pct; // of the first scenario
    size_t trials;
} Case;

static double deviation_of(Noise noise, size_t scenario, Random *random) {
    const double usual = 0.02;
    switch (noise) {
    case NOISE_VARIED:
        return usual * pow(4, (double)random_below(random, 101) / 50 - 1);
    case NOISE_FEW_WILD:
        return scenario % 50 == 1 ? 0.2 : usual;
    case NOISE_TWO_KINDS:
        return scenario % 4 == 1 ? 0.06 : usual;
    case NOISE_ONE_STEADY:
        return scenario == 0 ? 0.0005 : usual;
    default:
        return usual;
    }
}

static const RunSummary *make_run(Arena *arena, RunKey key, double cost_us) {
    RunSummary *run = NEW(arena, RunSummary);
    run->recording = read_recording(arena, &(Run){0});
    Bounds amount = {cost_us, cost_us};
    run->key = key;
    run->has_data = true;
    PUSH(arena, &run->measurements, (Measurement){&CPU_COST, cost_us, S(""), NAN});
    run->readings = NEW(arena, Reading);
    *run->readings = (Reading){.share_pct = {NAN, NAN},
                               .amount = amount,
                               .per_request = {NAN, NAN},
                               .unit = CPU_COST.unit,
                               .matched = true,
                               .topics = TOPIC_CPU};
    return run;
}

static bool fails(const Settings *settings, Case trial, Random *random) {
    Arena arena = {0};
    Error error = {0};
    RunSummaries runs = {0};
    for (size_t scenario = 0; scenario < trial.scenarios; scenario++) {
        Str name = format(&arena, "s%zu", scenario);
        double deviation = deviation_of(trial.noise, scenario, random);
        for (size_t i = 0; i < 2 * trial.runs; i++) {
            bool is_candidate = i >= trial.runs;
            double factor = is_candidate && scenario == 0 ? 1 + trial.change_pct / 100 : 1;
            RunKey key = {.scenario = name, .arm = is_candidate ? S("candidate") : S("baseline")};
            PUSH(&arena, &runs,
                 make_run(&arena, key, 100 * factor * exp(deviation * random_normal(random))));
        }
    }
    const Analysis *suite = analyse(&arena, settings, runs, (RunSummaries){0}, &error);
    assert_non_null(suite);
    assert_int_equal(suite->gates.len, trial.scenarios);
    bool has_failed = suite->verdict == VERDICT_FAIL;
    arena_free(&arena);
    return has_failed;
}

// Also checks that docs/verdicts.md gives the rate.
static double failures_pct(Case trial) {
    Rules rules = {0};
    Error error = {0};
    assert_true(rules_add_gate(&rules, S("cpu_us_per_req <= +2% vs baseline"), &error));
    rules_finish(&rules);
    Settings settings = {.rules = &rules, .cpus = NAN, .gate_pct = NAN, .confidence = 0.95};
    Random random = {trial.scenarios * 1009 + trial.runs * 31 + trial.noise};
    size_t failures = 0;
    for (size_t i = 0; i < trial.trials; i++)
        failures += fails(&settings, trial, &random);
    rules_free(&rules);
    double rate_pct = 100 * (double)failures / (double)trial.trials;
    Str changed =
        trial.change_pct > 0 ? format(test_arena(), "one, by +%g%%", trial.change_pct) : S("none");
    assert_documented("docs/verdicts.md",
                      format(test_arena(), "| %zu | %zu | %s | %.*s | %.1f%% of %zu trials |",
                             trial.scenarios, trial.runs, NOISE_WORDS[trial.noise], ARG(changed),
                             rate_pct, trial.trials));
    return rate_pct;
}

DEFINE_TEST(a_suite_fails_wrongly_no_more_often_than_one_scenario) {
    static const Case cases[] = {
        {1, 3, NOISE_ALIKE, 0, 2000},     {5, 3, NOISE_VARIED, 0, 1000},
        {200, 3, NOISE_ALIKE, 0, 200},    {200, 3, NOISE_VARIED, 0, 200},
        {100, 3, NOISE_FEW_WILD, 0, 200}, {100, 3, NOISE_TWO_KINDS, 0, 200},
        {50, 10, NOISE_VARIED, 0, 200}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(failures_pct(cases[i]) < 4);
}

DEFINE_TEST(a_regression_in_few_runs_fails_among_many_scenarios) {
    assert_true(failures_pct((Case){200, 3, NOISE_ALIKE, 30, 40}) > 95);
    assert_true(failures_pct((Case){200, 3, NOISE_VARIED, 30, 40}) > 50);
    assert_true(failures_pct((Case){200, 10, NOISE_ALIKE, 10, 10}) > 95);
}

DEFINE_TEST(a_steady_scenario_is_not_drowned_by_noisy_ones) {
    assert_true(failures_pct((Case){200, 3, NOISE_ONE_STEADY, 3, 20}) > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_suite_fails_wrongly_no_more_often_than_one_scenario),
        TEST(a_regression_in_few_runs_fails_among_many_scenarios),
        TEST(a_steady_scenario_is_not_drowned_by_noisy_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

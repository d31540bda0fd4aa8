// How often a gate on many scenarios fails, through the real analysis.
#include "base/file.h"
#include "classify/loader.h"
#include "summarize/judge/suite.h"
#include "tests/unit/support.h"

enum { RUNS = 10 };

#define DEVIATION 0.03

typedef struct {
    size_t scenarios, trials;
    double change; // of the first scenario
} Case;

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
        for (size_t i = 0; i < 2 * (size_t)RUNS; i++) {
            double factor = i >= RUNS && scenario == 0 ? 1 + trial.change : 1;
            RunKey key = {.scenario = name, .arm = i < RUNS ? S("baseline") : S("candidate")};
            PUSH(&arena, &runs,
                 make_run(&arena, key, 100 * factor * exp(DEVIATION * random_normal(random))));
        }
    }
    const Analysis *suite = analyse(&arena, settings, runs, (RunSummaries){0}, &error);
    assert_non_null(suite);
    assert_int_equal(suite->gates.len, trial.scenarios);
    bool has_failed = suite->verdict == VERDICT_FAIL;
    arena_free(&arena);
    return has_failed;
}

static void a_suite_fails_wrongly_no_more_often_than_one_scenario(void **state) {
    (void)state;
    static const Case cases[] = {{1, 4000, 0}, {200, 400, 0}, {1, 400, 0.1}, {200, 40, 0.1}};
    Rules rules = {0};
    Error error = {0};
    assert_true(rules_add_gate(&rules, S("cpu_us_per_req <= +2% vs baseline"), &error));
    rules_finish(&rules);
    Settings settings = {.rules = &rules, .cpus = NAN, .gate_pct = NAN, .confidence = 0.95};
    Str page = read_small_file(&rules.arena, "docs/scenarios.md");
    Random random = {14};
    bool is_documented = true;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t failures = 0;
        for (size_t trial = 0; trial < cases[i].trials; trial++)
            failures += fails(&settings, cases[i], &random);
        double rate_pct = 100 * (double)failures / (double)cases[i].trials;
        assert_true(cases[i].change > 0 ? rate_pct > 90 : rate_pct < 4);
        Str row = format(&rules.arena, "| %zu | %s | %.1f%% of %zu trials |", cases[i].scenarios,
                         cases[i].change > 0 ? "one, by +10%" : "none", rate_pct, cases[i].trials);
        if (!str_has(page, row.data)) {
            print_message("docs/scenarios.md lacks: %s\n", row.data);
            is_documented = false;
        }
    }
    rules_free(&rules);
    assert_true(is_documented);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suite_fails_wrongly_no_more_often_than_one_scenario)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

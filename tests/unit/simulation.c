#include "tests/unit/simulation.h"

#include "base/number.h"
#include "classify/loader.h"
#include "summarize/input/stream.h"
#include "summarize/judge/suite.h"
#include "summarize/measure/measure.h"
#include "tests/unit/support.h"

// Beside the drift that all share, each function's cost varies by itself from run to run.
#define JITTER 0.02

enum { REAL_RUNS = 12 };

// A row of tests/fixtures/identical-runs.txt.
typedef struct {
    Str name;
    double by_run[REAL_RUNS];
} RealRow;

typedef struct {
    const Scenario *scenario;
    Random random;
    Settings settings;
    Matcher matcher;
    Error error;
    Str names[FUNCTION_COUNT];
    double costs_us[2][FUNCTION_COUNT]; // the baseline's and the candidate's
    VEC(RealRow) real;                  // the cost, then the functions from the largest down
    size_t deal[REAL_RUNS];             // the order of the real runs in this trial
} Simulated;

// Of unit variance. Heavy tails are Student's t with three degrees of freedom.
static double noise(Simulated *benchmark) {
    double value = random_normal(&benchmark->random), squares = 0;
    if (!benchmark->scenario->has_heavy_tails)
        return value;
    for (int i = 0; i < 3; i++)
        squares += pow(random_normal(&benchmark->random), 2);
    return value / sqrt(squares);
}

static void set_costs(Simulated *benchmark) {
    const Scenario *scenario = benchmark->scenario;
    double total_us = 0;
    for (size_t k = 1; k <= FUNCTION_COUNT; k++)
        total_us += benchmark->costs_us[0][k - 1] = benchmark->costs_us[1][k - 1] = 10 / (double)k;
    double added_us =
        total_us * scenario->added_pct / 100 / (double)(scenario->last - scenario->first + 1);
    for (size_t k = scenario->first; k && k <= scenario->last; k++)
        benchmark->costs_us[1][k - 1] = benchmark->costs_us[0][k - 1] * scenario->factor + added_us;
}

static void read_real_runs(Arena *arena, Simulated *benchmark) {
    Str text;
    assert_true(
        read_text_file(arena, "tests/fixtures/identical-runs.txt", &text, &benchmark->error));
    while (text.len) {
        Str line = take_until(&text, '\n');
        if (str_starts(line, "#"))
            continue;
        RealRow row = {.name = take_word(&line)};
        for (size_t i = 0; i < REAL_RUNS; i++)
            assert_true(parse_double(take_word(&line), &row.by_run[i]));
        PUSH(arena, &benchmark->real, row);
    }
}

static void deal_real_runs(Simulated *benchmark) {
    for (size_t i = 0; i < REAL_RUNS; i++) {
        size_t other = random_below(&benchmark->random, i + 1);
        benchmark->deal[i] = benchmark->deal[other];
        benchmark->deal[other] = i;
    }
}

// Returns the function's node.
static uint32_t add_samples(Profile *profile, uint32_t caller, Str name, double count) {
    uint32_t node =
        profile_node(profile, caller, profile_frame(profile, (FrameName){.symbol = name}));
    profile_add(profile, profile->metrics.items[0],
                profile_row(profile, node, profile_thread(profile, S(""))), count);
    return node;
}

// Fills the profile, and returns the run's cost in microseconds.
static double sample_simulated(Simulated *benchmark, bool is_candidate, Profile *profile) {
    const Scenario *scenario = benchmark->scenario;
    double costs_us[FUNCTION_COUNT], total_us = 0;
    double drift = scenario->drift_pct / 100 * noise(benchmark);
    if (is_candidate)
        drift += log1p(scenario->slower_pct / 100);
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        double felt = scenario->is_drift_unequal ? 1.5 - (double)(i % 2) : 1;
        costs_us[i] =
            benchmark->costs_us[is_candidate][i] * exp(felt * drift + JITTER * noise(benchmark));
        total_us += costs_us[i];
    }
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        double mean = scenario->samples * costs_us[i] / total_us;
        double split =
            is_candidate && i + 1 == scenario->first ? mean * scenario->split_pct / 100 : 0;
        uint32_t node = add_samples(profile, NO_ID, benchmark->names[i],
                                    random_poisson(&benchmark->random, mean - split));
        if (split > 0)
            add_samples(profile, node, S("helper"), random_poisson(&benchmark->random, split));
    }
    return total_us;
}

// The same for a real run. Added cost comes as further samples, with their own counting noise.
static double sample_real(Simulated *benchmark, bool is_candidate, size_t run, Profile *profile) {
    const Scenario *scenario = benchmark->scenario;
    const RealRow *rows = benchmark->real.items;
    for (size_t i = 1; i < benchmark->real.len; i++)
        if (rows[i].by_run[run] > 0)
            add_samples(profile, NO_ID, rows[i].name, rows[i].by_run[run]);
    double added = is_candidate ? scenario->added_pct / 100 : 0;
    if (added > 0)
        add_samples(
            profile, NO_ID, rows[scenario->first].name,
            random_poisson(&benchmark->random, added * metric_total(profile->metrics.items[0])));
    return rows[0].by_run[run] * (1 + added);
}

// The baseline's runs come first.
static Run record_run(Arena *arena, Simulated *benchmark, size_t number) {
    const Scenario *scenario = benchmark->scenario;
    bool is_candidate = number >= scenario->runs;
    Profile *profile = profile_new(arena, scenario->split_pct > 0);
    const Metric *samples = profile_metric(profile, S("samples"), UNIT_COUNT, METRIC_ON_CPU);
    double total_us = scenario->is_real
                          ? sample_real(benchmark, is_candidate, benchmark->deal[number], profile)
                          : sample_simulated(benchmark, is_candidate, profile);
    profile->sample_count = metric_total(samples);
    return simulated_run(arena, is_candidate, profile, total_us);
}

static void run_trial(Simulated *benchmark, size_t verdicts[2][VERDICT_COUNT]) {
    Arena arena = {0};
    size_t count = 2 * benchmark->scenario->runs;
    RunSummary *summaries = NEW_ARRAY(&arena, RunSummary, count);
    RunSummaries runs = {0};
    if (benchmark->scenario->is_real)
        deal_real_runs(benchmark);
    for (size_t i = 0; i < count; i++) {
        Run run = record_run(&arena, benchmark, i);
        assert_true(measure_run(&benchmark->settings, &benchmark->matcher, &run, &summaries[i],
                                &benchmark->error));
        bool is_elsewhere = benchmark->scenario->is_on_other_host && i >= benchmark->scenario->runs;
        summaries[i].facts[FACT_HOST] = is_elsewhere ? S("other") : S("usual");
        PUSH(&arena, &runs, &summaries[i]);
    }
    const Analysis *analysis =
        analyse(&arena, &benchmark->settings, runs, (RunSummaries){0}, &benchmark->error);
    const GateResult *raw = &analysis->gates.items[0], *corrected = &analysis->gates.items[1];
    assert_int_not_equal(raw->verdict, VERDICT_NO_DATA);
    assert_true(corrected->verdict != VERDICT_NO_DATA || raw->verdict == VERDICT_FAIL);
    verdicts[0][raw->verdict]++;
    verdicts[1][corrected->verdict]++;
    for (size_t i = 0; i < count; i++)
        arena_free(&summaries[i].arena);
    arena_free(&arena);
}

static GateRates rates_from(const size_t verdicts[VERDICT_COUNT], size_t trials) {
    return (GateRates){.fail_pct = 100 * (double)verdicts[VERDICT_FAIL] / (double)trials,
                       .pass_pct = 100 * (double)verdicts[VERDICT_PASS] / (double)trials,
                       .no_data_pct = 100 * (double)verdicts[VERDICT_NO_DATA] / (double)trials};
}

Rates simulate(const Scenario *scenario, size_t trials, uint64_t seed) {
    Rules rules = {0};
    Simulated benchmark = {
        scenario, {seed}, {&rules, .cpus = NAN, .gate_pct = NAN, .confidence = 0.95}};
    const char *const subjects[] = {CPU_COST.name.data, CORRECTED_CPU_COST.name.data};
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        Str gate =
            format(&rules.arena, "%s <= +%g%% vs baseline", subjects[i], scenario->limit_pct);
        assert_true(rules_add_gate(&rules, gate, &benchmark.error));
    }
    rules_finish(&rules);
    benchmark.matcher = matcher_new(&rules, &benchmark.error);
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        benchmark.names[i] = format(&rules.arena, "f%zu", i + 1);
    if (scenario->is_real)
        read_real_runs(&rules.arena, &benchmark);
    else
        set_costs(&benchmark);
    size_t verdicts[2][VERDICT_COUNT] = {0};
    for (size_t trial = 0; trial < trials; trial++)
        run_trial(&benchmark, verdicts);
    matcher_free(&benchmark.matcher);
    rules_free(&rules);
    return (Rates){.raw = rates_from(verdicts[0], trials),
                   .corrected = rates_from(verdicts[1], trials)};
}

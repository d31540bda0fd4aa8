#include "summarize/record/stopping.h"

enum { FIRST_LOOK = 5 };

// Two profiles give every report its buckets, with their spread. Samples that twenty rounds lack,
// forty seldom bring.
enum { FEWEST_PROFILES = 2, MOST_ROUNDS_FOR_CAUSE = 20 };

// How far either end of an interval may lie from its estimate, as a fraction of that.
#define WANTED_PRECISION 0.01

bool is_look(size_t rounds) {
    for (size_t look = FIRST_LOOK; look <= MOST_ROUNDS; look *= 2)
        if (rounds == look)
            return true;
    return false;
}

// A gate without data counts as decided, since more rounds would bring it none.
static bool gates_are_decided(const Analysis *analysis) {
    bool all_only_warn = true, is_open = false;
    EACH (const GateResult, result, analysis->gates)
        all_only_warn &= result->gate->only_warns;
    EACH (const GateResult, result, analysis->gates) {
        if (result->gate->only_warns && !all_only_warn)
            continue;
        if (result->verdict == VERDICT_FAIL)
            return true;
        is_open |= result->verdict == VERDICT_INCONCLUSIVE;
    }
    return !is_open;
}

// `origin` is where the interval's scale has its zero: -100 for a change in percent.
static bool is_precise(const Change *change, double origin) {
    Interval interval = change->interval;
    double slack = WANTED_PRECISION * (interval.value - origin);
    return (change->runs > 1 || change->is_exact) && interval.high - interval.value <= slack &&
           interval.value - interval.low <= slack;
}

static bool changes_are_precise(const Analysis *analysis) {
    for (size_t i = 0; i < analysis->comparisons.len; i++) {
        const QuantityChange *cost = analysis->comparisons.items[i]->cost;
        if (cost && !is_precise(&cost->relative, -100))
            return false;
    }
    return true;
}

static bool means_are_precise(const Analysis *analysis) {
    Arena scratch = {0};
    Design design = {.confidence = analysis->settings->confidence};
    bool are_precise = true;
    EACH (const Arm, arm, analysis->arms) {
        const Quantity *cost = cpu_cost_in(arm->means);
        if (isnan(measured(arm->means, cost)))
            continue;
        Change mean = level_of(&scratch, arm_sample(&scratch, arm, cost), design);
        are_precise &= is_precise(&mean, 0);
    }
    arena_free(&scratch);
    return are_precise;
}

static bool is_decided(const Analysis *analysis) {
    if (analysis->gates.len)
        return gates_are_decided(analysis);
    Analyses scenarios = scenarios_of(&analysis);
    for (size_t i = 0; i < scenarios.len; i++) {
        const Analysis *scenario = scenarios.items[i];
        if (!(scenario->comparisons.len ? changes_are_precise(scenario)
                                        : means_are_precise(scenario)))
            return false;
    }
    return true;
}

// Where a gate reads them, a later report will, or a command saves profiles that ours must not be
// mixed with.
static bool needs_every_profile(const Analysis *scenario) {
    size_t recorded_arms = 0;
    EACH (const GateResult, result, scenario->gates)
        if (reads_profile(result->gate))
            return true;
    EACH (const Arm, arm, scenario->arms) {
        const RunSummary *last = *LAST(arm->runs);
        if (arm->is_saved_baseline)
            continue;
        if (last->split && !is_profiled_apart(last, last->split->path))
            return true;
        recorded_arms++;
    }
    return recorded_arms == 1;
}

// A profile of a whole harness cannot explain one of its benchmarks.
static bool has_rise_to_explain(const Comparison *comparison) {
    const QuantityChange *cost = comparison->cost;
    return cost && !comparison->arm->runs.items[0]->harness.exists &&
           cost->relative.interval.low > 0 &&
           cost->relative.interval.value > 100 * WANTED_PRECISION;
}

static bool could_learn_more(const Finding *finding) {
    return finding && (finding->kind == FINDING_NOTHING || finding->kind == FINDING_FEW_SAMPLES ||
                       finding->kind == FINDING_FEW_RUNS);
}

static void add_needs(Needs *needs, const Analysis *scenario, size_t profiled) {
    if (needs_every_profile(scenario))
        needs->profiles_to_judge = SIZE_MAX;
    for (size_t i = 0; i < scenario->comparisons.len; i++) {
        const Comparison *comparison = scenario->comparisons.items[i];
        if (!has_rise_to_explain(comparison))
            continue;
        bool is_open = could_learn_more(split_finding(comparison));
        needs->profiles_to_explain =
            max_size(needs->profiles_to_explain, max_size(FIRST_LOOK, is_open ? 2 * profiled : 0));
        needs->lacks_cause |=
            is_open && comparison->schedule != SCHEDULE_UNKNOWN &&
            comparison->arm->runs.len < MOST_ROUNDS_FOR_CAUSE &&
            (scenario->verdict == VERDICT_FAIL || scenario->verdict == VERDICT_NONE);
    }
}

Needs benchmark_needs(const Analysis *suite, Str benchmark, size_t profiled) {
    Needs needs = {.is_decided = true, .profiles_to_explain = FEWEST_PROFILES};
    Analyses scenarios = scenarios_of(&suite);
    for (size_t i = 0; i < scenarios.len; i++) {
        if (!is_of_benchmark(scenarios.items[i]->scenario, benchmark))
            continue;
        needs.is_decided &= is_decided(scenarios.items[i]);
        add_needs(&needs, scenarios.items[i], profiled);
    }
    needs.is_decided |= is_decided(suite);
    return needs;
}

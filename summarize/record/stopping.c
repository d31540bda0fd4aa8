#include "summarize/record/stopping.h"

#include "summarize/compare/contention.h"
#include "summarize/judge/rises.h"
#include "summarize/measure/solo.h"

// A suspicion that decides no verdict, as once another gate has failed, gets this many rounds.
enum { MOST_ROUNDS_FOR_SUSPICION = 15 };

// By now the runs tell well enough how many more a gate would need.
enum { ROUNDS_TO_FORESEE = 40 };

// How far either end of an interval may lie from its estimate, as a fraction of that.
#define WANTED_PRECISION 0.01

// More rounds would bring no data to a gate that has none. An estimate near its limit may be there
// by chance, so a gate is given up only if it would stay open even with some luck.
static bool is_open(const GateResult *result, const Tally *tally) {
    return result->verdict == VERDICT_INCONCLUSIVE &&
           (tally->rounds < ROUNDS_TO_FORESEE || result->runs_with_luck <= MOST_ROUNDS);
}

static bool is_suspect(const GateResult *result) {
    return result->verdict != VERDICT_FAIL && !result->is_excused && estimate_is_beyond(result);
}

// After a failure, rounds go on only so that the report names every cost that is too high.
static bool gates_are_decided(const Analysis *analysis, const Tally *tally) {
    bool all_only_warn = true, has_failure = false, has_open = false, has_suspect = false;
    EACH (const GateResult, result, analysis->gates)
        all_only_warn &= result->gate->only_warns;
    EACH (const GateResult, result, analysis->gates) {
        if (result->gate->only_warns && !all_only_warn)
            continue;
        has_failure |= result->verdict == VERDICT_FAIL;
        has_open |= is_open(result, tally);
        has_suspect |= is_suspect(result);
    }
    if (has_failure)
        return !has_suspect || tally->rounds >= MOST_ROUNDS_FOR_SUSPICION;
    return !has_open &&
           (tally->rounds >= FEWEST_ROUNDS_TO_PASS || analysis->verdict == VERDICT_NO_DATA);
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

static bool is_decided(const Analysis *scenario, const Tally *tally) {
    if (scenario->gates.len)
        return gates_are_decided(scenario, tally);
    return scenario->settings->rules->gates.len || tally->rounds >= ROUNDS_TO_FORESEE ||
           (scenario->comparisons.len ? changes_are_precise(scenario)
                                      : means_are_precise(scenario));
}

static bool has_unclear_solo_rise(const Analysis *scenario) {
    SCRATCH(scratch);
    Rises rises = {0};
    add_ungated_rises(&scratch, scenario, &rises);
    EACH (const Rise, rise, rises)
        if (!rise->is_clear && is_measured_solo(rise->change->quantity))
            return true;
    return false;
}

static void add_solo_needs(Needs *needs, const Analysis *scenario, const Tally *tally) {
    bool may_suspect = tally->solo_rounds < MOST_ROUNDS_FOR_SUSPICION;
    needs->lacks_solo |=
        scenario->is_of_solo_runs || (may_suspect && has_unclear_solo_rise(scenario));
    EACH (const GateResult, result, scenario->gates) {
        if (!is_judged_solo(result->gate))
            continue;
        needs->lacks_solo |=
            tally->solo_rounds < FEWEST_ROUNDS || is_open(result, tally) || is_suspect(result);
    }
    for (size_t i = 0; may_suspect && i < scenario->comparisons.len; i++) {
        const Comparison *comparison = scenario->comparisons.items[i];
        if (find_contention(comparison->arm, comparison->reference) == CONTENTION_NONE)
            continue;
        needs->lacks_solo = true;
        needs->is_decided &= scenario->verdict == VERDICT_FAIL;
    }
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

Needs benchmark_needs(const Analysis *suite, Str benchmark, const Tally *tally) {
    Needs needs = {.is_decided = true, .lacks_solo = tally->solo_rounds < FEWEST_SOLO_ROUNDS};
    Analyses scenarios = scenarios_of(&suite);
    for (size_t i = 0; i < scenarios.len; i++) {
        const Analysis *scenario = scenarios.items[i];
        if (!is_of_benchmark(scenario->scenario, benchmark))
            continue;
        needs.is_decided &= is_decided(scenario, tally);
        add_solo_needs(&needs, scenario, tally);
        needs.lacks_profiles |= needs_every_profile(scenario);
    }
    return needs;
}

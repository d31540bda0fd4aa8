#include "summarize/record/explaining.h"

#include "summarize/compare/findings.h"
#include "summarize/judge/moved_code.h"
#include "summarize/record/round.h"
#include "summarize/record/second_opinion.h"

// A pass runs each of the first rounds again. Their profiles tell the spread, and each later pass
// makes each of them the mean of more runs.
enum { ROUNDS_OF_PASS = FEWEST_ROUNDS };

// A finding that names no edited code is believed once it has held for this many passes.
enum { PASSES_TO_BELIEVE = 3, MOST_PASSES = 8 };

// No pass begins after this time, but for a second one.
#define EXPLAINING_S 30.0

// Where no gate failed, a rise in CPU time is explained if it is clear, and above this.
#define NOTABLE_RISE_PCT 1.0

typedef struct {
    Recorder *recorder;
    Session *session;
    Tally *tally;
} Explainer;

static bool has_time(const Explainer *explainer) {
    return explainer->session->has_profiler &&
           recorder_round_s(explainer->recorder) < recorder_time_left_s(explainer->recorder);
}

static bool profile_round(const Explainer *explainer, Resource resource, size_t round,
                          size_t earlier) {
    if (!explain_round(explainer->session, resource, round, earlier))
        return false;
    recorder_show_progress(explainer->recorder, round, resource);
    return true;
}

// The time limit allows the first.
static bool profile_first_rounds(const Explainer *explainer, size_t count) {
    Tally *tally = explainer->tally;
    while (tally->profiled < min_size(count, tally->rounds) &&
           (tally->profiled ? has_time(explainer) : explainer->session->has_profiler))
        if (!profile_round(explainer, RESOURCE_CPU_TIME, ++tally->profiled, 0))
            return false;
    return true;
}

static bool make_pass(const Explainer *explainer, Resource resource) {
    Tally *tally = explainer->tally;
    size_t earlier = tally->passes[resource]++;
    if (resource == RESOURCE_CPU_TIME && !earlier)
        return profile_first_rounds(explainer, ROUNDS_OF_PASS);
    for (size_t round = 1; round <= min_size(ROUNDS_OF_PASS, tally->rounds) && has_time(explainer);
         round++)
        if (!profile_round(explainer, resource, round, earlier))
            return false;
    return true;
}

// A fixed number of rounds also bounds the runs that explain them.
static bool may_pass_again(const Explainer *explainer, Resource resource) {
    size_t passes = explainer->tally->passes[resource], runs = explainer->session->plan->runs;
    return passes < min_size(MOST_PASSES, runs / ROUNDS_OF_PASS) &&
           (passes < 2 || explainer->tally->explaining_s < EXPLAINING_S);
}

static bool is_settled(const Finding *finding, size_t passes) {
    if (!finding || names_edited_code(finding))
        return true;
    if (finding->kind == FINDING_CAUSES && finding->causes.items[0].source.match == DIFF_UNKNOWN)
        return true;
    if (finding->cost->traits & METRIC_EXACT) // it is not short of samples
        return passes > 1;
    bool lacks_evidence = finding->kind == FINDING_NOTHING ||
                          finding->kind == FINDING_FEW_SAMPLES || finding->kind == FINDING_FEW_RUNS;
    return !lacks_evidence && passes >= PASSES_TO_BELIEVE;
}

// The resource, if it needs another pass; else RESOURCE_OTHER.
static Resource if_unsettled(const Explainer *explainer, Resource resource, const Finding *finding,
                             bool insists) {
    size_t passes = explainer->tally->passes[resource];
    bool is_wanted =
        !passes || (insists && may_pass_again(explainer, resource) && !is_settled(finding, passes));
    return is_wanted ? resource : RESOURCE_OTHER;
}

// Where a runtime's view shows no edited code, the edit may be in a native extension.
static Resource wanted_for_cpu(const Explainer *explainer, const Comparison *comparison,
                               bool insists) {
    const Finding *finding = cpu_finding(comparison);
    if (!session_workload(explainer->session)->has_script_runtime ||
        explainer->session->skips_runtime_settings)
        return if_unsettled(explainer, RESOURCE_CPU_TIME, finding, insists);
    Resource wanted = if_unsettled(explainer, RESOURCE_SCRIPT_CPU_TIME, finding, insists);
    if (wanted != RESOURCE_OTHER || names_edited_code(finding))
        return wanted;
    return if_unsettled(explainer, RESOURCE_CPU_TIME, finding, false);
}

static bool has_clear_rise(const Comparison *comparison) {
    const QuantityChange *cost = comparison->cost;
    return cost && cost->relative.interval.low > 0 &&
           cost->relative.interval.value > NOTABLE_RISE_PCT &&
           resource_behind(comparison, cost->quantity) == RESOURCE_CPU_TIME;
}

// Failed gates come first.
static Resource wanted_in(const Explainer *explainer, const Analysis *scenario) {
    Resource wanted = RESOURCE_OTHER;
    EACH (const GateResult, result, scenario->gates) {
        const Quantity *quantity = gate_quantity(result->gate);
        if (wanted != RESOURCE_OTHER || result->verdict != VERDICT_FAIL || !result->comparison)
            continue;
        Resource resource = resource_behind(result->comparison, quantity);
        if (resource == RESOURCE_CPU_TIME)
            wanted = wanted_for_cpu(explainer, result->comparison, true);
        else if (resource != RESOURCE_OTHER)
            wanted = if_unsettled(explainer, resource, result->finding, true);
    }
    for (size_t i = 0; wanted == RESOURCE_OTHER && i < scenario->comparisons.len; i++)
        if (has_clear_rise(scenario->comparisons.items[i]))
            wanted = wanted_for_cpu(explainer, scenario->comparisons.items[i],
                                    scenario->verdict == VERDICT_NONE);
    return wanted;
}

// The tightest limit on a rise in CPU time that is not met; NaN if there is none.
static double unmet_cpu_limit_pct(const Analysis *scenario) {
    double limit_pct = NAN;
    EACH (const GateResult, result, scenario->gates)
        if (result->verdict != VERDICT_PASS && may_be_moved_code(result) &&
            has_clear_rise(result->comparison))
            limit_pct = fmin(limit_pct, result->limit.value);
    return limit_pct;
}

typedef struct {
    Resource resource;
    double cpu_limit_pct;
} Wishes;

static Wishes wishes_of(const Explainer *explainer) {
    const Analysis *suite = explainer->recorder->experiment->analysis;
    Analyses scenarios = scenarios_of(&suite);
    Wishes wishes = {RESOURCE_OTHER, NAN};
    for (size_t i = 0; i < scenarios.len; i++) {
        if (!is_of_benchmark(scenarios.items[i]->scenario, explainer->session->benchmark->name))
            continue;
        if (wishes.resource == RESOURCE_OTHER)
            wishes.resource = wanted_in(explainer, scenarios.items[i]);
        wishes.cpu_limit_pct = fmin(wishes.cpu_limit_pct, unmet_cpu_limit_pct(scenarios.items[i]));
    }
    return wishes;
}

static bool explain_rises(const Explainer *explainer) {
    Tally *tally = explainer->tally;
    for (Wishes wishes;
         (wishes = wishes_of(explainer)).resource != RESOURCE_OTHER && has_time(explainer);) {
        double started_s = now_s();
        if (!make_pass(explainer, wishes.resource))
            return false;
        tally->explaining_s += now_s() - started_s;
        if (wishes.resource == RESOURCE_CPU_TIME && !isnan(wishes.cpu_limit_pct) &&
            !tally->has_second_opinion &&
            !ask_second_opinion(explainer->session, wishes.cpu_limit_pct,
                                recorder_time_left_s(explainer->recorder),
                                &tally->has_second_opinion))
            return false;
        if (!recorder_judge(explainer->recorder))
            return false;
    }
    return true;
}

// One profile gives every report its buckets.
static bool explain_benchmark(Recorder *recorder, size_t benchmark, bool is_last_look) {
    Session *session = recorder->session;
    Explainer explainer = {recorder, session, &recorder->tallies[benchmark]};
    session->benchmark = &session->plan->benchmarks.items[benchmark];
    for (size_t before = SIZE_MAX; explainer.tally->profiled != before;) {
        Needs needs = recorder_needs(recorder, benchmark);
        before = explainer.tally->profiled;
        if (!profile_first_rounds(
                &explainer, needs.lacks_profiles ? SIZE_MAX : is_last_look || needs.is_decided) ||
            (explainer.tally->profiled != before && !recorder_judge(recorder)))
            return false;
    }
    return !(is_last_look || recorder_needs(recorder, benchmark).is_decided) ||
           explain_rises(&explainer);
}

bool explain_benchmarks(Recorder *recorder, bool is_last_look) {
    for (size_t i = 0; i < recorder->session->plan->benchmarks.len; i++)
        if (!explain_benchmark(recorder, i, is_last_look))
            return false;
    return true;
}

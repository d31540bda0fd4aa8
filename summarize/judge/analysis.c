#include "summarize/judge/analysis.h"

#include "summarize/compare/arm_doubts.h"
#include "summarize/compare/comparison_doubts.h"
#include "summarize/compare/contention.h"
#include "summarize/compare/per_run.h"
#include "summarize/compare/suite_noise.h"
#include "summarize/judge/explained.h"
#include "summarize/judge/moved_code.h"
#include "summarize/judge/sharing.h"

static Str no_such_arm(Arena *arena, const Analysis *analysis, Str name) {
    EACH (const Doubt, doubt, analysis->doubts)
        if (doubt->kind == DOUBT_MISSING_ARM && is_of_arm(doubt->key, name))
            return doubt_sentence(arena, doubt);
    Strs names = {0};
    EACH (const Arm, arm, analysis->arms)
        PUSH(arena, &names, arm->name);
    return format(arena, "no arm is named " NAME "%.*s", ARG(name),
                  ARG(did_you_mean(arena, name, names)));
}

static Str no_baseline(Arena *arena, const Analysis *analysis) {
    if (analysis->arms.len && analysis->arms.items[0].is_saved_baseline)
        return S("the saved baseline has no arm of this name");
    if (baseline_name(analysis->settings).len)
        return no_such_arm(arena, analysis, baseline_name(analysis->settings));
    return S("no arm is named baseline, base or main; choose one with --baseline");
}

typedef struct {
    Judge judge;
    Analysis *analysis;
    Searcher *searcher;
    Arena *scratch;
    IdMap comparison_ids;
    bool has_absent_arms; // which a doubt speaks for
} Analyst;

static const Comparison *comparison_of(Analyst *analyst, const Arm *arm, const Arm *reference) {
    Arena *arena = analyst->judge.arena;
    Analysis *analysis = analyst->analysis;
    uint64_t key = id_pair((uint32_t)(arm - analysis->arms.items),
                           (uint32_t)(reference - analysis->arms.items));
    uint32_t count = (uint32_t)analysis->comparisons.len,
             id = map_first(analyst->scratch, &analyst->comparison_ids, key, count);
    if (id == count) {
        PUSH(arena, &analysis->comparisons,
             compare_arms(arena, analysis->settings, arm, reference));
        doubt_comparison(arena, &analysis->doubts, analysis->settings,
                         *LAST(analysis->comparisons));
        doubt_shared_change(arena, &analysis->doubts, *LAST(analysis->comparisons));
    }
    return analysis->comparisons.items[id];
}

// `named` is the arm that the gate names as its reference, if it does and there is one.
static GateResult judge_arm(Analyst *analyst, size_t index, const Arm *arm, const Arm *named) {
    Arena *arena = analyst->judge.arena;
    const Analysis *analysis = analyst->analysis;
    const Gate *gate = &analysis->settings->rules->gates.items[index];
    const Arm *reference = gate->reference.len ? named : arm->baseline;
    if (gate->reference.len && !reference)
        return gate_without_data(gate, arm, no_such_arm(arena, analysis, gate->reference));
    if (gate->has_reference && !reference)
        return gate_without_data(gate, arm, no_baseline(arena, analysis));
    const Comparison *comparison =
        gate->has_reference ? comparison_of(analyst, arm, reference) : NULL;
    Str problem = why_meaningless(arena, gate, arm, comparison);
    if (!problem.len)
        return judge_gate(&analyst->judge, index, arm, comparison);
    GateResult result = gate_without_data(gate, arm, problem);
    result.comparison = comparison;
    return result;
}

// An arm that left no data is gated too, so that it cannot drop out of the verdict. The gate's
// results begin at `first`.
static void add_missing_arms(Analyst *analyst, const Gate *gate, size_t first) {
    Arena *arena = analyst->judge.arena;
    Analysis *analysis = analyst->analysis;
    EACH (const Doubt, doubt, analysis->doubts) {
        Str name = doubt->key.arm;
        bool is_wanted = doubt->kind == DOUBT_MISSING_ARM && !doubt->key.is_saved &&
                         doubt_effect(doubt->kind, analysis->settings->rules) == EFFECT_BLOCK &&
                         (!gate->arms || pattern_matches(gate->arms, analyst->searcher, name));
        for (size_t i = first; is_wanted && i < analysis->gates.len; i++)
            is_wanted = !str_equal(analysis->gates.items[i].arm_name, name);
        if (!is_wanted)
            continue;
        GateResult result = gate_without_arm(gate, S(""));
        result.arm_name = name;
        PUSH(arena, &analysis->gates, result);
    }
}

// The arm that the gate holds all others against; NULL if each has its own, or there is none.
static const Arm *common_reference(const Analysis *analysis, const Gate *gate) {
    if (gate->reference.len)
        return find_arm(analysis->arms, gate->reference, false);
    if (gate->has_reference && analysis->arms.len && !analysis->arms.items[0].is_saved_baseline)
        return find_baseline(analysis->arms, analysis->settings, false);
    return NULL;
}

static bool is_gated(const Analyst *analyst, const Gate *gate, const Arm *arm,
                     const Arm *reference) {
    return !arm->is_saved_baseline && arm != reference &&
           (!gate->arms || pattern_matches(gate->arms, analyst->searcher, arm->name));
}

static void apply_gate(Analyst *analyst, size_t index) {
    Arena *arena = analyst->judge.arena;
    Analysis *analysis = analyst->analysis;
    const Gate *gate = &analysis->settings->rules->gates.items[index];
    const Arm *reference = common_reference(analysis, gate);
    size_t before = analysis->gates.len;
    EACH (const Arm, arm, analysis->arms) {
        if (!is_gated(analyst, gate, arm, reference))
            continue;
        GateResult result = judge_arm(analyst, index, arm, reference);
        excuse_moved_code(&result);
        const Comparison *comparison = result.comparison;
        if (!gate->has_reference && arm->baseline)
            comparison = comparison_of(analyst, arm, arm->baseline);
        result.finding =
            finding_for_gate(analysis->settings->rules, analyst->searcher, &result, comparison);
        doubt_shared_level(arena, &analysis->doubts, &result);
        PUSH(arena, &analysis->gates, result);
    }
    add_missing_arms(analyst, gate, before);
    if (analysis->gates.len > before || analyst->has_absent_arms)
        return;
    Str reason = gate->arms
                     ? format(arena, "no arm to judge matches " NAME, ARG(gate->arms->spelled))
                     : S("there is no arm to compare with the reference");
    PUSH(arena, &analysis->gates, gate_without_arm(gate, reason));
}

static bool has_round(const Arm *arm, Str round) {
    for (size_t i = 0; arm && i < arm->runs.len; i++)
        if (str_equal(arm->runs.items[i]->key.round, round))
            return true;
    return false;
}

// Whether a doubt is about an arm that the result rests on. Runs of one name are one round, and
// what killed one of them without a trace may have struck the others.
static bool concerns(const Doubt *doubt, const GateResult *result) {
    RunKey reference = result->comparison ? arm_key(result->comparison->reference) : (RunKey){0};
    if (doubt->is_of_level && result->gate->has_reference)
        return false;
    if (doubt->reference.arm.len && !same_arm(doubt->reference, reference))
        return false;
    if (is_of_arm(doubt->key, result->arm_name) ||
        (result->comparison && same_arm(doubt->key, reference)))
        return true;
    return doubt->kind == DOUBT_EMPTY_RUN && !doubt->key.is_saved &&
           has_round(result->arm, doubt->key.round);
}

static void heed_doubts(Arena *arena, Analysis *analysis) {
    const Rules *rules = analysis->settings->rules;
    sort_doubts(analysis->doubts, rules);
    EACH (GateResult, result, analysis->gates) {
        // A gate that has no data anyway keeps its own reason, which `allow` would not remove.
        if (result->verdict == VERDICT_FAIL ||
            (result->verdict == VERDICT_NO_DATA && result->reason.len))
            continue;
        EACH (const Doubt, doubt, analysis->doubts) {
            if (result->blocker || doubt_effect(doubt->kind, rules) != EFFECT_BLOCK)
                break;
            if (concerns(doubt, result) && doubt_blocks(doubt, rules, result->grounds)) {
                result->blocker = doubt;
                withhold_pass(result, doubt_sentence(arena, doubt));
            }
        }
    }
}

static double excess(const GateResult *result) {
    return (is_ceiling(result->limit) ? 1 : -1) * (result->most.value - result->limit.value);
}

// Its change as a multiple of its limit; NaN unless that is a percentage for the worse. A pass
// within the noise is no change.
static double share_of_limit(const GateResult *result) {
    bool has_share = result->gate->form == LIMIT_OF_RATIO && is_tolerance(result->limit) &&
                     result->limit.value != 0;
    if (!has_share)
        return NAN;
    bool is_clear = is_ceiling(result->limit) ? result->most.low > 0 : result->most.high < 0;
    return is_clear || result->verdict != VERDICT_PASS ? result->most.value / result->limit.value
                                                       : 0;
}

// Of the gates with the overall verdict, the one whose cost rose most against its limit, or else
// the first, on the arm that fares worst under it. A blocked pass tells more than other missing
// data does, and most on the arm that the doubt is about. Of the gates that passed, one that
// compares arms tells more than one that does not, and a guard tells least.
static bool tells_more(const GateResult *result, const GateResult *other) {
    if (result->blocker && other->blocker)
        return !is_of_arm(other->blocker->key, other->arm_name) &&
               is_of_arm(result->blocker->key, result->arm_name);
    if (result->blocker || other->blocker)
        return result->blocker != NULL;
    if (result->was_cut_short != other->was_cut_short)
        return result->was_cut_short;
    if (result->verdict == VERDICT_PASS && !result->comparison != !other->comparison)
        return result->comparison != NULL;
    if (result->verdict == VERDICT_PASS && result->gate->is_guard != other->gate->is_guard)
        return other->gate->is_guard;
    bool is_other_form = gate_quantity(result->gate) != gate_quantity(other->gate) &&
                         gates_overlap(result->gate, other->gate);
    double more = share_of_limit(result) - share_of_limit(other);
    if (!is_other_form && !isnan(more) && more != 0)
        return more > 0;
    return result->gate == other->gate && excess(result) > excess(other);
}

void settle_verdict(Analysis *analysis) {
    EACH (const GateResult, result, analysis->gates) {
        if (result->gate->only_warns || result->verdict < analysis->verdict)
            continue;
        if (!analysis->deciding || result->verdict > analysis->verdict ||
            tells_more(result, analysis->deciding))
            analysis->deciding = result;
        analysis->verdict = result->verdict;
    }
}

static void doubt_scope(Arena *arena, Analysis *analysis, const Scope *scope) {
    doubt_arms(arena, &analysis->doubts, analysis->settings, analysis->arms, scope->saved,
               scope->runs);
    PUSH_ALL(arena, &analysis->doubts, scope->doubts);
    EACH (const Str, arm, scope->absent_arms)
        doubt_add(arena, &analysis->doubts, DOUBT_MISSING_ARM,
                  (RunKey){.scenario = scope->scenario, .arm = *arm}, S(""),
                  "the arm lacks this scenario")
            ->advice = S("was it removed, or did it crash?");
    if (scope->is_new)
        doubt_add(arena, &analysis->doubts, DOUBT_NOT_COMPARED,
                  (RunKey){.scenario = scope->scenario}, S(""),
                  "the baseline lacks this scenario, so it is not compared");
}

static Analysis line_up_scenario(Arena *arena, const Settings *settings, const Scope *scope) {
    RunSummaries runs = scope->runs, saved = scope->saved;
    cost_per_run_if_uncounted(arena, &runs, &saved);
    Arms arms = line_up_arms(arena, settings, runs, saved);
    bool has_contention = false;
    EACH (const Arm, arm, arms)
        has_contention |=
            arm->baseline && !saved.len && find_contention(arm, arm->baseline) == CONTENTION_CLEAR;
    if (has_contention)
        arms = line_up_arms(arena, settings, solo_runs(arena, runs), saved);
    Analysis analysis = {.settings = settings,
                         .scenario = scope->scenario,
                         .is_of_solo_runs = has_contention,
                         .arms = arms};
    doubt_scope(arena, &analysis, scope);
    return analysis;
}

// Each arm with its baseline, and then with the arms that gates name.
static void compare_scenario(Analyst *analyst, const Scope *scope) {
    const Analysis *analysis = analyst->analysis;
    EACH (Arm, arm, analysis->arms) {
        if (scope->is_new)
            arm->baseline = NULL;
        if (arm->baseline)
            comparison_of(analyst, arm, arm->baseline);
    }
    const Rules *rules = analysis->settings->rules;
    EACH (const Gate, gate, rules->gates) {
        if (!gate->reference.len || !scope->is_covered[gate - rules->gates.items])
            continue;
        const Arm *named = common_reference(analysis, gate);
        EACH (const Arm, arm, analysis->arms)
            if (named && is_gated(analyst, gate, arm, named))
                comparison_of(analyst, arm, named);
    }
}

static void judge_scenario(Analyst *analyst, const Scope *scope) {
    Arena *arena = analyst->judge.arena;
    Analysis *analysis = analyst->analysis;
    const Settings *settings = analysis->settings;
    for (size_t i = 0; i < settings->rules->gates.len; i++) {
        const Gate *gate = &settings->rules->gates.items[i];
        if (!scope->is_covered[i])
            continue;
        if (scope->is_new && gate->has_reference && !gate->reference.len)
            add_missing_arms(analyst, gate, analysis->gates.len);
        else
            apply_gate(analyst, i);
    }
    bool wants_comparison = scope->saved.len || (baseline_name(settings).len &&
                                                 !find_baseline(analysis->arms, settings, false));
    if (!analysis->comparisons.len && wants_comparison && scope->runs.len && !scope->is_new)
        doubt_add(arena, &analysis->doubts, DOUBT_NOT_COMPARED, (RunKey){0}, S(""),
                  "Nothing is compared: %.*s", ARG(no_baseline(arena, analysis)));
    EACH (GateResult, result, analysis->gates)
        result->scenario = scope->scenario;
    EACH (Doubt, doubt, analysis->doubts)
        doubt->key.scenario = scope->scenario;
    heed_doubts(arena, analysis);
    settle_verdict(analysis);
}

// All are compared before any is judged, since the noise of each bears on the others' verdicts.
Analysis *analyse_scenarios(Arena *arena, const Settings *settings, Scopes scopes,
                            Searcher *searcher) {
    SCRATCH(scratch);
    Analysis *analyses = NEW_ARRAY(arena, Analysis, scopes.len);
    Analyst *analysts = NEW_ARRAY(&scratch, Analyst, scopes.len);
    Comparisons all = {0};
    for (size_t i = 0; i < scopes.len; i++) {
        const Scope *scope = &scopes.items[i];
        analyses[i] = line_up_scenario(arena, settings, scope);
        analysts[i] = (Analyst){.judge = {.arena = arena,
                                          .settings = settings,
                                          .arms = analyses[i].arms,
                                          .coverage = scope->coverage,
                                          .error = searcher->error},
                                .analysis = &analyses[i],
                                .searcher = searcher,
                                .scratch = &scratch,
                                .has_absent_arms = scope->absent_arms.len > 0};
        compare_scenario(&analysts[i], scope);
        PUSH_ALL(&scratch, &all, analyses[i].comparisons);
    }
    if (scopes.len > 1)
        moderate_changes(all);
    for (size_t i = 0; i < scopes.len; i++)
        judge_scenario(&analysts[i], &scopes.items[i]);
    return analyses;
}

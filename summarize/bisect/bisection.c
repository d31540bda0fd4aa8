#include "summarize/bisect/bisection.h"

#include "summarize/bisect/commits.h"

// The search for one gate that fails between the ends, in one chain of commits.
typedef struct {
    Stepper *stepper;
    const GateResult *failure;
    Question question; // but for its commits
    Strs chain;
} Hunt;

// The step's result for the same gate and scenario; NULL if it has none.
static const GateResult *result_in(const BisectStep *step, const GateResult *failure) {
    EACH (const GateResult, result, step->experiment.analysis->gates)
        if (str_equal(result->gate->text, failure->gate->text) &&
            str_equal(result->scenario, failure->scenario) &&
            str_equal(result->arm_name, failure->arm_name))
            return result;
    return NULL;
}

static const BisectStep *step_over(const Hunt *hunt, size_t from, size_t to, bool explains) {
    Question question = hunt->question;
    question.before = hunt->chain.items[from];
    question.after = hunt->chain.items[to];
    question.explains = explains;
    return take_step(hunt->stepper, question, to - from);
}

static RangeVerdict judge_range(void *context, size_t from, size_t to, bool is_last) {
    const Hunt *hunt = context;
    const BisectStep *step = step_over(hunt, from, to, is_last);
    if (!step || step->is_broken)
        return step ? RANGE_BROKEN : RANGE_ERROR;
    const GateResult *result = result_in(step, hunt->failure);
    if (result && result->verdict == VERDICT_PASS)
        return result->is_excused ? RANGE_EXCUSED : RANGE_PASSES;
    return result && result->verdict == VERDICT_FAIL ? RANGE_FAILS : RANGE_UNDECIDED;
}

// False on an error.
static bool describe_span(const Hunt *hunt, Span span, Str merge, Lead *lead) {
    *lead = (Lead){.kind = span.kind,
                   .before = hunt->chain.items[span.from],
                   .commits = {hunt->chain.items + span.from + 1, span.to - span.from, 0},
                   .subject = commit_subject(hunt->stepper->arena, hunt->chain.items[span.to]),
                   .merge = merge,
                   .whole = hunt->failure};
    if (span.kind == SPAN_UNDECIDED)
        return true;
    const BisectStep *step = step_over(hunt, span.from, span.to, true);
    if (step && !step->is_broken)
        lead->result = result_in(step, hunt->failure);
    return step != NULL;
}

// Adds the leads of the hunt's chain, which fails as a whole.
static bool follow_chain(Hunt *hunt, Str merge, Leads *leads) {
    Arena *arena = hunt->stepper->arena;
    Spans spans = {0};
    if (!search_chain(arena, hunt->chain.len - 1, (RangeJudge){hunt, judge_range}, &spans))
        return false;
    EACH (const Span, span, spans) {
        Lead lead;
        if (!describe_span(hunt, *span, merge, &lead))
            return false;
        PUSH(arena, leads, lead);
    }
    return true;
}

// A merge gives way to the culprits of its branch, if that has any of its own.
static bool follow_branch(Hunt *hunt, Lead merge, Leads *culprits) {
    Arena *arena = hunt->stepper->arena;
    Str commit = *LAST(merge.commits), tip = merged_parent(arena, commit, merge.before),
        base = tip.len ? merge_base(arena, merge.before, tip) : tip;
    hunt->chain.len = 0;
    if (base.len)
        hunt->chain = chain_of_commits(arena, base, tip);
    if (!hunt->chain.len)
        return true;
    RangeVerdict whole = judge_range(hunt, 0, hunt->chain.len - 1, hunt->chain.len == 2);
    Leads leads = {0};
    if (whole == RANGE_ERROR || (whole == RANGE_FAILS && !follow_chain(hunt, commit, &leads)))
        return false;
    EACH (const Lead, lead, leads)
        if (lead->kind == SPAN_CULPRIT)
            PUSH(arena, culprits, *lead);
    return true;
}

static bool hunt_down(Hunt *hunt, Leads *found) {
    Arena *arena = hunt->stepper->arena;
    Leads leads = {0};
    if (!follow_chain(hunt, S(""), &leads))
        return false;
    for (size_t i = 0; i < leads.len; i++) {
        Lead lead = leads.items[i];
        size_t known = leads.len;
        if (lead.kind == SPAN_CULPRIT && lead.commits.len == 1 &&
            !follow_branch(hunt, lead, &leads))
            return false;
        if (leads.len == known)
            PUSH(arena, found, lead);
    }
    return true;
}

static bool is_failure(const GateResult *result) {
    return result->verdict == VERDICT_FAIL && !result->gate->only_warns;
}

// It asks about all of the benchmark's failures at once, so that they share their steps.
static Question question_about(Stepper *stepper, const Analysis *ends, const GateResult *failure) {
    Question question = {0};
    EACH (const BenchmarkPlan, benchmark, stepper->plan->benchmarks)
        if (is_of_benchmark(failure->scenario, benchmark->name))
            question.benchmark = benchmark;
    EACH (const GateResult, result, ends->gates)
        if (question.benchmark && is_failure(result) &&
            is_of_benchmark(result->scenario, question.benchmark->name) &&
            !strs_contain(question.gates, result->gate->text))
            PUSH(stepper->arena, &question.gates, result->gate->text);
    return question;
}

bool bisect(Stepper *stepper, Str good, Str bad, Bisection *bisection) {
    Arena *arena = stepper->arena;
    Str base = merge_base(arena, good, bad);
    if (!base.len || str_equal(base, bad))
        return FAIL(
            stepper->error,
            base.len ? "the bad commit must come after the good one"
                     : "the two commits have no history in common; a shallow clone may need " CODE(
                           "git fetch --unshallow"));
    Strs chain = chain_of_commits(arena, base, bad);
    const BisectStep *ends = take_step(stepper, (Question){base, bad}, chain.len - 1);
    if (!ends)
        return false;
    *bisection = (Bisection){
        .good = base, .bad = bad, .commit_count = chain.len - 1, .ends = ends->experiment.analysis};
    EACH (const GateResult, result, bisection->ends->gates) {
        if (!is_failure(result))
            continue;
        Hunt hunt = {stepper, result, question_about(stepper, bisection->ends, result), chain};
        if (!hunt_down(&hunt, &bisection->leads))
            return false;
    }
    bisection->step_count = stepper->steps.len;
    return true;
}

Verdict bisection_verdict(const Bisection *bisection) {
    Verdict verdict = bisection->ends->verdict;
    if (verdict != VERDICT_FAIL || bisection->leads.len)
        return verdict;
    EACH (const GateResult, result, bisection->ends->gates)
        if (result->verdict != VERDICT_PASS && !is_failure(result) && !result->gate->only_warns)
            return VERDICT_INCONCLUSIVE;
    return VERDICT_PASS;
}

// The second line: where the change lies, or why there is no verdict.
#include "summarize/report/causes.h"
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"

#include <ctype.h>

static Str blocked_advice(Arena *arena, const Doubt *doubt) {
    Str advice = doubt->advice;
    Text text = {.arena = arena};
    if (advice.len) {
        text_printf(&text, "%.*s%s ", ARG(advice), full_stop(advice));
        text.items[0] = (char)toupper((unsigned char)text.items[0]);
    }
    text_printf(&text, "If this is intended, pass " CODE("--allow %s") ".",
                DOUBT_KINDS[doubt->kind].name);
    return text_str(&text);
}

// NULL if no arm has a profile.
static const Arm *costliest_profiled(const Analysis *analysis) {
    const Arm *costliest = NULL;
    EACH (const Arm, arm, analysis->arms)
        if (arm->split && (!costliest || arm->cost > costliest->cost))
            costliest = arm;
    return costliest;
}

static Str largest_part(Arena *arena, const Analysis *analysis, const Arm *arm) {
    const Rules *rules = analysis->settings->rules;
    if (!arm || !arm->split)
        return S("");
    size_t largest = 0;
    for (size_t bucket = 0; bucket < rules->buckets.len; bucket++)
        largest =
            arm->buckets[bucket].share_pct > arm->buckets[largest].share_pct ? bucket : largest;
    return format(arena, "The largest part of " NAME " is %.*s, at %.0f%%.", ARG(arm->name),
                  ARG(bucket_name(rules, largest)), arm->buckets[largest].share_pct);
}

static Str split_sentences(Arena *arena, const Comparison *comparison, const GateResult *deciding) {
    const Finding *finding = split_finding(comparison);
    Text text = {.arena = arena};
    add_sentence(&text, finding_sentence(arena, finding));
    bool is_told = deciding && gate_quantity(deciding->gate) == &CORRECTED_CPU_COST;
    if (finding && finding->kind == FINDING_CAUSES) {
        if (finding->is_drift_removed && !is_told)
            add_sentence(&text, corrected_sentence(arena, comparison));
        return text_str(&text);
    }
    bool is_undecided = deciding && deciding->verdict == VERDICT_INCONCLUSIVE;
    if (is_within_noise(comparison) ? !is_undecided : !text.len)
        add_sentence(&text, cause_sentence(arena, comparison));
    if (!text.len || !finding || finding->kind == FINDING_NOTHING || is_told)
        add_sentence(&text, drift_sentence(arena, comparison));
    return text_str(&text);
}

// The headline is about a gate, so a cost that no gate judged would otherwise go unmentioned.
static Str cost_beside_gate(const Story *story) {
    const GateResult *deciding = story->deciding;
    const Comparison *leading = story->leading;
    if (!deciding || !leading->cost || gates_cost(deciding) ||
        gate_quantity(deciding->gate) == &CORRECTED_CPU_COST)
        return S("");
    bool is_gated = false;
    EACH (const GateResult, result, story->analysis->gates)
        is_gated |= result->comparison == leading && gates_cost(result);
    if (is_gated && story->analysis->verdict == VERDICT_PASS) // it is among those checked
        return S("");
    return format(story->arena, "%.*s%s.",
                  ARG(cost_claim(story->arena, leading, leading->cost->relative.interval)),
                  is_gated ? "" : ", which no gate limits");
}

static Str why_not_decided(Arena *arena, const GateResult *result) {
    if (result->reason.len)
        return format(arena, "Reason: %.*s%s", ARG(result->reason), full_stop(result->reason));
    if (result->verdict != VERDICT_INCONCLUSIVE)
        return S("");
    if (result->gate->has_reference &&
        result->most.high - result->least.low < fabs(result->limit.value))
        return S("The change is too near the limit to tell on which side it lies.");
    return S("The runs are too noisy to tell on which side of the limit it lies.");
}

static Str moved_code_sentences(const Story *story) {
    Text text = {.arena = story->arena};
    text_add(&text, S("The same work ran from other addresses: what got slower has the same "
                      "machine code, and Cachegrind counts as many instructions, cache misses and "
                      "mispredictions. The next edit may undo that, so it does not count."));
    add_sentence(&text, checked_sentence(story));
    return text_str(&text);
}

// A finding that names no cause leaves room for what the totals tell.
static Str own_cost_sentences(const Story *story) {
    const Finding *finding = story_finding(story);
    Text text = {.arena = story->arena};
    if (!finding || (finding->is_recorded && finding->kind != FINDING_CAUSES))
        add_sentence(&text, totals_sentence(story));
    add_sentence(&text, finding_sentence(story->arena, finding));
    return text.len ? text_str(&text) : totals_sentence(story);
}

Str cause_sentences(const Story *story) {
    Arena *arena = story->arena;
    const Analysis *analysis = story->analysis;
    const GateResult *deciding = story->deciding;
    const Comparison *leading = story->leading;
    if (deciding && deciding->blocker)
        return blocked_advice(arena, deciding->blocker);
    if (deciding && deciding->is_excused)
        return moved_code_sentences(story);
    Text text = {.arena = arena};
    if (deciding)
        add_sentence(&text, why_not_decided(arena, deciding));
    if (analysis->verdict == VERDICT_NO_DATA)
        return text_str(&text);
    if (analysis->is_of_solo_runs)
        add_sentence(&text, S("Its CPU time rises where threads run at once, as with spinning or "
                              "false sharing, so the figures are of the runs on all CPUs."));
    Str ungated = ungated_sentences(story), checked = checked_sentence(story);
    add_sentence(&text, ungated);
    add_sentence(&text, checked);
    if (ungated.len + checked.len > 0 && leading &&
        (is_within_noise(leading) || analysis->verdict == VERDICT_PASS) &&
        (!split_finding(leading) || split_finding(leading)->kind != FINDING_CAUSES))
        return text_str(&text);
    if (!tells_of_split(story)) {
        add_sentence(&text, own_cost_sentences(story));
    } else if (leading) {
        add_sentence(&text, cost_beside_gate(story));
        add_sentence(&text, split_sentences(arena, leading, deciding));
        if (leading->cost && leading->cost->relative.runs == 1 && !leading->cost->relative.is_exact)
            add_sentence(&text, S("This rests on a single run."));
    } else {
        bool blames_arm = deciding && deciding->arm && analysis->verdict != VERDICT_PASS;
        add_sentence(&text,
                     largest_part(arena, analysis,
                                  blames_arm ? deciding->arm : costliest_profiled(analysis)));
    }
    return text_str(&text);
}

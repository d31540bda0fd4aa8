// The first line: the verdict, and the figure of the gate that decided it.
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"

static Str blocked_headline(Arena *arena, const GateResult *result) {
    Doubt doubt = *result->blocker;
    doubt.advice = doubt.key.scenario = S("");
    if (!doubt.key.round.len && is_of_arm(doubt.key, result->arm_name))
        doubt.key = (RunKey){0};
    bool has_place = doubt.key.arm.len || doubt.file.len;
    return format(arena, NAME " cannot pass%s %.*s", ARG(result->arm_name),
                  has_place ? ", because of" : ":", ARG(doubt_sentence(arena, &doubt)));
}

static Str gate_statement(Arena *arena, const GateResult *result) {
    const Gate *gate = result->gate;
    const Comparison *comparison = result->comparison;
    if (gates_cost(result))
        return cost_claim(arena, comparison, comparison->cost->relative.interval);
    if (gated_change(result) && !result->is_worst_run)
        return change_claim(arena, comparison, gated_change(result)->quantity, result->most);
    if (comparison && gate_quantity(gate) == &CORRECTED_CPU_COST &&
        is_measured_untouched(comparison))
        return cost_claim(arena, comparison, result->most);
    if (comparison && gate_quantity(gate) == &CORRECTED_CPU_COST)
        return corrected_cost_claim(arena, comparison);
    Str against =
        comparison ? format(arena, " against " NAME, ARG(comparison->reference->name)) : S("");
    return format(arena, NAME " has " NAME " at %.*s%.*s", ARG(result->arm_name),
                  ARG(gate->subject_text), ARG(measured_phrase(arena, result)), ARG(against));
}

static Str gate_headline(const Story *story) {
    Arena *arena = story->arena;
    const GateResult *result = story->deciding;
    const Gate *gate = result->gate;
    if (result->blocker)
        return blocked_headline(arena, result);
    if (result->is_excused)
        return format(arena, "%.*s, but only because its code moved",
                      ARG(gate_statement(arena, result)));
    if (measured_phrase(arena, result).len)
        return format(arena, "%.*s%.*s; the limit is %.*s", ARG(gate_statement(arena, result)),
                      ARG(result->verdict == VERDICT_FAIL ? unchanged_costs(story) : S("")),
                      ARG(limit_phrase(arena, result)));
    if (result->verdict == VERDICT_FAIL)
        return format(arena, NAME " has " NAME " where " NAME " has none; the limit is %.*s",
                      ARG(result->arm_name), ARG(gate->subject_text),
                      ARG(result->comparison->reference->name), ARG(gate->limit_text));
    return format(arena, NAME " %s", ARG(gate->text),
                  result->verdict == VERDICT_PASS ? "holds" : "cannot be judged");
}

static Str arms_headline(Arena *arena, const Analysis *analysis) {
    const Arm *cheapest = NULL, *costliest = NULL;
    const Quantity *quantity = NULL;
    double least = INFINITY, most = 0;
    EACH (const Arm, arm, analysis->arms) {
        double cost = measured(arm->means, cpu_cost_in(arm->means));
        if (isnan(cost))
            continue;
        quantity = cpu_cost_in(arm->means);
        if (cost < least)
            cheapest = arm;
        if (cost >= most)
            costliest = arm;
        least = fmin(least, cost);
        most = fmax(most, cost);
    }
    if (!cheapest || !costliest)
        return format(arena, "%zu arm%s, without a CPU time per request", analysis->arms.len,
                      plural(analysis->arms.len));
    Cell style = figure_cell(quantity, least, least);
    Str low = figure_text(arena, least, style), high = figure_text(arena, most, style),
        name = is_of_programs(analysis) ? quantity_noun(quantity) : quantity_brief(quantity);
    if (cheapest == costliest)
        return format(arena, NAME " costs %.*s of %.*s", ARG(cheapest->name), ARG(low), ARG(name));
    return format(arena, "%.*s ranges from %.*s (" NAME ") to %.*s (" NAME ")", ARG(name), ARG(low),
                  ARG(cheapest->name), ARG(high), ARG(costliest->name));
}

static Str statement(const Story *story) {
    const Comparison *leading = story->leading;
    if (story->deciding)
        return gate_headline(story);
    if (leading && leading->cost)
        return cost_claim(story->arena, leading, leading->cost->relative.interval);
    return arms_headline(story->arena, story->analysis);
}

Str headline_sentence(const Story *story) {
    const Analysis *analysis = story->analysis;
    Str scenario = story->deciding ? story->deciding->scenario : analysis->scenario;
    Text text = {.arena = story->arena};
    if (analysis->verdict != VERDICT_NONE)
        text_printf(&text, "%.*s: ", ARG(verdict_cell(analysis->verdict).text));
    if (scenario.len)
        text_printf(&text, "%s " NAME "%s, ", text.len ? "in" : "In", ARG(scenario),
                    analysis->scenarios.len > 1 && analysis->verdict == VERDICT_PASS
                        ? ", the worst scenario"
                        : "");
    text_add(&text, statement(story));
    return text_str(&text);
}

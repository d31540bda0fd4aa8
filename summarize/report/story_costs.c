// What the first two lines say of the costs that the headline is not about.
#include "summarize/judge/rises.h"
#include "summarize/judge/suite.h"
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"

enum { MOST_RISES_NAMED = 3 };

static Str listed(Arena *arena, Strs items) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < items.len; i++)
        text_add_item(&text, i + 1 == items.len ? " and " : ", ", items.items[i]);
    return text_str(&text);
}

const QuantityChange *gated_change(const GateResult *result) {
    return result->comparison && result->gate->form == LIMIT_OF_RATIO
               ? change_in(result->comparison, gate_quantity(result->gate))
               : NULL;
}

Str limit_phrase(Arena *arena, const GateResult *result) {
    const Gate *gate = result->gate;
    if (gate->ignored == 0 || result->limit.value == gate->limit)
        return gate->limit_text;
    return format(arena, "%c%.*s", is_ceiling(result->limit) ? '+' : '-', ARG(gate->ignored_text));
}

static bool is_beside_deciding(const Story *story, const GateResult *result) {
    return result->comparison == story->deciding->comparison && result->verdict == VERDICT_PASS &&
           result->gate != story->deciding->gate && !result->gate->only_warns;
}

Str unchanged_costs(const Story *story) {
    Strs nouns = {0};
    EACH (const GateResult, result, story->analysis->gates)
        if (is_beside_deciding(story, result) && gated_change(result) && !result->gate->is_guard &&
            result->least.low <= 0 && result->most.high >= 0)
            PUSH(story->arena, &nouns, quantity_noun(gate_quantity(result->gate)));
    return nouns.len
               ? format(story->arena, ", with the same %.*s", ARG(listed(story->arena, nouns)))
               : S("");
}

// Empty unless waiting, or else parallelism, accounts for most of a rise in elapsed time.
static Str why_longer(Arena *arena, const Comparison *comparison, const QuantityChange *elapsed) {
    const QuantityChange *waiting = change_in(comparison, &VALUES[VALUE_WAIT_US_PER_REQ]),
                         *cpu = change_in(comparison, &CPU_COST);
    if (!waiting || !cpu)
        return S("");
    double waited = waiting->to - waiting->from;
    if (waited > (elapsed->to - elapsed->from) / 2)
        return format(arena, ", and added %.*s",
                      ARG(part_phrase(arena, waiting->quantity, waited, elapsed->to)));
    return cpu->relative.interval.value < elapsed->relative.interval.value / 2
               ? S(", since less of its work runs in parallel")
               : S("");
}

Str totals_sentence(const Story *story) {
    Arena *arena = story->arena;
    const GateResult *deciding = story->deciding;
    const QuantityChange *change = gated_change(deciding);
    if (deciding->verdict != VERDICT_FAIL || !change)
        return S("");
    Cell style =
        figure_cell(change->quantity, 0,
                    shared_scale(fmin(change->from, change->to), fmax(change->from, change->to)));
    bool is_longer = change->quantity == &VALUES[VALUE_WALL_US_PER_REQ];
    return format(arena, "It went from %.*s to %.*s%.*s.",
                  ARG(figure_text(arena, change->from, style)),
                  ARG(figure_text(arena, change->to, style)),
                  ARG(is_longer ? why_longer(arena, deciding->comparison, change) : S("")));
}

// "elapsed time (+0.4%, limit +5%)"
static Str checked_cost(Arena *arena, const GateResult *result) {
    Str noun = quantity_noun(gate_quantity(result->gate));
    if (!gated_change(result) || isnan(result->most.value))
        return noun;
    return format(arena, "%.*s (%.*s, %slimit %.*s)", ARG(noun),
                  ARG(percent_change_text(arena, result->most.value)),
                  estimate_is_beyond(result) ? "but too noisy to fail its " : "",
                  ARG(limit_phrase(arena, result)));
}

// A server whose load gives no latency passes without its guard.
static bool lacks_latency(const Story *story) {
    const Quantity *latency = &VALUES[VALUE_P99_MS];
    const Arm *arm = story->deciding->arm;
    bool is_wanted = false;
    EACH (const Gate, gate, story->analysis->settings->rules->gates)
        is_wanted |= gate->is_default && gate_quantity(gate) == latency;
    return is_wanted && isnan(measured(arm->means, latency)) &&
           isnan(measured(arm->means, &VALUES[VALUE_WALL_US_PER_REQ]));
}

Str checked_sentence(const Story *story) {
    Arena *arena = story->arena;
    if (story->analysis->verdict != VERDICT_PASS || !story->deciding->comparison)
        return S("");
    Strs costs = {0};
    EACH (const GateResult, result, story->analysis->gates)
        if (is_beside_deciding(story, result) && gate_quantity(result->gate))
            PUSH(arena, &costs, checked_cost(arena, result));
    Text text = {.arena = arena};
    if (costs.len)
        text_printf(&text, "Also checked: %.*s.", ARG(listed(arena, costs)));
    if (lacks_latency(story))
        add_sentence(&text, S("Latency was not measured."));
    return text_str(&text);
}

static int compare_rises(const void *a, const void *b) {
    const Rise *x = a, *y = b;
    int order = ORDER(y->excess, x->excess);
    if (!order)
        order = run_key_compare(arm_key(x->comparison->arm), arm_key(y->comparison->arm));
    return order ? order : ORDER(x->change, y->change);
}

// Without a gate, the headline is about the leading comparison's cost.
static bool is_told(const Story *story, const Rise *rise) {
    const Comparison *leading = story->leading;
    return leading && rise->change == leading->cost && tells_of_split(story);
}

Str ungated_sentences(const Story *story) {
    Arena *arena = story->arena;
    Rises all = {0}, rises = {0};
    Analyses scenarios = scenarios_of(&story->analysis);
    for (size_t i = 0; story->analysis->verdict <= VERDICT_INCONCLUSIVE && i < scenarios.len; i++)
        add_ungated_rises(arena, scenarios.items[i], &all);
    EACH (const Rise, rise, all)
        if (rise->is_clear && !is_told(story, rise))
            PUSH(arena, &rises, *rise);
    SORT(rises, compare_rises);
    Text text = {.arena = arena};
    for (size_t i = 0; i < min_size(rises.len, MOST_RISES_NAMED); i++) {
        const Rise *rise = &rises.items[i];
        Str scenario = arm_key(rise->comparison->arm).scenario;
        add_sentence(
            &text, format(arena, "%.*s%.*s%s.",
                          ARG(scenario.len ? format(arena, "In " NAME ", ", ARG(scenario)) : S("")),
                          ARG(change_claim(arena, rise->comparison, rise->change->quantity,
                                           rise->change->relative.interval)),
                          story->deciding ? ", which no gate limits" : ""));
    }
    if (rises.len > MOST_RISES_NAMED)
        add_sentence(&text, format(arena, "%zu more rose clearly.", rises.len - MOST_RISES_NAMED));
    return text_str(&text);
}

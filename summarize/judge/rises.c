#include "summarize/judge/rises.h"

static bool is_gated(const Analysis *scenario, const Comparison *comparison, const Gate *usual) {
    EACH (const GateResult, result, scenario->gates)
        if (result->comparison == comparison && !result->gate->only_warns &&
            gates_overlap(result->gate, usual))
            return true;
    return false;
}

static void add_rise(Arena *arena, const Comparison *comparison, const Gate *usual, Rises *rises) {
    const QuantityChange *change = change_in(comparison, gate_quantity(usual));
    if (!change || usual->form != LIMIT_OF_RATIO || isnan(change->relative.p))
        return;
    Limit limit = {usual->relation, widened_limit(usual, change->quantity->unit, change->from),
                   .is_guard = true};
    Interval interval = change->relative.interval;
    if (!isnan(interval.value) && !is_within(limit, interval.value))
        PUSH(arena, rises,
             (Rise){comparison, change, decide(limit, interval) == VERDICT_FAIL,
                    interval.value / limit.value});
}

void add_ungated_rises(Arena *arena, const Analysis *scenario, Rises *rises) {
    const Rules *usual = scenario->settings->usual_gates;
    for (size_t i = 0; usual && i < scenario->comparisons.len; i++)
        EACH (const Gate, gate, usual->gates)
            if (!is_gated(scenario, scenario->comparisons.items[i], gate))
                add_rise(arena, scenario->comparisons.items[i], gate, rises);
}

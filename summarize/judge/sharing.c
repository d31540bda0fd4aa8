#include "summarize/judge/sharing.h"

#include "summarize/measure/solo.h"

static bool only_shared_cpu(const Arm *arm) {
    for (size_t i = 0; i < arm->runs.len; i++)
        if (arm->runs.items[i]->recording->schedule == SCHEDULE_TOGETHER)
            return true;
    return false;
}

Str why_meaningless(Arena *arena, const Gate *gate, const Arm *arm, const Comparison *comparison) {
    const Quantity *quantity = gate_quantity(gate);
    if (!quantity || !needs_own_cpu(quantity))
        return S("");
    if (comparison && !only_shared_cpu(arm))
        arm = comparison->reference;
    if (!only_shared_cpu(arm))
        return S("");
    return format(arena,
                  NAME " shared a CPU with other arms, so " NAME
                       " means nothing; record without " CODE("--schedule together"),
                  ARG(arm->name), ARG(quantity->name));
}

void doubt_shared_level(Arena *arena, Doubts *doubts, const GateResult *result) {
    if (result->gate->has_reference || result->verdict == VERDICT_NO_DATA ||
        !(result->grounds.topics & TOPIC_CPU) || !arm_shared_cpu(result->arm) ||
        (is_judged_solo(result->gate) && !only_shared_cpu(result->arm)))
        return;
    Doubt *doubt = doubt_add(arena, doubts, DOUBT_SHARED_CPU, arm_key(result->arm), S(""),
                             "sharing a CPU inflates absolute CPU time");
    doubt->advice =
        S("gate its change against another arm, or record with " CODE("--schedule turns"));
    doubt->is_of_level = true;
}

void doubt_shared_change(Arena *arena, Doubts *doubts, const Comparison *comparison) {
    const Arm *arm = comparison->arm, *reference = comparison->reference;
    if (comparison->schedule != SCHEDULE_UNKNOWN ||
        !(arm_shared_cpu(arm) || arm_shared_cpu(reference)))
        return;
    Doubt *doubt = doubt_add(arena, doubts, DOUBT_SHARED_CPU, arm_key(arm), S(""),
                             "it did not run beside " NAME
                             ", and CPU time on a shared CPU compares only within a round",
                             ARG(reference->name));
    doubt->advice = S("record both arms at once, or each with " CODE("--schedule turns"));
    doubt->reference = arm_key(reference);
}

#include "summarize/record/useless_gates.h"

#define GATE_FAIL(error, gate, ...)                                                                \
    FAIL_AT(error, (gate)->origin.file, (gate)->origin.line, __VA_ARGS__)

// A command may save counters, whose names nothing foretells but for their ending. One that is near
// the name of a cost is that name misspelt.
static bool check_value(const Rules *rules, const Gate *gate, Error *error) {
    Arena *arena = &error->arena;
    Strs names = {0};
    PUSH(arena, &names, CPU_COST.name);
    PUSH(arena, &names, CORRECTED_CPU_COST.name);
    PUSH(arena, &names, VALUES[VALUE_WALL_US_PER_REQ].name);
    PUSH(arena, &names, VALUES[VALUE_WAIT_US_PER_REQ].name);
    bool may_be_counter =
        str_ends(gate->name, "_per_req") && !did_you_mean(arena, gate->name, names).len;
    PUSH(arena, &names, ALLOCATED_BYTES.name);
    PUSH(arena, &names, ALLOCATIONS.name);
    PUSH(arena, &names, UNRESOLVED.name);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        PUSH(arena, &names, VALUES[i].name);
    EACH (const Measure, measure, rules->measures)
        PUSH(arena, &names, measure->name);
    if (may_be_counter || gate_quantity(gate) || strs_contain(names, gate->name))
        return true;
    Str guess = did_you_mean(arena, gate->name, names);
    return GATE_FAIL(
        error, gate, "no quantity is named " NAME "%.*s", ARG(gate->name),
        ARG(guess.len ? guess : S("; a profile's total is written " CODE("total(\"METRIC\")"))));
}

static bool check_bucket(const Rules *rules, const Gate *gate, Error *error) {
    Strs names = {0};
    for (size_t bucket = 0; bucket < bucket_count(rules); bucket++)
        PUSH(&error->arena, &names, bucket_name(rules, bucket));
    return strs_contain(names, gate->name) ||
           GATE_FAIL(error, gate, "no bucket is named " NAME "%.*s", ARG(gate->name),
                     ARG(did_you_mean(&error->arena, gate->name, names)));
}

static bool check_reference(const Plan *plan, const Settings *settings, const Gate *gate,
                            Error *error) {
    Strs names = {0};
    EACH (const ArmPlan, arm, plan->arms)
        PUSH(&error->arena, &names, arm->name);
    if (gate->reference.len)
        return strs_contain(names, gate->reference) ||
               GATE_FAIL(error, gate, "no arm is named " NAME "%.*s", ARG(gate->reference),
                         ARG(did_you_mean(&error->arena, gate->reference, names)));
    return !gate->has_reference || names.len > 1 || settings->baseline.len ||
           GATE_FAIL(error, gate, NAME " needs a second arm, or a saved --baseline",
                     ARG(gate->text));
}

static bool check_schedule(const Plan *plan, const Gate *gate, Error *error) {
    const Quantity *quantity = gate_quantity(gate);
    if (!quantity || !needs_own_cpu(quantity) || plan_schedule(plan) != SCHEDULE_TOGETHER ||
        gate->is_default || plan->arms.len < 2)
        return true;
    return GATE_FAIL(
        error, gate,
        NAME " means nothing while the arms share a CPU; leave out " CODE("--schedule together"),
        ARG(quantity->name));
}

// A gate that only warns blocks nothing, so a rule file may keep one for other captures.
bool check_gates_can_be_decided(const Plan *plan, const Settings *settings, Error *error) {
    const Rules *rules = settings->rules;
    EACH (const Gate, gate, rules->gates) {
        bool is_of_bucket = gate->subject == SUBJECT_SHARE || gate->subject == SUBJECT_COST;
        if ((gate->subject == SUBJECT_VALUE && !check_value(rules, gate, error)) ||
            (is_of_bucket && !check_bucket(rules, gate, error)))
            return false;
        if (!gate->only_warns &&
            !(check_reference(plan, settings, gate, error) && check_schedule(plan, gate, error)))
            return false;
    }
    return true;
}

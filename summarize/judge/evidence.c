#include "summarize/judge/evidence.h"

#include "summarize/measure/solo.h"

static Bounds bounds_in(const Reading *reading, Form form) {
    if (form == AS_SHARE)
        return reading->share_pct;
    return form == AS_AMOUNT ? reading->amount : reading->per_request;
}

static double whole_in(const Reading *reading, Form form) {
    if (form == AS_SHARE)
        return 100;
    return form == AS_AMOUNT ? reading->whole : reading->whole_per_request;
}

bool readings_are_alike(const Reading *a, const Reading *b) {
    return (a->is_cpu && b->is_cpu) || str_equal(a->metric, b->metric);
}

static bool any_has_requests(const Arm *arm, size_t index) {
    for (size_t i = 0; i < arm->runs.len; i++)
        if (!isnan(arm->runs.items[i]->readings[index].per_request.low))
            return true;
    return false;
}

// A relative change is one per request, if requests were counted at all.
Form form_of(const Gate *gate, size_t index, const Arm *arm, const Arm *reference) {
    if (gate->form == LIMIT_OF_SHARE || gate->subject == SUBJECT_SHARE)
        return AS_SHARE;
    if (gate->form == LIMIT_OF_COST || gate->subject == SUBJECT_COST)
        return AS_PER_REQUEST;
    bool has_requests =
        any_has_requests(arm, index) || (reference && any_has_requests(reference, index));
    return gate->form == LIMIT_OF_RATIO && has_requests ? AS_PER_REQUEST : AS_AMOUNT;
}

static Str unknown_value(Arena *arena, const Gate *gate, const Arm *arm) {
    Strs names = {0};
    PUSH(arena, &names, CORRECTED_CPU_COST.name);
    PUSH(arena, &names, CPU_COST.name);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        PUSH(arena, &names, VALUES[i].name);
    EACH (const Measurement, mean, arm->means)
        PUSH(arena, &names, mean->quantity->name);
    Str advice = strs_contain(names, gate->name) ? S("") : did_you_mean(arena, gate->name, names);
    return format(arena, "nothing gives " NAME "%.*s", ARG(gate->name), ARG(advice));
}

static Str why_missing(Arena *arena, const Gate *gate, const Arm *arm, const RunSummary *run,
                       const Reading *reading, Form form) {
    if (reading->missing.len)
        return reading->missing;
    if (gate->subject == SUBJECT_VALUE && form == AS_AMOUNT)
        return unknown_value(arena, gate, arm);
    if (form == AS_SHARE)
        return format(arena, NAME " has no shares", ARG(reading->metric));
    return reading->is_cpu
               ? run->cost_problem
               : format(arena, NAME " gives no cost per request here", ARG(reading->metric));
}

Evidence gather_evidence(Arena *arena, const Gate *gate, size_t index, const Arm *arm, Form form) {
    double *low = NEW_ARRAY(arena, double, arm->runs.len),
           *high = NEW_ARRAY(arena, double, arm->runs.len);
    Evidence evidence = {.low = {low, arm->runs.len}, .high = {high, arm->runs.len}};
    for (size_t i = 0; i < arm->runs.len; i++) {
        const RunSummary *run = arm->runs.items[i];
        const Reading *reading = &run->readings[index];
        Bounds bounds = bounds_in(reading, form);
        bool is_foreign = (gate->form == LIMIT_OF_COST && !reading->is_cpu) ||
                          (evidence.first && !readings_are_alike(evidence.first, reading));
        low[i] = is_foreign ? NAN : bounds.low;
        high[i] = is_foreign ? NAN : bounds.high;
        if (!isnan(low[i]))
            sample_counts_add(&evidence.counts, reading->share_pct.low / 100,
                              whole_in(reading, form), reading->samples);
        evidence.matched |= reading->matched;
        evidence.topics |= reading->topics;
        bool is_inflated = form == AS_AMOUNT && shares_cpu(run->recording->schedule);
        if ((form == AS_PER_REQUEST || is_inflated) && reading->is_cpu)
            evidence.topics |= TOPIC_CPU;
        bool is_elsewhere =
            (run->harness.cpu_is_in_batch && gate_quantity(gate) == &CPU_COST) ||
            (reads_profile(gate) && needs_no_profile(arm, run)) ||
            (is_judged_solo(gate) && run->recording->schedule == SCHEDULE_BOTH && !run->solo);
        if (!isnan(low[i]) && !evidence.first)
            evidence.first = reading;
        else if (isnan(low[i]) && !evidence.problem.len && !(is_elsewhere && evidence.first))
            evidence.problem = format(arena, NAME ": %.*s", ARG(run_key_label(arena, run->key)),
                                      ARG(why_missing(arena, gate, arm, run, reading, form)));
    }
    return evidence;
}

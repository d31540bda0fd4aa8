#include "summarize/measure/solo.h"

#include "base/file.h"

// On one CPU, Go and the JVM choose other collectors, and fewer workers are alive at once.
bool is_measured_solo(const Quantity *quantity) {
    return quantity && (needs_own_cpu(quantity) || quantity == &VALUES[VALUE_RSS_PEAK_BYTES]);
}

bool is_judged_solo(const Gate *gate) {
    const Quantity *quantity = gate_quantity(gate);
    return is_measured_solo(quantity) ||
           (!gate->has_reference && (quantity == &CPU_COST || quantity == &VALUES[VALUE_CPU_S]));
}

Run take_solo_run(Arena *arena, Run *run) {
    Run solo = {.key = run->key, .origin = path_join(arena, run->origin, S(SOLO_FOLDER))};
    Run shared = {.key = run->key, .origin = run->origin, .doubts = run->doubts};
    solo.key.round = path_join(arena, run->key.round, S(SOLO_FOLDER));
    if (!has_solo_runs(run))
        return solo;
    EACH (const Input, input, run->inputs) {
        Input own = *input;
        if (take_prefix(&own.path, SOLO_FOLDER "/"))
            PUSH(arena, &solo.inputs, own);
        else
            PUSH(arena, &shared.inputs, own);
    }
    *run = shared;
    return solo;
}

// The machine's speed changes from one solo run to the next, but not between the arms of a shared
// one. So the time in which the program was busy is scaled to the shared run's CPU time.
static double steadied_elapsed(const RunSummary *summary, double elapsed) {
    Measurements solo = summary->solo->measurements;
    double waiting = measured(solo, &VALUES[VALUE_WAIT_US_PER_REQ]);
    double speed = measured(summary->measurements, &CPU_COST) / measured(solo, &CPU_COST);
    return isnan(waiting + speed) ? elapsed : waiting + (elapsed - waiting) * speed;
}

// The load's size and length stay, since they say what the CPU time is an average of.
static bool is_lent(const Quantity *quantity) {
    return is_measured_solo(quantity) && quantity->better != BETTER_NEITHER;
}

void borrow_solo_figures(RunSummary *summary) {
    Measurements own = summary->measurements, none = {0},
                 lent = summary->solo ? summary->solo->measurements : none;
    Measurements all = {0};
    EACH (Measurement, measurement, own)
        if (measurement->quantity == &CPU_COST)
            PUSH(&summary->arena, &all, *measurement);
    EACH (const Measurement, measurement, lent) {
        if (!is_lent(measurement->quantity))
            continue;
        PUSH(&summary->arena, &all, *measurement);
        if (measurement->quantity == &VALUES[VALUE_WALL_US_PER_REQ])
            LAST(all)->value = steadied_elapsed(summary, measurement->value);
    }
    EACH (Measurement, measurement, own) {
        if (measurement->quantity->topic == TOPIC_ERRORS)
            measurement->value = fmax(measurement->value, measured(lent, measurement->quantity));
        if (measurement->quantity != &CPU_COST && !is_lent(measurement->quantity))
            PUSH(&summary->arena, &all, *measurement);
    }
    summary->measurements = all;
}

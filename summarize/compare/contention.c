#include "summarize/compare/contention.h"

#include "summarize/compare/change.h"

// The CPU time of solo runs is about this noisy on a busy machine.
#define NOTABLE_EXCESS_PCT 20.0
// It is looked at after every round, and a false finding would be a false failure.
#define CONFIDENCE 0.999

// By run: the CPU time of its solo run over its own, or NaN.
static Sample solo_over_shared(Arena *arena, const Arm *arm) {
    double *ratios = NEW_ARRAY(arena, double, arm->runs.len);
    for (size_t i = 0; i < arm->runs.len; i++) {
        const RunSummary *run = arm->runs.items[i];
        ratios[i] = run->solo ? measured(run->solo->measurements, &CPU_COST) /
                                    measured(run->measurements, &CPU_COST)
                              : NAN;
    }
    return (Sample){ratios, arm->runs.len};
}

// A program whose threads seldom had work at once cannot contend. Nothing tells that of a server,
// but for its use of more than one CPU.
static bool runs_threads_at_once(const Arm *arm) {
    for (size_t i = 0; i < arm->runs.len; i++) {
        const RunSummary *solo = arm->runs.items[i]->solo;
        if (solo && (solo->recording->overlap > 0 ||
                     measured(solo->measurements, &VALUES[VALUE_CPU_CORES]) > 1))
            return true;
    }
    return false;
}

Contention find_contention(const Arm *arm, const Arm *reference) {
    if (!runs_threads_at_once(arm) || arm->runs.len != reference->runs.len)
        return CONTENTION_NONE;
    SCRATCH(scratch);
    Sample now = solo_over_shared(&scratch, arm), before = solo_over_shared(&scratch, reference);
    if (sample_present(&scratch, now).count < 2 || sample_present(&scratch, before).count < 2)
        return CONTENTION_NONE;
    Design design = {.is_paired = true, .confidence = CONFIDENCE};
    Interval excess = relative_change(&scratch, now, before, design).interval;
    if (excess.low > 0 && excess.value > NOTABLE_EXCESS_PCT / 2)
        return CONTENTION_CLEAR;
    return excess.value > NOTABLE_EXCESS_PCT ? CONTENTION_POSSIBLE : CONTENTION_NONE;
}

RunSummaries solo_runs(Arena *arena, RunSummaries runs) {
    RunSummaries solos = {0};
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        if (run->solo || !run->has_data)
            PUSH(arena, &solos, run->solo ? run->solo : run);
    }
    return solos;
}

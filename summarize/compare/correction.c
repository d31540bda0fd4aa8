#include "summarize/compare/correction.h"

// Folded stacks may be weights and not counts, and some profiles do not say how many samples they
// rest on; the half sample that guards against zeros, and the counting noise, must stay small.
#define ASSUMED_SAMPLES 10000.0

static FrameName function_name(const PooledRuns *pooled, size_t number) {
    for (size_t i = 0; i < pooled->runs.len; i++)
        EACH (const FunctionShare, function, pooled->runs.items[i]->split.functions)
            if (str_equal(function->key, pooled->keys->strings.items[number]))
                return function->name;
    return (FrameName){0};
}

static DriftData gather_data(Arena *arena, const PooledRuns *pooled) {
    DriftRun *runs = NEW_ARRAY(arena, DriftRun, pooled->runs.len);
    DriftData data = {.runs = runs,
                      .arm_runs = pooled->arm_runs,
                      .reference_runs = pooled->runs.len - pooled->arm_runs,
                      .is_paired = pooled->is_paired,
                      .confidence = pooled->confidence,
                      .function_count = pooled->keys->strings.len};
    IdMap seen = {0};
    for (size_t i = 0; i < pooled->runs.len; i++) {
        const RunSplit *split = &pooled->runs.items[i]->split;
        runs[i] =
            (DriftRun){.shares = pooled->shares[i],
                       .samples = split->sample_count >= 1 ? split->sample_count : ASSUMED_SAMPLES,
                       .cost = split->cost};
        EACH (const CallEdge, call, split->calls) {
            uint32_t caller = interned_id(pooled->keys, split->functions.items[call->caller].key);
            uint32_t callee = interned_id(pooled->keys, split->functions.items[call->callee].key);
            uint32_t *place = map_slot(arena, &seen, id_pair(caller, callee));
            if (*place == NO_ID) {
                *place = (uint32_t)data.calls.len;
                PUSH(arena, &data.calls, (DriftCall){caller, callee});
            }
        }
    }
    return data;
}

static CorrectionBound bound_of(const PooledRuns *pooled, DriftBound bound, size_t runs) {
    CorrectionBound named = {.change_pct = 100 * expm1(bound.change),
                             .change = change_from_logs(bound.estimate, runs, pooled->confidence)};
    if (bound.function != NO_ID)
        named.function = function_name(pooled, bound.function);
    return named;
}

Correction correct_drift(Arena *arena, const PooledRuns *pooled) {
    size_t runs = min_size(pooled->arm_runs, pooled->runs.len - pooled->arm_runs);
    if (runs < DRIFT_FEWEST_RUNS)
        return (Correction){0};
    Arena scratch = {0};
    DriftData data = gather_data(&scratch, pooled);
    Drift drift = drift_correct(&scratch, &data);
    Correction correction = {.is_possible = true,
                             .outcome = drift.outcome,
                             .change = change_from_logs(drift.change, runs, pooled->confidence),
                             .lowest = bound_of(pooled, drift.lowest, runs),
                             .highest = bound_of(pooled, drift.highest, runs)};
    // A small rise in one noisy function can make two steady ones look cheaper, so a gain is
    // claimed no more firmly than the bounds allow.
    if (drift.change.value <= 0) {
        correction.change.interval.low = correction.lowest.change_pct;
        correction.change.interval.high = correction.highest.change_pct;
        if (correction.highest.change_pct >= 0)
            correction.change.p = 1;
    }
    EACH (const uint32_t, number, drift.moved) {
        PUSH(arena, &correction.moved, function_name(pooled, *number));
        PUSH(arena, &correction.moved_numbers, *number);
    }
    EACH (const uint32_t, number, drift.shifted)
        PUSH(arena, &correction.shifted, function_name(pooled, *number));
    arena_free(&scratch);
    return correction;
}

Str unseen_change_text(Arena *arena, const CorrectionBound *bound) {
    Str where = S("the smallest functions");
    if (bound->function.symbol.len)
        where = format(arena, NAME,
                       ARG(utf8_shorten(arena, function_label(arena, bound->function),
                                        LONGEST_NAME_IN_SENTENCE)));
    return format(
        arena,
        "noise in %.*s could hide a total change of %+.*f%%; deciding needs more samples or runs",
        ARG(where), fabs(bound->change_pct) < 1 ? 2 : 1, bound->change_pct);
}

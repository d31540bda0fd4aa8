#include "summarize/compare/per_run.h"

static bool any_has_requests(RunSummaries runs) {
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        if (run->facts[FACT_LOAD].len || !isnan(measured(run->measurements, &VALUES[VALUE_RPS])) ||
            !isnan(measured(run->measurements, &VALUES[VALUE_REQUESTS])) ||
            !isnan(measured(run->measurements, &VALUES[VALUE_WALL_US_PER_REQ])) ||
            !isnan(measured(run->measurements, &CPU_COST)))
            return true;
    }
    return false;
}

static const RunSummary *with_cost_per_run(Arena *arena, const RunSummary *run) {
    RunSummary *copy = arena_copy(arena, run, 1, sizeof *run);
    copy->measurements = (Measurements){0};
    PUSH_ALL(arena, &copy->measurements, run->measurements);
    EACH (Measurement, measurement, copy->measurements)
        if (measurement->quantity == &VALUES[VALUE_CPU_S] && measurement->value > 0)
            measurement->quantity = &CPU_PER_RUN;
    return copy;
}

static RunSummaries all_with_cost_per_run(Arena *arena, RunSummaries runs) {
    RunSummaries copies = {0};
    for (size_t i = 0; i < runs.len; i++)
        PUSH(arena, &copies, with_cost_per_run(arena, runs.items[i]));
    return copies;
}

void cost_per_run_if_uncounted(Arena *arena, RunSummaries *runs, RunSummaries *saved) {
    if (any_has_requests(*runs) || any_has_requests(*saved))
        return;
    *runs = all_with_cost_per_run(arena, *runs);
    *saved = all_with_cost_per_run(arena, *saved);
}

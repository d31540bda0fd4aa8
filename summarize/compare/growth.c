#include "summarize/compare/growth.h"

#include "summarize/stats/estimate.h"

Growth measure_growth(Arena *arena, const AlignedTree *tree, const bool *mask) {
    Growth growth = {
        .tree = tree, .mask = mask, .by_run = NEW_ARRAY(arena, double *, tree->columns.len)};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        growth.self[side] = aligned_self(arena, tree, side, mask);
        growth.total[side] = aligned_totals(arena, tree, growth.self[side]);
        growth.inclusive[side] = NEW_ARRAY(arena, double, tree->functions.len);
    }
    for (size_t run = 0; run < tree->columns.len; run++) {
        const Column *column = &tree->columns.items[run];
        growth.by_run[run] = aligned_inclusive(arena, tree, column, mask);
        for (size_t i = 0; i < tree->functions.len; i++)
            growth.inclusive[column->side][i] +=
                growth.by_run[run][i] / (double)tree->runs[column->side];
    }
    return growth;
}

double growth_p(const Growth *growth, uint32_t function, bool is_paired) {
    const AlignedTree *tree = growth->tree;
    Arena scratch = {0};
    Doubles costs[SIDE_COUNT] = {{0}};
    double counting_variance = 0;
    for (size_t run = 0; run < tree->columns.len; run++) {
        const Column *column = &tree->columns.items[run];
        double cost = growth->by_run[run][function], runs = (double)tree->runs[column->side];
        PUSH(&scratch, &costs[column->side], cost);
        if (column->samples >= 1)
            counting_variance += fmax(cost * (column->whole * column->scale - cost), 0) /
                                 column->samples / (runs * runs);
    }
    Estimate by_runs =
        estimate_difference((Sample){costs[SIDE_AFTER].items, costs[SIDE_AFTER].len},
                            (Sample){costs[SIDE_BEFORE].items, costs[SIDE_BEFORE].len}, is_paired);
    arena_free(&scratch);
    by_runs.counting_error = sqrt(counting_variance);
    return estimate_p(by_runs);
}

double *self_growths(Arena *arena, const Growth *growth) {
    const AlignedTree *tree = growth->tree;
    double *growths = NEW_ARRAY(arena, double, tree->functions.len);
    for (size_t i = 1; i < tree->nodes.len; i++)
        growths[tree->nodes.items[i].function] +=
            growth->self[SIDE_AFTER][i] - growth->self[SIDE_BEFORE][i];
    return growths;
}

double *callee_growths(Arena *arena, const Growth *growth, uint32_t caller) {
    const AlignedTree *tree = growth->tree;
    double *growths = NEW_ARRAY(arena, double, tree->functions.len);
    for (size_t i = 1; i < tree->nodes.len; i++) {
        AlignedNode node = tree->nodes.items[i];
        if (node.is_outermost && tree->nodes.items[node.parent].function == caller)
            growths[node.function] += node_growth(growth, i);
    }
    return growths;
}

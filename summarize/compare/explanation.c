#include "summarize/compare/explanation.h"

#include "summarize/compare/edge_causes.h"
#include "summarize/compare/growth.h"
#include "summarize/compare/stack_causes.h"

enum { INCLUSIVE_KEPT = 50 };

// One sampled run has no interval, and a smaller change than this is surely its noise.
#define NOTICEABLE_IN_ONE_RUN 0.02

// Only the split has a metric that goes by several names, and its tree comes first.
static const MetricTree *tree_like(const RunSummary *run, const MetricTree *model, bool is_split) {
    EACH (const MetricTree, own, run->trees)
        if (is_split ? own == run->trees.items : str_equal(own->metric, model->metric))
            return own->tree->shape == model->tree->shape ? own : NULL;
    return NULL;
}

// The pooled runs' columns, in their order; none if some run lacks the tree.
static Columns columns_of(Arena *arena, const PooledRuns *pooled, const MetricTree *model,
                          bool is_split, Explanation *explanation) {
    Columns columns = {0};
    explanation->of = model->cost_of;
    for (size_t i = 0; i < pooled->runs.len; i++) {
        const MetricTree *own = tree_like(pooled->runs.items[i], model, is_split);
        if (!own)
            return (Columns){0};
        if (!quantities_equal(own->cost_of, model->cost_of))
            explanation->of = NULL;
    }
    for (size_t i = 0; i < pooled->runs.len; i++) {
        const MetricTree *own = tree_like(pooled->runs.items[i], model, is_split);
        PUSH(arena, &columns,
             (Column){.tree = own->tree,
                      .side = i < pooled->arm_runs ? SIDE_AFTER : SIDE_BEFORE,
                      .scale = (explanation->of ? own->cost : 100) / own->whole,
                      .whole = own->whole,
                      .samples = own->samples});
    }
    return columns;
}

// Sets the total's level and change. Gives the chance of such a rise if there were none, or 1.
static double measure_total(Arena *arena, const AlignedTree *tree, bool is_paired,
                            Explanation *explanation) {
    Doubles totals[SIDE_COUNT] = {{0}};
    bool is_sampled = false;
    EACH (const Column, column, tree->columns) {
        PUSH(arena, &totals[column->side], column->whole * column->scale);
        is_sampled |= !isnan(column->samples);
    }
    Sample before = {totals[SIDE_BEFORE].items, totals[SIDE_BEFORE].len},
           after = {totals[SIDE_AFTER].items, totals[SIDE_AFTER].len};
    Estimate change = estimate_difference(after, before, is_paired);
    explanation->before = sample_mean(before);
    explanation->change = change.value;
    bool is_single_run = is_sampled && min_size(before.count, after.count) == 1;
    double least = (is_single_run ? NOTICEABLE_IN_ONE_RUN : 1e-9) * explanation->before;
    return change.value > least ? estimate_p(change) : 1;
}

// Scales each run so that its unmoved functions cost what they do in the reference, on average.
static void remove_drift(Arena *arena, AlignedTree *tree, const PooledRuns *pooled, Ids moved) {
    double *unmoved = NEW_ARRAY(arena, double, pooled->runs.len), usual = 0;
    for (size_t i = 0; i < tree->columns.len; i++) {
        const Column *column = &tree->columns.items[i];
        unmoved[i] = 1;
        EACH (const uint32_t, number, moved)
            unmoved[i] -= pooled->shares[i][*number];
        if (column->side == SIDE_BEFORE)
            usual += unmoved[i] * column->whole * column->scale / (double)tree->runs[SIDE_BEFORE];
    }
    for (size_t i = 0; i < tree->columns.len; i++)
        tree->columns.items[i].scale =
            usual / fmax(unmoved[i], 1e-9) / tree->columns.items[i].whole;
}

static int compare_inclusive(const void *a, const void *b) {
    const InclusiveChange *x = a, *y = b;
    int order = ORDER(fabs(y->to - y->from), fabs(x->to - x->from));
    return order ? order : str_compare(x->name, y->name);
}

static void keep_inclusive(Arena *arena, Arena *scratch, const AlignedTree *tree,
                           Explanation *explanation) {
    AlignedTree recorded = aligned_as_recorded(scratch, tree);
    Growth growth = measure_growth(scratch, &recorded, NULL);
    VEC(InclusiveChange) all = {0};
    for (size_t i = 0; i < tree->functions.len; i++)
        if (fabs(function_growth(&growth, i)) > 1e-9 * explanation->before)
            PUSH(scratch, &all,
                 (InclusiveChange){tree->functions.items[i].label, growth.inclusive[SIDE_BEFORE][i],
                                   growth.inclusive[SIDE_AFTER][i]});
    SORT(all, compare_inclusive);
    for (size_t i = 0; i < min_size(all.len, INCLUSIVE_KEPT); i++)
        PUSH(arena, &explanation->inclusive, all.items[i]);
}

// Whether the noise of counting could hide the whole change in a function with half of the samples.
static bool lacks_samples(const AlignedTree *tree, const Explanation *explanation) {
    const double errors_to_stand_out = 2.58; // p < 0.01
    double samples[SIDE_COUNT] = {0};
    EACH (const Column, column, tree->columns)
        samples[column->side] += column->samples;
    double error = sqrt(0.25 / samples[SIDE_BEFORE] + 0.25 / samples[SIDE_AFTER]);
    return errors_to_stand_out * error * explanation->before > explanation->change;
}

static void search(Arena *arena, Arena *scratch, const AlignedTree *tree, const PooledRuns *pooled,
                   Explanation *explanation) {
    double p = measure_total(scratch, tree, pooled->is_paired, explanation);
    bool has_risen = p < SIGNIFICANCE;
    StackFindings findings = {0};
    if (tree->columns.items[0].tree->shape != SHAPE_EDGES)
        findings = find_stack_causes(
            arena, tree, (CauseEvidence){.is_paired = pooled->is_paired, .has_risen = has_risen});
    else if (has_risen)
        findings.causes = find_edge_causes(arena, tree, explanation->change);
    explanation->causes = findings.causes;
    if (findings.causes.len)
        explanation->finding = FINDING_CAUSES;
    else if (!has_risen)
        explanation->finding = findings.has_shift ? FINDING_SHIFT : FINDING_NOTHING;
    else if (p >= 1 - pooled->confidence) // the report's interval does not show the rise
        explanation->finding = FINDING_NOTHING;
    else if (lacks_samples(tree, explanation))
        explanation->finding = FINDING_UNSEEN;
    else
        explanation->finding = findings.has_unproven ? FINDING_NOISY : FINDING_SPREAD;
}

// Removing drift shows causes that the noise of the totals hides, but cannot show a change in most
// of the program. So the raw costs are searched too, and count if nothing was found without drift.
static void explain(Arena *arena, const PooledRuns *pooled, const Correction *correction,
                    Columns columns, Explanation *explanation) {
    Arena scratch = {0};
    AlignedTree tree = align_trees(&scratch, columns);
    search(arena, &scratch, &tree, pooled, explanation);
    if (columns.items[0].tree->shape == SHAPE_STACKS)
        keep_inclusive(arena, &scratch, &tree, explanation);
    if (is_cpu_cost(explanation->of) && correction && correction->is_possible &&
        correction->outcome == DRIFT_CORRECTED) {
        Explanation steady = *explanation;
        steady.is_drift_removed = true;
        remove_drift(&scratch, &tree, pooled, correction->moved_numbers);
        search(arena, &scratch, &tree, pooled, &steady);
        if (steady.finding == FINDING_CAUSES || explanation->finding == FINDING_NOTHING)
            *explanation = steady;
    }
    arena_free(&scratch);
}

Explanations explain_changes(Arena *arena, const PooledRuns *pooled, const Correction *correction) {
    Explanations explanations = {0};
    const RunSummary *first = pooled->runs.items[0];
    EACH (const MetricTree, model, first->trees) {
        bool is_split = model == first->trees.items;
        Explanation explanation = {.metric = model->metric};
        Columns columns = columns_of(arena, pooled, model, is_split, &explanation);
        if (columns.len)
            explain(arena, pooled, is_split ? correction : NULL, columns, &explanation);
        if (columns.len || is_split)
            PUSH(arena, &explanations, explanation);
    }
    return explanations;
}

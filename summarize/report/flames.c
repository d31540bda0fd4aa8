// Flame graphs of arms, comparisons and single profiles.
#include "summarize/compare/flame.h"
#include "summarize/report/charts.h"
#include "summarize/report/phrases.h"

#define WITHOUT_STACKS " There are no call stacks, so functions are shown below their buckets."
#define NOT_TESTED " The colour includes noise."

static void add_costs(Arena *arena, FlameGraph *graph, FunctionCosts costs) {
    graph->has_stacks = costs.has_stacks;
    graph->has_totals = costs.has_totals;
    graph->has_calls = costs.has_calls;
    EACH (const FunctionCost, function, costs.functions)
        PUSH(arena, &graph->functions,
             (FlameFunction){.name = function->name,
                             .total = function->total[SIDE_AFTER],
                             .self = function->self[SIDE_AFTER],
                             .total_before = function->total[SIDE_BEFORE],
                             .self_before = function->self[SIDE_BEFORE],
                             .width_pct = function->width_pct});
    EACH (const CallCost, call, costs.calls)
        PUSH(arena, &graph->calls,
             (FlameCall){.caller = call->caller,
                         .callee = call->callee,
                         .cost = call->cost[SIDE_AFTER],
                         .cost_before = call->cost[SIDE_BEFORE],
                         .width_pct = call->width_pct});
}

static Chart flame_chart(Arena *arena, Flame flame, Str caption, Cell style) {
    Chart chart = {CHART_FLAME, caption, style,
                   .flame = {.left_out_pct = flame.left_out_pct,
                             .costs_left_out_pct = flame.costs_left_out_pct}};
    add_costs(arena, &chart.flame, flame.costs);
    EACH (const FlameNode, node, flame.nodes)
        PUSH(arena, &chart.flame.frames,
             (FlameFrame){.name = node->name,
                          .parent = node->parent,
                          .series = node->bucket,
                          .total = node->total[SIDE_AFTER],
                          .self = node->self[SIDE_AFTER],
                          .total_before = node->total[SIDE_BEFORE],
                          .self_before = node->self[SIDE_BEFORE],
                          .width_pct = node->width_pct});
    return chart;
}

static size_t most_frames(const Analysis *analysis) {
    size_t graphs = analysis->arms.len + analysis->comparisons.len +
                    min_size(analysis->scenarios.len, MOST_OTHER_SCENARIOS);
    return min_size(MOST_FRAMES_IN_GRAPH, MOST_FRAMES_IN_PAGE / graphs + 1);
}

static size_t runs_with_stacks(const Arm *arm) {
    size_t count = 0;
    for (size_t i = 0; i < arm->profiled.len; i++)
        count += arm->profiled.items[i]->split.has_stacks;
    return count;
}

void report_arm_flame(Document *section, const Analysis *analysis, const Arm *arm,
                      const Legend *legend) {
    if (!arm->split)
        return;
    Arena *arena = section->arena;
    Str caption = format(arena, "Width is %.*s%s.%s", ARG(quantity_words(arm->cost_of)),
                         arm->profiled.len > 1 ? ", as a mean over the runs" : "",
                         runs_with_stacks(arm) ? "" : WITHOUT_STACKS);
    Chart chart = flame_chart(arena, arm_flame(arena, arm, most_frames(analysis)), caption,
                              figure_cell(arm->cost_of, 0, arm->cost / 10));
    chart.legend = legend;
    document_leading_chart(section, S(""), chart);
}

static void add_differential(Document *document, Chart chart, Str before, Str after) {
    chart.flame.before = before;
    chart.flame.after = after;
    document_leading_chart(document, S(""), chart);
}

static void explain_absence(Document *document, Str reason) {
    document_paragraph(document, "no_flame", "There is no flame graph, since %.*s.", ARG(reason));
}

void report_comparison_flame(Document *section, const Analysis *analysis,
                             const Comparison *comparison) {
    if (!comparison->has_rows)
        return;
    Arena *arena = section->arena;
    const Arm *arm = comparison->arm, *reference = comparison->reference;
    size_t with_stacks = runs_with_stacks(arm) + runs_with_stacks(reference);
    if (with_stacks && with_stacks < arm->profiled.len + reference->profiled.len) {
        explain_absence(section, S("only some of the profiles have call stacks"));
        return;
    }
    Str caption = format(
        arena, "Width is %.*s; colour is its change, with that of all callees.%s%s",
        ARG(quantity_words(comparison->rows_of)),
        arm->split->traits & METRIC_EXACT ? "" : NOT_TESTED, with_stacks ? "" : WITHOUT_STACKS);
    add_differential(section,
                     flame_chart(arena, comparison_flame(arena, comparison, most_frames(analysis)),
                                 caption, figure_cell(comparison->rows_of, 0, arm->cost / 10)),
                     reference->name, arm->name);
}

// That of the tables, with the unit that they have in their headings.
static Cell metric_style(const Metric *metric) {
    const char *unit = metric->unit == UNIT_PERCENT ? "%" : metric_unit_word(metric);
    return number_cell(0, cost_cell(metric, 0).decimals, *unit ? unit : NULL);
}

static Column source_of(Arena *arena, const View *view, const RuledView *sorted, Side side) {
    return (Column){stack_tree_new(arena, view, sorted, false), side,
                    cost_cell(view->metric, 1).number};
}

static bool adds_up(Document *document, const Metric *metric) {
    if (metric->traits & METRIC_MAXIMUM)
        explain_absence(document, format(document->arena, NAME " is a maximum and does not add up",
                                         ARG(metric->name)));
    return !(metric->traits & METRIC_MAXIMUM);
}

void report_profile_flame(Document *document, const View *view, const RuledView *sorted) {
    if (!adds_up(document, view->metric) || view->total == 0)
        return;
    Arena *arena = document->arena;
    const Rules *rules = sorted->matcher->rules;
    Column source = source_of(arena, view, sorted, SIDE_AFTER);
    Flame flame = flame_merge(arena, (Columns){&source, 1, 1}, (SideViews){.of[SIDE_AFTER] = view},
                              MOST_FRAMES_IN_GRAPH);
    Str caption = format(arena, "Width is " NAME ".%s", ARG(view->metric->name),
                         view->profile->has_stacks ? "" : WITHOUT_STACKS);
    Chart chart = flame_chart(arena, flame, caption, metric_style(view->metric));
    chart.legend =
        bucket_legend(arena, rules, flame_bucket_widths(arena, &flame, bucket_count(rules)));
    document_leading_chart(document, S(""), chart);
}

void report_diff_flame(Document *document, const View *before, const RuledView *sorted_before,
                       const View *after, const RuledView *sorted_after) {
    if (!adds_up(document, before->metric) || !adds_up(document, after->metric) ||
        (before->total == 0 && after->total == 0))
        return;
    if (before->profile->has_stacks != after->profile->has_stacks) {
        explain_absence(document, S("only one of the profiles has call stacks"));
        return;
    }
    Arena *arena = document->arena;
    Column sources[] = {source_of(arena, after, sorted_after, SIDE_AFTER),
                        source_of(arena, before, sorted_before, SIDE_BEFORE)};
    SideViews views = {.of = {[SIDE_BEFORE] = before, [SIDE_AFTER] = after}};
    Str caption =
        format(arena, "Width is " NAME "; colour is its change, with that of all callees.%s",
               ARG(after->metric->name), after->profile->has_stacks ? "" : WITHOUT_STACKS);
    add_differential(document,
                     flame_chart(arena,
                                 flame_merge(arena, (Columns){sources, COUNT_OF(sources), 0}, views,
                                             MOST_FRAMES_IN_GRAPH),
                                 caption, metric_style(after->metric)),
                     S("before"), S("after"));
}

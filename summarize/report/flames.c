// Flame graphs of arms, comparisons and single profiles.
#include "summarize/report/charts.h"
#include "summarize/report/flame_graph.h"
#include "summarize/report/phrases.h"
#include "summarize/report/profile_report.h"

#define COLOUR "; colour is its change, with that of all callees."

// The table has no calls yet, and the caption says what the width is.
static Block *add_flame(Document *document, Arena *scratch, CostTable table, const Rules *rules,
                        size_t most, Str caption, Cell style, Str title) {
    Arena *arena = document->arena;
    EACH (Column, column, table.columns)
        column->amount = shown_number(style, column->amount);
    align_calls(scratch, &table);
    if (!table.has_stacks)
        caption = format(
            arena, "%.*s There are no call stacks, so functions are shown below their buckets.",
            ARG(caption));
    Chart chart = {CHART_FLAME, caption, style, .flame = flame_graph(arena, &table, rules, most)};
    arena_free(scratch);
    return document_leading_chart(document, title, chart);
}

size_t most_frames_each(size_t graphs) {
    return min_size(MOST_FRAMES_IN_GRAPH, MOST_FRAMES_IN_PAGE / 2 / max_size(graphs, 1) + 1);
}

void report_arm_flame(Document *section, const Analysis *analysis, const Arm *arm,
                      const Legend *legend, size_t most_frames) {
    if (!arm->split)
        return;
    Arena scratch = {0};
    Str caption = format(section->arena, "Width is %.*s%s.",
                         ARG(quantity_phrase(section->arena, arm->cost_of, arm->is_program)),
                         arm->profiled.len > 1 ? ", as a mean over the runs" : "");
    add_flame(section, &scratch, align_arms(&scratch, arm->split, arm, NULL),
              analysis->settings->rules, most_frames, caption,
              part_cell(arm->cost_of, 0, arm->cost), S(""))
        ->chart->legend = legend;
}

static const struct {
    const char *title, *width;
} EXPLANATIONS[RESOURCE_COUNT] = {
    [RESOURCE_SCRIPT_CPU_TIME] = {"CPU time, by the runtime's functions", "CPU time"},
    [RESOURCE_THREAD_WAITS] = {"Waiting",
                               "the time that threads waited, beside the time that they ran"},
    [RESOURCE_TOUCHED_MEMORY] = {"Memory", "memory, by the code that first touched it"}};

typedef struct {
    const Breakdown *cost;
    const Finding *finding; // may be NULL
    Str title, width;
    Cell style;
    bool is_aside;
} ChangeFlame;

static ChangeFlame aside_flame(Arena *arena, const Finding *finding) {
    Resource resource = finding->cost->resource;
    Str metric = format(arena, NAME, ARG(finding->cost->metric));
    return (ChangeFlame){
        .cost = finding->cost,
        .finding = finding,
        .title = only_explains(resource) ? str(EXPLANATIONS[resource].title) : metric,
        .width = only_explains(resource) ? str(EXPLANATIONS[resource].width) : metric,
        .style = part_cell(finding->of, 0, finding->before + fmax(finding->change, 0)),
        .is_aside = true};
}

static void add_change_flame(Document *section, const Analysis *analysis,
                             const Comparison *comparison, ChangeFlame flame, size_t most_frames) {
    Arena scratch = {0};
    const Arm *arm = comparison->arm, *reference = comparison->reference;
    Str caption = format(section->arena, "Width is %.*s" COLOUR "%s", ARG(flame.width),
                         flame.cost->traits & METRIC_EXACT ? "" : " The colour includes noise.");
    Block *block =
        add_flame(section, &scratch, align_arms(&scratch, flame.cost, arm, reference),
                  analysis->settings->rules, most_frames, caption, flame.style, flame.title);
    block->subject = flame.finding;
    block->chart->flame.before = reference->name;
    block->chart->flame.after = arm->name;
    block->chart->flame.is_aside = flame.is_aside;
}

// The graph of the split comes first only if it has a cause.
void report_comparison_flames(Document *section, const Analysis *analysis,
                              const Comparison *comparison, size_t most_frames) {
    SCRATCH(scratch);
    VEC(ChangeFlame) asides = {0};
    const Finding *own = NULL;
    EACH (const Finding, finding, comparison->findings) {
        if (comparison->has_rows && breakdowns_are_alike(finding->cost, comparison->arm->split))
            own = finding;
        else if (only_explains(finding->cost->resource) || finding->causes.len)
            PUSH(&scratch, &asides, aside_flame(section->arena, finding));
    }
    bool leads = own && own == split_finding(comparison) && own->causes.len;
    ChangeFlame split = {
        .cost = comparison->arm->split,
        .finding = own,
        .title = asides.len ? quantity_noun(comparison->rows_of) : S(""),
        .width = quantity_phrase(section->arena, comparison->rows_of, comparison->arm->is_program),
        .style = part_cell(comparison->rows_of, 0, whole_scale(comparison))};
    if (leads)
        add_change_flame(section, analysis, comparison, split, most_frames);
    EACH (const ChangeFlame, flame, asides)
        add_change_flame(section, analysis, comparison, *flame, most_frames);
    if (comparison->has_rows && !leads)
        add_change_flame(section, analysis, comparison, split, most_frames);
}

// The view gives names and costs, and `sorted` the buckets. Threads that are left out take no room.
static void add_column(Arena *arena, CostTable *table, const View *view, RuledView sorted,
                       Side side) {
    sorted.view = view;
    Breakdown *breakdown = breakdown_new(arena, &sorted);
    for (size_t i = sorted.matcher->rules->buckets.len; i < breakdown->bucket_count; i++)
        breakdown->buckets[i] = view->options.kept_threads ? 0 : breakdown->buckets[i];
    PUSH(arena, &table->columns, (Column){breakdown, side, view->whole});
}

void report_profile_flame(Document *document, const OpenProfile *opened, const RuledView *sorted,
                          size_t count) {
    const Metric *metric = opened[count - 1].ruled.view->metric;
    if (metric->traits & METRIC_MAXIMUM)
        document_paragraph(document, "no_flame",
                           "There is no flame graph, since " NAME
                           " is a maximum and does not add up.",
                           ARG(metric->name));
    if (metric->traits & METRIC_MAXIMUM ||
        (opened->ruled.view->total == 0 && opened[count - 1].ruled.view->total == 0))
        return;
    Arena *arena = document->arena, scratch = {0};
    const Rules *rules = sorted->matcher->rules;
    CostTable table = {0};
    for (size_t i = count; i-- > 0;)
        add_column(&scratch, &table, opened[i].ruled.view, sorted[i],
                   i + 1 == count ? SIDE_AFTER : SIDE_BEFORE);
    align_functions(&scratch, &table);
    Chart *chart = add_flame(document, &scratch, table, rules, MOST_FRAMES_IN_GRAPH,
                             format(arena, "Width is " NAME "%s%s", ARG(metric->name),
                                    cost_basis(metric), count > 1 ? COLOUR : "."),
                             cost_style(pair_view(opened, &opened[count - 1])), S(""))
                       ->chart;
    if (count > 1) {
        chart->flame.before = S("before");
        chart->flame.after = S("after");
        return;
    }
    double *widths = NEW_ARRAY(arena, double, bucket_count(rules));
    EACH (const FlameCost, frame, chart->flame.costs[FLAME_FRAME])
        if (frame->series != NO_ID)
            widths[frame->series] = fmax(widths[frame->series], frame->width_pct);
    chart->legend = bucket_legend(arena, rules, widths);
}

// The charts that set the arms side by side.
#include "summarize/report/charts.h"

#include "summarize/report/phrases.h"

Legend *bucket_legend(Arena *arena, const Rules *rules, const double *weights) {
    Legend *legend = NEW(arena, Legend);
    for (size_t i = 0; i < bucket_count(rules); i++) {
        PUSH(arena, &legend->series,
             (Series){str_copy(arena, bucket_name(rules, i)), weights[i], i >= rules->buckets.len});
        PUSH(arena, &legend->order, (uint32_t)bucket_in_order(rules, i));
    }
    return legend;
}

Legend *report_legend(Arena *arena, const Analysis *analysis) {
    const Rules *rules = analysis->settings->rules;
    double *weights = NEW_ARRAY(arena, double, bucket_count(rules));
    EACH (const Arm, arm, analysis->arms)
        for (size_t i = 0; arm->split && i < bucket_count(rules); i++)
            weights[i] = fmax(weights[i], arm->buckets[i].share_pct);
    return bucket_legend(arena, rules, weights);
}

// What the first split divides up, preferring CPU time; NULL if none divides up anything.
static const Quantity *divided_cost(const Analysis *analysis) {
    const Quantity *cost = NULL;
    EACH (const Arm, arm, analysis->arms)
        if (!cost || (arm->cost_of && arm->cost_of->topic == TOPIC_CPU))
            cost = arm->cost_of;
    return cost;
}

// The parts are of `cost` or, if that is NULL, shares of each arm's profile.
static void add_bars(Document *document, const Analysis *analysis, const Quantity *cost, Str title,
                     Chart style) {
    Chart *chart = document_chart(document, title, style);
    EACH (const Arm, arm, analysis->arms) {
        bool is_divided = cost ? quantities_equal(arm->cost_of, cost) : arm->split != NULL;
        double *parts = NEW_ARRAY(document->arena, double, chart->legend->series.len),
               all = is_divided ? 100 : NAN;
        for (size_t i = 0; i < chart->legend->series.len; i++)
            parts[i] =
                cost ? shown_number(chart->style, arm->buckets[i].cost) : arm->buckets[i].share_pct;
        PUSH(document->arena, &chart->bars,
             (Bar){arm->name, cost ? shown_number(chart->style, measured(arm->means, cost)) : all,
                   is_divided ? parts : NULL});
    }
}

static void add_runs(Document *document, const Analysis *analysis, const Quantity *quantity) {
    Arena *arena = document->arena;
    Design design = {.confidence = analysis->settings->confidence};
    Str caption =
        format(arena, "%.*s: a dot for each run, with their arithmetic mean and its %.*s.",
               ARG(quantity_title(arena, quantity, is_of_programs(analysis))),
               ARG(interval_title(arena, design.confidence)));
    // Runs differ by little, so they get a digit more than the means in the tables.
    Cell style = part_cell(quantity, 0, scale_across_arms(analysis, quantity));
    Chart *chart = document_chart(document, S("Runs"), (Chart){CHART_DOTS, caption, style});
    EACH (const Arm, arm, analysis->arms) {
        Sample runs = arm_sample(arena, arm, quantity);
        Interval mean = level_of(arena, runs, design).interval;
        DotRow row = {format(arena, NAME, ARG(arm->name)), shown_number(style, mean.value),
                      shown_number(style, mean.low), shown_number(style, mean.high)};
        for (size_t i = 0; i < runs.count; i++)
            if (!isnan(runs.values[i]))
                PUSH(arena, &row.dots,
                     (Dot){arm->runs.items[i]->key.round, shown_number(style, runs.values[i])});
        PUSH(arena, &chart->rows, row);
    }
}

static void add_change(Arena *arena, Chart *chart, Str label, Interval change) {
    PUSH(arena, &chart->rows, (DotRow){label, change.value, change.low, change.high});
}

static void add_changes(Document *document, const Analysis *analysis, const Quantity *quantity) {
    Arena *arena = document->arena;
    Chart chart = {CHART_DOTS,
                   format(arena,
                          "The relative change, with its %.*s. One that spans zero could be noise.",
                          ARG(interval_title(arena, analysis->settings->confidence))),
                   change_cell(0, 1, "%")};
    for (size_t i = 0; i < analysis->comparisons.len; i++) {
        const Comparison *comparison = analysis->comparisons.items[i];
        const Correction *correction = &comparison->correction;
        if (!comparison->cost || !quantities_equal(comparison->cost->quantity, quantity))
            continue;
        add_change(arena, &chart,
                   format(arena, NAME " against " NAME, ARG(comparison->arm->name),
                          ARG(comparison->reference->name)),
                   comparison->cost->relative.interval);
        if (shows_correction(comparison) && correction->yardstick == YARDSTICK_SOUND)
            add_change(arena, &chart, S(AGAINST_UNCHANGED), correction->change.interval);
    }
    if (chart.rows.len)
        document_chart(document, S(""), chart);
}

void report_charts(Document *document, const Analysis *analysis, const Legend *legend) {
    const Quantity *cost = divided_cost(analysis);
    bool has_repeats = false, needs_shares = false;
    EACH (const Arm, arm, analysis->arms) {
        has_repeats |= arm->runs.len > 1;
        needs_shares |= arm->split && (!cost || !quantities_equal(arm->cost_of, cost));
    }
    Str title = S("Where the cost goes");
    if (cost)
        add_bars(
            document, analysis, cost, title,
            (Chart){CHART_BARS,
                    format(document->arena, "%.*s, by bucket.",
                           ARG(quantity_title(document->arena, cost, is_of_programs(analysis)))),
                    figure_cell(cost, 0, scale_across_arms(analysis, cost)), legend});
    if (needs_shares)
        add_bars(document, analysis, NULL, cost ? S("") : title,
                 (Chart){CHART_BARS, S("Each bucket's share of the arm's profile."),
                         number_cell(0, 1, "%"), legend});
    const Quantity *choices[] = {&CPU_COST, cost, &CPU_PER_RUN, &VALUES[VALUE_RPS]},
                   *quantity = NULL;
    for (size_t i = 0; i < COUNT_OF(choices) && !quantity; i++)
        if (choices[i] && !isnan(scale_across_arms(analysis, choices[i])))
            quantity = choices[i];
    // Single runs would only repeat the bars.
    if (quantity && (has_repeats || quantity != cost)) {
        add_runs(document, analysis, quantity);
        add_changes(document, analysis, quantity);
    }
}

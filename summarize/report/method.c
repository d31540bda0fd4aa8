// How the figures were obtained, from what the captures themselves say.
#include "summarize/report/phrases.h"
#include "summarize/report/summary_parts.h"

static void add_captures(Document *document, const Analysis *analysis) {
    Arena *arena = document->arena;
    Table *table = document_table(
        document, "captures", S("Method"),
        HEADINGS("Arm", "Profile", "Event", "Samples", "Window", "Load", "Cost from", "Commit"));
    EACH (const Arm, arm, analysis->arms) {
        const RunSummary *first = arm->runs.items[0];
        const Breakdown *split = arm->split;
        table_add(table, name_cell(arm->name));
        table_add(table, text_cell(split ? format(arena, NAME " (%.*s)", ARG(split->path),
                                                  ARG(split->format))
                                         : S("")));
        table_add(table, name_cell(split ? split->metric : S("")));
        table_add(table, number_cell(arm->sample_count, 0, NULL));
        table_add(table, number_cell(arm->window_s, 1, " s"));
        table_add(table, number_cell(measured(arm->means, &VALUES[VALUE_DURATION_S]), 1, " s"));
        bool has_cost = !isnan(measured(first->measurements, cpu_cost_in(first->measurements)));
        table_add(table, text_cell(has_cost ? first->cpu_source : S("")));
        table_add(table, name_cell(first->facts[FACT_COMMIT]));
    }
}

void report_method(Document *document, const Analysis *analysis) {
    const Quantity *divided = NULL;
    const char *caveat = NULL;
    bool has_repeats = false, is_paired = false, is_exact = false, has_drift = false,
         shared_cpu = false, has_solo = false, is_unhindered = false, has_profiles_apart = false;
    EACH (const Arm, arm, analysis->arms) {
        if (arm->cost_of && !arm->cost_of->metric.len)
            divided = arm->cost_of;
        EACH (const Measurement, mean, arm->means)
            caveat = caveat ? caveat : mean->quantity->caveat;
        has_solo |= arm->runs.items[0]->solo != NULL;
        is_unhindered |= !isnan(measured(arm->means, &VALUES[VALUE_WAIT_US_PER_REQ]));
        shared_cpu |= arm_shared_cpu(arm);
        has_profiles_apart |= is_explained_apart(arm);
        has_repeats |= arm->runs.len > 1;
        is_exact |= arm->split && arm->split->traits & METRIC_EXACT;
    }
    for (size_t i = 0; i < analysis->comparisons.len; i++) {
        is_paired |= analysis->comparisons.items[i]->is_paired;
        has_drift |= shows_correction(analysis->comparisons.items[i]);
    }
    Text text = {.arena = document->arena};
    text_add(&text, S("Shares are of a profile's whole total, never scaled up."));
    if (divided)
        text_printf(&text, " A bucket's cost is its share of the %.*s.",
                    ARG(quantity_phrase(document->arena, divided, is_of_programs(analysis))));
    if (caveat)
        text_add_item(&text, " ", str(caveat));
    if (has_solo)
        text_add(&text, S(" CPU time is from runs in which the arms shared a CPU, which steadies "
                          "their ratio but inflates both. All else is from runs in turn."));
    else if (shared_cpu)
        text_add(&text, S(" Each round's arms shared a CPU, which steadies their ratio, but "
                          "inflates absolute cost, can hide lock contention, and leaves latency, "
                          "throughput and elapsed time unmeasured."));
    if (is_unhindered)
        text_add(&text, S(" Elapsed time leaves out the time that other programs took."));
    if (has_profiles_apart)
        text_add(&text, S(" Totals are from runs without a profiler, and shares from other runs "
                          "with one."));
    if (is_exact)
        text_add(
            &text,
            S(" Exact counts need no repeats; where repeats disagree, their interval decides."));
    if (has_repeats)
        text_add(&text, S(" Tables show means over runs."));
    if (has_repeats && analysis->comparisons.len)
        text_printf(
            &text,
            " Changes in percent compare geometric means, with %g%% %s t intervals over runs. "
            "\"Beyond noise\" allows for the number of rows (a %g%% false discovery rate).",
            100 * analysis->settings->confidence, is_paired ? "paired" : "Welch",
            100 * (1 - analysis->settings->confidence));
    if (has_drift)
        text_add(&text, S(" Measuring against unchanged code cannot see a change that slows all "
                          "functions alike."));
    add_captures(document, analysis);
    document_add(document, BLOCK_PARAGRAPH, "method", text_cell(text_str(&text)));
}

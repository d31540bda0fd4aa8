#include "summarize/report/summary.h"

#include "summarize/report/charts.h"
#include "summarize/report/doubts.h"
#include "summarize/report/phrases.h"
#include "summarize/report/scenarios.h"
#include "summarize/report/summary_parts.h"

enum { MOST_OPEN_SECTIONS = 3 };

const TemplateName SUMMARY_NAMES[] = {
    {"", "verdict", NAME_VALUE, "pass, fail, inconclusive, no_data or none"},
    {"", "passed", NAME_VALUE, "set only if the verdict is pass"},
    {"", "headline", NAME_VALUE, "the verdict and the figure that decided it"},
    {"", "cause", NAME_VALUE, "where the change lies, or why there is no verdict"},
    {"", "tally", NAME_VALUE, "how many gates had each verdict"},
    {"", "lead", NAME_VALUE, "cause, and tally if it adds to the headline"},
    {"", "next", NAME_VALUE, "the runs and commits that were compared, and what to do"},
    {"", "warning", NAME_VALUE, "the gravest of the warnings, and a count of the rest"},
    {"", "note_count", NAME_VALUE, "such as \"2 notes\"; set only if there are any"},
    {"", "split_title", NAME_VALUE, "a title for split"},
    {"", "cost_title", NAME_VALUE, "a title for costs"},
    {"", "method", NAME_VALUE, "how the figures were worked out"},
    {"", "version", NAME_VALUE, "profsum's version"},
    {"", "scenario", NAME_VALUE,
     "the worst scenario, which the tables of arms and comparisons are about"},
    {"", "scenario_tally", NAME_VALUE,
     "a count of the scenarios that did not change; set only for a suite"},
    {"", "scenarios", NAME_TABLE, "those that changed or did not pass, worst first"},
    {"", "gates", NAME_TABLE, "every gate on every arm, worst first"},
    {"", "open_gates", NAME_TABLE, "those that did not pass"},
    {"", "focus_gates", NAME_TABLE, "the worst of those"},
    {"", "focus_changes", NAME_TABLE,
     "the functions that changed most; with focus_gates, five rows at most"},
    {"", "highlights", NAME_TABLE,
     "five rows at most that back the headline: scenarios, gates or functions"},
    {"", "more_scenarios", NAME_TABLE, "the scenarios that highlights leaves out"},
    {"", "more_gates", NAME_TABLE, "the gates that neither of those two shows"},
    {"", "arms", NAME_TABLE, "each arm's cost, throughput, latency, errors and memory"},
    {"", "split", NAME_TABLE, "each bucket's share, by arm"},
    {"", "costs", NAME_TABLE, "each bucket's cost, by arm"},
    {"", "counters", NAME_TABLE, "measures and counters per request, by arm"},
    {"", "totals", NAME_TABLE, "totals of heap, instruction and event profiles, by arm"},
    {"", "warnings", NAME_TABLE,
     "the doubts that block or warn, as a list, but for the headline's"},
    {"", "notes", NAME_TABLE, "the notes as a list, gravest first"},
    {"", "captures", NAME_TABLE, "each arm's profile, event, window and source of CPU time"},
    {"", "comparison", NAME_SECTION, "each arm against its reference"},
    {"comparison", "name", NAME_VALUE, "the arm"},
    {"comparison", "reference", NAME_VALUE, "the arm that it is compared with"},
    {"comparison", "change", NAME_VALUE, "the relative change in cost"},
    {"comparison", "attribution", NAME_VALUE,
     "its cause, or else the bucket that holds most of it"},
    {"comparison", "drift", NAME_VALUE,
     "the change measured against unchanged code, in a sentence"},
    {"comparison", "figure_changes", NAME_TABLE,
     "cost, throughput, latency, errors, memory and measures"},
    {"comparison", "causes", NAME_TABLE, "the functions that caused a rise, in each gated metric"},
    {"comparison", "inclusive_changes", NAME_TABLE,
     "the 50 largest changes by function, with its callees"},
    {"comparison", "bucket_changes", NAME_TABLE, "the change by bucket"},
    {"comparison", "function_changes", NAME_TABLE, "the 50 largest changes by function"},
    {"", "arm", NAME_SECTION, "each arm"},
    {"arm", "name", NAME_VALUE, "its name"},
    {"arm", "runs", NAME_VALUE, "its number of runs"},
    {"arm", "cpu_us_per_req", NAME_VALUE,
     "its mean CPU time per request, as a number of microseconds"},
    {"arm", "rps", NAME_VALUE, "its mean requests per second"},
    {"arm", "commit", NAME_VALUE, "the commit in its capture.txt"},
    {"arm", "run_figures", NAME_TABLE, "each run's figures, if there are several runs"},
    {"arm", "allocations", NAME_TABLE, "allocation by type"},
    {"arm", "symbols", NAME_TABLE, "its 50 heaviest symbols by self cost"},
    {"arm", "watch", NAME_SECTION, "each watch that matches something"},
    {"watch", "title", NAME_VALUE, "its title"},
    {"watch", "frames", NAME_TABLE, "its frames by inclusive cost"},
    {0},
};

static void introduce_sections(Document *document, Str title, Str text) {
    if (document->wants_charts)
        document_add(document, BLOCK_PARAGRAPH, "introduction", text_cell(text))->title = title;
}

static bool fails_a_gate(const Analysis *analysis, const Comparison *comparison) {
    EACH (const GateResult, result, analysis->gates)
        if (result->comparison == comparison && result->verdict == VERDICT_FAIL)
            return true;
    return false;
}

// What the sections of one scenario share.
typedef struct {
    const Analysis *analysis;
    bool is_other;        // it is not the worst, so its sections bear its name
    const Legend *legend; // NULL for no charts
    size_t most_frames;
} SectionContext;

static Block *add_section(Document *document, const SectionContext *context, const char *name,
                          Str title) {
    if (context->is_other)
        title =
            format(document->arena, NAME ": %.*s", ARG(context->analysis->scenario), ARG(title));
    document_section(document, context->is_other ? "other_scenario" : name, title);
    return LAST(document->blocks);
}

static void add_comparison(Document *document, const SectionContext *context,
                           const Comparison *comparison, bool is_open) {
    Arena *arena = document->arena;
    double percent = comparison->cost ? comparison->cost->relative.interval.value : NAN;
    Block *block = add_section(document, context, "comparison",
                               format(arena, NAME " against " NAME, ARG(comparison->arm->name),
                                      ARG(comparison->reference->name)));
    block->subject = comparison;
    block->is_folded = !is_open;
    block->value = text_cell(isfinite(percent) ? percent_change_text(arena, percent) : S(""));
    report_comparison(block->section, comparison);
    if (context->legend)
        report_comparison_flames(block->section, context->analysis, comparison,
                                 context->most_frames);
}

// Of many comparisons, only the first few that fail a gate are open.
static void add_comparisons(Document *document, const SectionContext *context) {
    const Analysis *analysis = context->analysis;
    size_t count = analysis->comparisons.len, opened = 0;
    introduce_sections(document, S("What changed"), count ? S("Plus means more.") : S(""));
    for (size_t i = 0; i < count; i++) {
        const Comparison *comparison = analysis->comparisons.items[i];
        bool is_open = count <= MOST_OPEN_SECTIONS ||
                       (opened < MOST_OPEN_SECTIONS && fails_a_gate(analysis, comparison));
        opened += is_open;
        add_comparison(document, context, comparison, is_open);
    }
}

static Cell cost_in_brief(Arena *arena, const Analysis *analysis, const Arm *arm) {
    const Quantity *quantity = cpu_cost_in(arm->means);
    double cost = measured(arm->means, quantity);
    Cell figure = figure_cell(quantity, cost, scale_across_arms(analysis, quantity));
    return text_cell(isnan(cost) ? S("") : number_text(arena, figure));
}

static void add_arm(Document *document, const SectionContext *context, const Arm *arm,
                    bool is_open) {
    Block *block =
        add_section(document, context, "arm", format(document->arena, NAME, ARG(arm->name)));
    block->subject = arm;
    block->is_folded = !is_open;
    block->value = cost_in_brief(document->arena, context->analysis, arm);
    report_arm(block->section, context->analysis, arm);
    if (context->legend)
        report_arm_flame(block->section, context->analysis, arm, context->legend,
                         context->most_frames);
}

static void add_each_arm(Document *document, const SectionContext *context) {
    introduce_sections(document, S("Each arm"), S("Its runs, and where its cost lies."));
    EACH (const Arm, arm, context->analysis->arms)
        add_arm(document, context, arm, context->analysis->arms.len <= MOST_OPEN_SECTIONS);
}

// Each has a section for each comparison or, without any, for each arm.
static void add_other_scenarios(Document *document, const Analysis *suite, const Legend *legend) {
    Analyses scenarios = scenarios_of(&suite);
    VEC(const Analysis *) others = {0};
    size_t sections = 0;
    for (size_t i = 0; i < scenarios.len; i++) {
        const Analysis *scenario = scenarios.items[i];
        if (str_equal(scenario->scenario, suite->scenario))
            continue;
        PUSH(document->arena, &others, scenario);
        sections += scenario->comparisons.len ? scenario->comparisons.len : scenario->arms.len;
    }
    if (sections)
        introduce_sections(document, S("Other scenarios"), S("Worst first."));
    for (size_t i = 0; i < others.len; i++) {
        const Analysis *scenario = others.items[i];
        SectionContext context = {.analysis = scenario,
                                  .is_other = true,
                                  .legend = legend,
                                  .most_frames = most_frames_each(sections)};
        for (size_t k = 0; k < scenario->comparisons.len; k++)
            add_comparison(document, &context, scenario->comparisons.items[k], false);
        for (size_t k = 0; !scenario->comparisons.len && k < scenario->arms.len; k++)
            add_arm(document, &context, &scenario->arms.items[k], false);
    }
}

// For the tables that the page's overview stands for.
static void leave_to_templates(Document *document, const char *name) {
    EACH (Block, block, document->blocks)
        block->is_extract |= str_is(str(block->name), name);
}

void report_summary(Document *document, const Analysis *analysis, bool is_strict) {
    Arena *arena = document->arena;
    document->is_report = true;
    VerdictTables tables = report_verdict(document, analysis, is_strict);
    document_add(document, BLOCK_VALUE, "version", text_cell(S(PROFSUM_VERSION)));
    json_add_text(document->json, "verdict", str(VERDICT_NAMES[analysis->verdict]));
    json_add_text(document->json, "headline",
                  unmarked(arena, document_find(document, S("headline"))->value.text));
    if (document->json)
        summary_json(arena, document->json, analysis);
    if (document->wants_charts && analysis->scenarios.len > 1)
        report_overview(document, analysis);
    const Table *scenarios = report_scenarios(document, analysis);
    const GateResult *deciding = analysis->deciding;
    report_analysis_doubts(document, analysis, deciding ? deciding->blocker : NULL);
    report_highlights(document, analysis, &tables, scenarios);
    if (analysis->scenarios.len > 1) {
        leave_to_templates(document, "gates");
        leave_to_templates(document, "scenarios");
        introduce_sections(document, format(arena, "Scenario " NAME, ARG(analysis->scenario)),
                           S("The charts and tables below are of this scenario, the worst."));
    }
    SectionContext worst = {
        .analysis = analysis,
        .legend = document->wants_charts ? report_legend(arena, analysis) : NULL,
        .most_frames = most_frames_each(analysis->arms.len + analysis->comparisons.len)};
    if (worst.legend)
        report_charts(document, analysis, worst.legend);
    add_comparisons(document, &worst);
    report_arms(document, analysis);
    add_each_arm(document, &worst);
    if (worst.legend)
        add_other_scenarios(document, analysis, worst.legend);
    report_method(document, analysis);
}

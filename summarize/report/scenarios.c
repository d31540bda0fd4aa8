#include "summarize/report/scenarios.h"

#include "summarize/report/phrases.h"

// NULL if no gate covers it.
static const GateResult *worst_gate_of(const Standing *standing) {
    const Analysis *scenario = standing->scenario;
    const Comparison *comparison = standing->comparison;
    const GateResult *worst = NULL;
    EACH (const GateResult, result, scenario->gates) {
        bool is_its_own =
            !comparison || scenario->comparisons.len == 1 || result->arm == comparison->arm;
        if (is_its_own && !result->gate->only_warns &&
            (!worst || result->verdict > worst->verdict ||
             (result->verdict == worst->verdict && could_be_chance(result))))
            worst = result;
    }
    return worst;
}

// The cause of its failure, or else of its change; NULL if none is known.
static const Cause *cause_of(const Standing *standing, const GateResult *failed) {
    const Finding *finding =
        failed ? failed->finding : finding_of_change(standing->comparison, standing->change);
    return finding && finding->causes.len ? finding->causes.items : NULL;
}

// What the change beside it does not tell: a gate on something else, better evidence, the cause.
static Str remark_on(Arena *arena, const Standing *standing, const GateResult *result) {
    if (result && result->verdict == VERDICT_NO_DATA)
        return result->blocker ? doubt_with_advice(arena, result->blocker) : result->reason;
    const GateResult *failed = result && result->verdict == VERDICT_FAIL ? result : NULL;
    bool is_doubted = result && could_be_chance(result);
    Text text = {.arena = arena};
    if ((failed || is_doubted) &&
        !(standing->change && str_equal(result->gate->name, standing->change->quantity->name)))
        text_printf(&text, NAME " is %.*s", ARG(result->gate->subject_text),
                    ARG(measured_phrase(arena, result)));
    else if (standing->is_by_profiles)
        text_printf(
            &text, "%.*s, " AGAINST_UNCHANGED,
            ARG(estimate_phrase(arena, standing->best, percent_change_cell(standing->best.value))));
    const Cause *cause = cause_of(standing, failed);
    if (cause)
        text_add_item(&text, "; ", format(arena, "caused by " NAME, ARG(cause->name)));
    if (is_doubted && !standing->is_clear)
        text_add_item(&text, "; ", S("among this many scenarios, it could be chance"));
    return text_str(&text);
}

static void add_line(Table *table, const Standing *line, bool names_arm) {
    const GateResult *worst_gate = worst_gate_of(line);
    Arena *arena = table->arena;
    const QuantityChange unknown = {
        .quantity = &CPU_COST, .from = NAN, .to = NAN, .relative.interval = {NAN, NAN, NAN}};
    const QuantityChange *change = line->change ? line->change : &unknown;
    const Quantity *quantity = change->quantity;
    double scale = change_scale(change);
    Cell percent = percent_change_cell(change->relative.interval.value);
    table_add(table, verdict_cell(worst_gate ? worst_gate->verdict : VERDICT_NONE));
    table_add(table, name_cell(line->scenario->scenario));
    table_add(table,
              name_cell(names_arm && line->comparison ? line->comparison->arm->name : S("")));
    table_add(table,
              text_cell(quantity->unit == UNIT_MICROSECONDS
                            ? S("")
                            : quantity_title(arena, quantity, is_of_programs(line->scenario))));
    table_add(table, figure_cell(quantity, change->from, scale));
    table_add(table, figure_cell(quantity, change->to, scale));
    table_add(table, percent);
    table_add(table, text_cell(interval_phrase(arena, change->relative.interval, percent)));
    table_add(table, text_cell(remark_on(arena, line, worst_gate)));
}

// Empty unless each scenario has one comparison, and several have the same quantity.
static Str mean_sentence(Arena *arena, const Analysis *suite) {
    const Quantity *quantity = NULL;
    bool is_program = true;
    double logs = 0;
    size_t averaged = 0;
    EACH (const Standing, line, suite->standings) {
        if (!line->change || !line->change->relative.is_in_logs ||
            (quantity && !quantities_equal(quantity, line->change->quantity)))
            continue;
        quantity = line->change->quantity;
        logs += line->change->relative.estimate.value;
        is_program &= line->comparison->arm->is_program;
        averaged++;
    }
    if (averaged < 2 || suite->standings.len != suite->scenarios.len)
        return S("");
    return format(arena, " Across %zu, %.*s changed by %.*s (geometric mean).", averaged,
                  ARG(quantity_phrase(arena, quantity, is_program)),
                  ARG(percent_change_text(arena, 100 * expm1(logs / (double)averaged))));
}

// Of scenarios. Those that are compared and not listed did not clearly change.
typedef struct {
    size_t all, compared, unchanged;
} Counts;

static Str tally(Arena *arena, Counts counts) {
    size_t uncompared = counts.compared ? counts.all - counts.compared : 0;
    const char *which = uncompared ? "compared " : "";
    Text text = {.arena = arena};
    if (!counts.unchanged)
        text_printf(&text, "There are %zu scenarios", counts.all);
    else if (counts.compared == 1)
        text_add(&text, S("The one compared scenario did not clearly change"));
    else if (counts.unchanged == counts.compared)
        text_printf(&text, "None of the %zu %sscenarios clearly changed", counts.compared, which);
    else
        text_printf(&text, "%zu of the %zu %sscenarios did not clearly change", counts.unchanged,
                    counts.compared, which);
    if (uncompared)
        text_printf(&text, "; %zu %s%s not compared", uncompared, counts.unchanged ? "more " : "",
                    uncompared == 1 ? "was" : "were");
    text_add_char(&text, '.');
    return text_str(&text);
}

// A change without a p-value, as of single runs, cannot be called unclear, so it is listed too.
static bool is_notable(const Standing *standing) {
    const GateResult *result = worst_gate_of(standing);
    return standing->is_clear || (standing->change && isnan(standing->change->relative.p)) ||
           (result && (result->verdict >= VERDICT_NO_DATA || could_be_chance(result)));
}

const Table *report_scenarios(Document *document, const Analysis *suite) {
    Arena *arena = document->arena;
    if (suite->scenarios.len < 2)
        return NULL;
    bool compares_any = false;
    EACH (const Standing, standing, suite->standings)
        compares_any |= standing->change != NULL;
    document_add(document, BLOCK_VALUE, "scenario", name_cell(suite->scenario));
    Table *table = document_table(
        document, "scenarios", S("Scenarios"),
        HEADINGS("Verdict", "Scenario", "Arm", "Figure", "Before", "After", "Change"));
    table_heading(table, interval_title(arena, suite->settings->confidence));
    table_heading(table, S("Remark"));
    Counts counts = {.all = suite->scenarios.len};
    const Standing *next = suite->standings.items, *end = next + suite->standings.len;
    while (next < end) {
        const Analysis *scenario = next->scenario;
        bool is_compared = false, is_listed = false;
        for (; next < end && next->scenario == scenario; next++) {
            is_compared |= next->change != NULL;
            if (compares_any && !is_notable(next))
                continue;
            add_line(table, next, suite->standings.len > suite->scenarios.len);
            is_listed = true;
        }
        counts.compared += is_compared;
        counts.unchanged += is_compared && !is_listed;
    }
    document_add(document, BLOCK_PARAGRAPH, "scenario_tally",
                 text_cell(format(arena, "%.*s%.*s", ARG(tally(arena, counts)),
                                  ARG(mean_sentence(arena, suite)))));
    return table;
}

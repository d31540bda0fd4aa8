#include "summarize/report/scenarios.h"

#include "summarize/report/phrases.h"

typedef struct {
    const Analysis *scenario;
    const Comparison *comparison; // NULL if the scenario has none
    const QuantityChange *change; // NULL if it has nothing to compare
    const GateResult *worst_gate; // NULL if no gate covers it
} Line;

typedef VEC(Line) Lines;

static const GateResult *worst_gate_of(const Analysis *scenario, const Comparison *comparison) {
    const GateResult *worst = NULL;
    EACH (const GateResult, result, scenario->gates) {
        bool is_its_own =
            !comparison || scenario->comparisons.len == 1 || result->arm == comparison->arm;
        if (is_its_own && !result->gate->only_warns && (!worst || result->verdict > worst->verdict))
            worst = result;
    }
    return worst;
}

static Lines list_lines(Arena *arena, const Analysis *suite) {
    Lines lines = {0};
    for (size_t i = 0; i < suite->scenarios.len; i++) {
        const Analysis *scenario = suite->scenarios.items[i];
        for (size_t k = 0; k < max_size(scenario->comparisons.len, 1); k++) {
            const Comparison *comparison =
                k < scenario->comparisons.len ? scenario->comparisons.items[k] : NULL;
            PUSH(arena, &lines,
                 (Line){.scenario = scenario,
                        .comparison = comparison,
                        .change = comparison ? leading_change(suite, comparison) : NULL,
                        .worst_gate = worst_gate_of(scenario, comparison)});
        }
    }
    return lines;
}

// What the change beside it does not tell: the cause, or a gate on something else.
static Str remark_on(Arena *arena, const Line *line) {
    const GateResult *result = line->worst_gate;
    if (result && result->verdict == VERDICT_NO_DATA)
        return result->blocker ? doubt_with_advice(arena, result->blocker) : result->reason;
    if (result && result->verdict == VERDICT_FAIL &&
        !(line->change && str_equal(result->gate->name, line->change->quantity->name)))
        return format(arena, NAME " is %.*s", ARG(result->gate->subject_text),
                      ARG(measured_phrase(arena, result)));
    const Finding *finding = line->comparison ? split_finding(line->comparison) : NULL;
    if (finding && finding->causes.len && line->change &&
        quantities_equal(finding->of, line->change->quantity))
        return format(arena, "caused by " NAME, ARG(finding->causes.items[0].name));
    return S("");
}

static void add_line(Table *table, const Line *line, bool names_arm) {
    Arena *arena = table->arena;
    const QuantityChange unknown = {
        .quantity = &CPU_COST, .from = NAN, .to = NAN, .relative.interval = {NAN, NAN, NAN}};
    const QuantityChange *change = line->change ? line->change : &unknown;
    const Quantity *quantity = change->quantity;
    double scale = change_scale(change);
    Cell percent = percent_change_cell(change->relative.interval.value);
    table_add(table, verdict_cell(line->worst_gate ? line->worst_gate->verdict : VERDICT_NONE));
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
    table_add(table, text_cell(remark_on(arena, line)));
}

static Str tally(Arena *arena, Lines lines, size_t listed, size_t count) {
    const Quantity *quantity = NULL;
    bool is_program = true;
    double logs = 0;
    size_t averaged = 0;
    EACH (const Line, line, lines) {
        if (!line->change || !line->change->relative.is_in_logs ||
            (quantity && !quantities_equal(quantity, line->change->quantity)))
            continue;
        quantity = line->change->quantity;
        logs += line->change->relative.estimate.value;
        is_program &= line->comparison->arm->is_program;
        averaged++;
    }
    Text text = {.arena = arena};
    if (!listed)
        text_printf(&text, "None of the %zu scenarios clearly changed.", count);
    else if (listed < count)
        text_printf(&text, "%zu of the %zu scenarios did not clearly change.", count - listed,
                    count);
    else
        text_printf(&text, "There are %zu scenarios.", count);
    if (averaged > 1 && lines.len == count)
        text_printf(&text, " Across %zu, %.*s changed by %.*s (geometric mean).", averaged,
                    ARG(quantity_phrase(arena, quantity, is_program)),
                    ARG(percent_change_text(arena, 100 * expm1(logs / (double)averaged))));
    return text_str(&text);
}

ScenarioTable report_scenarios(Document *document, const Analysis *suite) {
    Arena *arena = document->arena;
    if (suite->scenarios.len < 2)
        return (ScenarioTable){0};
    Lines lines = list_lines(arena, suite);
    double *p_values = NEW_ARRAY(arena, double, lines.len);
    bool *has_changed = NEW_ARRAY(arena, bool, lines.len), compares_any = false;
    for (size_t i = 0; i < lines.len; i++) {
        p_values[i] = lines.items[i].change ? lines.items[i].change->relative.p : NAN;
        compares_any |= !isnan(p_values[i]);
    }
    benjamini_hochberg(p_values, lines.len, suite->settings->confidence, has_changed);
    document_add(document, BLOCK_VALUE, "scenario", name_cell(suite->scenario));
    Table *table = document_table(
        document, "scenarios", S("Scenarios"),
        HEADINGS("Verdict", "Scenario", "Arm", "Figure", "Before", "After", "Change"));
    table_heading(table, interval_title(arena, suite->settings->confidence));
    table_heading(table, S("Remark"));
    VEC(const Analysis *) listed = {0};
    for (size_t i = 0; i < lines.len; i++) {
        const Line *line = &lines.items[i];
        bool is_open = line->worst_gate && line->worst_gate->verdict >= VERDICT_NO_DATA;
        // Single runs cannot tell which changes are clear, so then all are listed.
        if (!has_changed[i] && !is_open && compares_any)
            continue;
        add_line(table, line, lines.len > suite->scenarios.len);
        if (!listed.len || *LAST(listed) != line->scenario)
            PUSH(arena, &listed, line->scenario);
    }
    document_add(document, BLOCK_PARAGRAPH, "scenario_tally",
                 text_cell(tally(arena, lines, listed.len, suite->scenarios.len)));
    return (ScenarioTable){.table = table, .listed = {listed.items, listed.len}};
}

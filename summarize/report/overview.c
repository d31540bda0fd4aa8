// The table that a suite's page leads with.
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"
#include "summarize/report/summary_parts.h"

// A gate on one arm of a scenario, a change that no gate judges, or a scenario with neither.
typedef struct {
    const Analysis *scenario;     // NULL for a gate that found none
    size_t place;                 // the scenario's, worst first
    const GateResult *result;     // may be NULL
    const Comparison *comparison; // may be NULL
    const QuantityChange *change; // may be NULL
    bool is_deciding;             // the headline is about its gate
    size_t arrival;
} OverviewRow;

typedef VEC(OverviewRow) OverviewRows;

// Gates that only warn come after those that decide, and passes are level with what has no gate.
static int gravity(const GateResult *result) {
    if (!result || result->verdict == VERDICT_PASS)
        return 0;
    return (int)result->verdict + (result->gate->only_warns ? 0 : VERDICT_COUNT);
}

static int compare_rows(const void *a, const void *b) {
    const OverviewRow *x = a, *y = b;
    int order = ORDER(gravity(y->result), gravity(x->result));
    order = order ? order : ORDER(x->place, y->place);
    order = order ? order : ORDER(y->is_deciding, x->is_deciding);
    return order ? order : ORDER(x->arrival, y->arrival);
}

static bool is_judged(const Analysis *scenario, const QuantityChange *change) {
    EACH (const GateResult, result, scenario->gates)
        if (gated_change(result) == change)
            return true;
    return false;
}

static void add_ungated_rows(Arena *arena, const Analysis *suite, OverviewRow row,
                             OverviewRows *rows) {
    size_t before = rows->len;
    for (size_t i = 0; i < row.scenario->comparisons.len; i++) {
        row.comparison = row.scenario->comparisons.items[i];
        row.change = leading_change(suite, row.comparison);
        if (row.change && !is_judged(row.scenario, row.change))
            PUSH(arena, rows, row);
    }
    if (rows->len == before && !row.scenario->gates.len)
        PUSH(arena, rows, row);
}

static OverviewRows list_rows(Arena *arena, const Analysis *suite) {
    Analyses scenarios = scenarios_of(&suite);
    Interner names = {0};
    OverviewRows rows = {0};
    for (size_t i = 0; i < scenarios.len; i++)
        intern(arena, &names, scenarios.items[i]->scenario);
    EACH (const GateResult, result, suite->gates) {
        uint32_t place = interned_id(&names, result->scenario);
        PUSH(arena, &rows,
             (OverviewRow){.scenario = place == NO_ID ? NULL : scenarios.items[place],
                           .place = place,
                           .result = result,
                           .is_deciding = result == suite->deciding,
                           .comparison = result->comparison,
                           .change = gated_change(result)});
    }
    for (size_t i = 0; i < scenarios.len; i++)
        add_ungated_rows(arena, suite, (OverviewRow){.scenario = scenarios.items[i], .place = i},
                         &rows);
    for (size_t i = 0; i < rows.len; i++)
        rows.items[i].arrival = i;
    SORT(rows, compare_rows);
    return rows;
}

static Str arm_name(const OverviewRow *row) {
    if (row->result)
        return row->result->arm_name;
    return row->comparison ? row->comparison->arm->name : S("");
}

// What the row's section is about; NULL if it has none.
static const void *subject_of(const OverviewRow *row) {
    if (row->comparison || !row->scenario)
        return row->comparison;
    const Arm *arm = row->result ? row->result->arm : row->scenario->arms.items;
    const void *subject = arm;
    for (size_t i = row->scenario->comparisons.len; i-- > 0;)
        if (row->scenario->comparisons.items[i]->reference == arm)
            subject = row->scenario->comparisons.items[i];
    for (size_t i = row->scenario->comparisons.len; i-- > 0;)
        if (row->scenario->comparisons.items[i]->arm == arm)
            subject = row->scenario->comparisons.items[i];
    return subject;
}

static Cell cause_cell(Arena *arena, const OverviewRow *row) {
    const Finding *finding =
        row->result ? row->result->finding : finding_of_change(row->comparison, row->change);
    if (!finding || !finding->causes.len)
        return name_cell(S(""));
    return linked_cell(arena, text_cell(short_name(arena, finding->causes.items[0].name)), finding);
}

static void add_ranked(Table *table, Cell cell, double rank) {
    table_add(table, cell);
    PUSH(table->arena, &table->ranks, rank);
}

static void add_figures(Table *table, const QuantityChange *change) {
    if (!change) {
        add_ranked(table, text_cell(S("")), NAN);
        add_ranked(table, text_cell(S("")), NAN);
        return;
    }
    double scale = change_scale(change);
    add_ranked(table, figure_cell(change->quantity, change->from, scale), change->from);
    add_ranked(table, figure_cell(change->quantity, change->to, scale), change->to);
}

// Only relative changes have a rank, since other figures share no unit.
static void add_gate_cells(Table *table, const OverviewRow *row) {
    const GateResult *result = row->result;
    Str remark = result->blocker ? doubt_with_advice(table->arena, result->blocker)
                                 : gate_remark(table->arena, result);
    add_ranked(table, text_cell(measured_phrase(table->arena, result)),
               result->gate->form == LIMIT_OF_RATIO ? result->most.value : NAN);
    add_ranked(table, cause_cell(table->arena, row), NAN);
    add_figures(table, row->change);
    add_ranked(table, name_cell(result->gate->text), NAN);
    add_ranked(table, text_cell(remark), NAN);
}

static void add_ungated_cells(Table *table, const OverviewRow *row) {
    Arena *arena = table->arena;
    Str measured = S(""), remark = S("not compared");
    double percent = NAN;
    if (row->change) {
        Interval interval = row->change->relative.interval;
        percent = interval.value;
        measured = estimate_phrase(arena, interval, percent_change_cell(percent));
        remark = format(
            arena, "%.*s against " NAME,
            ARG(quantity_title(arena, row->change->quantity, row->comparison->arm->is_program)),
            ARG(row->comparison->reference->name));
    }
    add_ranked(table, text_cell(measured), percent);
    add_ranked(table, cause_cell(arena, row), NAN);
    add_figures(table, row->change);
    add_ranked(table, name_cell(S("")), NAN);
    add_ranked(table, text_cell(remark), NAN);
}

static bool has_several_arms(OverviewRows rows) {
    Str first = S("");
    EACH (const OverviewRow, row, rows) {
        Str name = arm_name(row);
        if (first.len && name.len && !str_equal(first, name))
            return true;
        first = first.len ? first : name;
    }
    return false;
}

void report_overview(Document *document, const Analysis *suite) {
    Arena *arena = document->arena;
    OverviewRows rows = list_rows(arena, suite);
    bool names_arms = has_several_arms(rows);
    Table *table = document_table(document, "overview", S("Scenarios"),
                                  HEADINGS("Verdict", "Scenario", "Arm", "Measured", "Cause",
                                           "Before", "After", "Gate", "Remark"));
    EACH (const OverviewRow, row, rows) {
        Cell scenario = name_cell(row->scenario ? row->scenario->scenario : S(""));
        add_ranked(table, row->result ? gate_verdict_cell(arena, row->result) : text_cell(S("")),
                   row->result ? (double)gravity(row->result) : NAN);
        add_ranked(table, linked_cell(arena, scenario, subject_of(row)), NAN);
        add_ranked(table, name_cell(names_arms ? arm_name(row) : S("")), NAN);
        if (row->result)
            add_gate_cells(table, row);
        else
            add_ungated_cells(table, row);
    }
}

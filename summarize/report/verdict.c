// The top of the report: its three lines, and the gates.
#include "summarize/report/causes.h"
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"
#include "summarize/report/summary_parts.h"

enum { FOCUS_ROWS = 5, FOCUS_GATES_BESIDE_CHANGES = 3 };

static const char *const COUNTED[VERDICT_COUNT] = {[VERDICT_PASS] = "passed",
                                                   [VERDICT_INCONCLUSIVE] = "inconclusive",
                                                   [VERDICT_NO_DATA] = "had no data",
                                                   [VERDICT_FAIL] = "failed"};

static bool has_damage(const Analysis *analysis) {
    EACH (const Doubt, doubt, analysis->doubts)
        if (doubt->kind == DOUBT_DAMAGE)
            return true;
    return false;
}

static Str tally(Arena *arena, const Analysis *analysis) {
    size_t counts[VERDICT_COUNT] = {0}, warned = 0;
    EACH (const GateResult, result, analysis->gates) {
        bool warns = result->gate->only_warns && result->verdict != VERDICT_PASS;
        warned += warns;
        counts[result->verdict] += !warns;
    }
    Text text = {.arena = arena};
    for (size_t verdict = VERDICT_FAIL; verdict > VERDICT_NONE; verdict--)
        if (counts[verdict])
            text_add_item(&text, ", ",
                          format(arena, "%zu %s%s%s%s", counts[verdict], text.len ? "" : "gate",
                                 text.len ? "" : plural(counts[verdict]), text.len ? "" : " ",
                                 COUNTED[verdict]));
    if (warned)
        text_add_item(&text, ", ", format(arena, "%zu gate%s warned", warned, plural(warned)));
    text_repeat(&text, ".", text.len > 0);
    if (has_damage(analysis))
        add_sentence(&text, S("Some input is damaged; see the notes."));
    return text_str(&text);
}

Cell gate_verdict_cell(Arena *arena, const GateResult *result) {
    if (result->gate->only_warns && result->verdict != VERDICT_PASS)
        return toned_cell(format(arena, "WARN (%s)", VERDICT_NAMES[result->verdict]),
                          TONE_DOUBTFUL);
    return verdict_cell(result->verdict);
}

static void add_gate(Table *table, const GateResult *result) {
    Arena *arena = table->arena;
    table_add(table, gate_verdict_cell(arena, result));
    table_add(table, name_cell(result->scenario));
    table_add(table, name_cell(result->arm_name));
    table_add(table, name_cell(result->gate->text));
    table_add(table, text_cell(measured_phrase(arena, result)));
    table_add(table, text_cell(gate_remark(arena, result)));
}

// Worst first, and so those that passed last.
static void add_gates(Document *document, const Analysis *analysis, VerdictTables *tables) {
    for (int warns = 0; warns < 2; warns++)
        for (Verdict verdict = VERDICT_FAIL; verdict >= VERDICT_PASS; verdict--)
            EACH (const GateResult, result, analysis->gates)
                if (result->verdict == verdict &&
                    (result->gate->only_warns || verdict == VERDICT_PASS) == warns)
                    PUSH(document->arena, &tables->gate_rows, result);
    Table *table =
        document_table(document, "gates", S("Gates"),
                       HEADINGS("Verdict", "Scenario", "Arm", "Gate", "Measured", "Remark"));
    for (size_t row = 0; row < tables->gate_rows.len; row++)
        add_gate(table, tables->gate_rows.items[row]);
    tables->gates = table;
}

static void locate_check(Arena *arena, Check *check, const GateResult *result) {
    const Finding *finding = result->finding;
    if (result->verdict != VERDICT_FAIL || !finding || !finding->causes.len)
        return;
    const Cause *first = &finding->causes.items[0];
    if (!first->source.path.len)
        return;
    check->cause = finding_sentence(arena, finding);
    check->file = first->source.path;
    check->line = first->line;
}

static void add_checks(Document *document, const Analysis *analysis, bool is_strict) {
    EACH (const GateResult, result, analysis->gates) {
        Text detail = {.arena = document->arena};
        Str remark = gate_remark(document->arena, result);
        text_add(&detail, measured_phrase(document->arena, result));
        if (remark.len)
            text_add_item(&detail, "; ", remark);
        Check check = {.gate = result->gate->text,
                       .arm = run_key_label(document->arena, (RunKey){.scenario = result->scenario,
                                                                      .arm = result->arm_name}),
                       .detail = text_str(&detail),
                       .verdict = result->verdict,
                       .blocks = gate_status(result, is_strict) != 0};
        locate_check(document->arena, &check, result);
        PUSH(document->arena, &document->checks, check);
    }
}

static void add_story(Document *document, const Story *story) {
    Arena *arena = document->arena;
    const Analysis *analysis = story->analysis;
    document_add(document, BLOCK_HEADLINE, "headline",
                 toned_cell(headline_sentence(story), verdict_cell(analysis->verdict).tone));
    Cell cause = text_cell(cause_sentences(story));
    cause.links = finding_links(arena, story_finding(story));
    document_add(document, BLOCK_VALUE, "cause", cause);
    Str counts = tally(arena, analysis);
    document_add(document, BLOCK_VALUE, "tally", text_cell(counts));
    Text lead = {.arena = arena};
    add_sentence(&lead, cause.text);
    if (analysis->gates.len > 1 || !story->deciding || !lead.len || has_damage(analysis))
        add_sentence(&lead, counts);
    cause.text = text_str(&lead);
    document_add(document, BLOCK_PARAGRAPH, "lead", cause);
    document_add(document, BLOCK_PARAGRAPH, "next", text_cell(next_sentences(story)));
}

static size_t count_open_gates(const Analysis *analysis) {
    size_t count = 0;
    EACH (const GateResult, result, analysis->gates)
        count += result->verdict != VERDICT_PASS;
    return count;
}

// By row: whether it is among the first `most` gates that did not pass.
static bool *open_gate_rows(Arena *arena, const VerdictTables *tables, size_t most) {
    bool *is_chosen = NEW_ARRAY(arena, bool, tables->gate_rows.len);
    for (size_t row = 0, chosen = 0; row < tables->gate_rows.len && chosen < most; row++) {
        is_chosen[row] = tables->gate_rows.items[row]->verdict != VERDICT_PASS;
        chosen += is_chosen[row];
    }
    return is_chosen;
}

VerdictTables report_verdict(Document *document, const Analysis *analysis, bool is_strict) {
    Story story = story_of(document->arena, analysis);
    document_add(document, BLOCK_VALUE, "verdict",
                 text_cell(str(VERDICT_NAMES[analysis->verdict])));
    document_add(document, BLOCK_VALUE, "passed",
                 text_cell(analysis->verdict == VERDICT_PASS ? S("yes") : S("")));
    add_story(document, &story);

    VerdictTables tables = {0};
    add_gates(document, analysis, &tables);
    size_t open = count_open_gates(analysis);
    bool shows_changes = story.leading && story.leading->has_rows &&
                         analysis->verdict != VERDICT_PASS &&
                         analysis->verdict != VERDICT_NO_DATA && tells_of_split(&story);
    size_t focused = min_size(open, shows_changes ? FOCUS_GATES_BESIDE_CHANGES : FOCUS_ROWS);
    document_extract_chosen(document, "open_gates", tables.gates,
                            open_gate_rows(document->arena, &tables, open));
    document_extract_chosen(document, "focus_gates", tables.gates,
                            open_gate_rows(document->arena, &tables, focused));
    if (shows_changes)
        tables.changes = report_focus_changes(document, story.leading, FOCUS_ROWS - focused);
    add_checks(document, analysis, is_strict);
    return tables;
}

static bool has_rows(const Table *table) {
    return table && table_rows(table);
}

void report_highlights(Document *document, const Analysis *analysis, const VerdictTables *tables,
                       const Table *scenarios) {
    Arena *arena = document->arena;
    Story story = story_of(arena, analysis);
    const Finding *finding = story_finding(&story);
    size_t shown_scenarios = 0;
    const bool *is_shown = NEW_ARRAY(arena, bool, tables->gate_rows.len);
    bool has_passed = analysis->verdict == VERDICT_PASS;
    if (!has_passed && has_rows(scenarios)) {
        shown_scenarios = FOCUS_ROWS;
        document_extract(document, "highlights", scenarios, 0, shown_scenarios);
    } else if (!has_passed && count_open_gates(analysis) > (story.deciding ? 1 : 0)) {
        is_shown = open_gate_rows(arena, tables, FOCUS_ROWS);
        document_extract_chosen(document, "highlights", tables->gates, is_shown);
    } else if (has_rows(tables->changes) && !(finding && finding->causes.len)) {
        document_extract(document, "highlights", tables->changes, 0, FOCUS_ROWS);
    }
    if (has_rows(scenarios))
        document_extract(document, "more_scenarios", scenarios, shown_scenarios, SIZE_MAX);
    if (!has_rows(tables->gates))
        return;
    // A suite's one gate fails in the scenarios that are listed, and with the same figures.
    bool scenarios_tell =
        has_rows(scenarios) && story.deciding && analysis->settings->rules->gates.len == 1;
    bool *is_left = NEW_ARRAY(arena, bool, tables->gate_rows.len);
    for (size_t row = 0; row < tables->gate_rows.len; row++)
        is_left[row] =
            !is_shown[row] &&
            !(scenarios_tell && tables->gate_rows.items[row]->verdict >= VERDICT_NO_DATA);
    document_extract_chosen(document, "more_gates", tables->gates, is_left);
}

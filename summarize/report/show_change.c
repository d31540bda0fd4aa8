// How one function changed between two profiles, and each of its callers and callees.
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

static Table *change_table(Document *document, const View *shown, const char *name, Str title) {
    Table *table = document_table(document, name, title, HEADINGS("", "Before", "After"));
    table->headings.items[0] = cost_heading(document->arena, "Change", shown);
    return table;
}

static void add_change(Table *table, const View *shown, double before, double after) {
    table_put(table, "change", cost_change_cell(shown, cost_difference(before, after)));
    table_put(table, "before", cost_cell(shown, before));
    table_put(table, "after", cost_cell(shown, after));
}

static void add_links(Document *document, const View *shown, const View *const *views,
                      const FunctionDiff *function, Direction direction, size_t limit) {
    const char *name = direction == CALLERS ? "callers" : "callees";
    LinkDiffs links = diff_links(document->arena, views, function, direction);
    Table *table =
        change_table(document, shown, name, direction == CALLERS ? S("Callers") : S("Callees"));
    table_heading(table, S("Calls before"));
    table_heading(table, S("Calls after"));
    table_heading(table, S("Function"));
    table->list = json_add_array(document->json, name);
    for (size_t i = 0; i < limited(links.len, limit); i++) {
        const LinkDiff *link = &links.items[i];
        add_change(table, shown, link->sides[SIDE_BEFORE].cost, link->sides[SIDE_AFTER].cost);
        table_put(table, "calls_before", count_cell(shown->metric, link->sides[SIDE_BEFORE].calls));
        table_put(table, "calls_after", count_cell(shown->metric, link->sides[SIDE_AFTER].calls));
        table_add(table, name_cell(function_label(document->arena, link->name)));
        json_add_frame(table->object, link->name);
    }
    if (!links.len)
        document_paragraph(document, "none", "It has no %s with any cost.", name);
    report_left_out(document, links.len, limit, direction == CALLERS ? "caller" : "callee");
}

static void add_function(Document *document, const View *shown, const FunctionDiff *diff) {
    Table *table = change_table(document, shown, "function", S(""));
    table_heading(table, S("Cost"));
    table_heading(table, S("Function"));
    Cell label = name_cell(function_label(document->arena, diff->name));
    add_change(table, shown, diff->inclusive[SIDE_BEFORE], diff->inclusive[SIDE_AFTER]);
    table_add(table, text_cell(S("inclusive")));
    table_add(table, label);
    add_change(table, shown, diff->self[SIDE_BEFORE], diff->self[SIDE_AFTER]);
    table_add(table, text_cell(S("self")));
    table_add(table, label);
    describe_function_diff(json_add_object(document->json, "function"), diff);
}

void report_show_change(Document *document, const OpenProfile *before, const OpenProfile *after,
                        FunctionDiffs matches, size_t limit) {
    const View *views[] = {before->ruled.view, after->ruled.view};
    const View *shown = pair_view(before, after);
    describe_pair(document, before, after, "Cost");
    add_function(document, shown, &matches.items[0]);
    add_links(document, shown, views, matches.items, CALLERS, limit);
    add_links(document, shown, views, matches.items, CALLEES, limit);
    Table *others =
        change_table(document, shown, "other_matches", S("Other matches, by inclusive cost"));
    table_heading(others, S("Function"));
    Json *list = json_add_array(document->json, "other_matches");
    for (size_t i = 0; i < limited(matches.len - 1, limit); i++) {
        const FunctionDiff *diff = &matches.items[i + 1];
        add_change(others, shown, diff->inclusive[SIDE_BEFORE], diff->inclusive[SIDE_AFTER]);
        table_add(others, name_cell(function_label(document->arena, diff->name)));
        describe_function_diff(json_add_object(list, NULL), diff);
    }
    report_left_out(document, matches.len - 1, limit, "matching function");
    report_pair_doubts(document, before, after);
}

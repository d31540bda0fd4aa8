// Functions by cost, and one function's callers and callees.
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

static Table *function_table(Document *document, const View *view, const char *name, Str title) {
    bool counts_allocations = view->metric->events.len > 0;
    Table *table = document_table(document, name, title, HEADINGS("Self", ""));
    table_heading(table, cost_heading(document->arena, "Self", view->metric));
    table_heading(table, S("Inclusive"));
    table_heading(table, cost_heading(document->arena, "Inclusive", view->metric));
    if (view->metric->unit == UNIT_COUNT) {
        table->headings.items[0] = S("Self %");
        table->headings.items[3] = S("Inclusive %");
    }
    table_heading(table, counts_allocations ? S("Allocations") : S("Calls"));
    table_heading(table, counts_allocations ? S("Average") : S("Per call"));
    table_heading(table, S(""));
    table_heading(table, S("Function"));
    table_heading(table, S("Module"));
    return table;
}

static void describe_function(Json *object, const View *view, const Function *function) {
    json_add_frame(object, function->name);
    json_add_number(object, "self", function->self);
    json_add_number(object, "inclusive", function->inclusive);
    json_add_number(object, "self_pct", view_share_pct(view, function->self));
    json_add_number(object, "inclusive_pct", view_share_pct(view, function->inclusive));
    json_add_number(object, "calls", function->calls);
    json_add_number(object, "per_call", cost_per_call(view, function));
}

static void add_function(Table *table, Json *list, const View *view, const Function *function,
                         bool is_flagged) {
    const Metric *metric = view->metric;
    bool has_amounts = metric->unit != UNIT_PERCENT;
    table_add(table, percent_cell(view_share_pct(view, function->self)));
    table_add(table, bar_cell(view_share_pct(view, function->self)));
    table_add(table, cost_cell(metric, has_amounts ? function->self : NAN));
    table_add(table, percent_cell(view_share_pct(view, function->inclusive)));
    table_add(table, cost_cell(metric, has_amounts ? function->inclusive : NAN));
    table_add(table, count_cell(metric, function->calls));
    table_add(table, per_call_cell(cost_per_call(view, function)));
    table_add(table, toned_cell(is_flagged ? S("ABOVE") : S(""), TONE_BAD));
    table_add(table, name_cell(function->name.symbol));
    table_add(table, name_cell(path_base(function->name.module)));
    if (list)
        describe_function(json_add_object(list, NULL), view, function);
}

void report_watches(Document *document, const OpenProfile *opened) {
    const View *view = opened->ruled.view;
    const Rules *rules = opened->ruled.matcher->rules;
    Json *watches = rules->watches.len ? json_add_array(document->json, "watches") : NULL;
    EACH (const Watch, watch, rules->watches) {
        Ids watched = watched_functions(document->arena, &opened->ruled, watch);
        Table *table = function_table(document, view, "watch", watch->title);
        Json *object = json_add_object(watches, NULL);
        json_add_text(object, "title", watch->title);
        Json *list = json_add_array(object, "functions");
        for (size_t i = 0; i < limited(watched.len, watch->top); i++) {
            const Function *function = &view->functions.items[watched.items[i]];
            add_function(
                table, list, view, function,
                reaches_flag(view_share_pct(view, fmax(function->inclusive, function->self)),
                             watch->flag_pct));
        }
    }
}

void report_top(Document *document, const OpenProfile *opened, RankOrder order, size_t limit) {
    const View *view = opened->ruled.view;
    describe_profile(document, opened);
    report_watches(document, opened);
    bool lists_all = limit == 0 && !view->options.kept_threads && !view->options.skipped;
    Ids ranked = rank_functions(document->arena, view, order, lists_all);
    Table *table =
        function_table(document, view, "functions",
                       opened->ruled.matcher->rules->watches.len ? S("All functions") : S(""));
    Json *list = json_add_array(document->json, "functions");
    for (size_t i = 0; i < limited(ranked.len, limit); i++)
        add_function(table, list, view, &view->functions.items[ranked.items[i]], false);
    if (view->unlisted > 0 && !view->options.kept_threads)
        add_function(table, list, view,
                     &(Function){.name = {.symbol = S("(unlisted)")},
                                 .self = view->unlisted,
                                 .inclusive = NAN,
                                 .calls = NAN},
                     false);
    report_left_out(document, ranked.len, limit, "function");
    report_doubts(document, opened->doubts);
}

static void add_links(Document *document, const View *view, const FunctionDiff *function,
                      Direction direction, size_t limit) {
    const char *name = direction == CALLERS ? "callers" : "callees";
    LinkDiffs links =
        diff_links(document->arena, (const View *[]){view, view}, function, direction);
    Table *table =
        document_table(document, name, direction == CALLERS ? S("Callers") : S("Callees"),
                       HEADINGS("Of the total", ""));
    table_heading(table, cost_heading(document->arena, "Cost", view->metric));
    table_heading(table, S("Calls"));
    table_heading(table, S("Function"));
    Json *list = json_add_array(document->json, name);
    for (size_t i = 0; i < limited(links.len, limit); i++) {
        Link link = links.items[i].sides[0];
        FrameName other = links.items[i].name;
        table_add(table, percent_cell(view_share_pct(view, link.cost)));
        table_add(table, bar_cell(view_share_pct(view, link.cost)));
        table_add(table, cost_cell(view->metric, link.cost));
        table_add(table, count_cell(view->metric, link.calls));
        table_add(table, name_cell(function_label(document->arena, other)));
        Json *object = json_add_object(list, NULL);
        json_add_frame(object, other);
        json_add_number(object, "value", link.cost);
        json_add_number(object, "calls", link.calls);
    }
    if (!links.len)
        document_paragraph(document, "none", "It has no %s with any cost.", name);
    report_left_out(document, links.len, limit, direction == CALLERS ? "caller" : "callee");
}

void report_show(Document *document, const OpenProfile *opened, FunctionDiffs matches,
                 size_t limit) {
    const View *view = opened->ruled.view;
    const Function *function = &view->functions.items[matches.items->functions[0]];
    describe_profile(document, opened);
    add_function(function_table(document, view, "function", S("")), NULL, view, function, false);
    describe_function(json_add_object(document->json, "function"), view, function);
    add_links(document, view, matches.items, CALLERS, limit);
    add_links(document, view, matches.items, CALLEES, limit);
    report_function_lines(document, view, matches.items->functions[0], limit);
    Table *others = function_table(document, view, "other_matches", S("Other matches"));
    Json *list = json_add_array(document->json, "other_matches");
    for (size_t i = 0; i < limited(matches.len - 1, limit); i++)
        add_function(others, list, view, &view->functions.items[matches.items[i + 1].functions[0]],
                     false);
    report_left_out(document, matches.len - 1, limit, "matching function");
    report_doubts(document, opened->doubts);
}

// Functions by cost, and one function's callers and callees.
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

static Table *function_table(Document *document, const View *view, const char *name, Str title) {
    bool counts_allocations = view->metric->events.len > 0;
    Table *table = document_table(document, name, title, HEADINGS("Self", ""));
    table_heading(table, cost_heading(document->arena, "Self", view));
    table_heading(table, S("Inclusive"));
    table_heading(table, cost_heading(document->arena, "Inclusive", view));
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

// A profile in percent has no amounts beside its shares.
static Cell amount_cell(const View *view, double cost) {
    Cell cell = cost_cell(view, cost);
    cell.number = view->metric->unit == UNIT_PERCENT ? NAN : cell.number;
    return cell;
}

static void add_function(Table *table, const View *view, const Function *function,
                         bool is_flagged) {
    table_put(table, "self_pct", percent_cell(view_share_pct(view, function->self)));
    table_add(table, bar_cell(view_share_pct(view, function->self)));
    table_put(table, "self", amount_cell(view, function->self));
    table_put(table, "inclusive_pct", percent_cell(view_share_pct(view, function->inclusive)));
    table_put(table, "inclusive", amount_cell(view, function->inclusive));
    table_put(table, "calls", count_cell(view->metric, function->calls));
    table_put(table, "per_call", per_call_cell(cost_per_call(view, function)));
    table_add(table, toned_cell(is_flagged ? S("ABOVE") : S(""), TONE_BAD));
    table_add(table, name_cell(function->name.symbol));
    table_add(table, name_cell(path_base(function->name.module)));
    json_add_frame(table->object, function->name);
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
        table->list = json_add_array(object, "functions");
        for (size_t i = 0; i < limited(watched.len, watch->top); i++) {
            const Function *function = &view->functions.items[watched.items[i]];
            add_function(
                table, view, function,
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
    table->list = json_add_array(document->json, "functions");
    for (size_t i = 0; i < limited(ranked.len, limit); i++)
        add_function(table, view, &view->functions.items[ranked.items[i]], false);
    if (view->unlisted > 0 && !view->options.kept_threads)
        add_function(table, view,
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
        document_listing(document, name, direction == CALLERS ? S("Callers") : S("Callees"),
                         HEADINGS("Of the total", ""));
    table_heading(table, cost_heading(document->arena, "Cost", view));
    table_heading(table, S("Calls"));
    table_heading(table, S("Function"));
    for (size_t i = 0; i < limited(links.len, limit); i++) {
        Link link = links.items[i].sides[0];
        FrameName other = links.items[i].name;
        table_add(table, percent_cell(view_share_pct(view, link.cost)));
        table_add(table, bar_cell(view_share_pct(view, link.cost)));
        table_put(table, "value", cost_cell(view, link.cost));
        table_put(table, "calls", count_cell(view->metric, link.calls));
        table_add(table, name_cell(function_label(document->arena, other)));
        json_add_frame(table->object, other);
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
    Table *own = function_table(document, view, "function", S(""));
    own->object = json_add_object(document->json, "function");
    add_function(own, view, function, false);
    add_links(document, view, matches.items, CALLERS, limit);
    add_links(document, view, matches.items, CALLEES, limit);
    report_function_lines(document, view, matches.items->functions[0], limit);
    Table *others = function_table(document, view, "other_matches", S("Other matches"));
    others->list = json_add_array(document->json, "other_matches");
    for (size_t i = 0; i < limited(matches.len - 1, limit); i++)
        add_function(others, view, &view->functions.items[matches.items[i + 1].functions[0]],
                     false);
    report_left_out(document, matches.len - 1, limit, "matching function");
    report_doubts(document, opened->doubts);
}

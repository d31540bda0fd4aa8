// The change of each function between two profiles.
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

static void add_row(Table *table, const View *view, const FunctionDiff *diff) {
    table_add(table, cost_change_cell(view, diff->change));
    table_add(table, cost_cell(view, diff->self[0]));
    table_add(table, cost_cell(view, diff->self[1]));
    table_add(table, change_cell(diff->change_pp, 2, " pp"));
    table_add(table, percent_cell(diff->self_pct[0]));
    table_add(table, percent_cell(diff->self_pct[1]));
    table_add(table, cost_change_cell(view, diff->inclusive_change));
    table_add(table, name_cell(function_label(table->arena, diff->name)));
}

void describe_function_diff(Json *object, const FunctionDiff *diff) {
    json_add_frame(object, diff->name);
    json_add_number(object, "before", diff->self[0]);
    json_add_number(object, "after", diff->self[1]);
    json_add_number(object, "change", diff->change);
    json_add_number(object, "before_pct", diff->self_pct[0]);
    json_add_number(object, "after_pct", diff->self_pct[1]);
    json_add_number(object, "change_pp", diff->change_pp);
    json_add_number(object, "inclusive_before", diff->inclusive[0]);
    json_add_number(object, "inclusive_after", diff->inclusive[1]);
}

void describe_pair(Document *document, const OpenProfile *before, const OpenProfile *after,
                   const char *shown) {
    Arena *arena = document->arena;
    const View *view = pair_view(before, after);
    const Metric *metric = view->metric;
    double from = before->ruled.view->total, to = after->ruled.view->total,
           change_pct = percent_of(cost_difference(from, to), from);
    Str change =
        isnan(change_pct) ? S("from zero") : number_text(arena, change_cell(change_pct, 2, "%"));
    Str headline =
        format(arena, "%.*s: %.*s -> %.*s", ARG(change),
               ARG(number_text(arena, cost_cell(view, from))), ARG(cost_phrase(arena, view, to)));
    if (after->thread_filter.len)
        headline = format(arena, "%.*s in threads matching " NAME, ARG(headline),
                          ARG(after->thread_filter));
    document_add(document, BLOCK_HEADLINE, "headline", text_cell(headline));
    Str caveat =
        S(" Two sampled profiles cannot tell a change from noise; repeated runs in a report can.");
    if (metric->traits & METRIC_EXACT)
        caveat = S("");
    else if (before->pooled && after->pooled)
        caveat = S(" These are arithmetic means; the report tells a change from noise.");
    document_paragraph(document, "files", "%s in " NAME " (before) and " NAME " (after).%.*s",
                       shown, ARG(before->input->path), ARG(after->input->path), ARG(caveat));
    json_add_text(document->json, "metric", metric->name);
    json_add_text(document->json, "unit", str(UNIT_NAMES[metric->unit]));
    json_add_number(document->json, "before", from);
    json_add_number(document->json, "after", to);
    json_add_number(document->json, "change_pct", change_pct);
    describe_pooling(document, before, "Before", "pooled_before");
    describe_pooling(document, after, "After", "pooled_after");
}

void report_pair_doubts(Document *document, const OpenProfile *before, const OpenProfile *after) {
    Doubts doubts = {0};
    PUSH_ALL(document->arena, &doubts, before->doubts);
    EACH (const Doubt, item, after->doubts)
        doubt_copy(document->arena, &doubts, item, item->key, item->file);
    if (before->ruled.view->unlisted > 0 || after->ruled.view->unlisted > 0)
        doubt_add(document->arena, &doubts, DOUBT_READING, (RunKey){0}, S(""),
                  "where a report does not list a function, it shows as 0 and its cost is in " CODE(
                      "(unlisted)"));
    report_doubts(document, doubts);
}

void report_diff(Document *document, const OpenProfile *before, const OpenProfile *after,
                 bool by_share, size_t limit) {
    Arena *arena = document->arena;
    const View *view = pair_view(before, after);
    describe_pair(document, before, after, "Self cost");
    FunctionDiffs diffs = diff_functions(arena, before->ruled.view, after->ruled.view, by_share);
    Table *table = document_table(document, "functions", S(""),
                                  HEADINGS("", "Before", "After", "Share change", "Share before",
                                           "Share after", "Inclusive change", "Function"));
    table->headings.items[0] = cost_heading(arena, "Change", view);
    Json *list = json_add_array(document->json, "functions");
    for (size_t i = 0; i < limited(diffs.len, limit); i++)
        describe_function_diff(json_add_object(list, NULL), &diffs.items[i]);
    size_t changed = 0;
    EACH (const FunctionDiff, diff, diffs) {
        bool has_changed = diff->change != 0 || (by_share && fabs(diff->change_pp) > 0);
        changed += has_changed;
        if (table_rows(table) < limited(changed, limit))
            add_row(table, view, diff);
    }
    if (!changed)
        document_paragraph(document, "none", "No function's self cost changed.");
    report_left_out(document, changed, limit, "changed function");
    report_pair_doubts(document, before, after);
}

// The report of `profsum samply`, whose keys and sections scripts already rely on.
#include "summarize/measure/threads.h"
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

static void add_counts(Document *document, const View *view) {
    Arena *arena = document->arena;
    double resolved = resolved_cost(view), unresolved = view->total - resolved;
    ThreadCosts threads = rank_threads(arena, view);
    json_add_number(document->json, "total_samples", view->total);
    json_add_number(document->json, "resolved_samples", resolved);
    json_add_number(document->json, "unresolved_samples", unresolved);
    Json *by_thread = json_add_object(document->json, "threads");
    Cells *lines = &document_add(document, BLOCK_LIST, "counts", (Cell){0})->items;
    PUSH(arena, lines,
         text_cell(format(arena, "samples: %.0f, resolved stacks: %.0f, unresolved stacks: %.0f",
                          view->total, resolved, unresolved)));
    PUSH(arena, lines, text_cell(S("threads:")));
    EACH (const ThreadCost, thread, threads) {
        Str name = thread->name.len ? thread->name : S("<unnamed>");
        PUSH(arena, lines,
             text_cell(format(arena, NAME ": %.0f (%.2f%%)", ARG(name), thread->cost,
                              view_share_pct(view, thread->cost))));
        LAST(*lines)->is_indented = true;
        json_add_number(by_thread, str_copy(arena, printable(arena, name)).data, thread->cost);
    }
}

static void add_ranking(Document *document, const View *view, RankOrder order, size_t limit) {
    Arena *arena = document->arena;
    const char *key = order == BY_SELF ? "leaf" : "inclusive";
    Table *table = document_table(document, key, format(arena, "Top %s functions", key),
                                  HEADINGS("rank", "samples", "pct", "function"));
    Json *list = json_add_array(document->json, key);
    Ids ranked = rank_functions(arena, view, order, false);
    for (size_t i = 0; i < limited(ranked.len, limit); i++) {
        const Function *function = &view->functions.items[ranked.items[i]];
        double cost = order == BY_SELF ? function->self : function->inclusive;
        if (cost == 0)
            break;
        FrameName name = function->name;
        Str label = name.from_sidecar
                        ? format(arena, "%.*s [%.*s]", ARG(name.symbol), ARG(name.module))
                        : name.symbol;
        table_add(table, number_cell((double)i + 1, 0, NULL));
        table_add(table, number_cell(cost, 0, NULL));
        table_add(table, percent_cell(view_share_pct(view, cost)));
        table_add(table, name_cell(label));
        Json *object = json_add_object(list, NULL);
        json_add_text(object, "function", label);
        json_add_number(object, "samples", cost);
        json_add_number(object, "percent", round(view_share_pct(view, cost) * 100) / 100);
    }
}

void report_samply(Document *document, const OpenProfile *opened, size_t limit) {
    add_counts(document, opened->ruled.view);
    add_ranking(document, opened->ruled.view, BY_SELF, limit);
    add_ranking(document, opened->ruled.view, BY_INCLUSIVE, limit);
    report_doubts(document, opened->doubts);
}

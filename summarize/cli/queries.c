#include "summarize/cli/queries.h"

bool add_flame(Invocation *invocation, Document *document, const OpenProfile *opened,
               size_t count) {
    if (!document->wants_charts)
        return true;
    Rules defaults = {0};
    bool has_buckets = invocation->rules.bucket_rules.len > 0;
    bool ok = has_buckets || load_rule_set(&defaults, (Strs){0}, (Strs){0}, RULES_WITH_BUCKETS,
                                           &invocation->error);
    Matcher matcher = matcher_new(&defaults, &invocation->error);
    RuledView sorted[2];
    for (size_t i = 0; ok && i < count; i++) {
        const View *view = opened[i].ruled.view;
        sorted[i] = has_buckets ? opened[i].ruled
                                : ruled_view(&matcher.arena, &matcher, view->profile, view->metric,
                                             NULL, false);
    }
    if (ok)
        report_profile_flame(document, opened, sorted, count);
    matcher_free(&matcher);
    rules_free(&defaults);
    return !failed(&invocation->error);
}

static bool require_callers(Invocation *invocation, const OpenProfile *opened) {
    return view_has_callers(opened->ruled.view) ||
           FAIL_AT(&invocation->error, opened->input->path, 0,
                   "the profile has neither stacks nor calls; with perf, use `perf script`");
}

// As `top --sort inclusive` ranks the second profile, and then what only the first one has.
static int compare_by_later_cost(const void *a, const void *b) {
    const FunctionDiff *x = a, *y = b;
    int order = ORDER(y->inclusive[1], x->inclusive[1]);
    order = order ? order : ORDER(y->self[1], x->self[1]);
    if (!order && x->inclusive[1] == 0)
        order = ORDER(y->inclusive[0], x->inclusive[0]);
    return order ? order : compare_frame_names(x->name, y->name);
}

bool show_function(Invocation *invocation, const OpenProfile *opened, size_t count,
                   const char *symbol, size_t rank, size_t limit, Document *document) {
    Arena *arena = &invocation->arena;
    const OpenProfile *from = opened, *to = &opened[count - 1];
    const Pattern *pattern;
    if (!require_callers(invocation, from) || !require_callers(invocation, to) ||
        !pattern_from_flag(arena, "--symbol", symbol, &pattern, &invocation->error))
        return false;
    FunctionDiffs all = diff_functions(arena, from->ruled.view, to->ruled.view, false);
    FunctionDiffs ranked = {0}, matches = {0};
    EACH (const FunctionDiff, diff, all)
        if (!isnan(diff->inclusive_change)) // unlisted cost is no function
            PUSH(arena, &ranked, *diff);
    SORT(ranked, compare_by_later_cost);
    for (size_t i = 0; i < ranked.len; i++)
        if (pattern ? pattern_matches(pattern, &to->ruled.matcher->searcher,
                                      ranked.items[i].name.symbol)
                    : i + 1 == rank)
            PUSH(arena, &matches, ranked.items[i]);
    Str path = count == 1 ? opened->input->path : S("");
    if (!matches.len && pattern)
        return FAIL_AT(&invocation->error, path, 0, "no function with any cost matches " NAME,
                       ARG(pattern->spelled));
    if (!matches.len)
        return FAIL_AT(&invocation->error, path, 0,
                       "there is no rank %zu; the ranks run from 1 to %zu", rank, ranked.len);
    if (count == 1)
        report_show(document, opened, matches, limit);
    else
        report_show_change(document, from, to, matches, limit);
    return true;
}

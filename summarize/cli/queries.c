#include "summarize/cli/queries.h"

#include "summarize/report/charts.h"

// The profile under rules that have buckets. `defaults` is an invocation of its own, since an
// invocation has one set of rules.
static bool sort_into_buckets(Invocation *defaults, const OpenProfile *opened, RuledView *sorted) {
    *sorted = opened->ruled;
    if (sorted->matcher->rules->bucket_rules.len)
        return true;
    if (!defaults->matcher.rules && !load_rules(defaults, (Strs){0}, RULES_WITH_BUCKETS))
        return false;
    const View *view = opened->ruled.view;
    *sorted =
        ruled_view(&defaults->arena, &defaults->matcher, view->profile, view->metric, NULL, false);
    return true;
}

static bool finish(Invocation *invocation, Invocation *defaults) {
    bool ok =
        !failed(&defaults->error) || FAIL(&invocation->error, "%.*s", ARG(defaults->error.message));
    invocation_free(defaults);
    return ok;
}

bool add_profile_flame(Invocation *invocation, Document *document, const OpenProfile *opened) {
    Invocation defaults = {0};
    RuledView sorted;
    if (document->wants_charts && sort_into_buckets(&defaults, opened, &sorted))
        report_profile_flame(document, opened->ruled.view, &sorted);
    return finish(invocation, &defaults);
}

static bool add_diff_flame(Invocation *invocation, Document *document, const OpenProfile *before,
                           const OpenProfile *after) {
    Invocation defaults = {0};
    RuledView sorted_before, sorted_after;
    if (document->wants_charts && sort_into_buckets(&defaults, before, &sorted_before) &&
        sort_into_buckets(&defaults, after, &sorted_after))
        report_diff_flame(document, before->ruled.view, &sorted_before, after->ruled.view,
                          &sorted_after);
    return finish(invocation, &defaults);
}

static bool require_callers(Invocation *invocation, const OpenProfile *opened) {
    return view_has_callers(opened->ruled.view) ||
           FAIL_AT(&invocation->error, opened->input->path, 0,
                   "the profile has neither stacks nor calls; with perf, use `perf script`");
}

static bool refuse_choice(Invocation *invocation, Str path, const Pattern *pattern, size_t rank,
                          size_t ranks) {
    if (pattern)
        return FAIL_AT(&invocation->error, path, 0, "no function with any cost matches " NAME,
                       ARG(pattern->spelled));
    return FAIL_AT(&invocation->error, path, 0, "there is no rank %zu; the ranks run from 1 to %zu",
                   rank, ranks);
}

bool show_function(Invocation *invocation, const OpenProfile *opened, const char *symbol,
                   size_t rank, size_t limit, Document *document) {
    const View *view = opened->ruled.view;
    Str path = opened->input->path;
    const Pattern *pattern;
    if (!require_callers(invocation, opened) ||
        !pattern_from_flag(&invocation->arena, "--symbol", symbol, &pattern, &invocation->error))
        return false;
    Ids ranked = rank_functions(&invocation->arena, view, BY_INCLUSIVE, false), matches = {0};
    for (size_t i = 0; i < ranked.len; i++)
        if (pattern ? pattern_matches(pattern, &opened->ruled.matcher->searcher,
                                      view->functions.items[ranked.items[i]].name.symbol)
                    : i + 1 == rank)
            PUSH(&invocation->arena, &matches, ranked.items[i]);
    if (!matches.len)
        return refuse_choice(invocation, path, pattern, rank, ranked.len);
    report_show(document, opened, matches, limit);
    return true;
}

// A perf script that is weighted by cycles can still be compared with folded stacks, by samples.
static bool shares_only_samples(const Profile *before, const Profile *after) {
    const Metric *usual = profile_default_metric(before);
    return !(usual->traits & METRIC_CPU_CLOCK) && !profile_find_metric(after, usual->name) &&
           profile_find_metric(before, S("samples")) && profile_find_metric(after, S("samples"));
}

// Opens both on the metric that the options name, or on the first one's default.
static bool open_pair(Invocation *invocation, Operand before, Operand after,
                      const ProfileOptions *options, OpenProfile *from, OpenProfile *to) {
    ProfileOptions same = *options;
    if (!same.metric && shares_only_samples(before.input->profile, after.input->profile))
        same.metric = "samples";
    if (!open_operand(invocation, before, &same, from))
        return false;
    const Metric *metric = from->ruled.view->metric;
    same.metric = metric->traits & METRIC_CPU_CLOCK ? "cpu" : metric->name.data;
    if (!open_operand(invocation, after, &same, to))
        return false;
    return metric->unit == to->ruled.view->metric->unit ||
           FAIL(&invocation->error,
                "the files count " NAME " in different units; choose another --metric",
                ARG(metric->name));
}

bool diff_profiles(Invocation *invocation, Operand before, Operand after,
                   const ProfileOptions *options, bool by_share, Document *document) {
    OpenProfile from, to;
    if (!open_pair(invocation, before, after, options, &from, &to))
        return false;
    report_diff(document, &from, &to, by_share, options->limit);
    return add_diff_flame(invocation, document, &from, &to);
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

bool show_change(Invocation *invocation, Operand before, Operand after,
                 const ProfileOptions *options, const char *symbol, size_t rank,
                 Document *document) {
    Arena *arena = &invocation->arena;
    OpenProfile from, to;
    const Pattern *pattern;
    if (!open_pair(invocation, before, after, options, &from, &to) ||
        !require_callers(invocation, &from) || !require_callers(invocation, &to) ||
        !pattern_from_flag(&invocation->arena, "--symbol", symbol, &pattern, &invocation->error))
        return false;
    FunctionDiffs all = diff_functions(arena, from.ruled.view, to.ruled.view, false);
    FunctionDiffs ranked = {0}, matches = {0};
    EACH (const FunctionDiff, diff, all)
        if (!isnan(diff->inclusive_change)) // unlisted cost is no function
            PUSH(arena, &ranked, *diff);
    SORT(ranked, compare_by_later_cost);
    for (size_t i = 0; i < ranked.len; i++)
        if (pattern
                ? pattern_matches(pattern, &to.ruled.matcher->searcher, ranked.items[i].name.symbol)
                : i + 1 == rank)
            PUSH(arena, &matches, ranked.items[i]);
    if (!matches.len)
        return refuse_choice(invocation, S(""), pattern, rank, ranked.len);
    report_show_change(document, &from, &to, matches, options->limit);
    return true;
}

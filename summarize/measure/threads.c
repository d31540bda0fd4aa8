#include "summarize/measure/threads.h"

static int compare_threads(const void *a, const void *b) {
    const ThreadCost *x = a, *y = b;
    return x->cost != y->cost ? ORDER(y->cost, x->cost) : str_compare(x->name, y->name);
}

ThreadCosts rank_threads(Arena *arena, const View *view) {
    const Profile *profile = view->profile;
    double *costs = NEW_ARRAY(arena, double, profile->threads.strings.len);
    for (size_t row = 0; row < view->metric->self.len; row++) {
        double *cost = &costs[profile->rows.items[row].thread];
        if (view->frame_of_row[row] != NO_ID)
            *cost = metric_combine(view->metric, *cost, view->metric->self.items[row]);
    }
    ThreadCosts threads = {0};
    for (uint32_t i = 0; i < profile->threads.strings.len; i++)
        if (costs[i] != 0)
            PUSH(arena, &threads, (ThreadCost){interned(&profile->threads, i), costs[i]});
    SORT(threads, compare_threads);
    return threads;
}

double resolved_cost(const View *view) {
    SCRATCH(scratch);
    bool *named = NEW_ARRAY(&scratch, bool, view->functions.len);
    for (size_t i = 0; i < view->functions.len; i++) {
        FrameName name = view->functions.items[i].name;
        named[i] = name.from_sidecar || (name.kind != FRAME_KERNEL && name.module.len &&
                                         !symbol_is_unresolved(name.symbol));
    }
    return view_inclusive_union(view, named).low;
}

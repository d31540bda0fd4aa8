#include "summarize/measure/ranking.h"

// Larger first. NaNs tie, as they fill a whole column or none of it.
static int compare_costs(double a, double b) {
    return ORDER(b, a);
}

typedef struct {
    const View *view;
    RankOrder order;
    const CallTree *tree;
} Ranking;

static int compare_functions(const void *a, const void *b, void *context) {
    const Ranking *ranking = context;
    const Function *x = &ranking->view->functions.items[*(const uint32_t *)a];
    const Function *y = &ranking->view->functions.items[*(const uint32_t *)b];
    int self = compare_costs(x->self, y->self),
        inclusive = compare_costs(x->inclusive, y->inclusive);
    int order =
        ranking->order == BY_SELF ? (self ? self : inclusive) : (inclusive ? inclusive : self);
    return order ? order : compare_frame_names(x->name, y->name);
}

Ids rank_functions(Arena *arena, const View *view, RankOrder order, bool keeps_absent) {
    Ids ranked = {0};
    for (uint32_t i = 0; i < view->functions.len; i++)
        if (keeps_absent || function_is_present(&view->functions.items[i]))
            PUSH(arena, &ranked, i);
    SORT_WITH(ranked, compare_functions, (&(Ranking){view, order, NULL}));
    return ranked;
}

Ids watched_functions(Arena *arena, const RuledView *ruled, const Watch *watch) {
    const View *view = ruled->view;
    Ids watched = {0};
    for (uint32_t i = 0; i < view->functions.len; i++) {
        const Function *function = &view->functions.items[i];
        if (function_is_present(function) &&
            matcher_any(ruled->matcher, watch->whens, &ruled->facts[function->frame]))
            PUSH(arena, &watched, i);
    }
    SORT_WITH(watched, compare_functions, (&(Ranking){view, BY_INCLUSIVE, NULL}));
    return watched;
}

double cost_per_call(const View *view, const Function *function) {
    if (!(function->calls > 0) || view->metric->traits & METRIC_MAXIMUM)
        return NAN;
    return (view->metric->events.len ? function->self : function->inclusive) / function->calls;
}

static int compare_stacks(const void *a, const void *b, void *context) {
    const Ranking *ranking = context;
    const CallNode *nodes = ranking->tree->nodes.items;
    const Function *functions = ranking->view->functions.items;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    int order = compare_costs(nodes[x].self, nodes[y].self);
    for (; !order && x != y; x = nodes[x].parent, y = nodes[y].parent) {
        if (x == NO_ID || y == NO_ID)
            return x == NO_ID ? -1 : 1;
        if (nodes[x].function != nodes[y].function)
            order = compare_frame_names(functions[nodes[x].function].name,
                                        functions[nodes[y].function].name);
    }
    return order;
}

Ids rank_stacks(Arena *arena, const View *view, const CallTree *tree) {
    Ids ranked = {0};
    for (uint32_t i = 0; i < tree->nodes.len; i++)
        if (tree->nodes.items[i].self != 0)
            PUSH(arena, &ranked, i);
    SORT_WITH(ranked, compare_stacks, (&(Ranking){view, BY_SELF, tree}));
    return ranked;
}

Strs stack_names(Arena *arena, const View *view, const CallTree *tree, uint32_t node) {
    Strs names = {0};
    for (; node != NO_ID; node = tree->nodes.items[node].parent)
        PUSH(arena, &names,
             function_label(arena, view->functions.items[tree->nodes.items[node].function].name));
    return names;
}

double cost_difference(double before, double after) {
    bool is_whole = before == floor(before) && after == floor(after);
    return !is_whole && fabs(after - before) < 1e-12 * fabs(after) ? 0 : after - before;
}

static int compare_diffs(const void *a, const void *b, void *context) {
    const FunctionDiff *x = a, *y = b;
    int cost = compare_costs(fabs(x->change), fabs(y->change));
    int share = compare_costs(fabs(x->change_pp), fabs(y->change_pp));
    int order = *(const bool *)context ? (share ? share : cost) : (cost ? cost : share);
    return order ? order : compare_frame_names(x->name, y->name);
}

FunctionDiffs diff_functions(Arena *arena, const View *before, const View *after, bool by_share) {
    const View *views[] = {before, after};
    FunctionDiffs diffs = {0};
    Interner keys = {0};
    Text buffer = {.arena = arena};
    FunctionDiff blank = {
        .functions = {NO_ID, NO_ID},
        .inclusive = {view_has_inclusive(before) ? 0 : NAN, view_has_inclusive(after) ? 0 : NAN}};
    for (size_t side = 0; side < COUNT_OF(views); side++) {
        EACH (const Function, function, views[side]->functions) {
            if (!function_is_present(function))
                continue;
            uint32_t id = intern(arena, &keys, function_key(&buffer, function->name));
            EXTEND(arena, &diffs, (size_t)id + 1, blank);
            diffs.items[id].name = function->name;
            diffs.items[id].functions[side] = (uint32_t)(function - views[side]->functions.items);
            diffs.items[id].self[side] = function->self;
            diffs.items[id].inclusive[side] = function->inclusive;
        }
    }
    if (before->unlisted > 0 || after->unlisted > 0)
        PUSH(arena, &diffs,
             (FunctionDiff){{.symbol = S("(unlisted)")},
                            .self = {before->unlisted, after->unlisted},
                            .inclusive = {NAN, NAN}});
    EACH (FunctionDiff, diff, diffs) {
        for (size_t side = 0; side < COUNT_OF(views); side++)
            diff->self_pct[side] = view_share_pct(views[side], diff->self[side]);
        diff->change = cost_difference(diff->self[0], diff->self[1]);
        diff->inclusive_change = cost_difference(diff->inclusive[0], diff->inclusive[1]);
        diff->change_pp = diff->self_pct[1] - diff->self_pct[0];
    }
    SORT_WITH(diffs, compare_diffs, &by_share);
    return diffs;
}

static int compare_links(const void *a, const void *b) {
    const LinkDiff *x = a, *y = b;
    int order = compare_costs(fabs(x->change), fabs(y->change));
    order = order ? order : compare_costs(x->sides[1].cost, y->sides[1].cost);
    return order ? order : compare_frame_names(x->name, y->name);
}

LinkDiffs diff_links(Arena *arena, const View *const views[2], const FunctionDiff *function,
                     Direction direction) {
    LinkDiffs diffs = {0};
    Interner keys = {0};
    Text buffer = {.arena = arena};
    LinkDiff blank = {.sides = {{0, views[0]->profile->has_stacks ? NAN : 0},
                                {0, views[1]->profile->has_stacks ? NAN : 0}}};
    for (size_t side = 0; side < 2; side++) {
        uint32_t own = function->functions[side];
        const Link *links = own == NO_ID ? NULL : view_links(views[side], own, direction);
        for (size_t i = 0; links && i < views[side]->functions.len; i++) {
            if (links[i].cost == 0 && !(links[i].calls > 0))
                continue;
            FrameName other = views[side]->functions.items[i].name;
            uint32_t id = intern(arena, &keys, function_key(&buffer, other));
            EXTEND(arena, &diffs, (size_t)id + 1, blank);
            diffs.items[id].name = other;
            diffs.items[id].sides[side] = links[i];
        }
    }
    EACH (LinkDiff, diff, diffs)
        diff->change = cost_difference(diff->sides[0].cost, diff->sides[1].cost);
    SORT(diffs, compare_links);
    return diffs;
}

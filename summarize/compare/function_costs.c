#include "summarize/compare/function_costs.h"

// The vectors are by id, and without names, until they are ranked.
typedef struct {
    Arena *arena;
    VEC(StackName) names;
    FunctionCosts costs;
    IdMap call_ids; // by caller and callee
    Ids callers, callees;
} Tally;

static uint32_t call_id(Tally *tally, uint32_t caller, uint32_t callee) {
    uint32_t *id = map_slot(tally->arena, &tally->call_ids, id_pair(caller, callee));
    if (*id == NO_ID) {
        *id = (uint32_t)tally->costs.calls.len;
        PUSH(tally->arena, &tally->costs.calls, (CallCost){0});
        PUSH(tally->arena, &tally->callers, caller);
        PUSH(tally->arena, &tally->callees, callee);
    }
    return *id;
}

static void add_totals(Tally *tally, const AlignedTree *tree, double *const totals[SIDE_COUNT]) {
    const AlignedNode *nodes = tree->nodes.items;
    uint32_t *call_of = NEW_ARRAY(tally->arena, uint32_t, tree->nodes.len);
    for (size_t i = 1; i < tree->nodes.len; i++)
        call_of[i] = call_id(tally, nodes[nodes[i].parent].function, nodes[i].function);
    const bool *is_outermost_call =
        aligned_outermost(tally->arena, tree, call_of, tally->costs.calls.len);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 1; i < tree->nodes.len; i++) {
            if (nodes[i].is_outermost)
                tally->costs.functions.items[nodes[i].function].total[side] += totals[side][i];
            if (is_outermost_call[i])
                tally->costs.calls.items[call_of[i]].cost[side] += totals[side][i];
        }
    }
}

// By the view's function: its id in the tally, which gains those that have no self cost.
static uint32_t *find_functions(Tally *tally, const View *view) {
    Arena *arena = tally->arena;
    Interner keys = {0};
    Text buffer = {.arena = arena};
    EACH (const StackName, name, tally->names)
        intern(arena, &keys, name->key);
    uint32_t *ids = NEW_ARRAY(arena, uint32_t, view->functions.len);
    for (size_t i = 0; i < view->functions.len; i++) {
        FrameName name = view->functions.items[i].name;
        ids[i] = intern(arena, &keys, function_key(&buffer, name));
        EXTEND(arena, &tally->names, (size_t)ids[i] + 1,
               (StackName){.label = function_label(arena, name),
                           .key = interned(&keys, ids[i]),
                           .module = name.module});
    }
    EXTEND(arena, &tally->costs.functions, tally->names.len, (FunctionCost){0});
    return ids;
}

static void add_view(Tally *tally, const View *view, const Column *column) {
    const uint32_t *ids = find_functions(tally, view);
    FunctionCost *functions = tally->costs.functions.items;
    Side side = column->side;
    for (size_t i = 0; i < view->functions.len; i++) {
        const Function *function = &view->functions.items[i];
        functions[ids[i]].total[side] += fmax(function->inclusive, function->self) * column->scale;
    }
    for (size_t i = 0; tally->costs.has_calls && i < view->metric->edges.len; i++) {
        Edge edge = view->profile->edges.items[i];
        uint32_t caller = ids[view->function_of_frame[edge.caller]],
                 callee = ids[view->function_of_frame[edge.callee]],
                 id = call_id(tally, caller, callee);
        double *cost = &tally->costs.calls.items[id].cost[side];
        // Edges within a recursion count nested work repeatedly.
        *cost = fmin(*cost + view->metric->edges.items[i] * column->scale,
                     fmin(functions[caller].total[side], functions[callee].total[side]));
    }
}

static void add_views(Tally *tally, const AlignedTree *tree, SideViews views) {
    tally->costs.has_totals = tally->costs.has_calls = true;
    EACH (const Column, column, tree->columns) {
        const View *view = views.of[column->side];
        tally->costs.has_totals &= view && view_has_inclusive(view);
        tally->costs.has_calls &= tally->costs.has_totals && view_has_callers(view);
    }
    if (tally->costs.has_totals)
        EACH (const Column, column, tree->columns)
            add_view(tally, views.of[column->side], column);
    // The remainders, such as "(unlisted)", are in no view.
    EACH (FunctionCost, function, tally->costs.functions)
        for (Side side = 0; side < SIDE_COUNT; side++)
            function->total[side] = fmax(function->total[side], function->self[side]);
}

// Functions of one name in several files are told apart by the file.
static Strs distinct_labels(const Tally *tally) {
    Arena *arena = tally->arena;
    Interner seen = {0};
    uint32_t *uses = NEW_ARRAY(arena, uint32_t, tally->names.len);
    EACH (const StackName, name, tally->names)
        uses[intern(arena, &seen, name->label)]++;
    Strs labels = {0};
    EACH (const StackName, name, tally->names) {
        Str label = name->label;
        if (uses[interned_id(&seen, label)] > 1 && name->module.len)
            label = format(arena, "%.*s in %.*s", ARG(label), ARG(path_base(name->module)));
        PUSH(arena, &labels, label);
    }
    return labels;
}

static double width_pct(const double cost[SIDE_COUNT], double *const totals[SIDE_COUNT]) {
    double width = 0;
    for (Side side = 0; side < SIDE_COUNT; side++)
        width = fmax(width, percent_of(cost[side], totals[side][0]));
    return width;
}

static int compare_functions(const void *a, const void *b) {
    const FunctionCost *x = a, *y = b;
    int order = ORDER(y->width_pct, x->width_pct);
    return order ? order : str_compare(x->name, y->name);
}

static int compare_calls(const void *a, const void *b) {
    const CallCost *x = a, *y = b;
    int order = ORDER(y->width_pct, x->width_pct);
    if (!order)
        order = str_compare(x->caller, y->caller);
    return order ? order : str_compare(x->callee, y->callee);
}

// Names what has any cost, and puts it in order.
static FunctionCosts ranked(const Tally *tally, Strs labels, double *const totals[SIDE_COUNT]) {
    FunctionCosts costs = {.has_stacks = tally->costs.has_stacks,
                           .has_totals = tally->costs.has_totals,
                           .has_calls = tally->costs.has_calls};
    for (size_t i = 0; i < tally->costs.functions.len; i++) {
        FunctionCost function = tally->costs.functions.items[i];
        function.name = labels.items[i];
        function.width_pct = width_pct(function.total, totals);
        if (function.width_pct > 0)
            PUSH(tally->arena, &costs.functions, function);
    }
    for (size_t i = 0; i < tally->costs.calls.len; i++) {
        CallCost call = tally->costs.calls.items[i];
        call.width_pct = width_pct(call.cost, totals);
        if (tally->callers.items[i] == NO_ID || call.width_pct == 0)
            continue;
        call.caller = labels.items[tally->callers.items[i]];
        call.callee = labels.items[tally->callees.items[i]];
        PUSH(tally->arena, &costs.calls, call);
    }
    SORT(costs.functions, compare_functions);
    SORT(costs.calls, compare_calls);
    return costs;
}

FunctionCosts function_costs(Arena *arena, const AlignedTree *tree, SideViews views, Strs *labels) {
    Tally tally = {.arena = arena};
    EACH (const StackName, name, tree->functions)
        PUSH(arena, &tally.names, *name);
    RESERVE(arena, &tally.costs.functions, tally.names.len);
    EXTEND(arena, &tally.costs.functions, tally.names.len, (FunctionCost){0});
    double *totals[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const double *self = aligned_self(arena, tree, side, NULL);
        totals[side] = aligned_totals(arena, tree, self);
        for (size_t i = 1; i < tree->nodes.len; i++)
            tally.costs.functions.items[tree->nodes.items[i].function].self[side] += self[i];
    }
    tally.costs.has_stacks = true;
    EACH (const Column, column, tree->columns)
        tally.costs.has_stacks &= column->tree->shape == SHAPE_STACKS;
    if (tally.costs.has_stacks) {
        tally.costs.has_totals = tally.costs.has_calls = true;
        add_totals(&tally, tree, totals);
    } else {
        add_views(&tally, tree, views);
    }
    *labels = distinct_labels(&tally);
    return ranked(&tally, *labels, totals);
}

#include "summarize/compare/flame.h"

enum { COSTS_PER_NODE = 3 };

static Flame whole_flame(Arena *arena, const AlignedTree *tree, Strs labels) {
    Flame flame = {0};
    EACH (const AlignedNode, node, tree->nodes)
        PUSH(arena, &flame.nodes,
             (FlameNode){.name = node->function == NO_ID ? S("all") : labels.items[node->function],
                         .parent = node->parent,
                         .bucket = node->bucket});
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const double *self = aligned_self(arena, tree, side, NULL),
                     *total = aligned_totals(arena, tree, self);
        for (size_t i = 0; i < flame.nodes.len; i++) {
            FlameNode *node = &flame.nodes.items[i];
            node->self[side] = self[i];
            node->total[side] = total[i];
            node->width_pct = fmax(node->width_pct, percent_of(total[i], total[0]));
        }
    }
    return flame;
}

// No child is wider than its parent, whose id is lower.
static int compare_widths(const void *a, const void *b, void *context) {
    const FlameNode *nodes = context;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    int order = ORDER(nodes[y].width_pct, nodes[x].width_pct);
    return order ? order : ORDER(x, y);
}

// One copy of each name outlives the whole tree.
static Str keep_name(Arena *arena, Interner *names, Str name) {
    uint32_t id = intern(arena, names, name);
    return interned(names, id);
}

static Flame keep_widest(Arena *arena, Arena *scratch, Interner *names, Flame whole, size_t most) {
    Ids ranked = {0};
    for (uint32_t i = 0; i < whole.nodes.len; i++)
        PUSH(scratch, &ranked, i);
    SORT_WITH(ranked, compare_widths, whole.nodes.items);
    uint32_t *kept = NEW_ARRAY(scratch, uint32_t, whole.nodes.len);
    Flame flame = {0};
    EACH (const uint32_t, id, ranked) {
        FlameNode node = whole.nodes.items[*id];
        if (flame.nodes.len == most) {
            flame.left_out_pct = node.width_pct;
            break;
        }
        kept[*id] = (uint32_t)flame.nodes.len;
        node.parent = node.parent == NO_ID ? NO_ID : kept[node.parent];
        node.name = keep_name(arena, names, node.name);
        PUSH(arena, &flame.nodes, node);
    }
    return flame;
}

static void keep_costs(Arena *arena, Interner *names, Flame *flame, FunctionCosts all,
                       size_t most) {
    flame->costs = (FunctionCosts){
        .has_stacks = all.has_stacks, .has_totals = all.has_totals, .has_calls = all.has_calls};
    for (size_t i = 0; i < min_size(all.functions.len, most); i++) {
        FunctionCost function = all.functions.items[i];
        function.name = keep_name(arena, names, function.name);
        PUSH(arena, &flame->costs.functions, function);
    }
    for (size_t i = 0; i < min_size(all.calls.len, most); i++) {
        CallCost call = all.calls.items[i];
        call.caller = keep_name(arena, names, call.caller);
        call.callee = keep_name(arena, names, call.callee);
        PUSH(arena, &flame->costs.calls, call);
    }
    if (all.functions.len > most)
        flame->costs_left_out_pct = all.functions.items[most].width_pct;
    if (all.calls.len > most)
        flame->costs_left_out_pct =
            fmax(flame->costs_left_out_pct, all.calls.items[most].width_pct);
}

Flame flame_merge(Arena *arena, Columns columns, SideViews views, size_t most) {
    Arena scratch = {0};
    AlignedTree tree = align_trees(&scratch, columns);
    Strs labels;
    AlignedTree recorded = aligned_as_recorded(&scratch, &tree);
    FunctionCosts costs = function_costs(&scratch, &recorded, views, &labels);
    Interner names = {0};
    Flame flame = keep_widest(arena, &scratch, &names, whole_flame(&scratch, &tree, labels), most);
    keep_costs(arena, &names, &flame, costs, most * COSTS_PER_NODE);
    arena_free(&scratch);
    return flame;
}

// The runs weigh as they do in the tables, so that a frame's figures are the tables' figures.
static void add_arm(Arena *arena, Columns *columns, const Arm *arm, Side side, bool as_cost) {
    for (size_t i = 0; i < arm->profiled.len; i++) {
        const RunSummary *run = arm->profiled.items[i];
        double weight = as_cost ? arm_run_weight(arm, run) : 100;
        PUSH(arena, columns,
             (Column){.tree = run->split.stacks,
                      .side = side,
                      .scale = isfinite(weight) ? weight / run->split.whole : 0});
    }
}

Flame arm_flame(Arena *arena, const Arm *arm, size_t most) {
    Columns columns = {0};
    add_arm(arena, &columns, arm, SIDE_AFTER, arm->cost_of != NULL);
    return flame_merge(arena, columns, (SideViews){0}, most);
}

Flame comparison_flame(Arena *arena, const Comparison *comparison, size_t most) {
    Columns columns = {0};
    bool as_cost = comparison->rows_of != NULL;
    add_arm(arena, &columns, comparison->arm, SIDE_AFTER, as_cost);
    add_arm(arena, &columns, comparison->reference, SIDE_BEFORE, as_cost);
    return flame_merge(arena, columns, (SideViews){0}, most);
}

double *flame_bucket_widths(Arena *arena, const Flame *flame, size_t bucket_count) {
    double *widths = NEW_ARRAY(arena, double, bucket_count);
    EACH (const FlameNode, node, flame->nodes)
        if (node->bucket != NO_ID)
            widths[node->bucket] = fmax(widths[node->bucket], node->width_pct);
    return widths;
}

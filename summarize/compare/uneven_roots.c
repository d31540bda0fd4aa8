#include "summarize/compare/uneven_roots.h"

// Of a run's cost. Less than this under a root is a few broken stacks, which tell nothing.
#define LEAST_SHARE 0.01

// By node.
typedef struct {
    double *totals;
    uint32_t *roots;
    double least; // LEAST_SHARE of the whole
} Weights;

static Weights weigh(Arena *arena, const StackTree *tree) {
    const StackNode *nodes = tree->nodes.items;
    Weights weights = {.totals = NEW_ARRAY(arena, double, tree->nodes.len),
                       .roots = NEW_ARRAY(arena, uint32_t, tree->nodes.len)};
    for (uint32_t i = 0; i < tree->nodes.len; i++)
        weights.roots[i] = nodes[i].parent == NO_ID ? i : weights.roots[nodes[i].parent];
    for (size_t i = tree->nodes.len; i-- > 0;) {
        weights.totals[i] += nodes[i].self;
        weights.least += LEAST_SHARE * nodes[i].self;
        if (nodes[i].parent != NO_ID)
            weights.totals[nodes[i].parent] += weights.totals[i];
    }
    return weights;
}

// Marks the functions that have more of their cost as a root than under other roots.
static void mark_roots(RootedTree run, bool *is_root) {
    Arena scratch = {0};
    const StackTree *tree = run.tree;
    const StackNode *nodes = tree->nodes.items;
    Weights weights = weigh(&scratch, tree);
    double *elsewhere = NEW_ARRAY(&scratch, double, tree->names.len);
    for (size_t i = 0; i < tree->nodes.len; i++)
        if (nodes[weights.roots[i]].name != nodes[i].name)
            elsewhere[nodes[i].name] += weights.totals[i];
    for (size_t i = 0; i < tree->nodes.len; i++)
        if (nodes[i].parent == NO_ID && weights.totals[i] >= weights.least &&
            weights.totals[i] > elsewhere[nodes[i].name])
            is_root[run.function_of[nodes[i].name]] = true;
    arena_free(&scratch);
}

// A function that holds most of its root's cost has callers that only lead to it. One that holds
// less is one callee among others, and stays with its caller.
static bool *find_cuts(Arena *arena, RootedTree run, const bool *is_root) {
    Arena scratch = {0};
    const StackNode *nodes = run.tree->nodes.items;
    Weights weights = weigh(&scratch, run.tree);
    bool *is_cut = NULL;
    IdMap first_calls = {0}; // by root and name
    for (size_t i = 0; i < run.tree->nodes.len; i++) {
        uint32_t root = weights.roots[i], name = nodes[i].name;
        if (name == nodes[root].name || !is_root[run.function_of[name]] ||
            weights.totals[i] < weights.least || weights.totals[i] <= weights.totals[root] / 2)
            continue;
        // A recursion is cut only at its outermost call.
        uint32_t *first = map_slot(&scratch, &first_calls, id_pair(root, name));
        if (*first != NO_ID)
            continue;
        *first = (uint32_t)i;
        if (!is_cut)
            is_cut = NEW_ARRAY(arena, bool, run.tree->nodes.len);
        is_cut[i] = true;
    }
    arena_free(&scratch);
    return is_cut;
}

bool find_uneven_roots(Arena *arena, RootedTree *trees, size_t tree_count, size_t function_count) {
    if (tree_count < 2)
        return false;
    for (size_t i = 0; i < tree_count; i++)
        if (trees[i].tree->shape != SHAPE_STACKS)
            return false;
    bool *is_root = NEW_ARRAY(arena, bool, function_count), has_cuts = false;
    for (size_t i = 0; i < tree_count; i++)
        mark_roots(trees[i], is_root);
    for (size_t i = 0; i < tree_count; i++) {
        trees[i].is_cut = find_cuts(arena, trees[i], is_root);
        has_cuts |= trees[i].is_cut != NULL;
    }
    return has_cuts;
}

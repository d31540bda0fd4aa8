#include "summarize/compare/aligned_tree.h"

#include "summarize/compare/uneven_roots.h"

// Gives each column's tree with its functions under common numbers.
static RootedTree *align_functions(Arena *arena, AlignedTree *tree, Columns columns) {
    Arena scratch = {0};
    Interner keys = {0};
    RootedTree *runs = NEW_ARRAY(arena, RootedTree, columns.len);
    for (size_t run = 0; run < columns.len; run++) {
        const StackTree *own = columns.items[run].tree;
        uint32_t *function_of = NEW_ARRAY(arena, uint32_t, own->names.len);
        for (size_t i = 0; i < own->names.len; i++) {
            function_of[i] = intern(&scratch, &keys, own->names.items[i].key);
            EXTEND(arena, &tree->functions, (size_t)function_of[i] + 1, own->names.items[i]);
        }
        runs[run] = (RootedTree){.tree = own, .function_of = function_of};
    }
    arena_free(&scratch);
    return runs;
}

typedef struct {
    Arena *arena;
    Arena scratch;
    AlignedTree tree;
    IdMap node_ids; // by parent and function
} Aligner;

static void align_column(Aligner *aligner, Column column, RootedTree run) {
    const StackTree *own = column.tree;
    AlignedTree *tree = &aligner->tree;
    uint32_t *node_of = NEW_ARRAY(aligner->arena, uint32_t, own->nodes.len);
    for (size_t i = 0; i < own->nodes.len; i++) {
        StackNode node = own->nodes.items[i];
        bool is_root = node.parent == NO_ID || (run.is_cut && run.is_cut[i]);
        AlignedNode aligned = {.parent = is_root ? 0 : node_of[node.parent],
                               .function = run.function_of[node.name],
                               .bucket = node.bucket};
        uint32_t *id = map_slot(&aligner->scratch, &aligner->node_ids,
                                id_pair(aligned.parent, aligned.function));
        if (*id == NO_ID) {
            *id = (uint32_t)tree->nodes.len;
            PUSH(aligner->arena, &tree->nodes, aligned);
        }
        node_of[i] = *id;
    }
    column.function_of = run.function_of;
    column.node_of = node_of;
    PUSH(aligner->arena, &tree->columns, column);
    tree->runs[column.side]++;
}

// Walks depth first, counting how often each group is on the current stack.
bool *aligned_outermost(Arena *arena, const AlignedTree *tree, const uint32_t *group_of,
                        size_t group_count) {
    Arena scratch = {0};
    const AlignedNode *nodes = tree->nodes.items;
    bool *is_outermost = NEW_ARRAY(arena, bool, tree->nodes.len);
    uint32_t *first_child = NEW_ARRAY(&scratch, uint32_t, tree->nodes.len),
             *next_sibling = NEW_ARRAY(&scratch, uint32_t, tree->nodes.len),
             *on_stack = NEW_ARRAY(&scratch, uint32_t, group_count);
    for (uint32_t i = 1; i < tree->nodes.len; i++) {
        next_sibling[i] = first_child[nodes[i].parent];
        first_child[nodes[i].parent] = i;
    }
    for (uint32_t at = 0; at != 0 || first_child[0];) {
        uint32_t child = first_child[at];
        if (child) {
            first_child[at] = next_sibling[child];
            is_outermost[child] = on_stack[group_of[child]]++ == 0;
            at = child;
        } else {
            on_stack[group_of[at]]--;
            at = nodes[at].parent;
        }
    }
    arena_free(&scratch);
    return is_outermost;
}

static void mark_outermost(Arena *scratch, AlignedTree *tree) {
    uint32_t *function_of = NEW_ARRAY(scratch, uint32_t, tree->nodes.len);
    for (size_t i = 0; i < tree->nodes.len; i++)
        function_of[i] = tree->nodes.items[i].function;
    const bool *is_outermost = aligned_outermost(scratch, tree, function_of, tree->functions.len);
    for (size_t i = 0; i < tree->nodes.len; i++)
        tree->nodes.items[i].is_outermost = is_outermost[i];
}

static AlignedTree align(Arena *arena, Columns columns, bool joins_roots) {
    Aligner aligner = {.arena = arena};
    AlignedTree *tree = &aligner.tree;
    RootedTree *runs = align_functions(arena, tree, columns);
    if (joins_roots)
        tree->has_joined_roots =
            find_uneven_roots(&aligner.scratch, runs, columns.len, tree->functions.len);
    PUSH(arena, &tree->nodes, (AlignedNode){.parent = NO_ID, .function = NO_ID, .bucket = NO_ID});
    for (size_t i = 0; i < columns.len; i++)
        align_column(&aligner, columns.items[i], runs[i]);
    mark_outermost(&aligner.scratch, tree);
    arena_free(&aligner.scratch);
    return *tree;
}

AlignedTree align_trees(Arena *arena, Columns columns) {
    return align(arena, columns, true);
}

AlignedTree aligned_as_recorded(Arena *arena, const AlignedTree *tree) {
    return tree->has_joined_roots ? align(arena, tree->columns, false) : *tree;
}

double *aligned_self(Arena *arena, const AlignedTree *tree, Side side, const bool *mask) {
    double *self = NEW_ARRAY(arena, double, tree->nodes.len);
    EACH (const Column, column, tree->columns) {
        double scale = column->scale / (double)tree->runs[column->side];
        for (size_t i = 0; column->side == side && i < column->tree->nodes.len; i++)
            if (!mask || mask[column->node_of[i]])
                self[column->node_of[i]] += column->tree->nodes.items[i].self * scale;
    }
    return self;
}

double *aligned_totals(Arena *arena, const AlignedTree *tree, const double *self) {
    double *totals = arena_copy(arena, self, tree->nodes.len, sizeof *self);
    for (size_t i = tree->nodes.len; i-- > 1;)
        totals[tree->nodes.items[i].parent] += totals[i];
    return totals;
}

double *aligned_inclusive(Arena *arena, const AlignedTree *tree, const Column *column,
                          const bool *mask) {
    Arena scratch = {0};
    double *inclusive = NEW_ARRAY(arena, double, tree->functions.len),
           *totals = NEW_ARRAY(&scratch, double, column->tree->nodes.len);
    for (size_t i = column->tree->nodes.len; i-- > 0;) {
        StackNode own = column->tree->nodes.items[i];
        AlignedNode node = tree->nodes.items[column->node_of[i]];
        if (!mask || mask[column->node_of[i]])
            totals[i] += own.self * column->scale;
        if (node.parent != 0)
            totals[own.parent] += totals[i];
        if (node.is_outermost)
            inclusive[node.function] += totals[i];
    }
    arena_free(&scratch);
    return inclusive;
}

bool *stacks_through(Arena *arena, const AlignedTree *tree, uint32_t function, uint32_t callee) {
    const AlignedNode *nodes = tree->nodes.items;
    bool *mask = NEW_ARRAY(arena, bool, tree->nodes.len);
    for (size_t i = 1; i < tree->nodes.len; i++) {
        bool is_here = callee == NO_ID ? nodes[i].function == function
                                       : nodes[i].function == callee &&
                                             nodes[nodes[i].parent].function == function;
        mask[i] = is_here || mask[nodes[i].parent];
    }
    return mask;
}

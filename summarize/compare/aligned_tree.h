// The stack trees of many runs as one call tree, with a column for each run. Causes, inclusive
// changes and flame graphs are all read off it.
#pragma once

#include "summarize/measure/stack_tree.h"

// A tree of one arm or profile has only SIDE_AFTER.
typedef enum { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT } Side;

// A column keeps its run's own nodes, so that runs take no room for each other's stacks.
typedef struct {
    const StackTree *tree;
    Side side;
    double scale;   // turns the tree's costs into the common unit
    double whole;   // the profile's total, before scaling
    double samples; // behind the whole tree; NaN if it is not sampled, or does not say
    const uint32_t *node_of, *function_of; // by the tree's node and name; align_trees sets them
} Column;

typedef VEC(Column) Columns;

// Parents precede their children. The root is node 0, which has no function and no parent.
typedef struct {
    uint32_t parent, function, bucket;
    bool is_outermost; // no caller is the same function
} AlignedNode;

typedef struct {
    VEC(AlignedNode) nodes;
    VEC(StackName) functions;
    Columns columns;
    size_t runs[SIDE_COUNT];
    bool has_joined_roots;
} AlignedTree;

// Where some runs' stacks go on beyond the root of the others', that function is made a root in all
// of them. Its callers keep the rest of their cost.
AlignedTree align_trees(Arena *arena, Columns columns);
// The same tree with every caller in its place, for the figures of functions, whose numbers stay.
AlignedTree aligned_as_recorded(Arena *arena, const AlignedTree *tree);

// By node: whether none of its callers is in its group. `group_of` is by node, but for the root.
bool *aligned_outermost(Arena *arena, const AlignedTree *tree, const uint32_t *group_of,
                        size_t group_count);

// A mask chooses stacks: it is by node, and says whether that node's self cost counts. NULL for
// all.

// By node: the mean self cost over the side's runs.
double *aligned_self(Arena *arena, const AlignedTree *tree, Side side, const bool *mask);
// By node: a node's cost together with that of all its descendants.
double *aligned_totals(Arena *arena, const AlignedTree *tree, const double *self);
// By function: its inclusive cost in one run, each stack counted once.
double *aligned_inclusive(Arena *arena, const AlignedTree *tree, const Column *column,
                          const bool *mask);
// The mask of the stacks that hold a function or, unless `callee` is NO_ID, a call from it to that.
bool *stacks_through(Arena *arena, const AlignedTree *tree, uint32_t function, uint32_t callee);

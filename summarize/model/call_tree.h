// A view's stacks by function: threads and renamed frames merged, skipped frames left out.
#pragma once

#include "summarize/model/view.h"

// Parents precede their children; a root's parent is NO_ID.
typedef struct {
    uint32_t parent, function;
    double self, total;
} CallNode;

typedef struct {
    VEC(CallNode) nodes;
    uint32_t *node_of_row;  // NO_ID for rows of threads that are not kept
    uint32_t *node_of_node; // by node of the profile; a skipped one has its caller's, or NO_ID
} CallTree;

// A profile without stacks gives a root for each function.
CallTree call_tree_new(Arena *arena, const View *view);

// By node: the self cost in another metric of the same profile.
double *call_tree_self(Arena *arena, const CallTree *tree, const Metric *metric);

// By node: the profile's node and the thread where its heaviest stack passes through it. That is
// what rules can be asked about. Unspecified for a node without cost.
Row *call_tree_places(Arena *arena, const CallTree *tree, const View *view);

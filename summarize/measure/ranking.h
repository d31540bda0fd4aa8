// The orderings behind top, show, stacks, diff and watch tables.
#pragma once

#include "summarize/measure/ruled_view.h"
#include "summarize/model/call_tree.h"

typedef enum { BY_SELF, BY_INCLUSIVE } RankOrder;

// Function ids, heaviest first. Absent functions come last, or not at all.
Ids rank_functions(Arena *arena, const View *view, RankOrder order, bool keeps_absent);

// The functions that a watch chooses, by inclusive cost; all of them, whatever its `top`.
Ids watched_functions(Arena *arena, const RuledView *ruled, const Watch *watch);

// Whether a watch marks a row. A report's 1.50% must not fall short of 1.5 by rounding.
static inline bool reaches_flag(double share_pct, double flag_pct) {
    return share_pct + 1e-9 >= flag_pct;
}

// Cost per call; NaN without calls. Where calls are allocations they belong to the self cost.
double cost_per_call(const View *view, const Function *function);

// The nodes with self cost, heaviest first.
Ids rank_stacks(Arena *arena, const View *view, const CallTree *tree);
// A node's functions, innermost first.
Strs stack_names(Arena *arena, const View *view, const CallTree *tree, uint32_t node);

typedef struct {
    FrameName name;
    uint32_t functions[2];        // in each view, or NO_ID
    double self[2], inclusive[2]; // before and after; 0 on a side that lacks the function
    double self_pct[2];
    double change, change_pp, inclusive_change;
} FunctionDiff;

typedef VEC(FunctionDiff) FunctionDiffs;

// Zero where two means differ only by their rounding.
double cost_difference(double before, double after);

// Largest change first: in self cost, or in its share.
FunctionDiffs diff_functions(Arena *arena, const View *before, const View *after, bool by_share);

// What passes between a function and another. A side that lacks the call has a cost of 0.
typedef struct {
    FrameName name;
    Link sides[2];
    double change;
} LinkDiff;

typedef VEC(LinkDiff) LinkDiffs;

// Largest change first, and then the heaviest. Both views may be the same one.
LinkDiffs diff_links(Arena *arena, const View *const views[2], const FunctionDiff *function,
                     Direction direction);

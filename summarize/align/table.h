// The runs of one or two arms as one table of a cost: a column for each run, a row for each
// function, and the call paths of them all. Changes, causes, flame graphs and histories read it.
#pragma once

#include "summarize/measure/breakdown.h"
#include "summarize/source/source_diff.h"
#include "summarize/stats/estimate.h"

// A table of one arm or profile has only SIDE_AFTER.
typedef enum { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT } Side;

// A mean over the runs of each side.
typedef struct {
    double of[SIDE_COUNT];
} Means;

static inline double growth_of(Means means) {
    return means.of[SIDE_AFTER] - means.of[SIDE_BEFORE];
}

static inline double both_sides(Means means) {
    return means.of[SIDE_BEFORE] + means.of[SIDE_AFTER];
}

static inline Means rest_of(Means whole, Means part) {
    return (Means){{whole.of[0] - part.of[0], whole.of[1] - part.of[1]}};
}

static inline void add_means(Means *sum, Means more) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sum->of[side] += more.of[side];
}

typedef struct {
    uint32_t node;
    double share;
} NodeShare;

// A column keeps only the nodes that its run has, so runs take no room for each other's stacks.
typedef struct {
    const Breakdown *breakdown;
    Side side;
    double amount; // that its shares divide up, in the table's unit
    // The table sets these.
    const uint32_t *function_of; // by the breakdown's function
    VEC(NodeShare) shares;       // of self cost
} Column;

typedef VEC(Column) Columns;

typedef struct {
    uint32_t function, bucket;
    Means share_pct, cost;
} TablePortion;

// Parents precede their children. The root is node 0, which has no function and no parent. Without
// stacks, each function is a child of the root.
typedef struct {
    uint32_t parent, function, bucket;
    uint32_t call;          // from its parent; NO_ID for a child of the root
    uint32_t head;          // the outermost function with a name on its stack; NO_ID if none has
    bool is_outermost;      // no caller is the same function
    bool is_outermost_call; // no caller makes the same call
} TableNode;

typedef struct {
    uint32_t caller, callee;
    bool is_edited; // it is made on a line that the diff changes
    // Only where the profiles count calls.
    Means cost, count;
    bool is_cyclic;
} TableCall;

typedef struct {
    Columns columns; // those of SIDE_AFTER first
    size_t runs[SIDE_COUNT];
    const Quantity *quantity; // of the amounts; NULL if each is 100, for percentage points
    bool is_paired;           // the sides' runs correspond, in order
    bool has_stacks, counts_calls, is_exact; // in every run
    VEC(CostFunction) functions;
    VEC(TablePortion) portions;
    double *shares; // of self cost, by function and column
    VEC(TableNode) nodes;
    VEC(TableCall) calls;
    SourceDiff *diff; // between the sides, once they have learnt from it; else NULL
} CostTable;

// Fills in a table that has its columns. The second step adds the nodes and calls.
void align_functions(Arena *arena, CostTable *table);
void align_calls(Arena *arena, CostTable *table);

// By column.
static inline double *function_shares(const CostTable *table, size_t function) {
    return &table->shares[function * table->columns.len];
}

// Whether a side has only one sampled run, and so no spread to judge by.
static inline bool has_single_run(const CostTable *table) {
    return !table->is_exact && min_size(table->runs[SIDE_BEFORE], table->runs[SIDE_AFTER]) == 1;
}

// What a share of the column adds to the mean cost of its side.
static inline double column_weight(const CostTable *table, const Column *column) {
    return column->amount / (double)table->runs[column->side];
}

// Each of these takes shares by column, and allows both for the spread of the runs and for the
// counting of samples. First, the change between the sides in the cost of `part`.
Estimate cost_change(const CostTable *table, const double *part);
// The change in the fraction that `part` is of `whole`, which a machine's speed does not touch. NaN
// if a side has none of the whole.
Estimate fraction_change(const CostTable *table, const double *part, const double *whole);

// How unlike the sides are in the fraction that `part` is of `whole`, as the log of a likelihood
// ratio. Of several parts that changed, the one that best accounts for the change has the most.
double contrast(Means part, Means whole);

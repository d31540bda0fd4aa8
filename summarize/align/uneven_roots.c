#include "summarize/align/uneven_roots.h"

// Of a run's cost. Less than this under a root is a few broken stacks, which tell nothing.
#define LEAST_SHARE 0.005

// By function: whether a run has most of its cost with no named caller, or most of it with one.
static void mark_run(const CostTable *table, const Column *column, bool *is_root, bool *is_called) {
    SCRATCH(scratch);
    double *totals = NEW_ARRAY(&scratch, double, table->nodes.len),
           *as_root = NEW_ARRAY(&scratch, double, table->functions.len),
           *as_callee = NEW_ARRAY(&scratch, double, table->functions.len);
    EACH (const NodeShare, own, column->shares)
        totals[own->node] += own->share;
    for (size_t i = table->nodes.len; i-- > 1;) {
        const TableNode *node = &table->nodes.items[i];
        totals[node->parent] += totals[i];
        if (node->is_outermost && node->head != NO_ID)
            (node->head == node->function ? as_root : as_callee)[node->function] += totals[i];
    }
    for (size_t i = 0; i < table->functions.len; i++) {
        is_root[i] |= as_root[i] > fmax(as_callee[i], LEAST_SHARE);
        is_called[i] |= as_callee[i] > as_root[i];
    }
}

bool *find_uneven_roots(Arena *arena, const CostTable *table) {
    bool *is_root = NEW_ARRAY(arena, bool, table->functions.len),
         *is_called = NEW_ARRAY(arena, bool, table->functions.len);
    EACH (const Column, column, table->columns)
        mark_run(table, column, is_root, is_called);
    for (size_t i = 0; i < table->functions.len; i++)
        is_root[i] &= is_called[i];
    return is_root;
}

#include "summarize/align/stacks.h"

bool *all_stacks(Arena *arena, const CostTable *table) {
    bool *stacks = NEW_ARRAY(arena, bool, table->nodes.len);
    for (size_t i = 0; i < table->nodes.len; i++)
        stacks[i] = true;
    return stacks;
}

bool *stacks_without(Arena *arena, const CostTable *table, const bool *stacks, const bool *others) {
    bool *left = NEW_ARRAY(arena, bool, table->nodes.len);
    for (size_t i = 0; i < table->nodes.len; i++)
        left[i] = stacks[i] && !others[i];
    return left;
}

bool *stacks_of_part(Arena *arena, const CostTable *table, const bool *within, CostPart part) {
    bool *stacks = NEW_ARRAY(arena, bool, table->nodes.len);
    for (size_t i = 1; i < table->nodes.len; i++) {
        const TableNode *node = &table->nodes.items[i];
        stacks[i] = (part.kind == PART_CALL ? node->call : node->function) == part.id ||
                    (part.kind != PART_SELF && stacks[node->parent]);
    }
    for (size_t i = 1; i < table->nodes.len; i++)
        stacks[i] &= within[i];
    return stacks;
}

double *shares_of_stacks(Arena *arena, const CostTable *table, const bool *stacks) {
    double *shares = NEW_ARRAY(arena, double, table->columns.len);
    for (size_t i = 0; i < table->columns.len; i++)
        EACH (const NodeShare, own, table->columns.items[i].shares)
            shares[i] += stacks[own->node] ? own->share : 0;
    return shares;
}

StackCosts weigh_stacks(Arena *arena, const CostTable *table, const bool *stacks) {
    StackCosts costs = {.node_self = NEW_ARRAY(arena, Means, table->nodes.len),
                        .node_total = NEW_ARRAY(arena, Means, table->nodes.len),
                        .parts = {[PART_SELF] = NEW_ARRAY(arena, Means, table->functions.len),
                                  [PART_INCLUSIVE] = NEW_ARRAY(arena, Means, table->functions.len),
                                  [PART_CALL] = NEW_ARRAY(arena, Means, table->calls.len)}};
    EACH (const Column, column, table->columns) {
        double weight = column_weight(table, column);
        EACH (const NodeShare, own, column->shares)
            costs.node_self[own->node].of[column->side] +=
                stacks[own->node] ? own->share * weight : 0;
    }
    for (size_t i = table->nodes.len; i-- > 1;) {
        const TableNode *node = &table->nodes.items[i];
        add_means(&costs.node_total[i], costs.node_self[i]);
        add_means(&costs.node_total[node->parent], costs.node_total[i]);
        add_means(&costs.parts[PART_SELF][node->function], costs.node_self[i]);
        if (node->is_outermost)
            add_means(&costs.parts[PART_INCLUSIVE][node->function], costs.node_total[i]);
        if (node->is_outermost_call)
            add_means(&costs.parts[PART_CALL][node->call], costs.node_total[i]);
    }
    costs.whole = costs.node_total[0];
    return costs;
}

StackCosts weigh_table(Arena *arena, const CostTable *table) {
    StackCosts costs = weigh_stacks(arena, table, all_stacks(arena, table));
    if (table->has_stacks)
        return costs;
    Means *inclusive = NEW_ARRAY(arena, Means, table->functions.len);
    EACH (const Column, column, table->columns)
        for (size_t i = 0; i < column->breakdown->functions.len; i++)
            inclusive[column->function_of[i]].of[column->side] +=
                column->breakdown->functions.items[i].inclusive * column_weight(table, column);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < table->functions.len; i++)
            inclusive[i].of[side] = fmax(inclusive[i].of[side], costs.parts[PART_SELF][i].of[side]);
        // Calls within a recursion count nested work repeatedly.
        for (size_t i = 0; i < table->calls.len; i++) {
            const TableCall *call = &table->calls.items[i];
            costs.parts[PART_CALL][i].of[side] =
                fmin(call->cost.of[side],
                     fmin(inclusive[call->caller].of[side], inclusive[call->callee].of[side]));
        }
    }
    costs.parts[PART_INCLUSIVE] = inclusive;
    return costs;
}

uint32_t *stack_owners(Arena *arena, const CostTable *table, OwnerKind kind) {
    uint32_t *owners = NEW_ARRAY(arena, uint32_t, table->nodes.len);
    owners[0] = NO_ID;
    for (size_t i = 1; i < table->nodes.len; i++) {
        const TableNode *node = &table->nodes.items[i];
        const CostFunction *function = &table->functions.items[node->function];
        bool is_owner = kind == OWNER_EDITED ? function->is_edited : !function->is_library;
        owners[i] = is_owner ? node->function : owners[node->parent];
    }
    return owners;
}

// The one detector of shifts: functions that only traded cost, as inlining, a split or a rename
// makes them do, are joined in a group, and from then on count as one.
#pragma once

#include "summarize/align/table.h"

// A group has the number of one of its functions, its leader. At first each function is alone.
typedef struct {
    const CostTable *table;
    uint32_t *leaders; // by function
    double *shares;    // of self cost, by leader and column
    bool *has_traded;  // by leader
    bool *has_moved;   // by leader: its cost changed against that of the unmoved groups
    Ids steady;        // leaders of the unmoved groups that are large enough to test
    double *unmoved;   // by column: the share of all that has not moved
} Groups;

Groups groups_new(Arena *arena, const CostTable *table);

static inline double *group_shares(const Groups *groups, uint32_t leader) {
    return &groups->shares[leader * groups->table->columns.len];
}

// The change in a group's part of the unmoved cost.
static inline Estimate group_change(const Groups *groups, uint32_t leader) {
    return fraction_change(groups->table, group_shares(groups, leader), groups->unmoved);
}

// Of figures by column.
Means side_means(const CostTable *table, const double *figures);

// If the change in this group came from others, or went to them, they join it. Says whether any
// did.
bool join_trading_partners(Groups *groups, uint32_t leader);

// The function that stands for a group: the one whose share went furthest in the direction of
// `change` or, if that is zero, the heaviest.
uint32_t chief_of_group(const Groups *groups, uint32_t leader, double change);

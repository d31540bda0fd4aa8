// Sets of a table's stacks, and what each function and call costs within one.
#pragma once

#include "summarize/align/table.h"

// A set of stacks is an array by node, which says whether that node's self cost counts.
bool *all_stacks(Arena *arena, const CostTable *table);
bool *stacks_without(Arena *arena, const CostTable *table, const bool *stacks, const bool *others);

// The ways in which a function has cost.
typedef enum {
    PART_SELF,      // the stacks that end in it
    PART_INCLUSIVE, // those that hold it
    PART_CALL,      // those that hold one call, whose number is then the id
    PART_KIND_COUNT,
} PartKind;

typedef struct {
    PartKind kind;
    uint32_t id;
} CostPart;

// Those of `within` that make up the part.
bool *stacks_of_part(Arena *arena, const CostTable *table, const bool *within, CostPart part);

// By column: the share of these stacks.
double *shares_of_stacks(Arena *arena, const CostTable *table, const bool *stacks);

// A stack counts once for each function and call, however often it recurs.
typedef struct {
    Means whole;
    Means *node_self, *node_total;
    Means *parts[PART_KIND_COUNT]; // by function, or by call
} StackCosts;

StackCosts weigh_stacks(Arena *arena, const CostTable *table, const bool *stacks);

static inline Means part_cost(const StackCosts *costs, CostPart part) {
    return costs->parts[part.kind][part.id];
}

// The whole table's costs. Without stacks, inclusive costs and calls are as the profiles list them.
StackCosts weigh_table(Arena *arena, const CostTable *table);

typedef enum { OWNER_USERS, OWNER_EDITED } OwnerKind;

// By node: the innermost function of its stack that is no library's, or that is edited; NO_ID if
// there is none.
uint32_t *stack_owners(Arena *arena, const CostTable *table, OwnerKind kind);

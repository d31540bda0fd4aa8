#include "summarize/explain/cause.h"

typedef struct {
    Str file;
    uint32_t line;
    Means cost;
} LineCost;

typedef VEC(LineCost) LineCosts;

static LineCosts gather_lines(Arena *arena, const CostTable *table, uint32_t function,
                              uint32_t callee) {
    LineCosts costs = {0};
    Interner files = {0};
    IdMap ids = {0};
    EACH (const Column, column, table->columns) {
        EACH (const LineShare, line, column->breakdown->lines) {
            uint32_t own_callee = line->callee == NO_ID ? NO_ID : column->function_of[line->callee];
            if (column->function_of[line->function] != function || own_callee != callee)
                continue;
            // The arms may have been built in different directories.
            uint32_t id = map_number(
                arena, &ids, id_pair(intern(arena, &files, path_base(line->file)), line->line));
            EXTEND(arena, &costs, (size_t)id + 1, (LineCost){line->file, line->line});
            costs.items[id].cost.of[column->side] += line->share * column_weight(table, column);
        }
    }
    return costs;
}

// An edit above a function renumbers its lines. They compare only if most of their cost stayed put.
static void find_line(Arena *scratch, const CostTable *table, uint32_t function, uint32_t callee,
                      Cause *cause) {
    LineCosts lines = gather_lines(scratch, table, function, callee);
    double before = 0, stayed = 0, most = 0;
    EACH (const LineCost, line, lines) {
        before += line->cost.of[SIDE_BEFORE];
        stayed += fmin(line->cost.of[SIDE_BEFORE], line->cost.of[SIDE_AFTER]);
    }
    EACH (const LineCost, line, lines) {
        double weight = stayed > 0.75 * before ? growth_of(line->cost) : line->cost.of[SIDE_AFTER];
        if (weight > most) {
            most = weight;
            cause->file = line->file;
            cause->line = line->line;
        }
    }
}

uint32_t most_grown_call(const CostTable *table, const StackCosts *costs, uint32_t callee,
                         const bool *is_excluded) {
    const Means *calls = costs->parts[PART_CALL];
    uint32_t best = NO_ID;
    for (uint32_t i = 0; i < table->calls.len; i++) {
        const TableCall *call = &table->calls.items[i];
        if (call->callee == callee && calls[i].of[SIDE_AFTER] > 0 && !is_excluded[call->caller] &&
            !symbol_is_unresolved(table->functions.items[call->caller].name.symbol) &&
            (best == NO_ID || growth_of(calls[i]) > growth_of(calls[best])))
            best = i;
    }
    return best;
}

uint32_t most_grown_call_from(const CostTable *table, const StackCosts *costs, uint32_t caller) {
    double most = growth_of(costs->parts[PART_SELF][caller]);
    uint32_t best = NO_ID;
    for (uint32_t i = 0; i < table->calls.len; i++) {
        double growth = growth_of(costs->parts[PART_CALL][i]);
        const TableCall *call = &table->calls.items[i];
        if (call->caller == caller && call->callee != caller && growth > most) {
            best = i;
            most = growth;
        }
    }
    return best;
}

// Each of these gives functions, the innermost first, and a recursion's only once.

static Ids most_grown_stack(Arena *arena, const CostTable *table, const StackCosts *costs,
                            uint32_t function) {
    const TableNode *nodes = table->nodes.items;
    uint32_t best = 0;
    for (uint32_t i = 1; i < table->nodes.len; i++)
        if (nodes[i].function == function && nodes[i].is_outermost &&
            (!best || growth_of(costs->node_total[i]) > growth_of(costs->node_total[best])))
            best = i;
    bool *is_listed = NEW_ARRAY(arena, bool, table->functions.len);
    Ids path = {0};
    for (uint32_t i = best; i && nodes[i].head != NO_ID; i = nodes[i].parent) {
        if (!is_listed[nodes[i].function])
            PUSH(arena, &path, nodes[i].function);
        is_listed[nodes[i].function] = true;
    }
    return path;
}

static Ids most_grown_calls(Arena *arena, const CostTable *table, const StackCosts *costs,
                            uint32_t function) {
    enum { LONGEST_PATH = 64 };
    bool *is_listed = NEW_ARRAY(arena, bool, table->functions.len);
    Ids path = {0};
    while (function != NO_ID && path.len < LONGEST_PATH) {
        PUSH(arena, &path, function);
        is_listed[function] = true;
        uint32_t call = most_grown_call(table, costs, function, is_listed);
        function = call == NO_ID ? NO_ID : table->calls.items[call].caller;
    }
    return path;
}

Cause describe_cause(Arena *arena, const CostTable *table, const StackCosts *costs,
                     uint32_t function, uint32_t callee) {
    SCRATCH(scratch);
    Cause cause = {.name = table_label(arena, table, function)};
    Ids path =
        (table->has_stacks ? most_grown_stack : most_grown_calls)(&scratch, table, costs, function);
    for (size_t i = path.len; i-- > 0;)
        PUSH(arena, &cause.path, table_label(arena, table, path.items[i]));
    find_line(&scratch, table, function, callee, &cause);
    return cause;
}

#include "summarize/explain/cause.h"

typedef struct {
    Str file;
    uint32_t line;
    Means cost;
} LineCost;

typedef VEC(LineCost) LineCosts;

// `is_aligned` is set if the diff tells which lines of the two sides correspond.
static LineCosts gather_lines(Arena *arena, const CostTable *table, uint32_t function,
                              uint32_t callee, bool *is_aligned) {
    LineCosts costs = {0};
    Interner files = {0};
    IdMap ids = {0};
    EACH (const Column, column, table->columns) {
        EACH (const LineShare, line, column->breakdown->lines) {
            uint32_t own_callee = line->callee == NO_ID ? NO_ID : column->function_of[line->callee];
            if (column->function_of[line->function] != function || own_callee != callee)
                continue;
            uint32_t earlier = column->side == SIDE_AFTER && table->diff
                                   ? earlier_line(table->diff, line->file, line->line)
                                   : UINT32_MAX;
            *is_aligned |= earlier != UINT32_MAX;
            // A new line is like none of the earlier ones. The arms' folders may differ.
            uint32_t number = earlier == UINT32_MAX ? line->line : earlier ? earlier : ~line->line;
            uint32_t id = map_number(arena, &ids,
                                     id_pair(intern(arena, &files, path_base(line->file)), number));
            EXTEND(arena, &costs, (size_t)id + 1, (LineCost){line->file, line->line});
            costs.items[id].cost.of[column->side] += line->share * column_weight(table, column);
        }
    }
    return costs;
}

// An edit above a function renumbers its lines. Without the diff, they compare only if most of
// their cost stayed put.
static void find_line(Arena *scratch, const CostTable *table, uint32_t function, uint32_t callee,
                      Cause *cause) {
    bool is_aligned = false;
    LineCosts lines = gather_lines(scratch, table, function, callee, &is_aligned);
    double before = 0, stayed = 0, most = 0;
    EACH (const LineCost, line, lines) {
        before += line->cost.of[SIDE_BEFORE];
        stayed += fmin(line->cost.of[SIDE_BEFORE], line->cost.of[SIDE_AFTER]);
    }
    EACH (const LineCost, line, lines) {
        double weight = is_aligned || stayed > 0.75 * before ? growth_of(line->cost)
                                                             : line->cost.of[SIDE_AFTER];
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
    for (size_t i = path.len; i-- > 0;) {
        PUSH(arena, &cause.path, table_label(arena, table, path.items[i]));
        if (i > 0 && !table->functions.items[path.items[i]].is_library)
            PUSH(arena, &cause.callers, *LAST(cause.path));
    }
    find_line(&scratch, table, function, callee, &cause);
    FrameName name = table->functions.items[function].name;
    cause.has_lines = name.file.len > 0;
    cause.is_compiled = name.module.len && str_first(name.module) != '[';
    if (table->diff)
        cause.source =
            find_source(table->diff, name.symbol, cause.file.len ? cause.file : name.file,
                        cause.file.len ? cause.line : name.line);
    if (cause.source.path.len) {
        // A profile may have only the end of the path, as one of Java has.
        cause.file = cause.file.len < cause.source.path.len && str_first(cause.file) != '/'
                         ? cause.source.path
                         : cause.file;
        cause.line = cause.source.line;
    }
    return cause;
}

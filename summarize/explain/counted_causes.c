#include "summarize/explain/counted_causes.h"

// What one function answers for, and the largest part of that.
typedef struct {
    double total, largest;
    uint32_t callee;   // through which that part goes; NO_ID for its own code
    uint32_t spent_in; // the function whose cost that part is
} Blame;

typedef struct {
    const CostTable *table;
    StackCosts costs;
    Means *invocations; // by function; 0 if it never ran
    Blame *blames;      // by function
} Graph;

// A root, which nothing calls, runs once in each run.
static void count_invocations(Graph *graph) {
    const CostTable *table = graph->table;
    Means once = {0};
    EACH (const Column, column, table->columns)
        once.of[column->side] += column_weight(table, column) / column->breakdown->whole;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        EACH (const TableCall, call, table->calls)
            graph->invocations[call->callee].of[side] += call->is_cyclic ? 0 : call->count.of[side];
        for (size_t i = 0; i < table->functions.len; i++)
            if (graph->invocations[i].of[side] == 0 &&
                graph->costs.parts[PART_INCLUSIVE][i].of[side] > 0)
                graph->invocations[i].of[side] = once.of[side];
    }
}

// How much more of something a function has than it would if it had only run more often.
static double excess(const Graph *graph, uint32_t function, Means figure) {
    const double *runs = graph->invocations[function].of;
    if (runs[SIDE_BEFORE] == 0 || runs[SIDE_AFTER] == 0)
        return 0;
    return figure.of[SIDE_AFTER] - figure.of[SIDE_BEFORE] * runs[SIDE_AFTER] / runs[SIDE_BEFORE];
}

// What a library does more goes to the nearest function of the user's on its most grown path.
static void add_blame(Graph *graph, uint32_t function, uint32_t callee, double amount) {
    const CostTable *table = graph->table;
    Arena scratch = {0};
    uint32_t spent_in = callee == NO_ID ? function : callee;
    bool *is_passed = NULL;
    while (amount > 0 && table->functions.items[function].is_library) {
        is_passed = is_passed ? is_passed : NEW_ARRAY(&scratch, bool, table->functions.len);
        is_passed[function] = true;
        uint32_t call = most_grown_call(table, &graph->costs, function, is_passed);
        if (call == NO_ID || growth_of(graph->costs.parts[PART_CALL][call]) < amount / 2)
            break;
        callee = function;
        function = table->calls.items[call].caller;
    }
    arena_free(&scratch);
    Blame *blame = &graph->blames[function];
    if (amount > blame->largest)
        *blame = (Blame){blame->total, amount, callee, spent_in};
    blame->total += amount;
}

// A function answers for what it does more in each invocation: its own cost, and further calls at
// their price. That a callee got costlier, or that it is itself called more, is another's doing.
static void assign_blame(Graph *graph) {
    const CostTable *table = graph->table;
    for (uint32_t i = 0; i < table->functions.len; i++)
        add_blame(graph, i, NO_ID, excess(graph, i, graph->costs.parts[PART_SELF][i]));
    EACH (const TableCall, call, table->calls) {
        Side priced = call->count.of[SIDE_AFTER] > 0 ? SIDE_AFTER : SIDE_BEFORE;
        if (!call->is_cyclic && call->count.of[priced] > 0)
            add_blame(graph, call->caller, call->callee,
                      excess(graph, call->caller, call->count) * call->cost.of[priced] /
                          call->count.of[priced]);
    }
}

static uint32_t bucket_of(const CostTable *table, uint32_t function) {
    EACH (const TablePortion, portion, table->portions)
        if (portion->function == function)
            return portion->bucket;
    return NO_ID;
}

Suspects find_counted_causes(Arena *arena, const CostTable *table, double change) {
    SCRATCH(scratch);
    Graph graph = {.table = table,
                   .costs = weigh_table(&scratch, table),
                   .invocations = NEW_ARRAY(&scratch, Means, table->functions.len),
                   .blames = NEW_ARRAY(&scratch, Blame, table->functions.len)};
    count_invocations(&graph);
    assign_blame(&graph);
    Suspects suspects = {0};
    for (uint32_t i = 0; i < table->functions.len; i++) {
        Blame blame = graph.blames[i];
        if (blame.total < SMALLEST_CAUSE * change)
            continue;
        if (table->functions.items[i].is_library) {
            note_outside(&suspects, table_label(arena, table, i), blame.total);
            continue;
        }
        Cause cause = describe_cause(arena, table, &graph.costs, i, blame.callee);
        cause.change = blame.total;
        cause.bucket = bucket_of(table, blame.spent_in);
        if (blame.spent_in != i && blame.largest > MOSTLY * blame.total)
            cause.spent_in = table_label(arena, table, blame.spent_in);
        PUSH(arena, &suspects.causes, cause);
    }
    return suspects;
}

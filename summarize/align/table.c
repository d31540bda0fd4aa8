#include "summarize/align/table.h"

// Folded stacks may be weights and not counts, and some profiles do not say how many samples they
// rest on. They are given the noise of this many.
#define ASSUMED_SAMPLES 10000.0

static void number_functions(Arena *arena, CostTable *table) {
    SCRATCH(scratch);
    Interner keys = {0};
    EACH (Column, column, table->columns) {
        const Breakdown *own = column->breakdown;
        uint32_t *function_of = NEW_ARRAY(arena, uint32_t, own->functions.len);
        RESERVE(arena, &table->functions, own->functions.len);
        for (uint32_t i = 0; i < own->functions.len; i++) {
            const CostFunction *function = &own->functions.items[i];
            function_of[i] = table->columns.len == 1 ? i : intern(&scratch, &keys, function->key);
            EXTEND(arena, &table->functions, (size_t)function_of[i] + 1, *function);
            table->functions.items[function_of[i]].is_library |= function->is_library;
        }
        column->function_of = function_of;
    }
}

static void add_portions(Arena *arena, CostTable *table) {
    SCRATCH(scratch);
    IdMap ids = {0};
    table->shares = NEW_ARRAY(arena, double, table->functions.len * table->columns.len);
    RESERVE(arena, &table->portions, table->functions.len);
    EACH (const Column, column, table->columns) {
        EACH (const Portion, own, column->breakdown->portions) {
            uint32_t function = column->function_of[own->function];
            uint32_t id = map_number(&scratch, &ids, id_pair(function, own->bucket));
            EXTEND(arena, &table->portions, (size_t)id + 1, (TablePortion){function, own->bucket});
            TablePortion *portion = &table->portions.items[id];
            portion->share_pct.of[column->side] +=
                100 * own->cost / (double)table->runs[column->side];
            portion->cost.of[column->side] += own->cost * column_weight(table, column);
            function_shares(table, function)[column - table->columns.items] += own->cost;
        }
    }
}

void align_functions(Arena *arena, CostTable *table) {
    table->has_stacks = table->counts_calls = table->is_exact = true;
    EACH (const Column, column, table->columns) {
        table->runs[column->side]++;
        table->has_stacks &= column->breakdown->has_stacks;
        table->counts_calls &= column->breakdown->calls.len > 0;
        table->is_exact &= (column->breakdown->traits & METRIC_EXACT) != 0;
    }
    number_functions(arena, table);
    add_portions(arena, table);
}

typedef struct {
    Arena *arena;
    Arena scratch;
    CostTable *table;
    IdMap node_ids, call_ids;
} Aligner;

static uint32_t call_between(Aligner *aligner, uint32_t caller, uint32_t callee) {
    uint32_t id = map_number(&aligner->scratch, &aligner->call_ids, id_pair(caller, callee));
    EXTEND(aligner->arena, &aligner->table->calls, (size_t)id + 1, (TableCall){caller, callee});
    return id;
}

static uint32_t child_of(Aligner *aligner, uint32_t parent, uint32_t function, uint32_t bucket) {
    CostTable *table = aligner->table;
    uint32_t id = 1 + map_number(&aligner->scratch, &aligner->node_ids, id_pair(parent, function));
    if (id < table->nodes.len)
        return id;
    TableNode above = table->nodes.items[parent];
    bool is_head =
        above.head == NO_ID && !symbol_is_unresolved(table->functions.items[function].name.symbol);
    TableNode node = {.parent = parent,
                      .function = function,
                      .bucket = bucket,
                      .call = parent ? call_between(aligner, above.function, function) : NO_ID,
                      .head = is_head ? function : above.head};
    PUSH(aligner->arena, &table->nodes, node);
    return id;
}

static void add_stacks(Aligner *aligner, Column *column) {
    const Breakdown *own = column->breakdown;
    uint32_t *node_of = NEW_ARRAY(&aligner->scratch, uint32_t, own->stacks.len);
    for (size_t i = 0; i < own->stacks.len; i++) {
        StackShare stack = own->stacks.items[i];
        node_of[i] = child_of(aligner, stack.parent == NO_ID ? 0 : node_of[stack.parent],
                              column->function_of[stack.function], stack.bucket);
        if (stack.share != 0)
            PUSH(aligner->arena, &column->shares, (NodeShare){node_of[i], stack.share});
    }
}

static void add_leaves(Aligner *aligner, Column *column) {
    RESERVE(aligner->arena, &column->shares, column->breakdown->portions.len);
    EACH (const Portion, portion, column->breakdown->portions) {
        uint32_t node =
            child_of(aligner, 0, column->function_of[portion->function], portion->bucket);
        PUSH(aligner->arena, &column->shares, (NodeShare){node, portion->cost});
    }
}

// Counts are scaled as costs are, so that runs with more requests do not seem to make more calls.
static void add_counted_calls(Aligner *aligner, const Column *column) {
    double weight = column_weight(aligner->table, column);
    EACH (const CountedCall, own, column->breakdown->calls) {
        uint32_t id = call_between(aligner, column->function_of[own->caller],
                                   column->function_of[own->callee]);
        TableCall *call = &aligner->table->calls.items[id];
        call->cost.of[column->side] += own->share * weight;
        call->count.of[column->side] += own->count / column->breakdown->whole * weight;
        call->is_cyclic |= own->is_cyclic;
    }
}

// Walks depth first, counting how often each function and each call is on the current stack.
static void mark_outermost(Arena *scratch, CostTable *table) {
    TableNode *nodes = table->nodes.items;
    uint32_t *first_child = NEW_ARRAY(scratch, uint32_t, table->nodes.len),
             *next_sibling = NEW_ARRAY(scratch, uint32_t, table->nodes.len),
             *open_functions = NEW_ARRAY(scratch, uint32_t, table->functions.len),
             *open_calls = NEW_ARRAY(scratch, uint32_t, table->calls.len);
    for (uint32_t i = 1; i < table->nodes.len; i++) {
        next_sibling[i] = first_child[nodes[i].parent];
        first_child[nodes[i].parent] = i;
    }
    for (uint32_t at = 0; at != 0 || first_child[0];) {
        uint32_t child = first_child[at];
        if (child) {
            first_child[at] = next_sibling[child];
            nodes[child].is_outermost = open_functions[nodes[child].function]++ == 0;
            nodes[child].is_outermost_call = at != 0 && open_calls[nodes[child].call]++ == 0;
            at = child;
        } else {
            open_functions[nodes[at].function]--;
            if (nodes[at].call != NO_ID)
                open_calls[nodes[at].call]--;
            at = nodes[at].parent;
        }
    }
}

void align_calls(Arena *arena, CostTable *table) {
    Aligner aligner = {.arena = arena, .table = table};
    PUSH(arena, &table->nodes, (TableNode){NO_ID, NO_ID, NO_ID, NO_ID, NO_ID});
    EACH (Column, column, table->columns) {
        (table->has_stacks ? add_stacks : add_leaves)(&aligner, column);
        if (table->counts_calls)
            add_counted_calls(&aligner, column);
    }
    mark_outermost(&aligner.scratch, table);
    arena_free(&aligner.scratch);
}

// Without a whole, the part is a cost.
static Estimate change_between_sides(const CostTable *table, const double *part,
                                     const double *whole) {
    SCRATCH(scratch);
    Doubles values[SIDE_COUNT] = {{0}};
    SampleCounts counts[SIDE_COUNT] = {{0}};
    for (size_t i = 0; i < table->columns.len; i++) {
        const Column *column = &table->columns.items[i];
        double within = whole ? whole[i] : 1, scale = whole ? 1 : column->amount;
        double samples = column->breakdown->sample_count;
        if (!(within > 0))
            continue;
        PUSH(&scratch, &values[column->side], part[i] / within * scale);
        if (!table->is_exact)
            sample_counts_add(&counts[column->side], part[i] / within, scale,
                              fmax(within * (samples >= 1 ? samples : ASSUMED_SAMPLES), 1));
    }
    Sample after = {values[SIDE_AFTER].items, values[SIDE_AFTER].len},
           before = {values[SIDE_BEFORE].items, values[SIDE_BEFORE].len};
    Estimate change = estimate_difference(
        after, before, table->is_paired && after.count + before.count == table->columns.len);
    change.counting_error =
        hypot(sample_counts_error(counts[SIDE_AFTER]), sample_counts_error(counts[SIDE_BEFORE]));
    // Shares times totals do not quite give an exact count back.
    double rounding = 1e-12 * fmax(fabs(sample_mean(after)), fabs(sample_mean(before)));
    change.value = fabs(change.value) < rounding ? 0 : change.value;
    change.standard_error = change.standard_error < rounding ? 0 : change.standard_error;
    return change;
}

Estimate cost_change(const CostTable *table, const double *part) {
    return change_between_sides(table, part, NULL);
}

Estimate fraction_change(const CostTable *table, const double *part, const double *whole) {
    return change_between_sides(table, part, whole);
}

static double surprise(double seen, double expected) {
    return seen > 0 && expected > 0 ? seen * log(seen / expected) : 0;
}

double contrast(Means part, Means whole) {
    double usual = both_sides(part) / both_sides(whole);
    double sum = 0;
    for (Side side = 0; side < SIDE_COUNT; side++)
        sum += surprise(part.of[side], usual * whole.of[side]) +
               surprise(whole.of[side] - part.of[side], (1 - usual) * whole.of[side]);
    return sum;
}

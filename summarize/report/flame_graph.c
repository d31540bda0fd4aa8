#include "summarize/report/flame_graph.h"

#include "summarize/align/stacks.h"
#include "summarize/align/uneven_roots.h"
#include "summarize/measure/split.h"

enum { COSTS_PER_FRAME = 3 };

typedef struct {
    Arena scratch;
    const CostTable *table;
    const Rules *rules;
    StackCosts costs;
    Strs labels;                      // by function
    FlameCosts all[FLAME_KIND_COUNT]; // in the scratch arena, and in no order
    IdMap frame_ids;                  // by parent and by function, or bucket after all functions
} Painter;

// Functions of one name in several files are told apart by the file.
static Strs distinct_labels(Arena *arena, const CostTable *table) {
    Interner seen = {0};
    uint32_t *uses = NEW_ARRAY(arena, uint32_t, table->functions.len);
    Strs labels = {NEW_ARRAY(arena, Str, table->functions.len), table->functions.len, 0};
    for (size_t i = 0; i < labels.len; i++) {
        labels.items[i] = function_label(arena, table->functions.items[i].name);
        uses[intern(arena, &seen, labels.items[i])]++;
    }
    for (size_t i = 0; i < labels.len; i++) {
        Str module = path_base(table->functions.items[i].name.module);
        if (uses[interned_id(&seen, labels.items[i])] > 1 && module.len)
            labels.items[i] = format(arena, "%.*s in %.*s", ARG(labels.items[i]), ARG(module));
    }
    return labels;
}

// The frame of a function or, for NO_ID, of the bucket itself.
static uint32_t add_frame(Painter *painter, uint32_t parent, uint32_t function, uint32_t bucket,
                          Means self) {
    uint32_t key = function == NO_ID ? (uint32_t)painter->labels.len + bucket : function;
    uint32_t id = 1 + map_number(&painter->scratch, &painter->frame_ids, id_pair(parent, key));
    FlameCosts *frames = &painter->all[FLAME_FRAME];
    FlameCost frame = {.name = function == NO_ID ? bucket_name(painter->rules, bucket)
                                                 : painter->labels.items[function],
                       .parent = parent,
                       .series = bucket,
                       .depth = frames->items[parent].depth + 1};
    EXTEND(&painter->scratch, frames, (size_t)id + 1, frame);
    add_means(&frames->items[id].self, self);
    return id;
}

static void add_stacks(Painter *painter) {
    const CostTable *table = painter->table;
    const bool *is_root = find_uneven_roots(&painter->scratch, table);
    uint32_t *frames = NEW_ARRAY(&painter->scratch, uint32_t, table->nodes.len);
    for (size_t i = 1; i < table->nodes.len; i++) {
        const TableNode *node = &table->nodes.items[i];
        uint32_t parent = is_root[node->function] && node->is_outermost ? 0 : frames[node->parent];
        frames[i] =
            add_frame(painter, parent, node->function, node->bucket, painter->costs.node_self[i]);
        if (node->parent == 0)
            PUSH(&painter->scratch, &painter->all[FLAME_CALL],
                 (FlameCost){.name = S(""),
                             .callee = painter->labels.items[node->function],
                             .total = painter->costs.node_total[i]});
    }
}

// The cost that no function holds, such as "(unlisted)".
static void add_remainders(Painter *painter) {
    for (size_t bucket = painter->rules->buckets.len; bucket < bucket_count(painter->rules);
         bucket++) {
        Means cost = {0};
        EACH (const Column, column, painter->table->columns)
            cost.of[column->side] +=
                column->breakdown->buckets[bucket] * column_weight(painter->table, column);
        add_frame(painter, 0, NO_ID, (uint32_t)bucket, cost);
        PUSH(&painter->scratch, &painter->all[FLAME_FUNCTION],
             (FlameCost){.name = bucket_name(painter->rules, bucket), .total = cost, .self = cost});
    }
}

static void paint(Painter *painter) {
    const CostTable *table = painter->table;
    Means *const *parts = painter->costs.parts;
    PUSH(&painter->scratch, &painter->all[FLAME_FRAME],
         (FlameCost){.name = S("all"), .parent = NO_ID, .series = NO_ID});
    if (table->has_stacks)
        add_stacks(painter);
    for (size_t i = 0; !table->has_stacks && i < table->portions.len; i++) {
        const TablePortion *portion = &table->portions.items[i];
        add_frame(painter, add_frame(painter, 0, NO_ID, portion->bucket, (Means){0}),
                  portion->function, portion->bucket, portion->cost);
    }
    add_remainders(painter);
    for (size_t i = 0; i < table->functions.len; i++)
        PUSH(&painter->scratch, &painter->all[FLAME_FUNCTION],
             (FlameCost){.name = painter->labels.items[i],
                         .total = parts[PART_INCLUSIVE][i],
                         .self = parts[PART_SELF][i]});
    for (size_t i = 0; i < table->calls.len; i++)
        PUSH(&painter->scratch, &painter->all[FLAME_CALL],
             (FlameCost){.name = painter->labels.items[table->calls.items[i].caller],
                         .callee = painter->labels.items[table->calls.items[i].callee],
                         .total = parts[PART_CALL][i]});
}

// A width is a share of the root, on the side where that is larger.
static void measure_widths(FlameCosts *all) {
    FlameCost *frames = all[FLAME_FRAME].items;
    for (size_t i = all[FLAME_FRAME].len; i-- > 0;) {
        add_means(&frames[i].total, frames[i].self);
        if (i > 0)
            add_means(&frames[frames[i].parent].total, frames[i].total);
    }
    for (FlameKind kind = 0; kind < FLAME_KIND_COUNT; kind++)
        EACH (FlameCost, cost, all[kind])
            for (Side side = 0; side < SIDE_COUNT; side++)
                cost->width_pct =
                    fmax(cost->width_pct, percent_of(cost->total.of[side], frames->total.of[side]));
}

static int compare_widths(const void *a, const void *b, void *context) {
    const FlameCost *costs = context, *x = &costs[*(const uint32_t *)a],
                    *y = &costs[*(const uint32_t *)b];
    int order = ORDER(y->width_pct, x->width_pct);
    order = order ? order : ORDER(x->depth, y->depth);
    order = order ? order : str_compare(x->name, y->name);
    order = order ? order : str_compare(x->callee, y->callee);
    return order ? order : ORDER(x, y);
}

// One copy of each name outlives the table.
static Str keep_name(Arena *arena, Interner *names, Str name) {
    uint32_t id = intern(arena, names, name);
    return interned(names, id);
}

// Gives the width of the widest that it leaves out.
static double keep_widest(Arena *arena, FlameCosts all, Interner *names, size_t most,
                          FlameCosts *kept) {
    SCRATCH(scratch);
    Ids ranked = {0};
    for (uint32_t i = 0; i < all.len; i++)
        if (all.items[i].width_pct > 0)
            PUSH(&scratch, &ranked, i);
    SORT_WITH(ranked, compare_widths, all.items);
    uint32_t *places = NEW_ARRAY(&scratch, uint32_t, all.len);
    for (uint32_t i = 0; i < min_size(ranked.len, most); i++) {
        FlameCost cost = all.items[ranked.items[i]];
        places[ranked.items[i]] = i;
        cost.parent = cost.depth ? places[cost.parent] : NO_ID;
        cost.name = keep_name(arena, names, cost.name);
        cost.callee = keep_name(arena, names, cost.callee);
        PUSH(arena, kept, cost);
    }
    return ranked.len > most ? all.items[ranked.items[most]].width_pct : 0;
}

FlameGraph flame_graph(Arena *arena, const CostTable *table, const Rules *rules, size_t most) {
    Painter painter = {.table = table, .rules = rules};
    painter.costs = weigh_table(&painter.scratch, table);
    painter.labels = distinct_labels(&painter.scratch, table);
    paint(&painter);
    measure_widths(painter.all);
    FlameGraph graph = {.has_stacks = table->has_stacks,
                        .has_totals = true,
                        .has_calls = table->has_stacks || table->counts_calls};
    EACH (const Column, column, table->columns)
        graph.has_totals &= column->breakdown->has_inclusive;
    Interner names = {0};
    for (FlameKind kind = 0; kind < FLAME_KIND_COUNT; kind++)
        graph.left_out_pct[kind] =
            keep_widest(arena, painter.all[kind], &names,
                        kind == FLAME_FRAME ? most : most * COSTS_PER_FRAME, &graph.costs[kind]);
    arena_free(&painter.scratch);
    return graph;
}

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
    Strs labels;      // by function
    FlameGraph whole; // in the scratch arena, and in no order
    IdMap frame_ids;  // by parent and by function, or bucket after all functions
} Painter;

// Functions of one name in several files are told apart by the file.
static Strs distinct_labels(Arena *arena, const CostTable *table) {
    Interner seen = {0};
    uint32_t *uses = NEW_ARRAY(arena, uint32_t, table->functions.len);
    Strs labels = {0};
    EACH (const CostFunction, function, table->functions) {
        PUSH(arena, &labels, function_label(arena, function->name));
        uses[intern(arena, &seen, *LAST(labels))]++;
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
    uint32_t *id = map_slot(&painter->scratch, &painter->frame_ids, id_pair(parent, key));
    if (*id == NO_ID) {
        Str name = function == NO_ID ? bucket_name(painter->rules, bucket)
                                     : painter->labels.items[function];
        *id = (uint32_t)painter->whole.frames.len;
        PUSH(&painter->scratch, &painter->whole.frames, (FlameFrame){name, parent, bucket});
    }
    painter->whole.frames.items[*id].self += self.of[SIDE_AFTER];
    painter->whole.frames.items[*id].self_before += self.of[SIDE_BEFORE];
    return *id;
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
    }
}

static void add_function(Painter *painter, Str name, Means total, Means self) {
    PUSH(&painter->scratch, &painter->whole.functions,
         (FlameFunction){.name = name,
                         .total = total.of[SIDE_AFTER],
                         .self = self.of[SIDE_AFTER],
                         .total_before = total.of[SIDE_BEFORE],
                         .self_before = self.of[SIDE_BEFORE]});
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
        add_function(painter, bucket_name(painter->rules, bucket), cost, cost);
    }
}

static void paint(Painter *painter) {
    const CostTable *table = painter->table;
    Means *const *parts = painter->costs.parts;
    PUSH(&painter->scratch, &painter->whole.frames, (FlameFrame){S("all"), NO_ID, NO_ID});
    if (table->has_stacks)
        add_stacks(painter);
    for (size_t i = 0; !table->has_stacks && i < table->portions.len; i++) {
        const TablePortion *portion = &table->portions.items[i];
        add_frame(painter, add_frame(painter, 0, NO_ID, portion->bucket, (Means){0}),
                  portion->function, portion->bucket, portion->cost);
    }
    add_remainders(painter);
    for (size_t i = 0; i < table->functions.len; i++)
        add_function(painter, painter->labels.items[i], parts[PART_INCLUSIVE][i],
                     parts[PART_SELF][i]);
    for (size_t i = 0; i < table->calls.len; i++)
        PUSH(&painter->scratch, &painter->whole.calls,
             (FlameCall){.caller = painter->labels.items[table->calls.items[i].caller],
                         .callee = painter->labels.items[table->calls.items[i].callee],
                         .cost = parts[PART_CALL][i].of[SIDE_AFTER],
                         .cost_before = parts[PART_CALL][i].of[SIDE_BEFORE]});
}

// A share of the root, on the side where that is larger.
static double width_pct(const FlameGraph *graph, double cost, double cost_before) {
    const FlameFrame *root = graph->frames.items;
    return fmax(fmax(percent_of(cost, root->total), percent_of(cost_before, root->total_before)),
                0);
}

static void measure_widths(FlameGraph *graph) {
    for (size_t i = graph->frames.len; i-- > 0;) {
        FlameFrame *frame = &graph->frames.items[i];
        frame->total += frame->self;
        frame->total_before += frame->self_before;
        if (frame->parent != NO_ID) {
            graph->frames.items[frame->parent].total += frame->total;
            graph->frames.items[frame->parent].total_before += frame->total_before;
        }
    }
    EACH (FlameFrame, frame, graph->frames)
        frame->width_pct = width_pct(graph, frame->total, frame->total_before);
    EACH (FlameFunction, function, graph->functions)
        function->width_pct = width_pct(graph, function->total, function->total_before);
    EACH (FlameCall, call, graph->calls)
        call->width_pct = width_pct(graph, call->cost, call->cost_before);
}

// No child is wider than its parent, whose id is lower.
static int compare_frames(const void *a, const void *b, void *context) {
    const FlameFrame *frames = context;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    int order = ORDER(frames[y].width_pct, frames[x].width_pct);
    return order ? order : ORDER(x, y);
}

static int compare_functions(const void *a, const void *b) {
    const FlameFunction *x = a, *y = b;
    int order = ORDER(y->width_pct, x->width_pct);
    return order ? order : str_compare(x->name, y->name);
}

static int compare_calls(const void *a, const void *b) {
    const FlameCall *x = a, *y = b;
    int order = ORDER(y->width_pct, x->width_pct);
    order = order ? order : str_compare(x->caller, y->caller);
    return order ? order : str_compare(x->callee, y->callee);
}

// One copy of each name outlives the table.
static Str keep_name(Arena *arena, Interner *names, Str name) {
    uint32_t id = intern(arena, names, name);
    return interned(names, id);
}

static void keep_frames(Arena *arena, Painter *painter, Interner *names, size_t most,
                        FlameGraph *graph) {
    FlameGraph *whole = &painter->whole;
    Ids ranked = {0};
    for (uint32_t i = 0; i < whole->frames.len; i++)
        if (whole->frames.items[i].width_pct > 0)
            PUSH(&painter->scratch, &ranked, i);
    SORT_WITH(ranked, compare_frames, whole->frames.items);
    uint32_t *kept = NEW_ARRAY(&painter->scratch, uint32_t, whole->frames.len);
    for (uint32_t i = 0; i < min_size(ranked.len, most); i++) {
        FlameFrame frame = whole->frames.items[ranked.items[i]];
        kept[ranked.items[i]] = i;
        frame.parent = frame.parent == NO_ID ? NO_ID : kept[frame.parent];
        frame.name = keep_name(arena, names, frame.name);
        PUSH(arena, &graph->frames, frame);
    }
    graph->left_out_pct = ranked.len > most ? whole->frames.items[ranked.items[most]].width_pct : 0;
}

static void keep_costs(Arena *arena, FlameGraph *whole, Interner *names, size_t most,
                       FlameGraph *graph) {
    SORT(whole->functions, compare_functions);
    SORT(whole->calls, compare_calls);
    EACH (FlameFunction, function, whole->functions) {
        if (graph->functions.len == most || function->width_pct == 0) {
            graph->costs_left_out_pct = function->width_pct;
            break;
        }
        function->name = keep_name(arena, names, function->name);
        PUSH(arena, &graph->functions, *function);
    }
    EACH (FlameCall, call, whole->calls) {
        if (graph->calls.len == most || call->width_pct == 0) {
            graph->costs_left_out_pct = fmax(graph->costs_left_out_pct, call->width_pct);
            break;
        }
        call->caller = keep_name(arena, names, call->caller);
        call->callee = keep_name(arena, names, call->callee);
        PUSH(arena, &graph->calls, *call);
    }
}

FlameGraph flame_graph(Arena *arena, const CostTable *table, const Rules *rules, size_t most) {
    Painter painter = {.table = table, .rules = rules};
    painter.costs = weigh_table(&painter.scratch, table);
    painter.labels = distinct_labels(&painter.scratch, table);
    paint(&painter);
    measure_widths(&painter.whole);
    FlameGraph graph = {.has_stacks = table->has_stacks,
                        .has_totals = true,
                        .has_calls = table->has_stacks || table->counts_calls};
    EACH (const Column, column, table->columns)
        graph.has_totals &= column->breakdown->has_inclusive;
    Interner names = {0};
    keep_frames(arena, &painter, &names, most, &graph);
    keep_costs(arena, &painter.whole, &names, most * COSTS_PER_FRAME, &graph);
    arena_free(&painter.scratch);
    return graph;
}

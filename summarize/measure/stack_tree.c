#include "summarize/measure/stack_tree.h"

#include "summarize/measure/split.h"
#include "summarize/model/call_tree.h"

typedef struct {
    Arena *arena;
    Arena scratch;
    const View *view;
    const RuledView *sorted;
    StackTree *tree;
    Ids name_of_function; // NO_ID until it has a node
    IdMap site_ids, line_ids;
    Interner files;
    Text key_buffer;
} Builder;

static void start_builder(Builder *builder, Arena *arena, const View *view,
                          const RuledView *sorted) {
    *builder = (Builder){.arena = arena,
                         .view = view,
                         .sorted = sorted,
                         .tree = NEW(arena, StackTree),
                         .key_buffer.arena = &builder->scratch};
    EXTEND(&builder->scratch, &builder->name_of_function, view->functions.len, NO_ID);
}

static uint32_t add_node(Builder *builder, StackNode node) {
    PUSH(builder->arena, &builder->tree->nodes, node);
    return (uint32_t)builder->tree->nodes.len - 1;
}

static uint32_t add_name(Builder *builder, StackName name) {
    PUSH(builder->arena, &builder->tree->names, name);
    return (uint32_t)builder->tree->names.len - 1;
}

// Without a module, only the packs for what no program defines itself are evidence of a library.
static bool is_library(const Rules *rules, FrameName name, uint32_t bucket) {
    static const char *const runtimes[] = {"pack allocators", "pack libc", "pack locks", NULL};
    if (name.kind == FRAME_KERNEL || symbol_is_unresolved(name.symbol))
        return true;
    EACH (const BucketRule, rule, rules->bucket_rules) {
        Str origin = rule->when.origin.file;
        if (rule->bucket == bucket && bucket != rules->default_bucket)
            return name.module.len ? str_starts(origin, "pack ") : str_among(origin, runtimes);
    }
    return false;
}

// `bucket` is that of any of the function's nodes.
static uint32_t function_name(Builder *builder, uint32_t function, uint32_t bucket) {
    uint32_t *id = &builder->name_of_function.items[function];
    if (*id == NO_ID) {
        FrameName name = builder->view->functions.items[function].name;
        Str key = function_key(&builder->key_buffer, name);
        *id = add_name(
            builder,
            (StackName){.label = function_label(builder->arena, name),
                        .key = key.data == name.symbol.data ? key : str_copy(builder->arena, key),
                        .module = name.module,
                        .is_library = is_library(builder->sorted->matcher->rules, name, bucket)});
    }
    return *id;
}

static uint32_t add_bucket(Builder *builder, size_t bucket, double self) {
    Str name = str_copy(builder->arena, bucket_name(builder->sorted->matcher->rules, bucket));
    uint32_t id = add_name(builder, (StackName){.label = name, .key = name, .is_library = true});
    return add_node(builder, (StackNode){NO_ID, id, (uint32_t)bucket, self});
}

// Adds cost to a line of a frame, where it calls another or, for NO_ID, runs itself.
static void add_line_at(Builder *builder, uint32_t frame, uint32_t location, uint32_t callee_frame,
                        double cost) {
    const View *view = builder->view;
    const uint32_t *names = builder->name_of_function.items;
    uint32_t name = names[view->function_of_frame[frame]];
    uint32_t callee = callee_frame == NO_ID ? NO_ID : names[view->function_of_frame[callee_frame]];
    if (!location || cost <= 0 || name == NO_ID || (callee_frame != NO_ID && callee == NO_ID))
        return;
    uint32_t *site = map_slot(&builder->scratch, &builder->site_ids, id_pair(frame, location));
    if (*site == NO_ID)
        *site = (uint32_t)builder->site_ids.len;
    uint32_t *id = map_slot(&builder->scratch, &builder->line_ids, id_pair(*site, callee));
    if (*id == NO_ID) {
        Location place = view->profile->locations.items[location - 1];
        uint32_t file =
            intern(builder->arena, &builder->files, interned(&view->profile->names, place.file));
        *id = (uint32_t)builder->tree->lines.len;
        PUSH(builder->arena, &builder->tree->lines,
             (StackLine){.name = name,
                         .callee = callee,
                         .file = interned(&builder->files, file),
                         .line = place.line});
    }
    builder->tree->lines.items[*id].cost += cost;
}

static void add_line(Builder *builder, uint32_t frame, uint32_t callee_frame, double cost) {
    add_line_at(builder, frame, builder->view->profile->frames.items[frame].location, callee_frame,
                cost);
}

// What no line row in the function's own file accounts for, such as inlined code, goes to the
// frame's line.
static void add_self_lines(Builder *builder) {
    const View *view = builder->view;
    const Profile *profile = view->profile;
    double *placed = NEW_ARRAY(&builder->scratch, double, profile->rows.len);
    for (size_t i = 0; i < view->metric->lines.len; i++) {
        LineRow part = profile->line_rows.items[i];
        uint32_t frame = profile->nodes.items[profile->rows.items[part.row].node].frame;
        uint32_t start = profile->frames.items[frame].location;
        if (view->frame_of_row[part.row] != frame || !start ||
            profile->locations.items[start - 1].file !=
                profile->locations.items[part.location - 1].file)
            continue;
        add_line_at(builder, frame, part.location, NO_ID, view->metric->lines.items[i]);
        placed[part.row] += view->metric->lines.items[i];
    }
    for (size_t row = 0; row < view->metric->self.len; row++)
        if (view->frame_of_row[row] != NO_ID)
            add_line(builder, view->frame_of_row[row], NO_ID,
                     view->metric->self.items[row] - placed[row]);
}

static void add_lines(Builder *builder) {
    const View *view = builder->view;
    const Profile *profile = view->profile;
    if (!profile->locations.len)
        return;
    add_self_lines(builder);
    for (size_t i = 0; profile->has_stacks && i < profile->nodes.len; i++) {
        Node node = profile->nodes.items[i];
        if (node.parent != NO_ID)
            add_line(builder, profile->nodes.items[node.parent].frame, node.frame,
                     view->subtree_costs[i]);
    }
    for (size_t i = 0; i < view->metric->edges.len; i++)
        add_line(builder, profile->edges.items[i].caller, profile->edges.items[i].callee,
                 view->metric->edges.items[i]);
}

static void add_stacks(Builder *builder) {
    Arena *scratch = &builder->scratch;
    CallTree calls = call_tree_new(scratch, builder->view);
    const uint32_t *buckets =
        buckets_of_places(scratch, builder->sorted,
                          call_tree_places(scratch, &calls, builder->view), calls.nodes.len);
    uint32_t *kept = NEW_ARRAY(scratch, uint32_t, calls.nodes.len);
    for (size_t i = 0; i < calls.nodes.len; i++) {
        CallNode call = calls.nodes.items[i];
        if (call.total > 0)
            kept[i] =
                add_node(builder, (StackNode){call.parent == NO_ID ? NO_ID : kept[call.parent],
                                              function_name(builder, call.function, buckets[i]),
                                              buckets[i], call.self});
    }
}

// One node for each row, since threads can send parts of a function to different buckets.
static void add_functions(Builder *builder) {
    const View *view = builder->view;
    Doubles costs = view->metric->self;
    const uint32_t *buckets =
        buckets_of_places(&builder->scratch, builder->sorted, view->profile->rows.items, costs.len);
    IdMap node_of_bucket = {0};
    for (size_t i = 0; i < costs.len; i++) {
        if (view->frame_of_row[i] == NO_ID || costs.items[i] == 0)
            continue;
        uint32_t *parent = map_slot(&builder->scratch, &node_of_bucket, buckets[i]);
        if (*parent == NO_ID)
            *parent = add_bucket(builder, buckets[i], 0);
        uint32_t name =
            function_name(builder, view->function_of_frame[view->frame_of_row[i]], buckets[i]);
        add_node(builder, (StackNode){*parent, name, buckets[i], costs.items[i]});
    }
}

StackTree *stack_tree_new(Arena *arena, const View *view, const RuledView *sorted, bool is_whole) {
    Builder builder;
    start_builder(&builder, arena, view, sorted);
    builder.tree->shape = view->profile->has_stacks ? SHAPE_STACKS : SHAPE_BUCKETS;
    if (view->profile->has_stacks)
        add_stacks(&builder);
    else
        add_functions(&builder);
    size_t own_buckets = sorted->matcher->rules->buckets.len;
    if (view->excluded > 0 && is_whole)
        add_bucket(&builder, own_buckets + BUCKET_OTHER_THREADS, view->excluded);
    if (view->unlisted > 0 && (is_whole || !view->options.kept_threads))
        add_bucket(&builder, own_buckets + BUCKET_UNLISTED, view->unlisted);
    add_lines(&builder);
    arena_free(&builder.scratch);
    return builder.tree;
}

// A root for each function that has cost or is called. Gives the roots by function.
static uint32_t *add_roots(Builder *builder) {
    const View *view = builder->view;
    const Profile *profile = view->profile;
    const uint32_t *buckets = buckets_of_places(&builder->scratch, builder->sorted,
                                                profile->rows.items, profile->rows.len);
    uint32_t *bucket_of = NEW_ARRAY(&builder->scratch, uint32_t, view->functions.len),
             *roots = NEW_ARRAY(&builder->scratch, uint32_t, view->functions.len);
    for (size_t i = 0; i < view->functions.len; i++)
        bucket_of[i] = builder->sorted->matcher->rules->default_bucket;
    for (size_t row = 0; row < profile->rows.len; row++)
        if (view->frame_of_row[row] != NO_ID)
            bucket_of[view->function_of_frame[view->frame_of_row[row]]] = buckets[row];
    RESERVE(builder->arena, &builder->tree->names, view->functions.len);
    RESERVE(builder->arena, &builder->tree->nodes, view->functions.len);
    for (uint32_t i = 0; i < view->functions.len; i++) {
        const Function *function = &view->functions.items[i];
        roots[i] = NO_ID;
        if (function->self > 0 || (view->metric->edges.len && function_is_present(function)))
            roots[i] = add_node(builder, (StackNode){NO_ID, function_name(builder, i, bucket_of[i]),
                                                     bucket_of[i], function->self});
    }
    return roots;
}

// Calls within a cycle are left out, since their costs count nested work many times.
static void add_edges(Builder *builder, const uint32_t *roots) {
    const View *view = builder->view;
    const Profile *profile = view->profile;
    StackTree *tree = builder->tree;
    const uint32_t *cycles = call_graph_cycles(&builder->scratch, profile);
    for (size_t i = 0; i < view->metric->edges.len; i++) {
        Edge edge = profile->edges.items[i];
        uint32_t caller = roots[view->function_of_frame[edge.caller]],
                 callee = roots[view->function_of_frame[edge.callee]];
        if (caller == NO_ID || callee == NO_ID || caller == callee ||
            cycles[edge.caller] == cycles[edge.callee])
            continue;
        StackNode called = tree->nodes.items[callee];
        EXTEND(builder->arena, &tree->calls, tree->nodes.len, 0);
        PUSH(builder->arena, &tree->calls, column_at(profile->edge_calls, i));
        add_node(builder,
                 (StackNode){caller, called.name, called.bucket, view->metric->edges.items[i]});
    }
}

StackTree *call_structure(Arena *arena, const RuledView *ruled) {
    const View *view = ruled->view;
    if (view->profile->has_stacks)
        return stack_tree_new(arena, view, ruled, true);
    Builder builder;
    start_builder(&builder, arena, view, ruled);
    builder.tree->shape = view->metric->edges.len ? SHAPE_EDGES : SHAPE_FUNCTIONS;
    const uint32_t *roots = add_roots(&builder);
    if (builder.tree->shape == SHAPE_EDGES)
        add_edges(&builder, roots);
    add_lines(&builder);
    arena_free(&builder.scratch);
    return builder.tree;
}

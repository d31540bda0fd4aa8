#include "summarize/measure/breakdown.h"

#include "summarize/model/call_tree.h"

// Functions keep the numbers that the view gives them.
typedef struct {
    Arena *arena;
    Arena scratch;
    const RuledView *ruled;
    const View *view;
    Breakdown *breakdown;
    IdMap site_ids, line_ids;
} Builder;

static double share_of(const Builder *builder, double cost) {
    return cost != 0 ? cost / builder->view->whole : 0;
}

static Str lasting_text(const Builder *builder, Str text) {
    Matcher *matcher = builder->ruled->matcher;
    return text.len ? matcher_string(matcher, matcher_text(matcher, text)) : S("");
}

static void add_functions(Builder *builder) {
    const RuledView *ruled = builder->ruled;
    Text buffer = {.arena = &builder->scratch};
    RESERVE(builder->arena, &builder->breakdown->functions, builder->view->functions.len);
    EACH (const Function, function, builder->view->functions) {
        FrameName name = function->name;
        Str key = function_key(&buffer, name);
        name.file = lasting_text(builder, name.file);
        PUSH(builder->arena, &builder->breakdown->functions,
             (CostFunction){.name = name,
                            .key = key.data == name.symbol.data ? key : lasting_text(builder, key),
                            .is_library =
                                name.kind == FRAME_KERNEL || symbol_is_unresolved(name.symbol) ||
                                matcher_any(ruled->matcher, ruled->matcher->rules->libraries,
                                            &ruled->facts[function->frame]),
                            .inclusive = share_of(builder, function->inclusive)});
    }
}

static void add_portions(Builder *builder) {
    Breakdown *breakdown = builder->breakdown;
    Split split = split_view(&builder->scratch, builder->ruled);
    breakdown->unresolved_pct = percent_of(split.unresolved, split.whole);
    breakdown->bucket_count = bucket_count(builder->ruled->matcher->rules);
    breakdown->buckets = NEW_ARRAY(builder->arena, double, breakdown->bucket_count);
    for (size_t i = 0; i < breakdown->bucket_count; i++)
        breakdown->buckets[i] = share_of(builder, split.buckets[i]);
    RESERVE(builder->arena, &breakdown->portions, split.portions.len);
    EACH (const Portion, portion, split.portions)
        PUSH(builder->arena, &breakdown->portions,
             (Portion){portion->function, portion->bucket, portion->rule,
                       share_of(builder, portion->cost)});
}

static void add_stacks(Builder *builder) {
    Arena *scratch = &builder->scratch;
    Breakdown *breakdown = builder->breakdown;
    CostFunction *functions = breakdown->functions.items;
    CallTree tree = call_tree_new(scratch, builder->view);
    const uint32_t *buckets = buckets_of_places(
        scratch, builder->ruled, call_tree_places(scratch, &tree, builder->view), tree.nodes.len);
    uint32_t *kept = NEW_ARRAY(scratch, uint32_t, tree.nodes.len);
    for (size_t i = 0; i < tree.nodes.len; i++) {
        CallNode node = tree.nodes.items[i];
        if (!(node.total > 0))
            continue;
        uint32_t parent = node.parent == NO_ID ? NO_ID : kept[node.parent];
        if (parent != NO_ID && breakdown->stacks.items[parent].parent == NO_ID) {
            CostFunction *root = &functions[breakdown->stacks.items[parent].function];
            root->is_library |=
                !root->name.file.len && is_program_entry(functions[node.function].name.symbol);
        }
        kept[i] = (uint32_t)breakdown->stacks.len;
        PUSH(builder->arena, &breakdown->stacks,
             (StackShare){parent, node.function, buckets[i], share_of(builder, node.self)});
    }
}

static void add_calls(Builder *builder) {
    const View *view = builder->view;
    const uint32_t *cycles = call_graph_cycles(&builder->scratch, view->profile);
    for (size_t i = 0; i < view->metric->edges.len; i++) {
        Edge edge = view->profile->edges.items[i];
        uint32_t caller = view->function_of_frame[edge.caller],
                 callee = view->function_of_frame[edge.callee];
        PUSH(builder->arena, &builder->breakdown->calls,
             (CountedCall){caller, callee, share_of(builder, view->metric->edges.items[i]),
                           column_at(view->profile->edge_calls, i),
                           caller == callee || cycles[edge.caller] == cycles[edge.callee]});
    }
}

// Adds cost to a line of a frame, where it calls another or, for NO_ID, runs itself.
static void add_line_at(Builder *builder, uint32_t frame, uint32_t location, uint32_t callee_frame,
                        double cost) {
    const View *view = builder->view;
    if (!location || cost <= 0)
        return;
    uint32_t callee = callee_frame == NO_ID ? NO_ID : view->function_of_frame[callee_frame];
    uint32_t site = map_number(&builder->scratch, &builder->site_ids, id_pair(frame, location));
    uint32_t id = map_number(&builder->scratch, &builder->line_ids, id_pair(site, callee));
    if (id == builder->breakdown->lines.len) {
        Location place = view->profile->locations.items[location - 1];
        PUSH(builder->arena, &builder->breakdown->lines,
             (LineShare){.function = view->function_of_frame[frame],
                         .callee = callee,
                         .file = lasting_text(builder, interned(&view->profile->names, place.file)),
                         .line = place.line});
    }
    builder->breakdown->lines.items[id].share += share_of(builder, cost);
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

Breakdown *breakdown_new(Arena *arena, const RuledView *ruled) {
    const View *view = ruled->view;
    const Profile *profile = view->profile;
    Builder builder = {
        .arena = arena, .ruled = ruled, .view = view, .breakdown = NEW(arena, Breakdown)};
    *builder.breakdown = (Breakdown){.metric = str_copy(arena, view->metric->name),
                                     .resource = metric_resource(view->metric),
                                     .unit = view->metric->unit,
                                     .traits = view->metric->traits,
                                     .has_stacks = profile->has_stacks,
                                     .has_inclusive = view_has_inclusive(view),
                                     .whole = view->whole,
                                     .sample_count = profile->sample_count,
                                     .window_s = profile->window_s,
                                     .unwinding = measure_unwinding(view)};
    add_functions(&builder);
    add_portions(&builder);
    if (profile->has_stacks)
        add_stacks(&builder);
    else if (view->metric->edges.len)
        add_calls(&builder);
    if (profile->locations.len)
        add_lines(&builder);
    arena_free(&builder.scratch);
    return builder.breakdown;
}

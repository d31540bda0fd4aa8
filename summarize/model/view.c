#include "summarize/model/view.h"

#include <math.h>

static FrameName view_frame_name(const View *view, uint32_t frame) {
    return view->options.names ? view->options.names[frame]
                               : profile_frame_name(view->profile, frame);
}

bool view_has_inclusive(const View *view) {
    return view->profile->has_stacks || view->profile->has_inclusive_rows;
}

bool view_has_callers(const View *view) {
    return view->profile->has_stacks || view->profile->edges.len > 0;
}

double view_share_pct(const View *view, double cost) {
    return view->metric->traits & METRIC_MAXIMUM ? NAN : percent_of(cost, view->total);
}

Str function_label(Arena *arena, FrameName name) {
    bool says_nothing = str_is(name.symbol, "[unknown]") || str_is(name.symbol, "(anonymous)") ||
                        str_is(name.symbol, "<module>");
    if (!says_nothing || !name.module.len || str_is(name.module, "[unknown]"))
        return name.symbol;
    return format(arena, "%.*s in %.*s", ARG(name.symbol), ARG(path_base(name.module)));
}

static bool is_told_apart_by_module(FrameName name) {
    return name.kind == FRAME_SCRIPT || symbol_is_unresolved(name.symbol);
}

Str function_key(Text *buffer, FrameName name) {
    if (!is_told_apart_by_module(name))
        return name.symbol;
    buffer->len = 0;
    text_add(buffer, name.symbol);
    text_add_char(buffer, 0);
    text_add(buffer, path_base(name.module));
    return text_str(buffer);
}

// By node: the innermost frame of its stack that is not skipped, or NO_ID.
static uint32_t *unskipped_frames(Arena *arena, const View *view) {
    uint32_t *frames = NEW_ARRAY(arena, uint32_t, view->profile->nodes.len);
    for (size_t i = 0; i < view->profile->nodes.len; i++) {
        Node node = view->profile->nodes.items[i];
        uint32_t outer = node.parent == NO_ID ? NO_ID : frames[node.parent];
        frames[i] = view_skips(view, node.frame) ? outer : node.frame;
    }
    return frames;
}

static void charge_rows(View *view, Arena *scratch, double *frame_costs) {
    const Profile *profile = view->profile;
    const uint32_t *unskipped = view->options.skipped ? unskipped_frames(scratch, view) : NULL;
    view->frame_of_row = NEW_ARRAY(view->arena, uint32_t, profile->rows.len);
    for (size_t i = 0; i < profile->rows.len; i++) {
        Row row = profile->rows.items[i];
        double cost = column_at(view->metric->self, i);
        if (view->options.kept_threads && !view->options.kept_threads[row.thread]) {
            view->frame_of_row[i] = NO_ID;
            view->excluded = metric_combine(view->metric, view->excluded, cost);
            continue;
        }
        uint32_t frame = unskipped ? unskipped[row.node] : NO_ID;
        frame = frame == NO_ID ? profile->nodes.items[row.node].frame : frame;
        view->frame_of_row[i] = frame;
        frame_costs[frame] = metric_combine(view->metric, frame_costs[frame], cost);
        view->total = metric_combine(view->metric, view->total, cost);
    }
    view->total += view->options.kept_threads ? 0 : view->unlisted;
}

// By frame: the cost of all frames that differ from it only in their location.
static const double *costs_over_lines(Arena *arena, const View *view, const double *frame_costs) {
    const Profile *profile = view->profile;
    if (!profile->locations.len)
        return frame_costs;
    double *costs = NEW_ARRAY(arena, double, profile->frames.len);
    uint32_t *firsts = NEW_ARRAY(arena, uint32_t, profile->frames.len);
    IdMap first_of_name = {0};
    for (uint32_t i = 0; i < profile->frames.len; i++) {
        Frame frame = profile->frames.items[i];
        firsts[i] = map_first(arena, &first_of_name, id_pair(frame.symbol, frame.module), i);
        costs[firsts[i]] = metric_combine(view->metric, costs[firsts[i]], frame_costs[i]);
    }
    for (size_t i = 0; i < profile->frames.len; i++)
        costs[i] = costs[firsts[i]];
    return costs;
}

static bool locates_better(FrameName name, double cost, FrameName best, double best_cost) {
    if (!name.line || !best.line)
        return name.line > 0;
    if (cost != best_cost)
        return cost > best_cost;
    int order = str_compare(name.file, best.file);
    return order ? order < 0 : name.line < best.line;
}

// Ties go by name, so that the order of samples in a file changes nothing.
static bool represents_better(FrameName name, double cost, FrameName best, double best_cost) {
    if (cost != best_cost)
        return cost > best_cost;
    return name.module.len && (!best.module.len || str_compare(name.module, best.module) < 0);
}

static void group_frames(View *view, Arena *scratch, const double *frame_costs) {
    size_t frame_count = view->profile->frames.len;
    const double *weights = costs_over_lines(scratch, view, frame_costs);
    Interner modules = {0};
    IdMap numbers = {0}; // quicker than interning each function_key
    view->function_of_frame = NEW_ARRAY(view->arena, uint32_t, frame_count);
    RESERVE(view->arena, &view->functions, min_size(frame_count, view->profile->names.strings.len));
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        FrameName name = view_frame_name(view, frame);
        uint32_t symbol = view->options.names ? view->options.symbols[frame]
                                              : view->profile->frames.items[frame].symbol;
        uint32_t module = NO_ID;
        if (view->options.split_modules || is_told_apart_by_module(name))
            module = intern(scratch, &modules, path_base(name.module));
        uint32_t id = map_number(scratch, &numbers, id_pair(symbol, module));
        EXTEND(view->arena, &view->functions, (size_t)id + 1, (Function){name, 0, NAN, NAN, frame});
        Function *function = &view->functions.items[id];
        function->self = metric_combine(view->metric, function->self, frame_costs[frame]);
        view->function_of_frame[frame] = id;
        uint32_t best = function->frame;
        if (best == frame)
            continue;
        bool is_alike =
            weights[frame] == weights[best] && str_equal(name.module, function->name.module);
        if (is_alike ? locates_better(name, frame_costs[frame], function->name, frame_costs[best])
                     : represents_better(name, weights[frame], function->name, weights[best])) {
            function->name = name;
            function->frame = frame;
        }
    }
}

static void measure_subtrees(View *view) {
    const Profile *profile = view->profile;
    double *costs = NEW_ARRAY(view->arena, double, profile->nodes.len);
    for (size_t i = 0; i < view->metric->self.len; i++) {
        double *cost = &costs[profile->rows.items[i].node];
        if (view->frame_of_row[i] != NO_ID)
            *cost = metric_combine(view->metric, *cost, view->metric->self.items[i]);
    }
    for (size_t i = profile->nodes.len; i-- > 0;) {
        uint32_t parent = profile->nodes.items[i].parent;
        if (parent != NO_ID)
            costs[parent] = metric_combine(view->metric, costs[parent], costs[i]);
    }
    view->subtree_costs = costs;
}

typedef struct {
    const uint32_t *ids; // each frame's group or each node's; NO_ID for none
    bool is_by_node;
    size_t count;
} Groups;

// The one routine for inclusive cost over stacks. Each group gets the cost below those of its
// nodes that lie below no other, which counts a stack once however often the group occurs in it.
static double *inclusive_by_group(Arena *arena, const View *view, Groups groups) {
    typedef struct {
        uint32_t node, depth; // no depth until there is one
    } Counted;
    const Node *nodes = view->profile->nodes.items;
    double *costs = NEW_ARRAY(arena, double, groups.count);
    Counted *last_counted = NEW_ARRAY(arena, Counted, groups.count);
    uint32_t *path = NEW_ARRAY(arena, uint32_t, (size_t)view->profile->deepest + 1); // by depth
    Ids pending = {0};
    PUSH_ALL(arena, &pending, view->profile->roots);
    while (pending.len) {
        for (uint32_t id = pending.items[--pending.len]; id != NO_ID; id = nodes[id].first_child) {
            if (nodes[id].next_sibling != NO_ID)
                PUSH(arena, &pending, nodes[id].next_sibling);
            uint32_t depth = nodes[id].depth;
            uint32_t group = groups.ids[groups.is_by_node ? id : nodes[id].frame];
            path[depth] = id;
            if (group == NO_ID)
                continue;
            Counted last = last_counted[group];
            if (last.depth && last.depth < depth && path[last.depth] == last.node)
                continue;
            last_counted[group] = (Counted){id, depth};
            costs[group] = metric_combine(view->metric, costs[group], view->subtree_costs[id]);
        }
    }
    return costs;
}

// By frame: its function, or NO_ID if it is skipped.
static uint32_t *shown_functions(Arena *arena, const View *view) {
    uint32_t *functions = NEW_ARRAY(arena, uint32_t, view->profile->frames.len);
    for (uint32_t frame = 0; frame < view->profile->frames.len; frame++)
        functions[frame] = view_skips(view, frame) ? NO_ID : view->function_of_frame[frame];
    return functions;
}

static double *sum_by_function(Arena *arena, const View *view, Doubles by_row) {
    double *sums = NEW_ARRAY(arena, double, view->functions.len);
    for (size_t i = 0; i < by_row.len; i++)
        if (view->frame_of_row[i] != NO_ID)
            sums[view->function_of_frame[view->frame_of_row[i]]] += by_row.items[i];
    return sums;
}

static CallGraph graph_of(const View *view) {
    return (CallGraph){.profile = view->profile,
                       .metric = view->metric,
                       .function_of_frame = view->function_of_frame,
                       .function_count = view->functions.len};
}

static void fill_inclusive(View *view, Arena *scratch) {
    double *costs;
    if (view->profile->has_stacks) {
        measure_subtrees(view);
        Groups functions = {.ids = shown_functions(scratch, view), .count = view->functions.len};
        costs = inclusive_by_group(scratch, view, functions);
    } else {
        costs = sum_by_function(scratch, view, view->metric->inclusive);
        call_graph_remove_inner_calls(graph_of(view), costs);
    }
    bool may_overshoot = !view->profile->has_stacks && !view->options.kept_threads;
    for (size_t i = 0; i < view->functions.len; i++) {
        Function *function = &view->functions.items[i];
        function->inclusive = may_overshoot ? fmin(costs[i], view->total) : costs[i];
        if (function->self > 0) // rounded rows, or a stack of nothing but skipped frames
            function->inclusive = fmax(function->inclusive, function->self);
    }
}

static void fill_calls(View *view, Arena *scratch) {
    const double *calls = NULL;
    if (view->profile->edges.len)
        calls = call_graph_calls(scratch, graph_of(view));
    else if (view->metric->events.len)
        calls = sum_by_function(scratch, view, view->metric->events);
    for (size_t i = 0; calls && i < view->functions.len; i++)
        view->functions.items[i].calls = calls[i];
}

View *view_new(Arena *arena, const Profile *profile, const Metric *metric, ViewOptions options) {
    Arena scratch = {0};
    View *view = NEW(arena, View);
    *view = (View){.arena = arena,
                   .profile = profile,
                   .metric = metric,
                   .options = options,
                   .whole = metric_total(metric),
                   .unlisted = metric->unlisted};
    double *frame_costs = NEW_ARRAY(&scratch, double, profile->frames.len);
    charge_rows(view, &scratch, frame_costs);
    group_frames(view, &scratch, frame_costs);
    arena_free(&scratch);
    if (view_has_inclusive(view))
        fill_inclusive(view, &scratch);
    fill_calls(view, &scratch);
    arena_free(&scratch);
    return view;
}

static double union_of_stacks(const View *view, const bool *chosen) {
    SCRATCH(scratch);
    uint32_t *groups = shown_functions(&scratch, view);
    for (size_t i = 0; i < view->profile->frames.len; i++)
        groups[i] = groups[i] != NO_ID && chosen[groups[i]] ? 0 : NO_ID;
    return inclusive_by_group(&scratch, view, (Groups){.ids = groups, .count = 1})[0];
}

Bounds view_inclusive_union(const View *view, const bool *chosen) {
    if (!view_has_inclusive(view))
        return (Bounds){NAN, NAN};
    double self = 0, largest = 0, sum = 0;
    for (size_t i = 0; i < view->functions.len; i++) {
        if (!chosen[i])
            continue;
        self = metric_combine(view->metric, self, view->functions.items[i].self);
        sum += view->functions.items[i].inclusive;
        largest = fmax(largest, view->functions.items[i].inclusive);
    }
    double exact = sum;
    if (view->profile->has_stacks)
        exact = fmax(self, union_of_stacks(view, chosen));
    else if (sum != largest)
        exact = call_graph_union(graph_of(view), chosen, self);
    if (!isnan(exact))
        return (Bounds){exact, exact};
    double low = fmax(self, largest);
    return (Bounds){low, fmax(low, fmin(sum, view->total))};
}

static double *links_in_stacks(Arena *arena, const View *view, uint32_t function,
                               Direction direction) {
    const uint32_t *unskipped = unskipped_frames(arena, view);
    const uint32_t *functions = shown_functions(arena, view);
    uint32_t *groups = NEW_ARRAY(arena, uint32_t, view->profile->nodes.len);
    for (size_t i = 0; i < view->profile->nodes.len; i++) {
        uint32_t parent = view->profile->nodes.items[i].parent;
        uint32_t callee = functions[view->profile->nodes.items[i].frame];
        uint32_t frame = parent == NO_ID ? NO_ID : unskipped[parent];
        uint32_t caller = frame == NO_ID ? NO_ID : view->function_of_frame[frame];
        if (direction == CALLERS)
            groups[i] = callee == function ? caller : NO_ID;
        else
            groups[i] = caller == function ? callee : NO_ID;
    }
    return inclusive_by_group(
        arena, view, (Groups){.ids = groups, .is_by_node = true, .count = view->functions.len});
}

Link *view_links(const View *view, uint32_t function, Direction direction) {
    if (!view->profile->has_stacks) {
        Link *links = call_graph_links(view->arena, graph_of(view), function, direction);
        // Edges within a recursion count nested work repeatedly.
        const Function *functions = view->functions.items;
        for (size_t i = 0; i < view->functions.len; i++)
            links[i].cost =
                fmin(links[i].cost, fmin(functions[i].inclusive, functions[function].inclusive));
        return links;
    }
    SCRATCH(scratch);
    const double *costs = links_in_stacks(&scratch, view, function, direction);
    Link *links = NEW_ARRAY(view->arena, Link, view->functions.len);
    for (size_t i = 0; i < view->functions.len; i++)
        links[i] = (Link){costs[i], NAN};
    return links;
}

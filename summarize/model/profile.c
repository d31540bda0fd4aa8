#include "summarize/model/profile.h"

#include "base/input_limits.h"
#include "base/number.h"

#include <math.h>

const char *const FRAME_KIND_NAMES[FRAME_KIND_COUNT] = {"user", "kernel", "script"};

Profile *profile_new(Arena *arena, bool has_stacks) {
    Profile *profile = NEW(arena, Profile);
    *profile =
        (Profile){.arena = arena, .has_stacks = has_stacks, .sample_count = NAN, .window_s = NAN};
    return profile;
}

Metric *profile_metric(Profile *profile, Str name, Unit unit, unsigned traits) {
    for (size_t i = 0; i < profile->metrics.len; i++)
        if (str_equal(profile->metrics.items[i]->name, name))
            return profile->metrics.items[i];
    Metric *metric = NEW(profile->arena, Metric);
    *metric = (Metric){.name = str_copy(profile->arena, name), .unit = unit, .traits = traits};
    PUSH(profile->arena, &profile->metrics, metric);
    return metric;
}

uint32_t profile_thread(Profile *profile, Str name) {
    return intern(profile->arena, &profile->threads, name);
}

uint32_t profile_name(Profile *profile, Str name) {
    return intern(profile->arena, &profile->names, name);
}

static inline uint32_t *shortcut(Profile *profile, Ids *shortcuts, uint32_t index) {
    EXTEND(profile->arena, shortcuts, (size_t)index + 1, NO_ID);
    return &shortcuts->items[index];
}

uint32_t profile_location_of_ids(Profile *profile, Location location) {
    uint32_t id =
        map_number(profile->arena, &profile->location_ids, id_pair(location.file, location.line)) +
        1;
    EXTEND(profile->arena, &profile->locations, id, location);
    return id;
}

uint32_t profile_location(Profile *profile, Str file, uint32_t line) {
    if (!file.len && !line)
        return 0;
    return profile_location_of_ids(profile,
                                   (Location){.file = profile_name(profile, file), .line = line});
}

static bool frames_equal(Frame a, Frame b) {
    return a.symbol == b.symbol && a.module == b.module && a.kind == b.kind &&
           a.from_sidecar == b.from_sidecar && a.location == b.location;
}

// A key has room for the symbol and one more id. With a location, that id numbers the "site",
// which is all the rest of the frame; sites are odd, so that they meet no frame without one.
static uint64_t frame_key(Profile *profile, Frame frame) {
    uint32_t origin = (frame.module * FRAME_KIND_COUNT + frame.kind) * 2 + frame.from_sidecar;
    if (!frame.location)
        return id_pair(frame.symbol, origin * 2);
    uint32_t site = map_number(profile->arena, &profile->site_ids, id_pair(origin, frame.location));
    return id_pair(frame.symbol, site * 2 + 1);
}

uint32_t profile_frame_of_ids(Profile *profile, Frame frame) {
    uint32_t *id = shortcut(profile, &profile->first_frames, frame.symbol);
    if (*id != NO_ID && !frames_equal(profile->frames.items[*id], frame))
        id = map_slot(profile->arena, &profile->frame_ids, frame_key(profile, frame));
    if (*id == NO_ID) {
        *id = (uint32_t)profile->frames.len;
        PUSH(profile->arena, &profile->frames, frame);
    }
    return *id;
}

uint32_t profile_frame(Profile *profile, FrameName name) {
    Frame frame = {.kind = name.kind, .from_sidecar = name.from_sidecar};
    frame.symbol = profile_name(profile, name.symbol);
    frame.module = profile_name(profile, name.module);
    frame.location = profile_location(profile, name.file, name.line);
    return profile_frame_of_ids(profile, frame);
}

// `place` is where the node is looked up, and `link` where it joins its siblings. They may be one.
static inline uint32_t add_node(Profile *profile, uint32_t parent, uint32_t frame, uint32_t *place,
                                uint32_t *link) {
    Node node = {.parent = parent,
                 .frame = frame,
                 .depth = parent == NO_ID ? 1 : profile->nodes.items[parent].depth + 1,
                 .first_child = NO_ID,
                 .next_sibling = *link,
                 .first_row = NO_ID};
    uint32_t id = *place = *link = (uint32_t)profile->nodes.len;
    PUSH(profile->arena, &profile->nodes, node);
    if (node.depth > profile->deepest)
        profile->deepest = node.depth;
    return id;
}

// Most nodes have few children and one row, which therefore never reach a hash table: a large one
// misses the processor's cache at every look.
uint32_t profile_node(Profile *profile, uint32_t parent, uint32_t frame) {
    enum { CHILDREN_TRIED = 4 };
    Node *nodes = profile->nodes.items;
    uint32_t *link =
        parent == NO_ID ? shortcut(profile, &profile->roots, frame) : &nodes[parent].first_child;
    for (size_t tried = 0; tried < CHILDREN_TRIED; tried++) {
        if (*link == NO_ID)
            return add_node(profile, parent, frame, link, link);
        if (nodes[*link].frame == frame)
            return *link;
        link = &nodes[*link].next_sibling;
    }
    uint32_t *id = map_slot(profile->arena, &profile->node_ids, id_pair(parent, frame));
    return *id != NO_ID ? *id : add_node(profile, parent, frame, id, link);
}

uint32_t profile_row(Profile *profile, uint32_t node, uint32_t thread) {
    uint32_t *id = &profile->nodes.items[node].first_row;
    if (*id != NO_ID && profile->rows.items[*id].thread != thread)
        id = map_slot(profile->arena, &profile->row_ids, id_pair(node, thread));
    if (*id == NO_ID) {
        *id = (uint32_t)profile->rows.len;
        PUSH(profile->arena, &profile->rows, (Row){node, thread});
    }
    return *id;
}

uint32_t profile_line_row(Profile *profile, uint32_t row, uint32_t location) {
    uint32_t id = map_number(profile->arena, &profile->line_row_ids, id_pair(row, location));
    EXTEND(profile->arena, &profile->line_rows, (size_t)id + 1, (LineRow){row, location});
    return id;
}

uint32_t profile_edge(Profile *profile, uint32_t caller, uint32_t callee) {
    uint32_t id = map_number(profile->arena, &profile->edge_ids, id_pair(caller, callee));
    EXTEND(profile->arena, &profile->edges, (size_t)id + 1, (Edge){caller, callee});
    return id;
}

uint32_t profile_stack_row(Profile *profile, Ids leaf_first, uint32_t thread) {
    uint32_t node = NO_ID;
    for (size_t i = leaf_first.len; i-- > 0;)
        node = profile_node(profile, node, leaf_first.items[i]);
    if (node == NO_ID)
        node = profile_node(profile, NO_ID,
                            profile_frame(profile, (FrameName){.symbol = S("[unknown]")}));
    return profile_row(profile, node, thread);
}

uint32_t profile_lone_row(Profile *profile, FrameName name) {
    uint32_t node = profile_node(profile, NO_ID, profile_frame(profile, name));
    return profile_row(profile, node, profile_thread(profile, S("")));
}

void profile_add(Profile *profile, Metric *metric, uint32_t row, double cost) {
    EXTEND(profile->arena, &metric->self, (size_t)row + 1, 0);
    metric->self.items[row] = metric_combine(metric, metric->self.items[row], cost);
}

void column_scale(Doubles column, double factor) {
    EACH (double, value, column)
        *value *= factor;
}

void metric_scale(Metric *metric, double factor) {
    if (metric->traits & METRIC_MAXIMUM)
        return;
    metric->unlisted *= factor;
    column_scale(metric->self, factor);
    column_scale(metric->inclusive, factor);
    column_scale(metric->events, factor);
    column_scale(metric->edges, factor);
    column_scale(metric->lines, factor);
}

static void merge_column(Profile *whole, Doubles *into, Doubles from, const uint32_t *new_index) {
    for (size_t i = 0; i < from.len; i++)
        column_add(whole, into, new_index[i], from.items[i]);
}

static void merge_metric(Profile *whole, const Metric *part, const uint32_t *rows,
                         const uint32_t *line_rows, const uint32_t *edges) {
    Metric *metric = profile_metric(whole, part->name, part->unit, part->traits);
    metric->meaning = str_copy(whole->arena, part->meaning);
    metric->alias = str_copy(whole->arena, part->alias);
    metric->unlisted += part->unlisted;
    for (size_t i = 0; i < part->self.len; i++)
        profile_add(whole, metric, rows[i], part->self.items[i]);
    merge_column(whole, &metric->inclusive, part->inclusive, rows);
    merge_column(whole, &metric->events, part->events, rows);
    merge_column(whole, &metric->edges, part->edges, edges);
    merge_column(whole, &metric->lines, part->lines, line_rows);
}

// By line row of `part`: its id in `whole`.
static uint32_t *merge_line_rows(Arena *scratch, Profile *whole, const Profile *part,
                                 const uint32_t *rows) {
    uint32_t *ids = NEW_ARRAY(scratch, uint32_t, part->line_rows.len);
    for (size_t i = 0; i < part->line_rows.len; i++) {
        LineRow line_row = part->line_rows.items[i];
        Location from = part->locations.items[line_row.location - 1];
        Location to = {.file = profile_name(whole, interned(&part->names, from.file)),
                       .line = from.line};
        ids[i] = profile_line_row(whole, rows[line_row.row], profile_location_of_ids(whole, to));
    }
    return ids;
}

void profile_merge(Profile *whole, const Profile *part) {
    SCRATCH(scratch);
    uint32_t *frames = NEW_ARRAY(&scratch, uint32_t, part->frames.len);
    uint32_t *nodes = NEW_ARRAY(&scratch, uint32_t, part->nodes.len);
    uint32_t *rows = NEW_ARRAY(&scratch, uint32_t, part->rows.len);
    uint32_t *edges = NEW_ARRAY(&scratch, uint32_t, part->edges.len);
    for (uint32_t i = 0; i < part->frames.len; i++)
        frames[i] = profile_frame(whole, profile_frame_name(part, i));
    for (size_t i = 0; i < part->nodes.len; i++) {
        Node node = part->nodes.items[i];
        nodes[i] = profile_node(whole, node.parent == NO_ID ? NO_ID : nodes[node.parent],
                                frames[node.frame]);
    }
    for (size_t i = 0; i < part->rows.len; i++) {
        Row row = part->rows.items[i];
        uint32_t thread = profile_thread(whole, interned(&part->threads, row.thread));
        rows[i] = profile_row(whole, nodes[row.node], thread);
    }
    for (size_t i = 0; i < part->edges.len; i++) {
        Edge edge = part->edges.items[i];
        edges[i] = profile_edge(whole, frames[edge.caller], frames[edge.callee]);
    }
    const uint32_t *line_rows = merge_line_rows(&scratch, whole, part, rows);
    merge_column(whole, &whole->edge_calls, part->edge_calls, edges);
    for (size_t i = 0; i < part->metrics.len; i++)
        merge_metric(whole, part->metrics.items[i], rows, line_rows, edges);
    whole->has_start_lines |= part->has_start_lines;
    whole->has_inclusive_rows |= part->has_inclusive_rows;
}

Profile *profile_of_rows(Arena *arena, const Profile *profile, const bool *is_chosen) {
    SCRATCH(scratch);
    Profile *part = profile_new(arena, true);
    part->window_s = profile->window_s;
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const Metric *metric = profile->metrics.items[i];
        profile_metric(part, metric->name, metric->unit, metric->traits);
    }
    IdMap frames = {0};
    Ids stack = {0};
    for (size_t i = 0; i < profile->rows.len; i++) {
        if (!is_chosen[i])
            continue;
        Row row = profile->rows.items[i];
        stack.len = 0;
        for (uint32_t node = row.node; node != NO_ID; node = profile->nodes.items[node].parent) {
            uint32_t old = profile->nodes.items[node].frame,
                     *frame = map_slot(&scratch, &frames, old);
            if (*frame == NO_ID)
                *frame = profile_frame(part, profile_frame_name(profile, old));
            PUSH(&scratch, &stack, *frame);
        }
        uint32_t own = profile_stack_row(
            part, stack, profile_thread(part, interned(&profile->threads, row.thread)));
        for (size_t k = 0; k < profile->metrics.len; k++)
            profile_add(part, part->metrics.items[k], own,
                        column_at(profile->metrics.items[k]->self, i));
    }
    const Metric *samples = profile_find_metric(part, S("samples"));
    part->sample_count = samples ? metric_total(samples) : NAN;
    return part;
}

static bool column_is_countable(Doubles column, bool is_summed) {
    double reach = 0;
    EACH (const double, value, column) {
        reach = is_summed ? reach + fabs(*value) : fabs(*value);
        if (!(reach < LIMIT_SUM))
            return false;
    }
    return true;
}

static bool metric_is_countable(const Metric *metric) {
    return column_is_countable(metric->self, true) && column_is_countable(metric->events, true) &&
           column_is_countable(metric->lines, true) &&
           column_is_countable(metric->inclusive, false) &&
           column_is_countable(metric->edges, false) && metric->unlisted >= 0 &&
           metric->unlisted < LIMIT_SUM;
}

bool profile_validate(const Profile *profile, Str path, Error *error) {
    if (profile->metrics.len == 0 || profile->rows.len == 0)
        return FAIL_AT(error, path, 0, "the profile holds no samples; did the recording work?");
    if (profile->metrics.len > LIMIT_METRICS)
        return FAIL_AT(error, path, 0, "more metrics than the limit of %d", LIMIT_METRICS);
    for (size_t i = 0; i < profile->metrics.len; i++)
        if (!metric_is_countable(profile->metrics.items[i]))
            return FAIL_AT(error, path, 0, NAME " adds up past the limit of 2^53",
                           ARG(profile->metrics.items[i]->name));
    if (profile->deepest > LIMIT_STACK_DEPTH)
        return FAIL_AT(error, path, 0, "a stack is deeper than the limit of %d frames",
                       LIMIT_STACK_DEPTH);
    return true;
}

FrameName profile_frame_name(const Profile *profile, uint32_t frame) {
    Frame ids = profile->frames.items[frame];
    FrameName name = {.symbol = interned(&profile->names, ids.symbol),
                      .module = interned(&profile->names, ids.module),
                      .kind = ids.kind,
                      .from_sidecar = ids.from_sidecar};
    if (ids.location) {
        Location location = profile->locations.items[ids.location - 1];
        name.file = interned(&profile->names, location.file);
        name.line = location.line;
    }
    return name;
}

int compare_frame_names(FrameName a, FrameName b) {
    int order = str_compare(a.symbol, b.symbol);
    return order ? order : str_compare(a.module, b.module);
}

bool symbol_is_unresolved(Str symbol) {
    uint64_t address;
    if (take_prefix(&symbol, "0x") || take_prefix(&symbol, "fun_"))
        return parse_u64(symbol, 16, &address);
    if (symbol.len == 16 && is_digit(symbol.data[0]) && parse_u64(symbol, 16, &address))
        return true;
    if (!is_word(str_first(symbol))) {
        bool is_module =
            str_first(symbol) == '[' && str_last(symbol) == ']' && !str_has_char(symbol, ' ');
        if (is_module || symbol.len == 0 || str_is(symbol, "???") || str_starts(symbol, "@?") ||
            str_starts(symbol, "@{") || str_is(symbol, "<unknown>") ||
            str_starts(symbol, "[unknown] in "))
            return true;
    }
    return str_has_char(symbol, '`') && str_has(symbol, "`0x");
}

double metric_total(const Metric *metric) {
    double total = 0;
    EACH (const double, cost, metric->self)
        total = metric_combine(metric, total, *cost);
    return total + metric->unlisted;
}

static const Metric *find_named(const Profile *profile, Str name) {
    const Metric *clock = NULL;
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const Metric *metric = profile->metrics.items[i];
        if (str_equal(metric->name, name))
            return metric;
        if (!clock && metric->traits & METRIC_CPU_CLOCK)
            clock = metric;
    }
    return str_is(name, "cpu") ? clock : NULL;
}

const Metric *profile_find_metric(const Profile *profile, Str name) {
    const Metric *found = find_named(profile, name);
    if (found || !name.len)
        return found;
    for (size_t i = 0; i < profile->metrics.len; i++) {
        if (!str_equal(profile->metrics.items[i]->alias, name))
            continue;
        if (found)
            return NULL;
        found = profile->metrics.items[i];
    }
    return found;
}

const Metric *profile_default_metric(const Profile *profile) {
    for (size_t i = 0; i < profile->metrics.len; i++)
        if (profile->metrics.items[i]->traits & METRIC_DEFAULT)
            return profile->metrics.items[i];
    const Metric *cpu = find_named(profile, S("cpu"));
    if (cpu && metric_total(cpu) != 0)
        return cpu;
    const Metric *samples = find_named(profile, S("samples"));
    if (!samples)
        return profile->metrics.items[0];
    // Samples differ in weight, so counting them is the last resort.
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const Metric *metric = profile->metrics.items[i];
        bool leaves_cpu = samples->traits & METRIC_ON_CPU && !(metric->traits & METRIC_ON_CPU);
        if (metric != samples && !leaves_cpu && metric_total(metric) > 0)
            return metric;
    }
    return samples;
}

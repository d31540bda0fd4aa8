// V8's .cpuprofile, from Node, Deno and Chrome: a call tree, and the node of each sample.
#include "summarize/formats/reading.h"
#include "summarize/input/json_scan.h"

// How many of a node's samples fell on a line.
typedef struct {
    uint32_t line;
    double ticks;
} LineTicks;

typedef struct {
    uint32_t id, frame;
    VEC(LineTicks) lines;
    double hits;             // V8's count of its samples; NaN or 0 without one
    double samples, wall_ns; // as the list of samples has them
    uint32_t node;           // in the profile, once it is placed
    bool is_placed, is_root, is_idle;
} V8Node;

typedef struct {
    Reader *reader;
    JsonScan json;
    Profile *profile;
    VEC(V8Node) nodes;
    IdMap index_of_id, parent_of_id;
    Ids samples, path;
    Doubles deltas_us;
} CpuProfile;

static bool sniff(Str head) {
    return is_json_object(head) && !has_json_keys(head, "traceEvents") &&
           !has_json_keys(head, "cpuProfile") &&
           ((has_json_keys(head, "nodes callFrame")) ||
            (has_json_keys(head, "timeDeltas") && !has_json_keys(head, "meta")));
}

static void read_call_frame(CpuProfile *file, V8Node *node) {
    JsonScan *json = &file->json;
    FrameName name = {.kind = FRAME_SCRIPT};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "functionName"))
            name.symbol = str_copy(&file->reader->scratch, json_string(json));
        else if (str_is(key, "url"))
            name.module = str_copy(&file->reader->scratch, json_string(json));
        else if (str_is(key, "lineNumber") && json_peek(json) == JSON_NUMBER)
            name.line = line_number(json_number(json) + 1); // it counts from 0, unlike the ticks
    take_prefix(&name.module, "file://");
    name.file = name.module;
    if (!name.file.len)
        name.line = 0;
    name.symbol = name.symbol.len ? name.symbol : S("(anonymous)");
    node->is_root = str_is(name.symbol, "(root)");
    node->is_idle = str_is(name.symbol, "(idle)");
    node->frame = profile_frame(file->profile, name);
}

static void read_line_ticks(CpuProfile *file, V8Node *node) {
    JsonScan *json = &file->json;
    for (json_array(json); json_element(json);) {
        LineTicks entry = {0};
        Str key;
        for (json_object(json); json_member(json, &key);)
            if (str_is(key, "line"))
                entry.line = line_number(json_number(json));
            else if (str_is(key, "ticks"))
                entry.ticks = json_number(json);
        if (entry.line && entry.ticks > 0)
            PUSH(&file->reader->scratch, &node->lines, entry);
    }
}

static void read_node(CpuProfile *file) {
    Arena *scratch = &file->reader->scratch;
    JsonScan *json = &file->json;
    V8Node node = {.id = NO_ID, .frame = NO_ID};
    uint32_t parent = NO_ID;
    Ids children = {0};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "id"))
            node.id = json_index(json);
        else if (str_is(key, "callFrame"))
            read_call_frame(file, &node);
        else if (str_is(key, "children"))
            json_indexes(json, scratch, &children);
        else if (str_is(key, "positionTicks"))
            read_line_ticks(file, &node);
        else if (str_is(key, "hitCount"))
            node.hits = json_number(json);
        else if (str_is(key, "parent"))
            parent = json_index(json);
    if (parent != NO_ID)
        *map_slot(scratch, &file->parent_of_id, node.id) = parent;
    EACH (const uint32_t, child, children)
        *map_slot(scratch, &file->parent_of_id, *child) = node.id;
    *map_slot(scratch, &file->index_of_id, node.id) = (uint32_t)file->nodes.len;
    PUSH(scratch, &file->nodes, node);
}

// Puts a node and its callers into the profile. NULL if an id is unknown or the parents loop.
static V8Node *place(CpuProfile *file, uint32_t id) {
    uint32_t parent = NO_ID;
    file->path.len = 0;
    for (uint32_t at = id; at != NO_ID; at = map_get(&file->parent_of_id, at)) {
        uint32_t index = map_get(&file->index_of_id, at);
        if (index == NO_ID || file->nodes.items[index].frame == NO_ID ||
            file->path.len == file->nodes.len)
            return NULL;
        const V8Node *node = &file->nodes.items[index];
        if (at != id && (node->is_placed || node->is_root)) {
            parent = node->is_root ? NO_ID : node->node;
            break;
        }
        PUSH(&file->reader->scratch, &file->path, index);
    }
    V8Node *node = NULL;
    while (file->path.len) {
        node = &file->nodes.items[file->path.items[--file->path.len]];
        node->node = parent = profile_node(file->profile, parent, node->frame);
        node->is_placed = true;
    }
    return node;
}

// Ticks have no times, so a node's cost is shared among its lines in proportion to them.
static void add_lines(Profile *profile, const V8Node *node, uint32_t thread) {
    Str source = profile_frame_name(profile, node->frame).file;
    if (!source.len)
        return;
    double ticks = 0;
    EACH (const LineTicks, entry, node->lines)
        ticks += entry->ticks;
    uint32_t row = profile_row(profile, node->node, thread);
    EACH (const LineTicks, entry, node->lines) {
        uint32_t id =
            profile_line_row(profile, row, profile_location(profile, source, entry->line));
        for (size_t i = 0; i < profile->metrics.len; i++) {
            Metric *metric = profile->metrics.items[i];
            double cost = metric->unit == UNIT_COUNT ? node->samples : node->wall_ns;
            column_add(profile, &metric->lines, id, cost * entry->ticks / fmax(ticks, node->hits));
        }
    }
}

static bool add_samples(CpuProfile *file) {
    Profile *profile = file->profile;
    if (file->deltas_us.len != file->samples.len)
        return FILE_FAIL(file->reader, "%zu samples but %zu timeDeltas", file->samples.len,
                         file->deltas_us.len);
    Metric *samples = profile_metric(profile, S("samples"), UNIT_COUNT, 0);
    Metric *wall = profile_metric(profile, S("wall"), UNIT_NANOSECONDS, 0);
    // It is no CPU clock: it misses other threads, and counts time spent waiting for a core.
    Metric *cpu = profile_metric(profile, S("cpu"), UNIT_NANOSECONDS, METRIC_ON_CPU);
    cpu->meaning = S("the profiled thread's time outside (idle)");
    uint32_t thread = profile_thread(profile, S(""));
    double owed_us = 0; // V8's samples can be slightly out of order
    for (size_t i = 0; i < file->samples.len; i++) {
        V8Node *node = place(file, file->samples.items[i]);
        if (!node)
            return FILE_FAIL(file->reader, "sample %zu has no node, or one whose callers loop", i);
        double delta_us = file->deltas_us.items[i] + owed_us;
        owed_us = fmin(delta_us, 0);
        uint32_t row = profile_row(profile, node->node, thread);
        profile_add(profile, samples, row, 1);
        profile_add(profile, wall, row, (delta_us - owed_us) * 1000);
        profile_add(profile, cpu, row, node->is_idle ? 0 : (delta_us - owed_us) * 1000);
        node->samples++;
        node->wall_ns += (delta_us - owed_us) * 1000;
    }
    EACH (const V8Node, node, file->nodes)
        if (node->samples > 0 && !node->is_idle)
            add_lines(profile, node, thread);
    profile->has_start_lines = true;
    profile->sample_count = (double)file->samples.len;
    profile->window_s = metric_total(wall) / 1e9;
    return true;
}

static bool read_cpuprofile(Reader *reader) {
    CpuProfile file = {reader, json_scan(reader->stream), .profile = reader_profile(reader, true)};
    JsonScan *json = &file.json;
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "nodes"))
            for (json_array(json); json_element(json);)
                read_node(&file);
        else if (str_is(key, "samples"))
            json_indexes(json, &reader->scratch, &file.samples);
        else if (str_is(key, "timeDeltas"))
            json_numbers(json, &reader->scratch, &file.deltas_us);
    return json_end(json) && add_samples(&file);
}

const Format CPUPROFILE_FORMAT = {.kind = {"cpuprofile", ROLE_PROFILE, 6, SEVERAL_COMPETE},
                                  .sniff = sniff,
                                  .read = read_cpuprofile};

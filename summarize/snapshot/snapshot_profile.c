#include "summarize/snapshot/snapshot_profile.h"

// The tables as the file has them: flat lists of ids, so many to an entry.
typedef struct {
    Strs names, threads;
    Ids frames, nodes, rows, edges;
    Ids locations, frame_locations, line_rows;
} Tables;

// A metric without its costs or its traits would read as zero, or as another kind of metric.
static bool read_metric(Reader *reader, JsonScan *json, Profile *profile) {
    Arena *arena = reader->arena;
    Metric *metric = NEW(arena, Metric);
    *metric = (Metric){.unit = UNIT_KIND_COUNT, .traits = NO_ID, .unlisted = NAN};
    bool has_self = false;
    Str key;
    for (json_object(json); json_member(json, &key);) {
        has_self |= str_is(key, "self");
        if (str_is(key, "name"))
            metric->name = str_copy(arena, json_string(json));
        else if (str_is(key, "alias"))
            metric->alias = str_copy(arena, json_string(json));
        else if (str_is(key, "meaning"))
            metric->meaning = str_copy(arena, json_string(json));
        else if (str_is(key, "unit"))
            metric->unit = (Unit)str_index(json_string(json), UNIT_NAMES, UNIT_KIND_COUNT);
        else if (str_is(key, "traits"))
            metric->traits = json_index(json);
        else if (str_is(key, "unlisted"))
            metric->unlisted = json_number(json);
        else if (str_is(key, "self"))
            json_numbers(json, arena, &metric->self);
        else if (str_is(key, "inclusive"))
            json_numbers(json, arena, &metric->inclusive);
        else if (str_is(key, "events"))
            json_numbers(json, arena, &metric->events);
        else if (str_is(key, "edges"))
            json_numbers(json, arena, &metric->edges);
        else if (str_is(key, "lines"))
            json_numbers(json, arena, &metric->lines);
    }
    PUSH(arena, &profile->metrics, metric);
    return (has_self && metric->name.len && metric->unit < UNIT_KIND_COUNT &&
            metric->traits != NO_ID && metric->unlisted >= 0) ||
           LINE_FAIL(reader, "the metric " NAME " is incomplete; the snapshot is damaged",
                     ARG(metric->name));
}

static void read_member(Reader *reader, JsonScan *json, Str key, Profile *profile, Tables *tables) {
    static const char *const id_keys[] = {"frames",    "nodes",           "rows",     "edges",
                                          "locations", "frame_locations", "line_rows"};
    Ids *id_tables[] = {&tables->frames,   &tables->nodes,     &tables->rows,
                        &tables->edges,    &tables->locations, &tables->frame_locations,
                        &tables->line_rows};
    size_t table = str_index(key, id_keys, COUNT_OF(id_keys));
    if (table < COUNT_OF(id_keys))
        json_indexes(json, &reader->scratch, id_tables[table]);
    else if (str_is(key, "names"))
        json_strings(json, &reader->scratch, &tables->names);
    else if (str_is(key, "threads"))
        json_strings(json, &reader->scratch, &tables->threads);
    else if (str_is(key, "has_stacks"))
        profile->has_stacks = json_boolean(json);
    else if (str_is(key, "has_inclusive_rows"))
        profile->has_inclusive_rows = json_boolean(json);
    else if (str_is(key, "has_start_lines"))
        profile->has_start_lines = json_boolean(json);
    else if (str_is(key, "sample_count"))
        profile->sample_count = json_number(json);
    else if (str_is(key, "window_s"))
        profile->window_s = json_number(json);
    else if (str_is(key, "edge_calls"))
        json_numbers(json, reader->arena, &profile->edge_calls);
    else if (str_is(key, "metrics"))
        for (json_array(json); json_element(json);)
            read_metric(reader, json, profile);
}

// Removes the next entry of a flat table. NULL if less than a whole one is left.
static const uint32_t *take_entry(Ids *table, size_t width) {
    if (table->len < width)
        return NULL;
    const uint32_t *entry = table->items;
    *table = (Ids){table->items + width, table->len - width, 0};
    return entry;
}

// Rebuilding must give every entry the id that it has in the file, which the columns rely on.
static bool rebuild_frames(Profile *profile, Tables *tables) {
    for (size_t i = 0; i < tables->names.len; i++)
        if (profile_name(profile, tables->names.items[i]) != i)
            return false;
    for (size_t i = 0; i < tables->threads.len; i++)
        if (profile_thread(profile, tables->threads.items[i]) != i)
            return false;
    for (const uint32_t *ids; (ids = take_entry(&tables->frames, 4));) {
        if (max_size(ids[0], ids[1]) >= tables->names.len || ids[2] >= FRAME_KIND_COUNT)
            return false;
        // Not through the builder, since demangled frames can read alike.
        PUSH(profile->arena, &profile->frames,
             (Frame){.symbol = ids[0],
                     .module = ids[1],
                     .kind = (FrameKind)ids[2],
                     .from_sidecar = ids[3] == 1});
    }
    return tables->frames.len == 0;
}

static bool rebuild_places(Profile *profile, Tables *tables) {
    const uint32_t *ids;
    for (uint32_t id = 0; (ids = take_entry(&tables->nodes, 2)); id++)
        if ((ids[0] != NO_ID && (ids[0] >= id || !profile->has_stacks)) ||
            ids[1] >= profile->frames.len || profile_node(profile, ids[0], ids[1]) != id)
            return false;
    for (uint32_t id = 0; (ids = take_entry(&tables->rows, 2)); id++)
        if (ids[0] >= profile->nodes.len || ids[1] >= tables->threads.len ||
            profile_row(profile, ids[0], ids[1]) != id)
            return false;
    for (uint32_t id = 0; (ids = take_entry(&tables->edges, 2)); id++)
        if (max_size(ids[0], ids[1]) >= profile->frames.len ||
            profile_edge(profile, ids[0], ids[1]) != id)
            return false;
    return tables->nodes.len + tables->rows.len + tables->edges.len == 0;
}

static bool rebuild_locations(Profile *profile, Tables *tables) {
    const uint32_t *ids;
    for (uint32_t id = 1; (ids = take_entry(&tables->locations, 2)); id++)
        if (ids[0] >= tables->names.len || ids[1] == NO_ID ||
            profile_location_of_ids(profile, (Location){.file = ids[0], .line = ids[1]}) != id)
            return false;
    if (tables->frame_locations.len != (profile->locations.len ? profile->frames.len : 0))
        return false;
    for (size_t i = 0; i < tables->frame_locations.len; i++) {
        if (tables->frame_locations.items[i] > profile->locations.len)
            return false;
        profile->frames.items[i].location = tables->frame_locations.items[i];
    }
    for (uint32_t id = 0; (ids = take_entry(&tables->line_rows, 2)); id++)
        if (ids[0] >= profile->rows.len || ids[1] == 0 || ids[1] > profile->locations.len ||
            profile_line_row(profile, ids[0], ids[1]) != id)
            return false;
    return tables->locations.len + tables->line_rows.len == 0;
}

static bool columns_fit(const Profile *profile) {
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const Metric *metric = profile->metrics.items[i];
        if (max_size(max_size(metric->self.len, metric->inclusive.len), metric->events.len) >
                profile->rows.len ||
            metric->edges.len > profile->edges.len || metric->lines.len > profile->line_rows.len)
            return false;
    }
    return profile->edge_calls.len <= profile->edges.len;
}

Profile *snapshot_read_profile(Reader *reader, JsonScan *json) {
    Profile *profile = profile_new(reader->arena, false);
    Tables tables = {0};
    Str key;
    for (json_object(json); json_member(json, &key);)
        read_member(reader, json, key, profile, &tables);
    Stream *stream = reader->stream;
    if (!failed(stream->error) &&
        !(rebuild_frames(profile, &tables) && rebuild_places(profile, &tables) &&
          rebuild_locations(profile, &tables) && columns_fit(profile)))
        STREAM_ERROR(stream, "a profile's tables do not fit together; the snapshot is damaged");
    arena_free(&reader->scratch);
    return !failed(stream->error) && profile_validate(profile, stream->path, stream->error)
               ? profile
               : NULL;
}

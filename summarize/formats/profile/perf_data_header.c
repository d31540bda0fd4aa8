#include "summarize/formats/profile/perf_data_header.h"

#include "base/input_limits.h"

// For a recording that lost its names.
static Str usual_name(Arena *arena, const struct perf_event_attr *attr) {
    static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const software[] = {"cpu-clock",        "task-clock",     "page-faults",
                                           "context-switches", "cpu-migrations", "minor-faults",
                                           "major-faults"};
    uint32_t config = (uint32_t)attr->config; // a hybrid CPU's kind of core lies above it
    const char *mode = attr->exclude_kernel ? ":u" : "";
    if (attr->exclude_user)
        mode = ":k";
    if (attr->type == PERF_TYPE_HARDWARE && config < COUNT_OF(hardware) && config != attr->config)
        return format(arena, "cpu_%llu/%s/%s", attr->config >> 32, hardware[config], mode);
    if (attr->type == PERF_TYPE_HARDWARE && config < COUNT_OF(hardware))
        return format(arena, "%s%s", hardware[config], mode);
    if (attr->type == PERF_TYPE_SOFTWARE && config < COUNT_OF(software))
        return format(arena, "%s%s", software[config], mode);
    return format(arena, "event-%u-0x%llx%s", attr->type, attr->config, mode);
}

static bool add_event(PerfHeader *header, Str attr, Str ids) {
    Reader *reader = header->reader;
    if (attr.len < PERF_ATTR_SIZE_VER0)
        return DAMAGE_FAIL(reader, "the list of events");
    if (header->events.len == LIMIT_METRICS)
        return FILE_FAIL(reader, "more events than the limit of %d", LIMIT_METRICS);
    RecordedEvent event = {0};
    memcpy(&event.attr, attr.data, min_size(attr.len, sizeof event.attr));
    event.name = usual_name(&reader->scratch, &event.attr);
    for (Cursor cursor = {ids}; cursor.rest.len >= sizeof(uint64_t);)
        *map_slot(&reader->scratch, &header->event_ids, cursor_u64(&cursor)) =
            (uint32_t)header->events.len;
    PUSH(&reader->scratch, &header->events, event);
    return true;
}

static Str take_string(Cursor *cursor) {
    return cursor_text(&(Cursor){cursor_bytes(cursor, cursor_u32(cursor))});
}

static void name_event(PerfHeader *header, size_t index, Str name) {
    if (index < header->events.len && name.len)
        header->events.items[index].name = str_copy(&header->reader->scratch, name);
}

static void read_event_names(PerfHeader *header, Cursor *cursor) {
    uint32_t count = cursor_u32(cursor), attr_size = cursor_u32(cursor);
    for (uint32_t i = 0; i < count && !cursor->is_short; i++) {
        cursor_bytes(cursor, attr_size);
        uint32_t id_count = cursor_u32(cursor);
        Str name = take_string(cursor);
        Cursor ids = {cursor_array(cursor, id_count, sizeof(uint64_t))};
        name_event(header, id_count ? map_get(&header->event_ids, cursor_u64(&ids)) : i, name);
    }
}

static void add_build_id(PerfHeader *header, Record record) {
    enum { ID_ROOM = 24, LONGEST_ID = 20, MISC_HAS_SIZE = 1 << 15 };
    Arena *scratch = &header->reader->scratch;
    Cursor cursor = {record.body};
    cursor_u32(&cursor);
    Str id = cursor_bytes(&cursor, ID_ROOM), path = cursor_text(&cursor);
    if (cursor.is_short)
        return;
    size_t size = record.misc & MISC_HAS_SIZE ? (uint8_t)id.data[LONGEST_ID] : LONGEST_ID;
    id = build_id_text(scratch, str_head(id, min_size(size, LONGEST_ID)));
    uint32_t index = intern(scratch, &header->paths, path);
    EXTEND(scratch, &header->build_ids, (size_t)index + 1, id);
    // Nothing tells which of two programs at one path a process ran, so no file may match.
    if (!str_equal(header->build_ids.items[index], id))
        header->build_ids.items[index] = S("several");
}

static bool read_feature(PerfHeader *header, uint64_t feature, Str body) {
    Reader *reader = header->reader;
    Cursor cursor = {body};
    switch (feature) {
    case FEATURE_BUILD_IDS:
        while (cursor.rest.len)
            add_build_id(header, cursor_record(&cursor));
        break;
    case FEATURE_HOST:
        header->host = str_copy(&reader->scratch, take_string(&cursor));
        break;
    case FEATURE_RELEASE:
        header->release = str_copy(&reader->scratch, take_string(&cursor));
        break;
    case FEATURE_MACHINE:
        header->machine = str_copy(&reader->scratch, take_string(&cursor));
        break;
    case FEATURE_EVENTS:
        read_event_names(header, &cursor);
        break;
    case FEATURE_DIRECTORY:
        return FILE_FAIL(reader, "this is one part of a recording made with --threads; convert its "
                                 "folder with perf script, or record without that flag");
    default:
        break;
    }
    return !cursor.is_short || DAMAGE_FAIL(reader, "the header");
}

// Takes an offset and a size, and gives that part of the file.
static Str take_section(Cursor *cursor, Str file) {
    Cursor within = {file};
    cursor_bytes(&within, cursor_u64(cursor));
    Str section = cursor_bytes(&within, cursor_u64(cursor));
    cursor->is_short |= within.is_short;
    return section;
}

// Without its build ids, a recording could take its names from the wrong binaries.
static bool read_features(PerfHeader *header, Str file, Str bits, Cursor table) {
    for (size_t feature = 0; feature < bits.len * 8; feature++) {
        if (!((uint8_t)bits.data[feature / 8] >> feature % 8 & 1))
            continue;
        Str body = take_section(&table, file);
        if (table.is_short) {
            READER_DOUBT(header->reader, DOUBT_DAMAGE,
                         "the file is cut off after its samples, so its header is incomplete");
            return true;
        }
        if (!read_feature(header, feature, body))
            return false;
    }
    return true;
}

static bool read_events(PerfHeader *header, Str file, Str entries, uint64_t entry_size) {
    enum { SECTION_SIZE = 16 };
    for (Cursor cursor = {entries}; cursor.rest.len;) {
        Str attr = cursor_bytes(&cursor, entry_size - SECTION_SIZE);
        Str ids = take_section(&cursor, file);
        if (cursor.is_short)
            return DAMAGE_FAIL(header->reader, "the list of events");
        if (!add_event(header, attr, ids))
            return false;
    }
    return true;
}

bool perf_header_read(Reader *reader, Str file, PerfHeader *header) {
    enum { PIPE_HEADER_SIZE = 16 };
    *header = (PerfHeader){.reader = reader};
    Cursor cursor = {file};
    if (!take_prefix(&cursor.rest, "PERFILE2") || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return FILE_FAIL(reader, "perf.data is read only from and on little-endian machines; "
                                 "convert it with perf script");
    if (cursor_u64(&cursor) == PIPE_HEADER_SIZE) {
        header->data = cursor.rest;
        return true;
    }
    uint64_t entry_size = cursor_u64(&cursor);
    Str entries = take_section(&cursor, file);
    uint64_t data_offset = cursor_u64(&cursor), data_size = cursor_u64(&cursor);
    cursor_array(&cursor, 2, sizeof(uint64_t));
    Str bits = cursor_bytes(&cursor, FEATURE_COUNT / 8);
    if (cursor.is_short || data_offset > file.len)
        return DAMAGE_FAIL(reader, "the header");
    if (!read_events(header, file, entries, entry_size))
        return false;
    header->data = str_from(file, (size_t)data_offset);
    header->may_be_cut = !data_size || data_size > header->data.len;
    if (header->may_be_cut) {
        READER_DOUBT(reader, DOUBT_DAMAGE, "%s, so its last samples and its build ids are lost",
                     data_size ? "the file is cut off" : "perf record did not finish");
        return true;
    }
    Cursor table = {str_from(header->data, (size_t)data_size)};
    header->data.len = (size_t)data_size;
    return read_features(header, file, bits, table);
}

bool perf_header_record(PerfHeader *header, Record record) {
    enum { UPDATE_NAME = 2 };
    Cursor cursor = {record.body};
    if (record.type == RECORD_ATTR) {
        cursor_u32(&cursor);
        uint32_t size = cursor_u32(&cursor);
        return add_event(header, str_head(record.body, size), str_from(record.body, size));
    }
    if (record.type == RECORD_FEATURE) {
        uint64_t feature = cursor_u64(&cursor);
        return read_feature(header, feature, cursor.rest);
    }
    if (record.type == RECORD_BUILD_ID)
        add_build_id(header, record);
    if (record.type == RECORD_EVENT_UPDATE && cursor_u64(&cursor) == UPDATE_NAME) {
        uint32_t index = map_get(&header->event_ids, cursor_u64(&cursor));
        name_event(header, index, cursor_text(&cursor));
    }
    return true;
}

Str perf_header_build_id(const PerfHeader *header, Str path) {
    uint32_t index = interned_id(&header->paths, path);
    return index == NO_ID ? S("") : header->build_ids.items[index];
}

const RecordedEvent *perf_header_event(const PerfHeader *header, uint64_t id) {
    uint32_t index = header->events.len == 1 ? 0 : map_get(&header->event_ids, id);
    return index == NO_ID ? NULL : &header->events.items[index];
}

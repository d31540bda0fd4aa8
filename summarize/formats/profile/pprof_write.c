#include "summarize/formats/profile/pprof_write.h"

#include "summarize/formats/profile/pprof_fields.h"
#include "summarize/input/protobuf.h"

#include <math.h>

typedef struct {
    Arena *arena;
    const Profile *profile;
    Interner strings;
    IdMap mappings, functions; // those that are written
    Text file, message, inner;
} Writer;

static void put_string(Writer *writer, Text *message, uint64_t number, Str text) {
    put_proto_integer(message, number, intern(writer->arena, &writer->strings, text));
}

// Makes `child` a field of `parent`, and empties it for the next.
static void close_message(Text *parent, uint64_t number, Text *child) {
    put_proto_bytes(parent, number, text_str(child));
    child->len = 0;
}

static Str name_of(const Metric *metric) {
    return metric->traits & METRIC_CPU_CLOCK ? S("cpu") : metric->name;
}

static void write_sample_type(Writer *writer, const Metric *metric) {
    Str unit = S("count");
    if (metric->unit == UNIT_NANOSECONDS)
        unit = S("nanoseconds");
    if (metric->unit == UNIT_BYTES)
        unit = S("bytes");
    put_string(writer, &writer->message, TYPE_NAME, name_of(metric));
    put_string(writer, &writer->message, TYPE_UNIT, unit);
    close_message(&writer->file, SAMPLE_TYPE, &writer->message);
}

static void write_sample(Writer *writer, size_t index) {
    const Profile *profile = writer->profile;
    Row row = profile->rows.items[index];
    for (uint32_t node = row.node; node != NO_ID; node = profile->nodes.items[node].parent)
        put_varint(&writer->inner, (uint64_t)profile->nodes.items[node].frame + 1);
    close_message(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
    for (size_t i = 0; i < profile->metrics.len; i++)
        put_varint(&writer->inner,
                   (uint64_t)round(column_at(profile->metrics.items[i]->self, index)));
    close_message(&writer->message, SAMPLE_VALUES, &writer->inner);
    put_string(writer, &writer->inner, LABEL_KEY, S(THREAD_LABEL));
    put_string(writer, &writer->inner, LABEL_TEXT, interned(&profile->threads, row.thread));
    close_message(&writer->message, SAMPLE_LABEL, &writer->inner);
    close_message(&writer->file, SAMPLE, &writer->message);
}

// A frame is a location. Its module and its function take the id of their first frame.
static void write_frame(Writer *writer, uint32_t frame) {
    Arena *arena = writer->arena;
    Text *message = &writer->message;
    FrameName name = profile_frame_name(writer->profile, frame);
    Frame ids = writer->profile->frames.items[frame];
    uint32_t id = frame + 1, *mapping = map_slot(arena, &writer->mappings, ids.module);
    if (*mapping == NO_ID) {
        *mapping = id;
        put_proto_integer(message, ID, id);
        put_string(writer, message, MAPPING_FILE, name.module);
        put_proto_integer(message, MAPPING_HAS_FUNCTIONS, true);
        close_message(&writer->file, MAPPING, message);
    }
    uint32_t *function = map_slot(arena, &writer->functions,
                                  id_pair(ids.symbol, intern(arena, &writer->strings, name.file)));
    if (*function == NO_ID) {
        *function = id;
        put_proto_integer(message, ID, id);
        put_string(writer, message, FUNCTION_NAME, name.symbol);
        put_string(writer, message, FUNCTION_FILE, name.file);
        close_message(&writer->file, FUNCTION, message);
    }
    put_proto_integer(message, ID, id);
    put_proto_integer(message, LOCATION_MAPPING, *mapping);
    put_proto_integer(&writer->inner, LINE_FUNCTION, *function);
    put_proto_integer(&writer->inner, LINE_NUMBER, name.line);
    close_message(message, LOCATION_LINE, &writer->inner);
    close_message(&writer->file, LOCATION, message);
}

Str pprof_write(Arena *arena, const Input *input) {
    const Profile *profile = input->profile;
    Writer writer = {.arena = arena,
                     .profile = profile,
                     .file = {.arena = arena},
                     .message = {.arena = arena},
                     .inner = {.arena = arena}};
    intern(arena, &writer.strings, S(""));
    for (size_t i = 0; i < profile->metrics.len; i++)
        write_sample_type(&writer, profile->metrics.items[i]);
    put_string(&writer, &writer.file, DEFAULT_SAMPLE_TYPE,
               name_of(profile_default_metric(profile)));
    if (profile->window_s > 0)
        put_proto_integer(&writer.file, DURATION_NANOS, (uint64_t)(profile->window_s * 1e9));
    for (size_t row = 0; row < profile->rows.len; row++)
        write_sample(&writer, row);
    for (uint32_t frame = 0; frame < profile->frames.len; frame++)
        write_frame(&writer, frame);
    EACH (const Doubt, doubt, input->doubts) {
        put_string(&writer, &writer.file, COMMENT,
                   format(arena, DOUBT_COMMENT "%s: %.*s", DOUBT_KINDS[doubt->kind].name,
                          ARG(doubt->text)));
        if (doubt->advice.len)
            put_string(&writer, &writer.file, COMMENT,
                       format(arena, ADVICE_COMMENT "%.*s", ARG(doubt->advice)));
    }
    EACH (const Str, text, writer.strings.strings)
        put_proto_bytes(&writer.file, STRING, *text);
    return text_str(&writer.file);
}

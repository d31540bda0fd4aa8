// speedscope's JSON, sampled and evented. Its times are wall-clock times.
#include "base/input_limits.h"
#include "summarize/formats/reading.h"
#include "summarize/input/json_scan.h"

// The draft's frame for an empty stack. The file's own frames follow it.
enum { UNKNOWN_FRAME, FIRST_LISTED_FRAME };

// Frames may be listed after the profiles that use them, so stacks are first built over the frames'
// indexes, in `draft`, and get their names at the end.
typedef struct {
    Reader *reader;
    JsonScan json;
    Profile *draft;
    VEC(FrameName) frames;
    bool is_dotnet;
    bool has_running_lines; // the format leaves open what a frame's line is
    size_t sample_count;
} Speedscope;

// One of the file's profiles, whose members may come in any order.
typedef struct {
    Str name, unit;
    Ids nodes;
    Doubles weights;
} Timeline;

static bool sniff(Str head) {
    return is_json_object(head) &&
           (str_has(head, "speedscope.app") || (has_json_keys(head, "profiles startValue")) ||
            (has_json_keys(head, "shared frames") && !has_json_keys(head, "meta")));
}

static void read_frames(Speedscope *file) {
    Arena *scratch = &file->reader->scratch;
    JsonScan *json = &file->json;
    for (json_array(json); json_element(json);) {
        FrameName frame = {0};
        Str key;
        for (json_object(json); json_member(json, &key);)
            if (str_is(key, "name"))
                frame.symbol = str_copy(scratch, json_string(json));
            else if (str_is(key, "file"))
                frame.file = frame.module = str_copy(scratch, json_string(json));
            else if (str_is(key, "line") && json_peek(json) == JSON_NUMBER)
                frame.line = line_number(json_number(json));
        if (!frame.file.len)
            frame.line = 0;
        frame.kind = frame.module.len ? FRAME_SCRIPT : FRAME_USER;
        file->is_dotnet |=
            str_is(frame.symbol, "CPU_TIME") || str_is(frame.symbol, "UNMANAGED_CODE_TIME");
        PUSH(scratch, &file->frames, frame);
    }
}

// The draft keeps a table by frame, so an index must be bounded before the frames are known.
static uint32_t draft_node(Speedscope *file, uint32_t parent, uint32_t frame) {
    if (frame <= LIMIT_ID)
        return profile_node(file->draft, parent, FIRST_LISTED_FRAME + frame);
    STREAM_ERROR(file->reader->stream, "a frame's index is missing, or above the limit of %d",
                 LIMIT_ID);
    return parent;
}

static void read_samples(Speedscope *file, Timeline *timeline) {
    JsonScan *json = &file->json;
    for (json_array(json); json_element(json); file->sample_count++) {
        uint32_t node = NO_ID;
        for (json_array(json); json_element(json);)
            node = draft_node(file, node, json_index(json));
        if (node == NO_ID)
            node = profile_node(file->draft, NO_ID, UNKNOWN_FRAME);
        PUSH(&file->reader->scratch, &timeline->nodes, node);
    }
}

typedef struct {
    bool opens;
    uint32_t frame;
    double at;
} FrameEvent;

static FrameEvent read_event(JsonScan *json) {
    FrameEvent event = {false, NO_ID, NAN};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "type"))
            event.opens = str_is(json_string(json), "O");
        else if (str_is(key, "frame"))
            event.frame = json_index(json);
        else if (str_is(key, "at"))
            event.at = json_number(json);
    return event;
}

// The time between two events becomes a sample of the frames then open.
static bool read_events(Speedscope *file, Timeline *timeline) {
    uint32_t node = NO_ID;
    double now = -INFINITY;
    for (json_array(&file->json); json_element(&file->json);) {
        FrameEvent event = read_event(&file->json);
        if (!(event.at >= now))
            return LINE_FAIL(file->reader, "an event has no time, or one before the last event's");
        if (node != NO_ID && event.at > now) {
            PUSH(&file->reader->scratch, &timeline->nodes, node);
            PUSH(&file->reader->scratch, &timeline->weights, event.at - now);
        }
        now = event.at;
        if (!event.opens &&
            (node == NO_ID ||
             file->draft->nodes.items[node].frame - FIRST_LISTED_FRAME != event.frame))
            return LINE_FAIL(file->reader,
                             "an event closes a frame that is not the innermost open one");
        node = event.opens ? draft_node(file, node, event.frame)
                           : file->draft->nodes.items[node].parent;
    }
    return node == NO_ID || LINE_FAIL(file->reader, "the events leave frames open");
}

static bool add_timeline(Speedscope *file, const Timeline *timeline) {
    Profile *draft = file->draft;
    Str unit = timeline->unit;
    double nanoseconds = nanoseconds_per(unit);
    if (timeline->nodes.len != timeline->weights.len)
        return LINE_FAIL(file->reader, "a profile has %zu samples but %zu weights",
                         timeline->nodes.len, timeline->weights.len);
    if (nanoseconds == 0 && !str_is(unit, "bytes") && !str_is(unit, "none"))
        return LINE_FAIL(file->reader, "unknown unit " NAME, ARG(unit));
    Metric *metric = nanoseconds > 0         ? profile_metric(draft, S("wall"), UNIT_NANOSECONDS, 0)
                     : str_is(unit, "bytes") ? profile_metric(draft, S("bytes"), UNIT_BYTES, 0)
                                             : profile_metric(draft, S("samples"), UNIT_COUNT, 0);
    uint32_t thread = profile_thread(draft, timeline->name);
    for (size_t i = 0; i < timeline->nodes.len; i++) {
        double weight = timeline->weights.items[i];
        if (!(weight >= 0))
            return LINE_FAIL(file->reader, "a weight is negative or null");
        profile_add(draft, metric, profile_row(draft, timeline->nodes.items[i], thread),
                    nanoseconds > 0 ? round(weight * nanoseconds) : weight);
    }
    return true;
}

static bool read_timeline(Speedscope *file) {
    Arena *scratch = &file->reader->scratch;
    JsonScan *json = &file->json;
    Timeline timeline = {.unit = S("none")};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "name"))
            timeline.name = str_copy(scratch, json_string(json));
        else if (str_is(key, "unit"))
            timeline.unit = str_copy(scratch, json_string(json));
        else if (str_is(key, "samples"))
            read_samples(file, &timeline);
        else if (str_is(key, "weights"))
            json_numbers(json, scratch, &timeline.weights);
        else if (str_is(key, "events"))
            read_events(file, &timeline);
    return add_timeline(file, &timeline);
}

// .NET ends each stack with a pseudo-frame, whose time is its caller's, and writes "Module!name".
static uint32_t named_node(Speedscope *file, Profile *profile, uint32_t parent, FrameName name) {
    if (file->is_dotnet) {
        if (parent != NO_ID &&
            (str_is(name.symbol, "CPU_TIME") || str_is(name.symbol, "UNMANAGED_CODE_TIME")))
            return parent;
        cut(name.symbol, "!", &name.module, &name.symbol);
    }
    return profile_node(profile, parent, profile_frame(profile, name));
}

static bool name_frames(Speedscope *file) {
    const Profile *draft = file->draft;
    Profile *profile = reader_profile(file->reader, true);
    uint32_t *nodes = NEW_ARRAY(&file->reader->scratch, uint32_t, draft->nodes.len);
    for (size_t i = 0; i < draft->nodes.len; i++) {
        Node node = draft->nodes.items[i];
        if (node.frame >= file->frames.len)
            return FILE_FAIL(file->reader, "a stack refers to a frame that the file does not list");
        nodes[i] = named_node(file, profile, node.parent == NO_ID ? NO_ID : nodes[node.parent],
                              file->frames.items[node.frame]);
    }
    for (size_t m = 0; m < draft->metrics.len; m++) {
        const Metric *from = draft->metrics.items[m];
        Metric *metric = profile_metric(profile, from->name, from->unit, from->traits);
        for (size_t i = 0; i < from->self.len; i++) {
            Row row = draft->rows.items[i];
            uint32_t thread = profile_thread(profile, interned(&draft->threads, row.thread));
            profile_add(profile, metric, profile_row(profile, nodes[row.node], thread),
                        from->self.items[i]);
        }
    }
    profile->has_start_lines = !file->has_running_lines;
    profile->sample_count = file->sample_count ? (double)file->sample_count : NAN;
    return true;
}

static bool read_speedscope(Reader *reader) {
    Speedscope file = {reader, json_scan(reader->stream),
                       .draft = profile_new(&reader->scratch, true)};
    PUSH(&reader->scratch, &file.frames, (FrameName){.symbol = S("[unknown]")});
    JsonScan *json = &file.json;
    Str key;
    for (json_object(json); json_member(json, &key);) {
        if (str_is(key, "profiles")) {
            for (json_array(json); json_element(json);)
                read_timeline(&file);
        } else if (str_is(key, "exporter") && json_peek(json) == JSON_STRING) {
            Str exporter = json_string(json);
            file.has_running_lines =
                str_starts(exporter, "py-spy") || str_starts(exporter, "rbspy");
        } else if (str_is(key, "shared")) {
            for (json_object(json); json_member(json, &key);)
                if (str_is(key, "frames"))
                    read_frames(&file);
        }
    }
    return json_end(json) && name_frames(&file);
}

const Format SPEEDSCOPE_FORMAT = {.kind = {"speedscope", ROLE_PROFILE, 8, SEVERAL_COMPETE},
                                  .sniff = sniff,
                                  .read = read_speedscope};

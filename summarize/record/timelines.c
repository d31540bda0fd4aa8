#include "summarize/record/timelines.h"

#include "base/file.h"
#include "base/number.h"
#include "summarize/formats/profile/jfr_stacks.h"

#include <time.h>

static Timeline *own_timeline(Timelines *timelines, uint64_t thread) {
    uint32_t id = map_number(timelines->arena, &timelines->ids, thread);
    EXTEND(timelines->arena, &timelines->timelines, (size_t)id + 1, (Timeline){0});
    return &timelines->timelines.items[id];
}

static void add_sighting(Timelines *timelines, uint64_t thread, Sighting sighting) {
    Timeline *timeline = own_timeline(timelines, thread);
    PUSH(timelines->arena, &timeline->sightings, sighting);
}

static uint64_t take_number(Str *line) {
    uint64_t number;
    return parse_u64(take_until(line, ' '), 10, &number) ? number : 0;
}

static uint32_t take_node(Str *line, Ids nodes) {
    uint64_t number = take_number(line);
    return number && number <= nodes.len ? nodes.items[number - 1] : NO_ID;
}

static uint32_t read_frame(Profile *profile, Str line, Ids nodes) {
    uint32_t caller = take_node(&line, nodes);
    FrameName name = {.kind = FRAME_SCRIPT, .line = (uint32_t)take_number(&line)};
    name.symbol = take_until(&line, '\t');
    name.module = name.file = line;
    // A script's function has a file, so this is the runtime's own code.
    if (!name.file.len)
        name = (FrameName){.symbol = name.symbol, .module = S(RUNTIME_MODULE)};
    return profile_node(profile, caller, profile_frame(profile, name));
}

// What the collectors for Python and Node write. Frames count from 1, and 0 is none.
//
//   frame CALLER LINE NAME<tab>FILE
//   at THREAD TIME_NS FRAME
//   collector THREAD
static void read_text(Timelines *timelines, Str text) {
    SCRATCH(scratch);
    Ids nodes = {0};
    for (Str line; cut(text, "\n", &line, &text);) {
        if (take_prefix(&line, "frame ")) {
            uint32_t node = read_frame(timelines->profile, line, nodes);
            PUSH(&scratch, &nodes, node);
        } else if (take_prefix(&line, "at ")) {
            uint64_t thread = take_number(&line), time_ns = take_number(&line);
            add_sighting(timelines, thread, (Sighting){time_ns, take_node(&line, nodes)});
        } else if (take_prefix(&line, "collector ")) {
            own_timeline(timelines, take_number(&line))->is_collector = true;
        }
    }
}

static uint64_t clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// Every event with a stack is a sighting, at its end.
static void read_jfr_chunk(Timelines *timelines, Str bytes) {
    JfrHeader header = jfr_header(bytes);
    uint64_t start_ns = header.start_ns - (clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_MONOTONIC));
    JfrChunk opened, *chunk = &opened;
    jfr_open(chunk, bytes);
    JfrStacks stacks = {.chunk = chunk, .profile = timelines->profile};
    Str events = jfr_events(chunk);
    for (JfrValue event; jfr_next_event(chunk, &events, &event);) {
        JfrValue trace = jfr_field(chunk, event, "stackTrace"),
                 thread = jfr_field(chunk, event, "sampledThread");
        thread = thread.type ? thread : jfr_field(chunk, event, "eventThread");
        double ticks = (double)jfr_integer(chunk, jfr_field(chunk, event, "startTime")) +
                       (double)jfr_integer(chunk, jfr_field(chunk, event, "duration")) -
                       (double)header.start_ticks;
        if (!trace.type || ticks < 0)
            continue;
        uint32_t row = jfr_row(&stacks, trace, thread);
        add_sighting(timelines,
                     (uint64_t)jfr_integer(chunk, jfr_field(chunk, thread, "osThreadId")),
                     (Sighting){start_ns + (uint64_t)(ticks * 1e9 / (double)header.ticks_a_second),
                                timelines->profile->rows.items[row].node});
    }
    arena_free(&chunk->arena);
}

static void read_jfr(Timelines *timelines, Str bytes) {
    while (bytes.len >= JFR_HEADER_BYTES) {
        JfrHeader header = jfr_header(bytes);
        if (header.size < JFR_HEADER_BYTES || header.size > bytes.len || !header.ticks_a_second)
            return;
        read_jfr_chunk(timelines, str_head(bytes, header.size));
        bytes = str_from(bytes, header.size);
    }
}

static int compare_sightings(const void *a, const void *b) {
    const Sighting *x = a, *y = b;
    return x->time_ns != y->time_ns ? ORDER(x->time_ns, y->time_ns) : ORDER(x->node, y->node);
}

void timelines_read(Timelines *timelines, Str folder) {
    SCRATCH(scratch);
    Listing listing = {0};
    list_by_kind(&scratch, folder.data, &listing, NULL);
    EACH (const Str, name, listing.files) {
        const char *path = path_join(&scratch, folder, *name).data;
        if (str_ends(*name, ".stacks"))
            read_text(timelines, read_small_file(&scratch, path));
        else if (str_ends(*name, ".jfr"))
            read_jfr(timelines, read_small_file(&scratch, path));
    }
    EACH (Timeline, timeline, timelines->timelines)
        SORT(timeline->sightings, compare_sightings);
}

const Timeline *timeline_of(const Timelines *timelines, uint32_t thread) {
    uint32_t id = map_get(&timelines->ids, thread);
    return id == NO_ID ? NULL : &timelines->timelines.items[id];
}

const Sighting *sighting_after(const Timeline *timeline, uint64_t time_ns) {
    size_t earlier = COUNT_UP_TO(timeline->sightings, time_ns, time_ns - 1);
    return earlier < timeline->sightings.len ? &timeline->sightings.items[earlier] : NULL;
}

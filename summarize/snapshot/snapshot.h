// Snapshots: runs as they were read, as versioned JSON. docs/snapshots.md describes the layout.
#pragma once

#include "summarize/formats/detect.h"

enum { SNAPSHOT_VERSION = 2 };

// Reads a stream that was recognised as a snapshot.
bool snapshot_read(Reader *reader, Runs *runs);
// The same, but gives only each run's key and origin, and the saved trigger as the input's fact.
bool snapshot_list(Reader *reader, Runs *runs);

typedef struct {
    Runs listed; // by snapshot_list
    Str saved_trigger, wanted_trigger;
    // `ordinal` is the run's index in `listed`. The run is freed after. False ends the reading.
    bool (*visit)(void *context, const Run *run, size_t ordinal);
    void *context;
} SnapshotVisitor;

// Reads a listed file again, with one run in memory at a time.
bool snapshot_visit(const char *path, const SnapshotVisitor *visitor, Error *error);

// One run's JSON, so that a run can be freed before the next is read. It has no credentials and no
// home directories, and its profiles' paths are relative to `top`, which may be empty.
Str snapshot_run_json(Arena *arena, const Run *run, Str top);
// The whole gzipped file. `trigger` is the tag that chose Callgrind's parts; "" if none did.
Str snapshot_file(Arena *arena, Strs run_jsons, Str trigger);

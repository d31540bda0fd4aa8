// What a perf.data file says of itself: its events, its machine and its binaries' build ids.
#pragma once

#include "summarize/formats/profile/perf_data_cursor.h"
#include "summarize/formats/reading.h"

#include <linux/perf_event.h>

// The records that perf adds to the kernel's, and one that is newer than many systems' headers.
enum {
    RECORD_DEFERRED_CHAIN = 22,
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUX_TRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_2 = 83,
};

enum {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_MACHINE = 6,
    FEATURE_EVENTS = 12,
    FEATURE_DIRECTORY = 24,
    FEATURE_COUNT = 256,
};

// A bit of `read_format` that is newer than many systems' headers.
enum { FORMAT_LOST = 1 << 4 };

typedef struct {
    struct perf_event_attr attr;
    Str name;
} RecordedEvent;

// It lives in the reader's scratch arena.
typedef struct {
    Reader *reader;
    Str data;        // the records
    bool may_be_cut; // nothing says where the records end
    VEC(RecordedEvent) events;
    IdMap event_ids; // to indexes in `events`
    Str host, release, machine;
    Interner paths;
    Strs build_ids; // by path
} PerfHeader;

#define DAMAGE_FAIL(reader, what)                                                                  \
    FILE_FAIL(reader, "%s is damaged or cut off; copy or record the file again", what)

bool perf_header_read(Reader *reader, Str file, PerfHeader *header);
// In a pipe, the header's parts are records. Passes over any other.
bool perf_header_record(PerfHeader *header, Record record);

// In hex; "" if there is none.
Str perf_header_build_id(const PerfHeader *header, Str path);
// NULL if the id is of no event.
const RecordedEvent *perf_header_event(const PerfHeader *header, uint64_t id);

// Decodes one chunk of a Java Flight Recorder file: its types, its constants and its events.
//
// Values are decoded on demand and found by name, since ids and fields differ between writers.
// After a failure, which sets `problem`, every value is null and there are no more events.
#pragma once

#include "base/map.h"
#include "base/text.h"

enum { JFR_HEADER_BYTES = 68 };

#define JFR_MAGIC S("FLR\0")

typedef struct {
    unsigned major, minor;
    uint64_t size, checkpoint_offset, metadata_offset, duration_ns;
    uint64_t start_ns, start_ticks, ticks_a_second; // the first is since 1970
    bool is_finished, has_varints;
} JfrHeader;

typedef struct JfrType JfrType;

// A zeroed value is null, as is a field that its type lacks.
typedef struct {
    const JfrType *type;
    Str bytes;     // from its start to the end of its event
    bool is_array; // of that type
} JfrValue;

typedef struct {
    Arena arena;
    Str bytes;
    VEC(JfrType *) types;
    IdMap type_ids;
    const JfrType *string_type;
    uint64_t steps_left; // bounds the work that types and references can multiply
    const char *problem;
    bool is_past_limit; // the problem is one of size, so the chunk may be sound
} JfrChunk;

// What is left of an array.
typedef struct {
    JfrValue next;
    uint64_t count;
} JfrArray;

// `bytes` holds at least JFR_HEADER_BYTES.
JfrHeader jfr_header(Str bytes);

// `bytes` is the whole chunk, and must outlive it. Free its arena even if it has a problem.
void jfr_open(JfrChunk *chunk, Str bytes);
// Sets the problem, unless there is one already.
void jfr_pass_limit(JfrChunk *chunk, const char *problem);

bool jfr_has_type_with_prefix(const JfrChunk *chunk, const char *prefix);
Str jfr_type_name(JfrValue value);

// Start with `events` as jfr_events gives it. Passes over metadata and checkpoints.
Str jfr_events(const JfrChunk *chunk);
bool jfr_next_event(JfrChunk *chunk, Str *events, JfrValue *event);

// Follows the field's key, if it is one, into its constant pool.
JfrValue jfr_field(JfrChunk *chunk, JfrValue value, const char *name);
JfrArray jfr_array(JfrChunk *chunk, JfrValue value);
bool jfr_next_element(JfrChunk *chunk, JfrArray *array, JfrValue *element);

// Of an integer or a boolean; 0 for any other value.
int64_t jfr_integer(JfrChunk *chunk, JfrValue value);
// Of a string, or of a type that wraps one, such as a symbol; else "". Lasts as long as the chunk.
Str jfr_text(JfrChunk *chunk, JfrValue value);

// Tells a chunk's constants apart; 0 for null.
uint32_t jfr_identity(const JfrChunk *chunk, JfrValue value);

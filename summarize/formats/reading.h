// What the readers share.
#pragma once

#include "base/number.h"
#include "summarize/formats/format.h"

#include <inttypes.h>
#include <math.h>

// Failures at the line last read, and of the file as a whole.
#define LINE_FAIL(reader, ...) (STREAM_ERROR((reader)->stream, __VA_ARGS__), false)
#define FILE_FAIL(reader, ...)                                                                     \
    FAIL_AT((reader)->stream->error, (reader)->stream->path, 0, __VA_ARGS__)

// Raises a doubt about the file, and gives it. Its text is shown after the file's name.
#define READER_DOUBT(reader, kind, ...)                                                            \
    doubt_add((reader)->arena, &(reader)->input->doubts, kind, (RunKey){0}, S(""), __VA_ARGS__)

static inline Str first_line(Str text) {
    return take_until(&text, '\n');
}

// Whether `head` opens a JSON object, and whether it has all these keys, at any depth. Spaces
// separate them.
bool is_json_object(Str head);
bool has_json_keys(Str head, const char *keys);

// Parses the rest of the stream, and hands the tree to `read`.
bool reader_json_tree(Reader *reader, bool (*read)(Reader *reader, const cJSON *tree));

// Start the input's profile, or a sidecar's symbols.
Profile *reader_profile(Reader *reader, bool has_stacks);
Symbols *reader_symbols(Reader *reader);

// What a format knows of one of its metrics.
typedef struct {
    const char *name, *meaning;
    Unit unit;
    unsigned traits;
} MetricKind;

// Finds the metric in the input's profile, or adds it.
Metric *reader_metric(Reader *reader, MetricKind kind);

void reader_fact(Reader *reader, const char *key, Str value);

// Narrows a doubt to this value, and any others that it is narrowed to.
void reader_doubt_touches(Reader *reader, Doubt *doubt, ValueId id);

// Counts the line last read as not understood, which marks the file as damaged.
void reader_strange_line(Reader *reader);
// True if the line last read lacks its line end; marks the file as damaged.
bool reader_line_is_cut(Reader *reader);

// Fails, naming `what`, if the file did not give this value.
bool reader_require(Reader *reader, ValueId id, const char *what);
// Sets a value that a file gives only once. NaN, or a second value, is the stream's failure.
void reader_set_once(Reader *reader, ValueId id, double value);

// Notes how the tool has rounded one of the input's values.
void reader_rounding(Reader *reader, ValueId id, Rounding rounding);

// Keeps a latency if it is the first at level 50, 90, 95 or 99.
void set_percentile(Values *values, double level, double latency_ms);
// Sets the mean size of a response, once the number of requests is known.
void set_response_bytes(Values *values, double total_bytes);

// Removes the last extension of a path's file name, if it has one.
bool take_extension(Str *path);

// For "  label:  rest", gives the rest, trimmed.
bool take_label(Str line, const char *label, Str *rest);
// The number after leading blanks; NaN if there is none.
double leading_number(Str text);
// A figure in any locale; NaN if it is none. Its last point or comma is the decimal mark, unless
// three digits follow it and the figure is not known to have decimals.
double localized_number(Str text, bool has_decimals);
// A time such as "1.5ms", "3.0042 secs" or "2.00m", in seconds; NaN if it is none.
double seconds_of(Str text);
// For "seconds", "milliseconds" and so on; 0 for any other unit.
double nanoseconds_per(Str unit);

// A source line's number, or 0 for what cannot be one.
static inline uint32_t line_number(double number) {
    return number >= 1 && number <= INT32_MAX ? (uint32_t)number : 0;
}

// A module's name without its directory, and whether it is part of the kernel.
FrameName native_frame(Str symbol, Str module_path);

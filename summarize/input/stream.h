// A window that slides over an input's text, whichever way it was saved: compressed, in UTF-16,
// with a byte-order mark, with CRLF or CR line ends, or with colour codes or a CI's timestamps.
#pragma once

#include "summarize/input/prefetch.h"

// What stands for its path in messages.
#define STANDARD_INPUT "(standard input)"

enum { WINDOW_PADDING = 8 };

typedef enum { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

typedef struct {
    Str path; // for messages
    Error *error;
    size_t line;              // the number of the line last read
    bool unterminated;        // that line ended with the input, not with a line end
    bool had_noise;           // lines that are not blank were passed over before the data
    bool is_too_large;        // to be read whole
    const char *fatal_signal; // that one of those lines reports; else NULL
    bool allows_bytes_after;  // BYTES_AFTER_GZIP is no error; whoever sets this must warn of it
    bool makes_spaces_plain;  // in lines, where text pasted from a web page has no-break spaces
    bool drops_stamps;        // of a CI's log
    Str unread;               // the window; WINDOW_PADDING zero bytes follow it

    Arena arena;
    Error own_error;
    Source *source;
    Prefetch *prefetch;
    Text buffer;
    Encoding encoding;
    uint32_t high_surrogate;
    char line_end;
    bool started, has_escapes, has_stamps, may_have_no_break_spaces;
    const char *failure;
} Stream;

// "-" is standard input. A stream must not move, and must be closed even if opening failed.
// If `error` is NULL, the stream has one of its own until it is closed.
bool stream_open(Stream *stream, const char *path, Error *error);
void stream_from_memory(Stream *stream, Str name, Str bytes, Error *error);
void stream_close(Stream *stream);

// Extends the window, which may move. False at the end of the input, or if reading failed.
bool stream_fill(Stream *stream);

// The first lines, cleaned as stream_line would, without consuming them. Only the last line of a
// long input's head can be incomplete. A failure to read further is not reported yet.
Str stream_head(Stream *stream, Arena *arena);
// The same, of at least half that size. An earlier head is no longer valid.
Str stream_long_head(Stream *stream, Arena *arena, size_t most_bytes);

// The next line without its end or colour codes, valid until the stream is next used. Any failure
// in the stream's error ends the lines, so a reader need not pass its own failures up.
bool stream_line(Stream *stream, Str *line);

// For a reader that parses in the window: consumes the whole lines that precede `rest`.
static inline void stream_pass_lines(Stream *stream, size_t lines, Str rest) {
    stream->unread = rest;
    stream->line += lines;
}

// All that is left, as it is, valid until the stream is closed.
bool stream_rest(Stream *stream, Str *bytes);

// All that is left, copied into the arena, each line cleaned and ended by a line feed.
bool stream_rest_as_lines(Stream *stream, Arena *arena, Str *text);

// Adds such lines to `lines`, until the input ends or they are longer than `most_bytes`.
bool stream_add_lines(Stream *stream, Text *lines, size_t most_bytes);

// Copies a whole small text file into the arena, with plain line ends.
bool read_text_file(Arena *arena, const char *path, Str *text, Error *error);

// Records a failure at the line last read.
#define STREAM_ERROR(stream, ...)                                                                  \
    error_set((stream)->error, (stream)->path, (stream)->line, __VA_ARGS__)

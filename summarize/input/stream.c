#include "summarize/input/stream.h"

#include "base/input_limits.h"
#include "summarize/input/log_stamp.h"

enum { HEAD_SIZE = 64 * 1024, ESCAPE = 0x1b };

static const char NO_BREAK_SPACE[] = "\u00a0";
static const char PADDING[WINDOW_PADDING];

static void begin(Stream *stream, Str name, Error *error) {
    *stream = (Stream){.path = name, .unread = {PADDING, 0}, .line_end = '\n'};
    stream->error = error ? error : &stream->own_error;
    stream->buffer.arena = &stream->arena;
}

bool stream_open(Stream *stream, const char *path, Error *error) {
    begin(stream, strcmp(path, "-") == 0 ? S(STANDARD_INPUT) : str(path), error);
    stream->source = source_open(&stream->arena, path, stream->error);
    if (stream->source)
        stream->prefetch = prefetch_new(&stream->arena, stream->source);
    return stream->source != NULL;
}

void stream_from_memory(Stream *stream, Str name, Str bytes, Error *error) {
    begin(stream, name, error);
    stream->source = source_from_memory(&stream->arena, bytes);
    stream->prefetch = prefetch_new(&stream->arena, stream->source);
}

void stream_close(Stream *stream) {
    arena_free(&stream->arena);
    error_free(&stream->own_error);
}

// Without a mark, UTF-16 shows in ASCII text as a zero in every other byte.
static Encoding take_encoding(Str *start) {
    if (take_prefix(start, "\xff\xfe"))
        return ENCODING_UTF16_LITTLE;
    if (take_prefix(start, "\xfe\xff"))
        return ENCODING_UTF16_BIG;
    while (take_prefix(start, "\xef\xbb\xbf"))
        continue;
    size_t zeros[2] = {0, 0}, seen = min_size(start->len, 32) / 2 * 2;
    for (size_t i = 0; i < seen; i++)
        zeros[i % 2] += start->data[i] == 0;
    if (seen >= 8 && zeros[0] + zeros[1] == seen / 2 && (!zeros[0] || !zeros[1]))
        return zeros[0] ? ENCODING_UTF16_BIG : ENCODING_UTF16_LITTLE;
    return ENCODING_UTF8;
}

// Chunks have an even size, but for the last one of a file that was cut.
static void decode_utf16(Stream *stream, Str chunk) {
    const unsigned char *bytes = (const unsigned char *)chunk.data;
    size_t high = stream->encoding == ENCODING_UTF16_LITTLE;
    for (size_t i = 0; i + 1 < chunk.len; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        uint32_t pending = stream->high_surrogate;
        stream->high_surrogate = unit >> 10 == 0x36 ? unit : 0;
        if (pending && unit >> 10 == 0x37)
            unit = 0x10000 + ((pending & 0x3ff) << 10 | (unit & 0x3ff));
        if (!stream->high_surrogate)
            text_add_code_point(&stream->buffer, unit);
    }
    if (chunk.len % 2)
        stream->failure = "the UTF-16 text is cut off in the middle of a character";
}

static bool has_too_many_lines(const Stream *stream) {
    uint64_t packed_bytes = source_packed_bytes(stream->source);
    return packed_bytes && stream->line > LIMIT_LINE_ALLOWANCE &&
           stream->line / LIMIT_LINES_PER_PACKED_BYTE > packed_bytes;
}

static bool append_chunk(Stream *stream) {
    if (has_too_many_lines(stream)) {
        stream->failure =
            "inflates past the limit (50 million lines and 20 for each of its bytes); "
            "if it is genuine, pass it uncompressed";
        return false;
    }
    Str chunk = prefetch_next(stream->prefetch);
    if (chunk.len == 0) {
        stream->failure = stream->failure ? stream->failure : source_failure(stream->source);
        return false;
    }
    if (!stream->started)
        stream->encoding = take_encoding(&chunk);
    Text *buffer = &stream->buffer;
    if (stream->unread.len && stream->unread.data != buffer->items)
        memmove(buffer->items, stream->unread.data, stream->unread.len);
    buffer->len = stream->unread.len;
    RESERVE(buffer->arena, buffer, buffer->len + chunk.len + WINDOW_PADDING);
    if (stream->encoding == ENCODING_UTF8)
        text_add(buffer, chunk);
    else
        decode_utf16(stream, chunk);
    text_add(buffer, (Str){PADDING, WINDOW_PADDING});
    stream->unread = (Str){buffer->items, buffer->len - WINDOW_PADDING};
    stream->has_escapes |= str_has_char(chunk, ESCAPE);
    stream->may_have_no_break_spaces |= str_has_char(chunk, NO_BREAK_SPACE[1]);
    if (!stream->started && !str_has(stream->unread, "\n") && str_has(stream->unread, "\r"))
        stream->line_end = '\r';
    stream->has_stamps = stream->has_stamps || has_log_stamps(stream->unread, stream->line_end);
    stream->started = true;
    return true;
}

bool stream_fill(Stream *stream) {
    if (append_chunk(stream))
        return true;
    if (stream->failure && !(stream->failure == BYTES_AFTER_GZIP && stream->allows_bytes_after))
        error_set(stream->error, stream->path, 0, "%s", stream->failure);
    return false;
}

static bool needs_cleaning(const Stream *stream) {
    return stream->has_escapes || (stream->has_stamps && stream->drops_stamps) ||
           (stream->may_have_no_break_spaces && stream->makes_spaces_plain);
}

// Removes terminal control sequences (ESC [ parameters letter) in place, and makes spaces plain if
// the stream is to. Returns the new length.
static size_t clean(const Stream *stream, char *text, size_t len) {
    size_t kept = 0;
    for (size_t i = 0; i < len; i++) {
        Str rest = {text + i, len - i};
        if (str_starts(rest, "\x1b[")) {
            for (i += 2; i < len && text[i] >= ' ' && text[i] < '@';)
                i++;
        } else if (stream->makes_spaces_plain && str_starts(rest, NO_BREAK_SPACE)) {
            text[kept++] = ' ';
            i++;
        } else {
            text[kept++] = text[i];
        }
    }
    return kept;
}

static Str bare_line(const Stream *stream, Str line) {
    while (take_suffix(&line, "\r"))
        continue;
    return stream->has_stamps && stream->drops_stamps ? without_log_stamp(line) : line;
}

static bool is_binary(Str start) {
    for (size_t i = 0; i < min_size(start.len, 64); i++)
        if ((unsigned char)start.data[i] < '\t')
            return true;
    return false;
}

Str stream_head(Stream *stream, Arena *arena) {
    return stream_long_head(stream, arena, HEAD_SIZE);
}

Str stream_long_head(Stream *stream, Arena *arena, size_t most_bytes) {
    while (stream->unread.len < most_bytes / 2 && append_chunk(stream))
        continue;
    Str raw = str_head(stream->unread, most_bytes);
    if (raw.len == 0 && stream->failure)
        stream_fill(stream);
    if (is_binary(raw) || (!needs_cleaning(stream) && !memchr(raw.data, '\r', raw.len)))
        return raw;
    Text head = {.arena = arena};
    while (raw.len) {
        text_add(&head, bare_line(stream, take_until(&raw, stream->line_end)));
        text_add_char(&head, '\n');
    }
    head.len = clean(stream, head.items, head.len);
    return text_str(&head);
}

// The length of the next line, once the window holds all of it.
static bool find_line(Stream *stream, size_t *length) {
    for (size_t searched = 0;;) {
        Str window = stream->unread;
        const char *end = memchr(window.data + searched, stream->line_end, window.len - searched);
        searched = end ? (size_t)(end - window.data) : window.len;
        if (searched > LIMIT_LINE_BYTES)
            return FAIL_AT(stream->error, stream->path, stream->line + 1,
                           "the line is longer than the limit of %d MiB", LIMIT_LINE_BYTES >> 20);
        if (end) {
            *length = searched;
            return true;
        }
        if (!stream_fill(stream)) {
            *length = searched;
            stream->unterminated |= searched > 0;
            return searched > 0 && !failed(stream->error);
        }
    }
}

bool stream_line(Stream *stream, Str *line) {
    size_t length;
    if (failed(stream->error) || !find_line(stream, &length))
        return false;
    char *start = stream->buffer.items + (stream->unread.data - stream->buffer.items);
    stream->unread = str_from(stream->unread, length + 1);
    stream->line++;
    if (needs_cleaning(stream))
        length = clean(stream, start, length);
    *line = bare_line(stream, (Str){start, length});
    return true;
}

static bool too_large(Stream *stream) {
    stream->is_too_large = true;
    return FAIL_AT(stream->error, stream->path, 0,
                   "larger than the limit of %d MiB for this kind of file",
                   LIMIT_DOCUMENT_BYTES >> 20);
}

bool stream_rest(Stream *stream, Str *bytes) {
    while (stream_fill(stream))
        if (stream->unread.len > LIMIT_DOCUMENT_BYTES)
            return too_large(stream);
    *bytes = stream->unread;
    stream->unread = str_from(stream->unread, bytes->len);
    return !failed(stream->error);
}

bool stream_add_lines(Stream *stream, Text *lines, size_t most_bytes) {
    for (Str line; lines->len <= most_bytes && stream_line(stream, &line);) {
        if (lines->len + line.len + !stream->unterminated > LIMIT_DOCUMENT_BYTES)
            return too_large(stream);
        text_add(lines, line);
        text_add_char(lines, '\n');
    }
    return !failed(stream->error);
}

bool stream_rest_as_lines(Stream *stream, Arena *arena, Str *text) {
    Text lines = {.arena = arena};
    bool ok = stream_add_lines(stream, &lines, SIZE_MAX);
    *text = text_str(&lines);
    return ok;
}

bool read_text_file(Arena *arena, const char *path, Str *text, Error *error) {
    Stream stream;
    bool ok = stream_open(&stream, path, error) && stream_rest_as_lines(&stream, arena, text);
    stream_close(&stream);
    return ok;
}

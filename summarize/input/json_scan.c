#include "summarize/input/json_scan.h"

#include "base/input_limits.h"
#include "base/number.h"
#include "summarize/input/short_number.h"

#include <math.h>

// Enough for any number, literal or escape.
enum { LOOKAHEAD = 512 };

enum { BATCH = 256 };

JsonScan json_scan(Stream *stream) {
    stream->line++;
    Text empty = {.arena = &stream->arena};
    return (JsonScan){.stream = stream, .key = empty, .string = empty};
}

static inline void advance(JsonScan *json, size_t count) {
    json->stream->unread.data += count;
    json->stream->unread.len -= count;
}

static void expected(JsonScan *json, const char *what) {
    Stream *stream = json->stream;
    if (stream->unread.len == 0)
        STREAM_ERROR(stream, "the JSON ends where %s should be; the file is cut off", what);
    else
        STREAM_ERROR(
            stream, "expected %s in the JSON at " NAME, what,
            ARG(str_head(stream->unread, min_size(20, strcspn(stream->unread.data, "\r\n")))));
}

static void look_ahead(Stream *stream) {
    while (stream->unread.len < LOOKAHEAD && stream_fill(stream))
        continue;
}

static char next_byte_slowly(JsonScan *json) {
    Stream *stream = json->stream;
    for (;; advance(json, 1)) {
        look_ahead(stream);
        char c = stream->unread.data[0];
        if (failed(stream->error))
            return 0;
        if (c != ' ' && c != '\n' && c != '\r' && c != '\t')
            return c;
        stream->line += c == stream->line_end;
    }
}

// The first byte of the next token, with LOOKAHEAD bytes in the window; 0 at the end or on error.
static inline char next_byte(JsonScan *json) {
    const Stream *stream = json->stream;
    char c = stream->unread.data[0];
    if (c > ' ' && stream->unread.len >= LOOKAHEAD && !failed(stream->error))
        return c;
    return next_byte_slowly(json);
}

static inline bool take_byte(JsonScan *json, char c) {
    if (next_byte(json) != c)
        return false;
    advance(json, 1);
    return true;
}

static inline bool take_null(JsonScan *json) {
    return next_byte(json) == 'n' && take_prefix(&json->stream->unread, "null");
}

bool json_end(JsonScan *json) {
    next_byte(json);
    if (json->stream->unread.len)
        expected(json, "the end of the file");
    return !failed(json->stream->error);
}

JsonType json_peek(JsonScan *json) {
    char c = next_byte(json);
    switch (c) {
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case '"':
        return JSON_STRING;
    case 't':
    case 'f':
        return JSON_BOOLEAN;
    case 'n':
        return JSON_NULL;
    default:
        return is_digit(c) || c == '-' ? JSON_NUMBER : JSON_INVALID;
    }
}

static void open_container(JsonScan *json, char opener, const char *what) {
    json->owes_value = false;
    json->at_first = true;
    json->is_null = take_null(json);
    if (!json->is_null && !take_byte(json, opener))
        expected(json, what);
    if (++json->depth > LIMIT_NESTING)
        STREAM_ERROR(json->stream, "the JSON nests deeper than the limit of %d levels",
                     LIMIT_NESTING);
}

static inline bool next_in_container(JsonScan *json, char closer) {
    bool at_first = json->at_first;
    json->at_first = false;
    if (!at_first && take_byte(json, ','))
        return true;
    if (json->is_null || take_byte(json, closer)) {
        json->is_null = false;
        json->depth--;
        return false;
    }
    if (!at_first || next_byte(json) == 0)
        expected(json, closer == ']' ? "a comma or ]" : "a comma or }");
    return !failed(json->stream->error);
}

void json_object(JsonScan *json) {
    open_container(json, '{', "an object");
}

void json_array(JsonScan *json) {
    open_container(json, '[', "an array");
}

bool json_element(JsonScan *json) {
    return next_in_container(json, ']');
}

static bool take_code_unit(Str *text, uint64_t *unit) {
    if (!str_starts(*text, "\\u") || text->len < 6 ||
        !parse_u64(str_head(str_from(*text, 2), 4), 16, unit))
        return false;
    *text = str_from(*text, 6);
    return true;
}

static bool take_escape(Str *text, Text *into) {
    static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
    uint64_t unit, low;
    if (take_code_unit(text, &unit)) {
        Str rest = *text;
        if (unit >> 10 == 0x36 && take_code_unit(&rest, &low) && low >> 10 == 0x37) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
            *text = rest;
        }
        text_add_code_point(into, (uint32_t)unit);
        return true;
    }
    const char *found = text->len > 1 ? memchr(written, text->data[1], sizeof written - 1) : NULL;
    if (!found)
        return false;
    text_add_char(into, meant[found - written]);
    *text = str_from(*text, 2);
    return true;
}

static Str scan_string(JsonScan *json, Text *into) {
    Stream *stream = json->stream;
    into->len = 0;
    if (!take_byte(json, '"'))
        expected(json, "a string");
    while (!failed(stream->error)) {
        size_t plain = strcspn(stream->unread.data, "\"\\\n");
        text_add(into, str_head(stream->unread, plain));
        advance(json, plain);
        bool ran_out = stream->unread.len == 0;
        look_ahead(stream);
        if (into->len > LIMIT_LINE_BYTES)
            STREAM_ERROR(stream, "a string is longer than the limit of %d MiB",
                         LIMIT_LINE_BYTES >> 20);
        else if (take_prefix(&stream->unread, "\""))
            return text_str(into);
        else if (str_first(stream->unread) == '\\' ? !take_escape(&stream->unread, into)
                                                   : !ran_out || stream->unread.len == 0)
            expected(json, "the rest of a string");
    }
    return S("");
}

static bool next_key(JsonScan *json, Str *key) {
    if (!next_in_container(json, '}'))
        return false;
    *key = scan_string(json, &json->key);
    if (!take_byte(json, ':'))
        expected(json, "a colon");
    return !failed(json->stream->error);
}

Str json_string(JsonScan *json) {
    json->owes_value = false;
    return take_null(json) ? S("") : scan_string(json, &json->string);
}

// Nearly all numbers in a profile are short integers. The zero after the window ends the loop.
static inline bool take_small_integer(JsonScan *json, uint32_t *value) {
    json->owes_value = false;
    if (!is_digit(next_byte(json)))
        return false;
    const char *digits = json->stream->unread.data;
    size_t len = 0;
    uint32_t sum = 0;
    while (is_digit(digits[len]))
        sum = sum * 10 + (uint32_t)(digits[len++] - '0');
    if (len > 9 || digits[len] == '.' || (digits[len] | 0x20) == 'e')
        return false;
    advance(json, len);
    *value = sum;
    return true;
}

double json_number(JsonScan *json) {
    uint32_t small;
    if (take_small_integer(json, &small))
        return small;
    if (take_null(json))
        return NAN;
    double value = 0;
    if (json_peek(json) != JSON_NUMBER || !take_double(&json->stream->unread, &value))
        expected(json, "a number");
    return value;
}

uint32_t json_index(JsonScan *json) {
    uint32_t small;
    if (take_small_integer(json, &small))
        return small;
    double value = json_number(json);
    if (value >= 0 && value < NO_ID && value == floor(value))
        return (uint32_t)value;
    if (!isnan(value) && value != -1)
        STREAM_ERROR(json->stream, "%g is not a valid index", value);
    return NO_ID;
}

bool json_boolean(JsonScan *json) {
    json->owes_value = false;
    next_byte(json);
    if (take_prefix(&json->stream->unread, "true"))
        return true;
    if (!take_prefix(&json->stream->unread, "false") && !take_null(json))
        expected(json, "a value");
    return false;
}

// Most of a profile is arrays of short integers and nulls, written without spaces. This takes one
// of those and the comma after it, or else nothing.
static inline bool take_listed(Str *window, uint32_t *value) {
    Str rest = *window;
    if (take_short_decimal(&rest, value) && take_prefix(&rest, ",")) {
        *window = rest;
        return true;
    }
    *value = NO_ID;
    return take_prefix(window, "null,");
}

// A column that is not in use repeats one value, and is passed over a stretch at a time.
static void skip_listed(JsonScan *json) {
    enum { STRETCH = 30 }; // a multiple of the lengths of "0,", "null," and "false,"
    Str text = json->stream->unread;
    for (uint32_t value;;) {
        const char *taken = text.data;
        if (!take_listed(&text, &value) && !take_prefix(&text, "false,"))
            break;
        while (text.len >= STRETCH && memcmp(text.data, taken, STRETCH) == 0 &&
               STRETCH % (text.data - taken) == 0) {
            text = str_from(text, STRETCH);
            taken += STRETCH;
        }
    }
    json->stream->unread = text;
}

static void skip_scalar(JsonScan *json, JsonType type) {
    if (type == JSON_STRING)
        json_string(json);
    else if (type == JSON_NUMBER)
        json_number(json);
    else
        json_boolean(json);
}

void json_skip(JsonScan *json) {
    bool is_object[LIMIT_NESTING + 1] = {0};
    size_t open = 0;
    do {
        JsonType type = json_peek(json);
        if (type == JSON_OBJECT || type == JSON_ARRAY) {
            is_object[open++] = type == JSON_OBJECT;
            (type == JSON_OBJECT ? json_object : json_array)(json);
        } else {
            skip_scalar(json, type);
        }
        Str key;
        while (open > 0 && !(is_object[open - 1] ? next_key(json, &key) : json_element(json)))
            open--;
        if (open > 0 && !is_object[open - 1])
            skip_listed(json);
    } while (open > 0);
}

bool json_member(JsonScan *json, Str *key) {
    if (json->owes_value)
        json_skip(json);
    return json->owes_value = next_key(json, key);
}

// Takes up to BATCH listed values, and returns how many. The loop is kept free of other work.
static size_t take_batch(JsonScan *json, uint32_t *values) {
    Str text = json->stream->unread;
    size_t count = 0;
    for (uint32_t value; count < BATCH && take_listed(&text, &value);)
        values[count++] = value;
    json->stream->unread = text;
    return count;
}

void json_numbers(JsonScan *json, Arena *arena, Doubles *numbers) {
    uint32_t batch[BATCH];
    for (json_array(json); json_element(json);) {
        size_t count = take_batch(json, batch);
        RESERVE(arena, numbers, numbers->len + count);
        for (size_t i = 0; i < count; i++)
            numbers->items[numbers->len++] = batch[i] == NO_ID ? NAN : (double)batch[i];
        PUSH(arena, numbers, json_number(json));
    }
}

void json_indexes(JsonScan *json, Arena *arena, Ids *indexes) {
    uint32_t batch[BATCH];
    for (json_array(json); json_element(json);) {
        size_t count = take_batch(json, batch);
        RESERVE(arena, indexes, indexes->len + count);
        memcpy(indexes->items + indexes->len, batch, count * sizeof *batch);
        indexes->len += count;
        PUSH(arena, indexes, json_index(json));
    }
}

void json_strings(JsonScan *json, Arena *arena, Strs *strings) {
    for (json_array(json); json_element(json);)
        PUSH(arena, strings, str_copy(arena, json_string(json)));
}

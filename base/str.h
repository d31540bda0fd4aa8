// Slices of bytes, and the small operations that parsers are made of. Slices own nothing.
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *data; // not terminated; may be NULL when len is 0
    size_t len;
} Str;

typedef VEC(Str) Strs;

#define S(literal) ((Str){"" literal, sizeof(literal) - 1})

// The two arguments that "%.*s" takes.
#define ARG(slice) (int)(slice).len, (slice).len ? (slice).data : ""

#define NOT_FOUND SIZE_MAX

static inline Str str(const char *text) {
    return (Str){text, text ? strlen(text) : 0};
}

static inline bool is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_word(int c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline bool is_space(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

// The first `count` bytes, or all there are.
static inline Str str_head(Str text, size_t count) {
    return (Str){text.data, min_size(count, text.len)};
}

// What is left after the first `count` bytes.
static inline Str str_from(Str text, size_t count) {
    count = min_size(count, text.len);
    return count ? (Str){text.data + count, text.len - count} : text;
}

// The first and last byte, or 0 for an empty slice.
static inline char str_first(Str text) {
    return (char)(text.len ? text.data[0] : 0);
}

static inline char str_last(Str text) {
    return (char)(text.len ? text.data[text.len - 1] : 0);
}

static inline bool str_equal(Str a, Str b) {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a slice with a length has data
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

static inline bool str_is(Str text, const char *other) {
    return str_equal(text, str(other));
}

static inline bool str_starts(Str text, const char *prefix) {
    size_t len = strlen(prefix);
    return text.len >= len && str_equal((Str){text.data, len}, (Str){prefix, len});
}

static inline bool str_ends(Str text, const char *suffix) {
    size_t len = strlen(suffix);
    return text.len >= len && str_is(str_from(text, text.len - len), suffix);
}

// Removes the prefix or suffix if it is there, and says whether it was.
static inline bool take_prefix(Str *text, const char *prefix) {
    if (!str_starts(*text, prefix))
        return false;
    size_t len = strlen(prefix);
    if (len)
        *text = (Str){text->data + len, text->len - len};
    return true;
}

static inline bool take_suffix(Str *text, const char *suffix) {
    if (!str_ends(*text, suffix))
        return false;
    text->len -= strlen(suffix);
    return true;
}

static inline Str trim_start(Str text) {
    size_t count = 0;
    while (count < text.len && is_space(text.data[count]))
        count++;
    return str_from(text, count);
}

static inline Str trim_end(Str text) {
    while (is_space(str_last(text)))
        if (!take_suffix(&text, "        ")) // perf pads its rows by the hundred
            text.len--;
    return text;
}

static inline Str trim(Str text) {
    return trim_end(trim_start(text));
}

// Offsets of a needle, or NOT_FOUND.
size_t str_find(Str text, Str needle);
size_t str_find_last(Str text, Str needle);

static inline bool str_has(Str text, const char *needle) {
    return str_find(text, str(needle)) != NOT_FOUND;
}

static inline bool str_has_char(Str text, char c) {
    return text.len && memchr(text.data, c, text.len);
}

bool str_equal_fold(Str a, Str b);
// The lists end with NULL.
bool str_among(Str text, const char *const *words);
bool str_starts_any(Str text, const char *const *prefixes);
// The word's index, or `count`.
size_t str_index(Str text, const char *const *words, size_t count);
bool strs_contain(Strs list, Str text);

// Splits at the first or last separator. Without one, returns false and changes nothing.
bool cut(Str text, const char *separator, Str *before, Str *after);
bool cut_last(Str text, const char *separator, Str *before, Str *after);

// Removes and returns the text up to the next separator, or all of it.
Str take_until(Str *text, char separator);
// Remove and return the first or last blank-separated word; empty when there is none.
static inline Str take_word(Str *text) {
    Str rest = trim_start(*text);
    size_t len = 0;
    while (len < rest.len && !is_space(rest.data[len]))
        len++;
    *text = str_from(rest, len);
    return str_head(rest, len);
}

Str take_last_word(Str *text);

int str_compare(Str a, Str b);
// Orders runs of digits by their value, so that run-2 precedes run-10.
int str_compare_natural(Str a, Str b);

// What follows the last slash or backslash.
Str path_base(Str path);

// The copy is followed by a zero byte, so its data is a C string too.
Str str_copy(Arena *arena, Str text);

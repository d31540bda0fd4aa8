#include "base/str.h"

size_t str_find(Str text, Str needle) {
    if (needle.len == 0 || needle.len > text.len)
        return needle.len ? NOT_FOUND : 0;
    // On a name or a row, memmem's preparations take longer than its search.
    enum { SHORT_TEXT = 256 };
    size_t starts = text.len - needle.len + 1;
    for (size_t at = 0; text.len <= SHORT_TEXT; at++) {
        const char *first = memchr(text.data + at, needle.data[0], starts - at);
        if (!first)
            return NOT_FOUND;
        at = (size_t)(first - text.data);
        if (first[needle.len - 1] == str_last(needle) &&
            memcmp(first, needle.data, needle.len) == 0)
            return at;
    }
    const char *found = memmem(text.data, text.len, needle.data, needle.len);
    return found ? (size_t)(found - text.data) : NOT_FOUND;
}

size_t str_find_last(Str text, Str needle) {
    if (needle.len == 0 || needle.len > text.len)
        return needle.len ? NOT_FOUND : text.len;
    for (size_t at = text.len - needle.len + 1; at-- > 0;)
        if (text.data[at] == needle.data[0] && memcmp(text.data + at, needle.data, needle.len) == 0)
            return at;
    return NOT_FOUND;
}

static int fold(int c) {
    return is_letter(c) ? c | 0x20 : c;
}

bool str_equal_fold(Str a, Str b) {
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (fold(a.data[i]) != fold(b.data[i]))
            return false;
    return true;
}

bool str_among(Str text, const char *const *words) {
    for (; *words; words++)
        if (str_is(text, *words))
            return true;
    return false;
}

bool str_starts_any(Str text, const char *const *prefixes) {
    while (*prefixes && !str_starts(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

size_t str_index(Str text, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && !str_is(text, words[index]))
        index++;
    return index;
}

bool strs_contain(Strs list, Str text) {
    EACH (const Str, item, list)
        if (str_equal(*item, text))
            return true;
    return false;
}

static bool split_at(Str text, size_t at, size_t gap, Str *before, Str *after) {
    if (at == NOT_FOUND)
        return false;
    if (before)
        *before = str_head(text, at);
    if (after)
        *after = str_from(text, at + gap);
    return true;
}

bool cut(Str text, const char *separator, Str *before, Str *after) {
    return split_at(text, str_find(text, str(separator)), strlen(separator), before, after);
}

bool cut_last(Str text, const char *separator, Str *before, Str *after) {
    return split_at(text, str_find_last(text, str(separator)), strlen(separator), before, after);
}

Str take_until(Str *text, char separator) {
    const char *found = text->len ? memchr(text->data, separator, text->len) : NULL;
    Str taken = {text->data, found ? (size_t)(found - text->data) : text->len};
    *text = str_from(*text, taken.len + 1);
    return taken;
}

Str take_last_word(Str *text) {
    Str rest = trim_end(*text);
    size_t start = rest.len;
    while (start > 0 && !is_space(rest.data[start - 1]))
        start--;
    *text = str_head(rest, start);
    return str_from(rest, start);
}

int str_compare(Str a, Str b) {
    size_t shared = min_size(a.len, b.len);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : ORDER(a.len, b.len);
}

static Str take_significant_digits(Str *text) {
    while (str_first(*text) == '0')
        *text = str_from(*text, 1);
    size_t len = 0;
    while (len < text->len && is_digit(text->data[len]))
        len++;
    Str digits = str_head(*text, len);
    *text = str_from(*text, len);
    return digits;
}

int str_compare_natural(Str a, Str b) {
    Str left = a, right = b;
    while (left.len && right.len) {
        int order;
        if (is_digit(left.data[0]) && is_digit(right.data[0])) {
            Str x = take_significant_digits(&left), y = take_significant_digits(&right);
            order = x.len == y.len ? str_compare(x, y) : ORDER(x.len, y.len);
        } else {
            order = str_compare(str_head(left, 1), str_head(right, 1));
            left = str_from(left, 1);
            right = str_from(right, 1);
        }
        if (order)
            return order;
    }
    return left.len == right.len ? str_compare(a, b) : ORDER(left.len, right.len);
}

Str path_base(Str path) {
    size_t start = path.len;
    while (start > 0 && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return str_from(path, start);
}

Str str_copy(Arena *arena, Str text) {
    if (!text.len)
        return S("");
    return (Str){memcpy(arena_alloc(arena, text.len + 1, 1), text.data, text.len), text.len};
}

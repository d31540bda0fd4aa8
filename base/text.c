#include "base/text.h"

#include <stdio.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LONGEST_COMPARED = 200 };

void text_add(Text *text, Str more) {
    if (more.len == 0)
        return;
    RESERVE(text->arena, text, text->len + more.len);
    memcpy(text->items + text->len, more.data, more.len);
    text->len += more.len;
}

void text_add_char(Text *text, char c) {
    PUSH(text->arena, text, c);
}

void text_repeat(Text *text, const char *piece, size_t count) {
    if (count == 0)
        return;
    Str repeated = str(piece);
    RESERVE(text->arena, text, text->len + count * repeated.len);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < repeated.len; j++)
            text->items[text->len++] = repeated.data[j];
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    RESERVE(text->arena, text, text->len + 64); // most results then need only one pass
    size_t room = text->cap - text->len;
    int needed = vsnprintf(text->items + text->len, room, format, arguments);
    if (needed > 0 && (size_t)needed >= room) {
        RESERVE(text->arena, text, text->len + (size_t)needed + 1);
        needed = vsnprintf(text->items + text->len, (size_t)needed + 1, format, again);
    }
    va_end(again);
    if (needed < 0)
        out_of_memory();
    text->len += (size_t)needed;
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_add_item(Text *text, const char *separator, Str item) {
    if (text->len)
        text_add(text, str(separator));
    text_add(text, item);
}

void text_add_replacing(Text *text, Str more, const char *old, const char *replacement) {
    for (Str before; cut(more, old, &before, &more);) {
        text_add(text, before);
        text_add(text, str(replacement));
    }
    text_add(text, more);
}

void text_add_code_point(Text *text, uint32_t code_point) {
    static const uint32_t lead_bits[] = {0, 0xc0, 0xe0, 0xf0};
    if (code_point >= 0xd800 && code_point < 0xe000)
        code_point = REPLACEMENT_CHARACTER;
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    text_add_char(text, (char)(lead_bits[following] | code_point >> (6 * following)));
    while (following-- > 0)
        text_add_char(text, (char)(0x80 | (code_point >> (6 * following) & 0x3f)));
}

// Most results are short, and take no more of the arena than they need.
Str format(Arena *arena, const char *format, ...) {
    char buffer[256];
    Text text = {.arena = arena, .items = buffer, .cap = sizeof buffer};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.items == buffer ? str_copy(arena, text_str(&text)) : text_str(&text);
}

Str format_grouped(Arena *arena, double value, int decimals) {
    Str plain = format(arena, "%.*f", decimals, value), digits = plain;
    bool negative = take_prefix(&digits, "-");
    if (strspn(digits.data, "0.") == digits.len)
        return digits; // never "-0.0"
    size_t whole = strcspn(digits.data, ".");
    if (whole <= 3)
        return plain;
    Text text = {.arena = arena};
    if (negative)
        text_add_char(&text, '-');
    for (size_t i = 0; i < digits.len; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            text_add_char(&text, ',');
        text_add_char(&text, digits.data[i]);
    }
    return text_str(&text);
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

uint32_t take_code_point(Str *text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)str_first(*text);
    *text = str_from(*text, 1);
    if (lead < 0x80)
        return lead;
    size_t following = (size_t)(lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (following == 0 || lead > 0xf4 || text->len < following)
        return REPLACEMENT_CHARACTER;
    uint32_t code_point = lead & (0x3fU >> following);
    for (size_t i = 0; i < following; i++) {
        if ((text->data[i] & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        code_point = code_point << 6 | (uint32_t)(text->data[i] & 0x3f);
    }
    *text = str_from(*text, following);
    bool is_surrogate = code_point >= 0xd800 && code_point < 0xe000;
    bool is_valid = code_point >= least[following] && code_point <= 0x10ffff && !is_surrogate;
    return is_valid ? code_point : REPLACEMENT_CHARACTER;
}

size_t utf8_length(Str text) {
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++)
        length += (text.data[i] & 0xc0) != 0x80;
    return length;
}

Str utf8_shorten(Arena *arena, Str text, size_t limit) {
    if (limit == 0 || utf8_length(text) <= limit)
        return text;
    const char *ellipsis = limit > 3 ? "..." : "";
    Str rest = text;
    for (size_t kept = strlen(ellipsis); kept < limit; kept++)
        take_code_point(&rest);
    return format(arena, "%.*s%s", ARG(str_head(text, text.len - rest.len)), ellipsis);
}

Str short_name(Arena *arena, Str name) {
    enum { LONGEST = 80 };
    return format(arena, NAME, ARG(utf8_shorten(arena, name, LONGEST)));
}

static bool is_printable(uint32_t c) {
    bool is_control = c < 0x20 || (c >= 0x7f && c < 0xa0);
    bool steers_layout = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return !is_control && !steers_layout && c != 0xfffe && c != 0xffff;
}

Str printable(Arena *arena, Str text) {
    size_t plain = 0;
    while (plain < text.len && text.data[plain] >= ' ' && text.data[plain] <= '~')
        plain++;
    if (plain == text.len)
        return text;
    Text clean = {.arena = arena};
    while (text.len) {
        uint32_t c = take_code_point(&text);
        text_add_code_point(&clean, is_printable(c) ? c : c == '\t' ? ' ' : REPLACEMENT_CHARACTER);
    }
    return text_str(&clean);
}

Str unmarked(Arena *arena, Str marked) {
    char *plain = arena_copy(arena, marked.data, marked.len, 1);
    for (size_t i = 0; i < marked.len; i++)
        if (plain[i] == MARK_OPEN || plain[i] == MARK_CLOSE)
            plain[i] = '`';
    return printable(arena, (Str){plain, marked.len});
}

Str break_log_commands(Arena *arena, Str text, const char *broken_hashes) {
    Text safe = {.arena = arena};
    Str rest = text;
    for (size_t at; (at = str_find(rest, S("##"))) != NOT_FOUND;) {
        Str word = str_from(rest, at + 2);
        while (is_letter(str_first(word)))
            word = str_from(word, 1);
        bool is_command = str_first(word) == '[';
        text_add(&safe, str_head(rest, at));
        text_add(&safe, str(is_command ? broken_hashes : "#"));
        rest = str_from(rest, at + 1 + is_command);
    }
    if (!safe.len)
        return text;
    text_add(&safe, rest);
    return text_str(&safe);
}

Str without_log_commands(Arena *arena, Str text) {
    return break_log_commands(arena, text, "##\u200b");
}

Str take_span(Str *marked, bool *is_name) {
    *is_name = str_first(*marked) == MARK_OPEN;
    if (*is_name) {
        *marked = str_from(*marked, 1);
        return take_until(marked, MARK_CLOSE);
    }
    Str plain = str_head(*marked, str_find(*marked, (Str){&(char){MARK_OPEN}, 1}));
    *marked = str_from(*marked, plain.len);
    return plain;
}

static bool same_letter(char a, char b) {
    return (a | 0x20) == (b | 0x20);
}

// Two neighbours that changed places count as one edit.
static size_t edit_distance(Str a, Str b) {
    size_t rows[3][LONGEST_COMPARED + 1] = {0};
    for (size_t i = 0; i <= a.len; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *above_that = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.len; j++) {
            row[j] = i + j;
            if (i > 0 && j > 0)
                row[j] = min_size(above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]),
                                  min_size(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
                same_letter(a.data[i - 2], b.data[j - 1]))
                row[j] = min_size(row[j], above_that[j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

Str did_you_mean(Arena *arena, Str word, Strs candidates) {
    const Str *nearest = NULL;
    size_t best = word.len < 4 ? 2 : word.len / 8 + 3;
    EACH (const Str, candidate, candidates) {
        size_t distance =
            edit_distance(str_head(word, LONGEST_COMPARED), str_head(*candidate, LONGEST_COMPARED));
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest ? format(arena, "; did you mean " NAME "?", ARG(*nearest)) : S("");
}

Str listed_names(Arena *arena, Strs names) {
    enum { MOST_LISTED = 12 };
    Text list = {.arena = arena};
    for (size_t i = 0; i < min_size(names.len, MOST_LISTED); i++)
        text_add_item(&list, ", ", format(arena, NAME, ARG(names.items[i])));
    if (names.len > MOST_LISTED)
        text_add(&list, S(", ..."));
    return text_str(&list);
}

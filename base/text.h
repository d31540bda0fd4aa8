// Building strings in an arena, and measuring them as UTF-8.
#pragma once

#include "base/str.h"

#include <stdarg.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

// Messages and notes are "marked text": plain text in which these two bytes bracket a name taken
// from input. Each writer shows such a name in its own way and escapes all the rest.
enum { MARK_OPEN = 1, MARK_CLOSE = 2 };
#define CODE(literal) "\001" literal "\002"
#define NAME CODE("%.*s")

// Start one with `Text text = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *items;
    size_t len, cap;
} Text;

void text_add(Text *text, Str more);
void text_add_char(Text *text, char c);
void text_repeat(Text *text, const char *piece, size_t count);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
// Adds `separator` first, unless the text is still empty.
void text_add_item(Text *text, const char *separator, Str item);
void text_add_replacing(Text *text, Str more, const char *old, const char *replacement);
void text_add_code_point(Text *text, uint32_t code_point);

// Valid until the text next grows.
static inline Str text_str(const Text *text) {
    return (Str){text->items, text->len};
}

// The result is a C string too.
Str format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

// A number with thousands separators, such as 11,819.5.
Str format_grouped(Arena *arena, double value, int decimals);

// "" for one, "s" otherwise.
const char *plural(size_t count);

// Removes one character from a non-empty slice. A malformed byte reads as U+FFFD.
uint32_t take_code_point(Str *text);
size_t utf8_length(Str text);
// At most `limit` characters, ending in "..." if any were dropped; 0 means no limit.
Str utf8_shorten(Arena *arena, Str text, size_t limit);
// A name as marked text, short enough for a sentence.
Str short_name(Arena *arena, Str name);
// Valid UTF-8 on one line: malformed bytes, controls and direction overrides become U+FFFD.
Str printable(Arena *arena, Str text);
// Marked text as printable plain text, its names in backticks.
Str unmarked(Arena *arena, Str marked);
// For a CI's log, in which "##[", "##vso[" or "##teamcity[" begins a command anywhere in a line.
// The first writes the "##" of those in the given way, and the second adds a zero-width space.
Str break_log_commands(Arena *arena, Str text, const char *broken_hashes);
Str without_log_commands(Arena *arena, Str text);

// Removes the next piece of marked text: plain text, or one name.
Str take_span(Str *marked, bool *is_name);

// "; did you mean NAME?" for the candidate nearest to `word`, or "" if none is near.
Str did_you_mean(Arena *arena, Str word, Strs candidates);

// The first few, as marked text for a message.
Str listed_names(Arena *arena, Strs names);

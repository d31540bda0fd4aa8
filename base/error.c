#include "base/error.h"

void error_set(Error *error, Str file, size_t line, const char *format, ...) {
    if (!error || failed(error))
        return;
    Text text = {.arena = &error->arena};
    text_add(&text, file);
    if (file.len && line)
        text_printf(&text, ":%zu", line);
    if (file.len)
        text_add(&text, S(": "));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    error->message = text_str(&text);
}

void error_free(Error *error) {
    arena_free(&error->arena);
    *error = (Error){0};
}

Str error_cause(Arena *arena, const Error *error, Str file) {
    Str rest = str_from(error->message, file.len);
    if (!str_equal(str_head(error->message, file.len), file) || !take_prefix(&rest, ":"))
        return str_copy(arena, error->message);
    return format(arena, "%s%.*s", is_digit(str_first(rest)) ? "line " : "", ARG(trim(rest)));
}

Str error_line(Arena *arena, const Error *error) {
    Str message = without_log_commands(arena, unmarked(arena, error->message));
    return format(arena, "profsum: %.*s\n", ARG(message));
}

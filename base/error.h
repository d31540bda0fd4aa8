// Errors, as marked text (see base/text.h).
#pragma once

#include "base/text.h"

// A zeroed Error is "no error". The first failure is kept, since later ones are its echoes.
typedef struct {
    Arena arena;
    Str message; // "file:line: cause; what to do"
} Error;

// `file` may be empty and `line` 0 where they do not apply. A NULL error records nothing, so a
// caller that needs no reason may pass NULL to a function that only sets its error.
void error_set(Error *error, Str file, size_t line, const char *format, ...) PRINTF_LIKE(4);
void error_free(Error *error);
// A copy of the message for where `file` is named already: "line 3: cause".
Str error_cause(Arena *arena, const Error *error, Str file);
// The message as a line for standard error.
Str error_line(Arena *arena, const Error *error);

static inline bool failed(const Error *error) {
    return error->message.len > 0;
}

// These record an error and are false, to be returned.
#define FAIL_AT(error, file, line, ...) (error_set(error, file, line, __VA_ARGS__), false)
#define FAIL(error, ...) FAIL_AT(error, S(""), 0, __VA_ARGS__)

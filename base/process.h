// Runs another program by its arguments, never through a shell, and collects what it writes.
#pragma once

#include "base/error.h"

typedef struct {
    int status;  // the exit status, or 128 plus the signal that ended it
    Str output;  // standard output
    Str problem; // standard error
} ProcessResult;

// `argv` ends with NULL, and its first word is looked up on PATH. `input` is the child's standard
// input. Fails if the program cannot start or writes more than `output_limit` bytes; any exit
// status counts as success. SIGPIPE must be ignored.
bool process_run(Arena *arena, const char *const *argv, Str input, size_t output_limit,
                 ProcessResult *result, Error *error);

// A word as it must be typed in a shell, for advice in a message.
Str shell_quoted(Arena *arena, Str word);

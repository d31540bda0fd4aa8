// Runs another program by its arguments, never through a shell, and collects what it writes.
#pragma once

#include "base/error.h"

#include <stdatomic.h>

typedef enum {
    PROCESS_ENDED, // by itself; in the other cases it was killed
    PROCESS_WROTE_TOO_MUCH,
    PROCESS_TIMED_OUT,
    PROCESS_CANCELLED,
} ProcessEnding;

typedef struct {
    int status;  // the exit status, or 128 plus the signal that ended it
    Str output;  // standard output
    Str problem; // standard error
    ProcessEnding ending;
} ProcessResult;

typedef struct {
    size_t output_bytes;
    double timeout_s;                // 0 for none
    const atomic_bool *is_cancelled; // for another thread to set; may be NULL
} ProcessLimits;

// `argv` ends with NULL, and its first word is looked up on PATH. `input` is the child's standard
// input. Fails only if the program cannot start; the result says how it ended. SIGPIPE must be
// ignored. The child never outlives this process.
bool process_run(Arena *arena, const char *const *argv, Str input, ProcessLimits limits,
                 ProcessResult *result, Error *error);

// A word as it must be typed in a shell, for advice in a message.
Str shell_quoted(Arena *arena, Str word);

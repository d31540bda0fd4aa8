// Notes which files outside a tree a command and its descendants open, through seccomp's
// notifications, which need no privilege. It slows them, so it is not for measured runs.
#pragma once

#include "base/map.h"

typedef struct {
    const char *log_path; // NULL for no watch. Several commands may add to one log.
    Str tree;             // whose own files are left out
} FileWatch;

// Absolute paths without links; C strings too. A file counts even if it could not be opened.
typedef struct {
    Interner read, written, executed; // what is executed is read too
} Accesses;

// 0 if commands can be watched here, or else an errno value.
int watch_refusal(void);

// Call it just before exec. It returns in a child, while this process watches and then ends as the
// child did: at once, or if `awaits_descendants` and the child succeeded, after them. False, with
// errno, if it cannot watch.
bool watch_command(FileWatch watch, bool awaits_descendants);

// Reads a log, and removes it.
Accesses take_accesses(Arena *arena, const char *log_path);

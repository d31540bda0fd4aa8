// The descendants of a process, as /proc shows them.
#pragma once

#include "base/str.h"

#include <sys/types.h>

typedef VEC(pid_t) Pids;

typedef struct {
    pid_t pid, parent;
    // All are 0 once it has ended, and while it runs in its parent's memory, as after vfork.
    double rss_bytes, file_bytes, peak_bytes;
    double own_bytes;      // of its anonymous memory, the least that it cannot have inherited
    bool is_ending;        // it has ended, or a signal is on its way to it
    bool is_in_background; // it ignores SIGINT and its parent does not, as after a shell's &
    bool is_ignored; // its parent ignores SIGCHLD, so its CPU time will be added to no other's
} Process;

typedef VEC(Process) Processes;

// In both, parents come before their children, and `root` itself is left out.
Pids list_descendants(Arena *arena, pid_t root);
Processes read_descendants(Arena *arena, pid_t root);

void signal_descendants(pid_t root, int signal);

// The CPU time so far, user and system, of all that descends from `root`, living or ended. `root`
// must adopt orphans, or their time is lost.
double descendants_cpu_s(pid_t root);

// These give 0, or nothing, for a process that has gone.
double process_cpu_s(pid_t pid);
Str process_name(Arena *arena, pid_t pid);
Str process_file(Arena *arena, pid_t pid, const char *name);
// From a line such as "VmRSS:  1716 kB" in such a file, but not its first.
double field_bytes(Str file, const char *name);

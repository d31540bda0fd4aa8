// A keeper is a process that runs one command, adopts all its descendants, counts their CPU time,
// and ends them when it is told to or when profsum dies.
//
// Over its channel it sends the command's pid, waits for one byte before it lets the command
// begin, and sends a JobResult at the end. The end of the channel tells it to stop.
#pragma once

#include "base/timestamp.h"

#include <sched.h>

typedef struct {
    const char *const *argv;            // ends with NULL; the first word is looked up on PATH
    const char *directory;              // NULL for the current one
    Strs environment;                   // C strings: NAME=VALUE sets a variable, and NAME unsets it
    const cpu_set_t *cpus;              // NULL for any
    const char *output_path, *log_path; // standard output and error; they may be the same
    bool awaits_descendants;            // else they are ended when the command ends
} JobSpec;

typedef struct {
    int status; // of the command, as wait(2) gives it
    double cpu_s, wall_s;
    double rss_peak_bytes; // of the largest process
} JobResult;

// Call it in a fresh child, with SIGCHLD blocked.
_Noreturn void keep(const JobSpec *spec, int channel);

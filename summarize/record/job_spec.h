// A command, with where it runs and how it is watched.
#pragma once

#include "summarize/record/addresses.h"
#include "summarize/record/sampler.h"
#include "summarize/record/watcher.h"

enum { CANNOT_RUN = 127 }; // the exit status of a command that could not start

typedef struct {
    const char *const *argv;            // ends with NULL; the first word is looked up on PATH
    const char *directory;              // NULL for the current one
    Strs environment;                   // C strings: NAME=VALUE sets a variable, and NAME unsets it
    const cpu_set_t *cpus;              // NULL for any
    const cpu_set_t *keeper_cpus;       // likewise
    const char *output_path, *log_path; // standard output and error; they may be the same
    // Whether its descendants are part of it: they are then awaited and their memory is counted,
    // and a crash of one is the job's. Else they are ended when the command ends.
    bool awaits_descendants;
    const Sampling *sampling; // NULL for none
    const char *jit_folder;   // with sampling: where its JIT maps are moved to; NULL to leave them
    const cpu_set_t *timed_cpus; // all that it may use, if its elapsed time is wanted; else NULL
    AddressLayout layout;
    bool follows_metronome;
    FileWatch watch;
} JobSpec;

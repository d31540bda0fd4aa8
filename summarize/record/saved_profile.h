// Turns a run's perf.data into a small profile that needs none of this machine's files.
#pragma once

#include "base/error.h"

typedef struct {
    Str data_path;          // a C string too
    const char *jit_folder; // NULL if the JIT maps are where their runtimes wrote them
    double cpu_s;           // that the processes used while they were sampled
} Samples;

// A run too short for one sample gets no profile. The path must be a C string too.
bool save_profile(const Samples *samples, Str profile_path, Error *error);

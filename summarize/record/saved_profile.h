// Turns a run's perf.data into a small profile that needs none of this machine's files.
#pragma once

#include "base/error.h"

// A run too short for one sample gets no profile. Removes the JIT maps of the recorded processes.
// `cpu_s` is what they used while perf sampled. Both paths must be C strings too.
bool save_recording(Str data_path, double cpu_s, Str profile_path, Error *error);

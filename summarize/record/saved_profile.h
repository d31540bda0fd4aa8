// Turns a run's perf.data into a small profile that needs none of this machine's files.
#pragma once

#include "summarize/model/cost.h"
#include "summarize/record/code_times.h"

typedef struct {
    Resource resource;  // CPU time, or one that only explains
    Str folder;         // with PERF_DATA_NAME, and whatever runtimes wrote
    bool has_jit_maps;  // they are there too, and not where their runtimes wrote them
    double period;      // events to a sample
    double cpu_s;       // that the processes used while they were sampled
    double own_cpu_s;   // of a measured run of this arm
    double usual_cpu_s; // and of any arm, which a profile of waits shows for scale
} Samples;

#define PERF_DATA_NAME "perf.data"

// What a profile of CPU time tells its recording.
typedef struct {
    bool shows_script_runtime;
    CodeTimes *code; // gets the time of each function's machine code
} SampleFacts;

// Makes the profile at `path`, a C string, the mean of this run and the `earlier` ones that it
// holds. A run too short for one sample adds nothing.
bool save_profile(const Samples *samples, Str path, size_t earlier, SampleFacts *facts,
                  Error *error);

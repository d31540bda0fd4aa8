// Samples the stacks of a process tree through the kernel's perf events, and writes their records
// as the perf.data of a pipe. It runs in a keeper, whose end closes it.
#pragma once

#include "summarize/record/rings.h"

#include <sched.h>

typedef enum {
    SAMPLE_CLOCK,    // nanoseconds of CPU time
    SAMPLE_SWITCHES, // each also gets a record, which needs no privilege as the samples do
    SAMPLE_FAULTS,   // with their addresses
} SampledEvent;

// Times are those of CLOCK_MONOTONIC.
typedef struct {
    const char *data_path;
    SampledEvent event;
    uint64_t period;    // events to a sample
    size_t ring_bytes;  // for each CPU
    size_t stack_bytes; // copied with each sample, for unwinding; 0 to follow frame pointers
    bool includes_kernel;
    bool starts_off; // until sampler_switch
    cpu_set_t cpus;  // nothing is seen on any other
} Sampling;

// One that is zeroed but for an `alarm` of -1 does nothing.
typedef struct {
    Arena arena;
    int alarm; // readable once it is time to drain
    int error; // the errno of its first failure, or 0
    Ids pids;  // of the processes that it saw

    int file;
    bool copies_stacks;
    size_t words_before_chain; // in a sample
    Rings rings;
    VEC(int) events; // that take the samples, by ring
    Text taken;      // from the rings
    Text records;    // on their way to the file
} Sampler;

// The process must not have run its command yet.
void sampler_open(Sampler *sampler, const Sampling *sampling, pid_t pid);
void sampler_switch(Sampler *sampler, bool is_on);
// Moves the records so far to the file.
void sampler_drain(Sampler *sampler);
// Completes the file, and gives the events that were counted while sampling was on.
double sampler_finish(Sampler *sampler);

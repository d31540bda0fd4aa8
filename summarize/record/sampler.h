// Samples the stacks of a process tree through the kernel's perf events, and writes their records
// as the perf.data of a pipe. It runs in a keeper, whose end closes it.
#pragma once

#include "summarize/record/rings.h"

#include <sched.h>

typedef struct {
    const char *data_path;
    size_t frequency_hz;
    size_t stack_bytes; // copied with each sample, for unwinding; 0 to follow frame pointers
    bool includes_kernel;
    bool starts_off; // until sampler_switch
    cpu_set_t cpus;  // nothing is seen on any other
    size_t jobs;     // that are sampled at once, and so share what memory may be locked
} Sampling;

// One that is zeroed but for an `alarm` of -1 does nothing.
typedef struct {
    Arena arena;
    int alarm; // readable once it is time to drain
    int error; // the errno of its first failure, or 0
    Ids pids;  // of the processes that it saw

    int file;
    Rings rings;
    VEC(int) clocks; // the events that take the samples, by ring
    Text records;    // on their way to the file
} Sampler;

// The process must not have run its command yet.
void sampler_open(Sampler *sampler, const Sampling *sampling, pid_t pid);
void sampler_switch(Sampler *sampler, bool is_on);
// Moves the records so far to the file.
void sampler_drain(Sampler *sampler);
// Completes the file, and gives the time that the processes ran while they were sampled.
double sampler_finish(Sampler *sampler);

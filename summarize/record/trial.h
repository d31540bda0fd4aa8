// One run of one arm while it is being recorded.
#pragma once

#include "summarize/record/cpu_witness.h"
#include "summarize/record/session.h"

typedef struct {
    const Checkout *arm;
    const BenchmarkPlan *benchmark;
    size_t slot;   // the arm's index
    Str folder;    // $PROFSUM_RUN
    uint32_t port; // 0 for a program
    bool is_solo;
    AddressLayout layout;
    Strs environment;
    Job *main;                // the program or the server
    Job *helper;              // the warm-up or the load that runs now
    const Sampling *sampling; // of that; NULL unless it is profiled
    CpuWitness witness;
    double cpu_s, wall_s, rss_peak_bytes; // NaN where not measured
    Elapsed elapsed;
} Trial;

// Runs that take place at the same time, in the order in which they start.
typedef struct {
    Trial *items;
    size_t len;
} Trials;

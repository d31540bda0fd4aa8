// A keeper is a process that runs one command, adopts all its descendants, counts and samples them,
// and ends them when it is told to or when profsum dies.
//
// Its channel carries whole messages. It sends a JobStart, takes orders of one byte, and sends a
// JobResult at the end. The end of the channel tells it to stop.
#pragma once

#include "base/timestamp.h"
#include "summarize/record/crashes.h"
#include "summarize/record/job_spec.h"
#include "summarize/record/replay.h"

enum {
    ORDER_BEGIN = '!',  // lets the command begin; the first order
    ORDER_SAMPLE = '+', // this and the next are sent back once they are carried out
    ORDER_STOP_SAMPLING = '-'
};

typedef struct {
    pid_t pid;
    int sampling_error; // an errno, or 0
} JobStart;

typedef struct {
    int status;  // of the command, as wait(2) gives it
    Crash crash; // of another of its processes
    double cpu_s, wall_s;
    Elapsed elapsed;
    double rss_peak_bytes;   // of all its processes together
    bool loses_children;     // a parent was seen to ignore SIGCHLD, so `cpu_s` lacks its children
    bool leaves_its_cpus;    // a process was seen to have chosen others
    double faults, switches; // page faults and context switches
    double sampled_events;   // where and while it was sampled
    int sampling_error;      // an errno, or 0
} JobResult;

// Call it in a fresh child, with SIGCHLD blocked.
_Noreturn void keep(const JobSpec *spec, int channel);

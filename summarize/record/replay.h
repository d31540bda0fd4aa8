// How long a program would have taken with the machine to itself, from when each of its threads
// ran, wanted a CPU, and waited.
//
// Each thread has a clock that advances while it runs, and stands still while it is denied a CPU.
// A thread that waits catches up with the clock that is furthest ahead, since that thread may be
// the one it waited for, but by no more than it really waited, with the delay of its last waking.
// The furthest clock is the answer. So threads that take turns at a lock add up, and independent
// ones do not, even on one CPU.
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef enum {
    THREAD_WAITING, // also before it starts and after it ends
    THREAD_WOKEN,   // it wants a CPU, perhaps only to wait again
    THREAD_RUNNING,
    THREAD_PREEMPTED,
    THREAD_STATE_COUNT,
} ThreadState;

typedef struct {
    ThreadState state;
    double clock_s;
    double since_s; // when it entered its state, in real time
    double woken_s; // how long it was kept from a CPU after its last waking
} ReplayedThread;

// Start one with its arena and `cpus`.
typedef struct {
    Arena *arena;
    size_t cpus;
    VEC(ReplayedThread) threads;
    Ids running;
    size_t counts[THREAD_STATE_COUNT]; // of threads, but for the waiting ones
    double now_s;                      // in real time; 0 before the first change
    double furthest_s;
    double idle_s, running_s; // when no thread wanted a CPU; and the sum over all threads
    double crowded_s;         // when several threads had work
    double overlap_s;         // when several ran
} Replay;

// Threads are numbered from 0. A time that is past counts as the present.
void replay_change(Replay *replay, double time_s, uint32_t id, ThreadState state);

typedef struct {
    double busy_s, wait_s; // together the elapsed time; both NaN if it is not known
    // Of the time in which several threads had work, the share in which several ran. NaN if there
    // was little such time.
    double overlap;
} Elapsed;

#define ELAPSED_UNKNOWN ((Elapsed){NAN, NAN, NAN})

// `cpu_s` is the program's CPU time, which leaves out what the host stole.
Elapsed replay_elapsed(const Replay *replay, double cpu_s);

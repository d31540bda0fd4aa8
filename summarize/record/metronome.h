// Makes arms that share a CPU take turns every millisecond.
//
// A shared machine's speed changes within milliseconds, and the kernel switches between two busy
// programs only at its tick, often every 4 ms. So the arms meet different speeds, which is most of
// the noise between them. The kernel also chooses anew whenever a thread wakes, so a thread that
// does nothing but wake cuts that noise to about a third. Waking more often gains little more.
#pragma once

#include "base/vec.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    VEC(pthread_t) threads;
    atomic_bool is_stopped;
} Metronome;

// Beats on each of the CPUs. Where a thread cannot be started, the arms are only noisier.
Metronome *metronome_start(Arena *arena, const cpu_set_t *cpus);
void metronome_stop(Metronome *metronome);

// Has this thread and its descendants give way at each beat. Before Linux 6.12 it has no effect,
// and they give way at the beat after their usual time slice.
void follow_metronome(void);

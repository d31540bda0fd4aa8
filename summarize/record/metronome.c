#include "summarize/record/metronome.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BEAT_US = 1000, TIME_SLICE_NS = 300000 };

// The kernel's `struct sched_attr`, which only the newest C libraries declare.
typedef struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime_ns, deadline_ns, period_ns;
} SchedulingAttributes;

static void ask_for_time_slice(uint64_t slice_ns) {
    SchedulingAttributes attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.runtime_ns = slice_ns;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void follow_metronome(void) {
    ask_for_time_slice(TIME_SLICE_NS);
}

// A thread that wakes takes the CPU at once if its time slice is the shorter.
static void *beat(void *argument) {
    const Metronome *metronome = argument;
    ask_for_time_slice(TIME_SLICE_NS / 3);
    while (!atomic_load(&metronome->is_stopped))
        usleep(BEAT_US);
    return NULL;
}

static bool start_on_cpu(Metronome *metronome, size_t cpu, pthread_t *thread) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    bool has_started = pthread_attr_setaffinity_np(&attributes, sizeof only, &only) == 0 &&
                       pthread_create(thread, &attributes, beat, metronome) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

Metronome *metronome_start(Arena *arena, const cpu_set_t *cpus) {
    Metronome *metronome = NEW(arena, Metronome);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        pthread_t thread;
        if (CPU_ISSET(cpu, cpus) && start_on_cpu(metronome, cpu, &thread))
            PUSH(arena, &metronome->threads, thread);
    }
    return metronome;
}

void metronome_stop(Metronome *metronome) {
    atomic_store(&metronome->is_stopped, true);
    EACH (const pthread_t, thread, metronome->threads)
        pthread_join(*thread, NULL);
}

// The buffers, one for each CPU, into which the kernel writes the records of perf events.
#pragma once

#include "base/map.h"
#include "summarize/record/perf_events.h"

#include <sched.h>

typedef struct {
    int cpu, event;
    struct perf_event_mmap_page *page;
} Ring;

typedef VEC(Ring) Rings;

// The size for each of `count` rings: a power of two, near to `wanted_bytes` as far as this user
// may lock memory for `jobs` such sets. It raises the process's own limit as far as it can.
size_t ring_size(size_t wanted_bytes, size_t count, size_t jobs);

// An event that takes no samples. From exec on, it tells of threads that start, end and are named.
struct perf_event_attr tracking_event(size_t ring_bytes);

// Opens the event on each CPU, and maps a ring for each, at that size or, where the kernel refuses,
// at a smaller one. `alarm` becomes readable once it is time to take. On failure errno says why.
bool rings_open(Arena *arena, Rings *rings, struct perf_event_attr *attr, size_t size_bytes,
                const cpu_set_t *cpus, pid_t pid, int *alarm);

// Moves their records to the end of `records`, ring by ring.
void rings_take(Rings rings, int alarm, Text *records);

// The buffers, one for each CPU, into which the kernel writes the records of perf events.
#pragma once

#include "base/map.h"
#include "summarize/record/perf_events.h"

typedef struct {
    int event; // that owns it
    struct perf_event_mmap_page *page;
} Ring;

typedef VEC(Ring) Rings;

// The size for each of `count` rings: a power of two, near to `wanted_bytes` as far as this user
// may lock memory for `jobs` such sets. It raises the process's own limit as far as it can.
size_t ring_size(size_t wanted_bytes, size_t count, size_t jobs);

// Maps them all at that size or, where the kernel refuses, at a smaller one. On failure errno says
// why.
bool rings_map(Rings rings, size_t size_bytes);

// Moves the ring's records to the end of `records`.
void ring_take(const Ring *ring, Text *records);

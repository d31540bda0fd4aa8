// Which Python, JavaScript or Java each thread was in, and when, as its runtime's collector saw it.
//
// A collector cannot tell running from waiting, or from being denied a CPU. So it gives no costs:
// the kernel's samples do, and take their stacks from here.
#pragma once

#include "summarize/model/profile.h"

// The module of all that a runtime does outside the program's scripts.
#define RUNTIME_MODULE "[runtime]"

typedef struct {
    uint64_t time_ns; // by CLOCK_MONOTONIC
    uint32_t node;    // in the profile; NO_ID outside any script
} Sighting;

typedef struct {
    bool is_collector; // the thread is no part of the program
    VEC(Sighting) sightings;
} Timeline;

// Start it with its first two members.
typedef struct {
    Arena *arena;
    Profile *profile; // gets the stacks
    IdMap ids;        // by thread
    VEC(Timeline) timelines;
} Timelines;

// Reads all that collectors left in the folder. A process may have been killed as it wrote, so a
// file counts as far as it is whole.
void timelines_read(Timelines *timelines, Str folder);

// NULL if no collector tells of the thread.
const Timeline *timeline_of(const Timelines *timelines, uint32_t thread);

// The first at or after that time, since a collector sees a long call only during it or at its end.
// NULL if there is none.
const Sighting *sighting_after(const Timeline *timeline, uint64_t time_ns);

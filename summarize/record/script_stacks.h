// Gives the moments of Python, Node and Java programs the stacks of their own language.
#pragma once

#include "summarize/formats/profile/perf_data.h"
#include "summarize/record/timelines.h"

// Whether a profile has the native code of a runtime for which there is a collector.
bool shows_script_runtime(const Profile *profile);

// Replaces the rows of the samples in each process that has timelines, and gives its waits rows.
// It removes what happened there before the first sighting and after the last, when the collector
// was starting or saving, and the collector's own thread. The runtime's other threads, such as its
// compilers, keep their samples under one frame; their waits go, since they are only idle.
// Gives the number of independent stacks that the samples now rest on.
size_t adopt_script_stacks(Arena *arena, const Timelines *timelines, Moments *moments);

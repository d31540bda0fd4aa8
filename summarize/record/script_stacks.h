// Gives the moments of Python, Node and Java programs the stacks of their own language.
#pragma once

#include "summarize/formats/profile/perf_data.h"
#include "summarize/record/timelines.h"

// Whether a profile has the native code of a runtime for which there is a collector.
bool shows_script_runtime(const Profile *profile);

// The row of all that a runtime does outside the program's scripts.
uint32_t runtime_row(Profile *profile);

// Replaces the rows of the samples in each process that has timelines, and gives its waits rows.
// It removes what happened there before the first sighting and after the last, when the collector
// was starting or saving. The runtime's other threads, such as its compilers, get the runtime's row
// or are removed too. Gives the number of independent stacks that the samples now rest on.
size_t adopt_script_stacks(Arena *arena, const Timelines *timelines, bool keeps_other_threads,
                           Moments *moments);

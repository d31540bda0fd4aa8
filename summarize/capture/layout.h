// Which levels of a capture directory are scenarios, arms and runs.
#pragma once

#include "summarize/capture/place.h"

#define LAYOUTS "arm/run|scenario/arm|scenario/arm/run|arm/scenario|arm/scenario/run"

// `layout` is one of LAYOUTS, or NULL. Then it is arm/run, unless the runs lie a level deeper.
// A recording's manifest outranks both.
bool find_places(Arena *arena, Str root, const char *layout, size_t jobs, RunPlaces *places,
                 Error *error);

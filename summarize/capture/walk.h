// Finds the arms and runs under a directory, without reading them.
#pragma once

#include "summarize/capture/place.h"

// ROOT/ARM holds one run or, if it has no profile of its own, ROOT/ARM/RUN several. A root with no
// arm below it, but with a profile or a measurement of its own, is itself one arm.
bool find_runs(Arena *arena, Str root, size_t jobs, RunPlaces *places, Error *error);
// Takes the directory for one arm, and adds at least one place. Backups are not yet passed over.
bool find_runs_of_arm(Arena *arena, Str directory, RunPlaces *places, Error *error);

// Whether any file at or below the directory is a profile or a measurement.
bool holds_captures(Str directory);

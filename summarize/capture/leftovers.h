// Passes over backups and copies, which must never change a figure.
//
// A copy has another's name with a mark, as in "run-1.old", or its content. Equal runs of one
// series both count if they are small or all of one size, since a deterministic program gives
// those.
#pragma once

#include "summarize/capture/place.h"

// Takes the backups out of a run's files, and notes those that would have been read.
void pass_over_backups(Arena *arena, RunPlace *place);
// Takes the backups and copies out of one arm's runs, and notes each on the run that stays.
void pass_over_copied_runs(Arena *arena, RunPlaces *runs);
// Whether two files hold the same, once inflated.
bool files_are_copies(Str first, Str second);

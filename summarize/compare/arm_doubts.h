// The doubts that no single run shows: lost runs, and runs that do not belong together.
#pragma once

#include "summarize/compare/lineup.h"

// Adds the runs' own doubts too. `runs` includes those without data.
void doubt_arms(Arena *arena, Doubts *doubts, const Settings *settings, Arms arms,
                RunSummaries saved, RunSummaries runs);

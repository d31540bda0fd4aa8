// Spinning and false sharing cost CPU time only while threads run at once, so the shared runs of a
// recording miss them, and its solo runs do not.
#pragma once

#include "summarize/compare/arm.h"

typedef enum { CONTENTION_NONE, CONTENTION_POSSIBLE, CONTENTION_CLEAR } Contention;

// Whether the arm's CPU time rose more in the solo runs than in the shared ones.
Contention find_contention(const Arm *arm, const Arm *reference);

// The solo runs among these, as runs in their own right.
RunSummaries solo_runs(Arena *arena, RunSummaries runs);

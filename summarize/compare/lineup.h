// The arms of an experiment, and which of them each is compared with.
#pragma once

#include "summarize/compare/arm.h"

typedef VEC(Arm) Arms;

// Both lists are sorted by key. `saved` holds the runs of --baseline SNAPSHOT, whose arms come
// first. Runs without data make no arm.
Arms line_up_arms(Arena *arena, const Settings *settings, RunSummaries runs, RunSummaries saved);

// Each looks among the saved arms or the others, and gives NULL if there is none. A saved baseline
// serves the arms that have no namesake.
const Arm *find_arm(Arms arms, Str name, bool is_saved);
const Arm *find_baseline(Arms arms, const Settings *settings, bool is_saved);

// As --baseline or the rules give it; empty if neither does.
Str baseline_name(const Settings *settings);

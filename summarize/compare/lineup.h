// The arms of an experiment, and which of them each is compared with.
#pragma once

#include "summarize/compare/arm.h"

typedef VEC(Arm) Arms;

// Both lists are sorted by key. `saved` holds the runs of --baseline SNAPSHOT, whose arms come
// first. Runs without data make no arm.
Arms line_up_arms(Arena *arena, const Settings *settings, RunSummaries runs, RunSummaries saved);

// Each gives NULL if there is none among the arms that are not saved.
const Arm *find_arm(Arms arms, Str name);
const Arm *find_baseline(Arms arms, const Settings *settings);

// The saved arm that serves those without a namesake, if it is named as a baseline is.
const Arm *find_saved_baseline(Arms arms, const Settings *settings);

// As --baseline or the rules give it; empty if neither does.
Str baseline_name(const Settings *settings);

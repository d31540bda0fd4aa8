// Some load tools report the percentiles of latency only when they are asked to.
#pragma once

#include "summarize/record/session.h"

// The load's command, and its settings, so that it reports them.
const char *ask_for_percentiles(Arena *arena, const char *command, Strs *environment);

// Fails if a gate needs one that the load in this run's folder could have reported, and did not.
bool check_percentiles(const Session *session, Arena *arena, Str folder);

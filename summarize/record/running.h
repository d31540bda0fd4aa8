// Runs programs, or servers under their loads, for the session's errand.
#pragma once

#include "summarize/record/trial.h"

// Fills in the trials' figures and their folders. Jobs may be left running after a failure.
bool run_trials(Session *session, Arena *arena, Trials trials);

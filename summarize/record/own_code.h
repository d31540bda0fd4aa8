// Judges from the files that their builds and runs opened whether both arms ran their own code.
#pragma once

#include "summarize/record/session.h"

// Call it after each arm's build, the baseline's first.
bool check_build(Session *session, ArmTree *arm);
// Call it once both arms have their `run`.
bool check_runs(Session *session);

// Whether the candidate's build wrote code outside its tree. The next builds must then both be
// whole, or it would not show who wrote what.
bool builds_code_outside(const Session *session);

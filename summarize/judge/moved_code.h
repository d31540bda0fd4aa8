// Code that only moved to other addresses is no regression, however much slower it runs there.
#pragma once

#include "summarize/judge/gates.h"

// Whether the gate limits the rise in a recorded program's CPU time, which is what a second opinion
// can excuse.
bool may_be_moved_code(const GateResult *result);

// Where the recording has the whole of a second opinion, judges a gate on CPU time or elapsed time
// by the most that CPU time can have risen for any other reason.
void excuse_moved_code(GateResult *result);

// Whether the rise lies in code that moved, but nothing could count that code's work.
bool is_moved_code_uncounted(const GateResult *result);

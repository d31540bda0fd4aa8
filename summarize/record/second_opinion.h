// Finds out whether a rise in CPU time came only from code that moved to other addresses.
//
// The answers go into the candidate's first capture.txt; see Recording.
#pragma once

#include "summarize/record/session.h"

// Asks it for the session's benchmark, from its CPU profiles so far and, where those leave room
// under the limit, from Cachegrind, if that fits into the time. `is_given` is set once there is an
// answer that more profiles would not change. False only on an error.
bool ask_second_opinion(Session *session, double limit_pct, double time_left_s, bool *is_given);

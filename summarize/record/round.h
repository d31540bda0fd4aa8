// One round of a recording: a fresh run of each arm in each undecided benchmark, saved only once
// all are whole.
#pragma once

#include "summarize/record/session.h"

// `is_set_aside` is by the plan's benchmark.
bool record_round(Session *session, const bool *is_set_aside);

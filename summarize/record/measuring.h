// The third step of a recording: rounds of the plan's benchmarks, until there are enough.
#pragma once

#include "summarize/experiment/experiment.h"
#include "summarize/record/session.h"

// On success, the experiment's analysis is that of all the rounds.
bool measure_arms(Session *session, Experiment *experiment);

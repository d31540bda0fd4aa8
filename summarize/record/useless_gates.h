// Refuses, before anything is built or run, a gate that the recording could never decide.
#pragma once

#include "summarize/measure/run_summary.h"
#include "summarize/record/plan.h"

bool check_gates_can_be_decided(const Plan *plan, const Settings *settings, Error *error);

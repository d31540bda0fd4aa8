// One round of a recording: a fresh run of each arm, either to measure or to explain.
#pragma once

#include "summarize/record/session.h"
#include "summarize/record/stopping.h"

// Measures each benchmark that is not set aside, untouched, and saves the runs once all are whole.
// `tallies` is by the plan's benchmark.
bool record_round(Session *session, const Tally *tallies);

// Runs a saved round again, instrumented, and adds only the profiles to its runs.
bool explain_round(Session *session, const BenchmarkPlan *benchmark, size_t round);

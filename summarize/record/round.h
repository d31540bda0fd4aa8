// One round of a recording: a fresh run of each arm, either to measure or to explain.
#pragma once

#include "summarize/record/session.h"
#include "summarize/record/stopping.h"

// Measures each benchmark that is not set aside, untouched, and saves the runs once all are whole.
// `tallies` is by the plan's benchmark.
bool record_round(Session *session, const Tally *tallies);

// Runs a saved round of the session's benchmark again, instrumented, and adds only the profiles to
// its runs. Those hold the mean of `earlier` profiles of the resource.
bool explain_round(Session *session, Resource resource, size_t round, size_t earlier);

// Runs the session's benchmark in all arms at once, each under a program with these arguments,
// which are C strings too. It saves nothing, and a failure is only a warning. False on an
// interruption.
bool run_wrapped(Session *session, Strs wrapper, bool *has_succeeded);

// Decides how a session's explaining runs are sampled, and saves their profiles.
#pragma once

#include "summarize/record/trial.h"

// Sets `has_profiler`. Where that is false, `problem` is a line that says why, and how to allow it.
// False only on an error.
bool probe_profiler(Session *session, Str *problem);

// Has the keeper of the trial's job sample the errand's resource, and its runtimes name their code.
// The job's `cpus` must be set already.
bool profiler_prepare(Session *session, Arena *arena, Trial *trial, JobSpec *spec);

// Adds the profiles of trials that have ended to the saved runs of the session's round, which hold
// the mean of `earlier` such profiles.
bool profiler_save(Session *session, Arena *arena, Trials trials, size_t earlier);

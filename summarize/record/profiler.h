// Decides how a session's explaining runs are sampled, and saves their profiles.
#pragma once

#include "summarize/record/session.h"

// Sets `has_profiler`. Where that is false, `problem` is a line that says why, and how to allow it.
// False only on an error.
bool probe_profiler(Session *session, Str *problem);

// Has the job's keeper sample it, and its runtimes name their code. `slot` tells a round's jobs
// apart. The job's `cpus` must be set already.
bool profiler_prepare(Session *session, Arena *arena, JobSpec *spec, size_t slot, bool starts_off);

// What the sampled job used while it was sampled.
typedef struct {
    double cpu_s, clock_s; // the second is by its task-clock
} SampledTime;

// Writes the profile of a job that has ended into `folder`.
bool profiler_save(Session *session, Arena *arena, const Job *job, size_t slot, SampledTime time,
                   Str folder);

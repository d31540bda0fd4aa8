// Starts jobs, waits for them and stops them. While it is open, the signals that would end profsum
// only end its waiting, so that it can clean up.
#pragma once

#include "base/error.h"
#include "summarize/record/keeper.h"

#include <signal.h>

typedef struct {
    pid_t keeper, pid;
    int channel; // -1 once it has ended
    const char *log_path;
    JobResult result; // once it has ended
} Job;

typedef struct {
    Arena arena;
    Error *error;
    VEC(Job *) running;
    sigset_t former_mask;
    int signals;
    int interruption; // the signal that came, or 0
} Supervisor;

bool supervisor_open(Supervisor *supervisor, Error *error);
// Stops every job, and waits until all its processes are gone.
void supervisor_stop_all(Supervisor *supervisor);
void supervisor_close(Supervisor *supervisor);

// Waits until some job ends or the time comes. False if profsum is interrupted.
bool supervisor_wait(Supervisor *supervisor, double until_s);

// The job's process exists, but its command begins only with job_begin. NULL on failure.
Job *job_prepare(Supervisor *supervisor, const JobSpec *spec);
void job_begin(const Job *job);
// Both at once.
Job *job_start(Supervisor *supervisor, const JobSpec *spec);
// Waits until it ends or the time comes. False if profsum is interrupted.
bool job_await(Supervisor *supervisor, const Job *job, double until_s);
// Returns once its keeper has switched its sampling on or off.
void job_sample(const Job *job, bool is_on);
// Asks its processes to end; they are killed if they do not.
void job_stop(const Job *job);

static inline bool job_has_ended(const Job *job) {
    return job->channel < 0;
}

static inline bool job_succeeded(const Job *job) {
    return job_has_ended(job) && job->result.status == 0 && job->result.crash.status == 0;
}

// Such as "exited with status 7", or "was killed by signal 11 (Segmentation fault)".
Str job_ending(Arena *arena, const Job *job);
// The last lines of a log, each indented and made printable.
Str log_tail(Arena *arena, const char *path);

// Makes the process of a job's command, from a fresh image of profsum.
//
// The kernel starts a process's peak memory at the size of the one that forked it, and keeps that
// through exec. So the keeper, which is as large as profsum has grown, starts profsum anew as a
// launcher, which forks the command's process, leaves it to the keeper, and ends.
#pragma once

#include "summarize/record/job_spec.h"

#include <sys/types.h>

// The first argument with which profsum is a launcher.
#define LAUNCHER_NAME "profsum-launcher"

// The caller must adopt orphans. The command begins once a byte is written to `gate`, and never if
// that is closed first. Gives its pid, or -1.
pid_t launch(const JobSpec *spec, int *gate);

// `argv` is LAUNCHER_NAME, the directory, and the command's words.
_Noreturn void launcher_main(char *const *argv);

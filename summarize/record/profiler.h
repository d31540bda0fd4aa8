// Samples a job's processes with perf record, which runs beside them and is not counted with them.
#pragma once

#include "summarize/record/session.h"

typedef struct {
    Job *job; // NULL unless attached
    Str arm, data_path;
    int orders, answers; // perf's control pipes
} Profiler;

// Whether perf can record here. If not, `problem` says why. False only on an error.
bool probe_profiler(Session *session, Str *problem);

// Adds the settings under which runtimes write the names of their JIT code for perf.
void add_jit_settings(Arena *arena, Strs *environment);

// Attaches to a job that has not begun, and takes no samples yet. `slot` tells a round's profilers
// apart. These three do nothing in a session without a profiler.
bool profiler_attach(Session *session, Arena *arena, Profiler *profiler, Str arm, size_t slot,
                     const Job *target);
bool profiler_switch(Session *session, Profiler *profiler, bool is_on);
// Stops it and writes its profile into `folder`. The target must have ended, since some runtimes
// write their names only then.
bool profiler_save(Session *session, Arena *arena, Profiler *profiler, double cpu_s, Str folder);

void profiler_close(Profiler *profiler);

// Follows the context switches of a process tree through perf events, which needs no privilege, and
// replays them for its elapsed time. It runs in a keeper, whose end closes it.
#pragma once

#include "summarize/record/replay.h"
#include "summarize/record/rings.h"

#include <sched.h>

typedef struct SwitchEvent SwitchEvent;
typedef struct SwitchedThread SwitchedThread;

// One that is zeroed but for an `alarm` of -1 does nothing, and knows no elapsed time.
typedef struct {
    Arena arena;
    int alarm; // readable once it is time to drain
    Rings rings;
    bool has_lost_records;
    Text records;
    IdMap thread_ids;
    VEC(SwitchedThread) threads;
    VEC(SwitchEvent) events; // not yet replayed
    Replay replay;
} Switches;

// The process must not have run its command yet. Where the kernel refuses, it does nothing.
void switches_open(Switches *switches, const cpu_set_t *cpus, pid_t pid);
// Call it every few milliseconds, and before a process is waited for.
void switches_drain(Switches *switches);
// Call it once all the processes have ended.
Elapsed switches_finish(Switches *switches, double cpu_s);

// The CPUs, perf events and ports that a recording uses.
#pragma once

#include "base/error.h"
#include "summarize/record/perf_events.h"

#include <sched.h>

typedef struct {
    size_t cpu_count;  // of `all`
    double quota_cpus; // of its cgroup; NaN for none
    cpu_set_t all;     // that profsum may use
    cpu_set_t shared;  // where arms run together
    cpu_set_t spare;   // for loads and keepers: the others or, if there are none, the same
    PerfAccess perf;
} Machine;

bool survey_machine(Machine *machine, size_t cpus_each, Error *error);

// A loopback port that is free now, and none of `taken`.
bool find_free_port(Ids taken, uint32_t *port, Error *error);
// Whether a connection to it succeeds, over IPv4 or IPv6 loopback.
bool port_accepts(uint32_t port);

// A second count of a process tree's CPU time, by a task-clock that all its processes inherit.
//
// The first count, that of wait(2), is the steadier, since it leaves out the time that the host
// stole. But it loses the children of a parent that ignores SIGCHLD, and the clock does not.
#pragma once

#include "summarize/record/machine.h"

typedef struct {
    int counter;           // -1 if there is none
    const cpu_set_t *cpus; // where the processes run
    // Between its start and its stop.
    double clock_s; // NaN without a counter
    double taken_s; // from those CPUs, by the host and by interrupts
} CpuWitness;

// The process must not have run its command yet.
CpuWitness witness_open(const Machine *machine, const cpu_set_t *cpus, pid_t pid);
void witness_start(CpuWitness *witness);
void witness_stop(CpuWitness *witness);
void witness_close(CpuWitness *witness);

// The CPU time to go by, given the first count and whether that is known to lack children. NaN if
// it does, and there is no counter.
double witnessed_cpu_s(const CpuWitness *witness, double waited_s, bool loses_children);

// Opens the kernel's perf events, and tells what this process may do with them.
#pragma once

#include "base/text.h"

#include <linux/perf_event.h>
#include <sys/types.h>

typedef struct {
    int refusal; // the errno with which no event can be opened, or 0
    bool may_sample_kernel;
} PerfAccess;

PerfAccess find_perf_access(void);
// Why events are refused, and how to allow them, as a sentence without its capital and full stop.
Str perf_refusal_advice(Arena *arena, int refusal);

// An event that follows a process and all its descendants, in user code only.
struct perf_event_attr software_event(uint64_t config);
// `cpu` is -1 for any. Gives its descriptor, or -1 and errno.
int open_event(struct perf_event_attr *attr, pid_t pid, int cpu);

// The value of kernel.perf_event_NAME; `usual` if it cannot be read.
double perf_setting(const char *name, double usual);

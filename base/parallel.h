// Spreads independent tasks over threads.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// `worker` is below the number of jobs, and no two tasks run at once with the same one.
typedef bool Task(void *context, size_t index, size_t worker);

// Runs task(context, 0..count-1) on up to `jobs` threads. Tasks start in order and none starts
// after one has failed, so the first task to fail is the same for any number of jobs.
void parallel_for(size_t jobs, size_t count, Task *task, void *context);

// The processors this process may use; at least 1.
size_t processor_count(void);

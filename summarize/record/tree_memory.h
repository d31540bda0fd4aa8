// The peak memory of several processes together, from looks at them while they run.
//
// The kernel keeps a peak only for each process, and a sum of those would count shared pages many
// times, and add up processes that never ran at the same time.
#pragma once

#include "base/map.h"
#include "summarize/record/process_tree.h"

// Start with a zeroed one. It is never freed, since it ends with its keeper.
typedef struct {
    double peak_bytes;
    double walk_at_s; // when the processes' pages may next be walked

    // The last look.
    Arena arena;
    Processes processes;
    IdMap indexes; // by pid
    double total_bytes;
} TreeMemory;

void tree_memory_look(TreeMemory *memory, Processes processes);

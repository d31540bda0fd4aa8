#include "summarize/record/tree_memory.h"

#include <math.h>

// Beside the largest process, others this small are taken to share only their files' pages. So the
// pages of a program that runs alone under its shell are never walked.
#define SHELL_BYTES (2.0 * 1024 * 1024)
#define NEGLIGIBLE_SHARE 0.01

typedef struct {
    double rss_bytes, file_bytes;          // of all the processes
    double largest_bytes, most_file_bytes; // of any one
} Sums;

static Sums sum_up(Processes processes) {
    Sums sums = {0};
    EACH (const Process, process, processes) {
        sums.rss_bytes += process->rss_bytes;
        sums.file_bytes += process->file_bytes;
        sums.largest_bytes = fmax(sums.largest_bytes, process->rss_bytes);
        sums.most_file_bytes = fmax(sums.most_file_bytes, process->file_bytes);
    }
    return sums;
}

// The same, with each page divided among the processes that map it. The kernel walks all their
// pages for that, which takes about 10 ms a GiB.
static Sums sum_up_shares(Processes processes) {
    Arena scratch = {0};
    Strs rollups = {0};
    EACH (const Process, process, processes)
        PUSH(&scratch, &rollups,
             process->rss_bytes > 0 ? process_file(&scratch, process->pid, "smaps_rollup") : S(""));
    Sums sums = {0};
    for (size_t i = 0; i < processes.len; i++) {
        const Process *process = &processes.items[i];
        Str rollup = rollups.items[i];
        // One that has ended or run exec meanwhile left its share to those that were read later.
        double now_bytes = field_bytes(process_file(&scratch, process->pid, "status"), "VmRSS");
        if (now_bytes < fmax(process->rss_bytes, field_bytes(rollup, "Rss")) / 2)
            continue;
        // That of another user's process cannot be read.
        sums.rss_bytes += rollup.len ? field_bytes(rollup, "Pss") : process->rss_bytes;
        sums.file_bytes += rollup.len ? field_bytes(rollup, "Pss_File") : process->file_bytes;
    }
    arena_free(&scratch);
    return sums;
}

// A file's pages are also divided with processes outside the tree, such as the other arm's, so they
// count for no less than one process has of them.
static double total_bytes(Processes processes, Sums sums) {
    double others_bytes = sums.rss_bytes - sums.largest_bytes;
    if (others_bytes <= fmax(SHELL_BYTES, NEGLIGIBLE_SHARE * sums.largest_bytes))
        return sums.rss_bytes - sums.file_bytes + sums.most_file_bytes;
    Sums shares = sum_up_shares(processes);
    return shares.rss_bytes - shares.file_bytes + fmax(shares.file_bytes, sums.most_file_bytes);
}

// The most that there was since the last look. A process whose own peak has moved was that large in
// between, beside the others as they were then or are now, whichever is less.
static double peak_since_last_look(const TreeMemory *memory, Processes processes,
                                   double now_bytes) {
    double peak_bytes = now_bytes;
    EACH (const Process, process, processes) {
        uint32_t index = map_get(&memory->indexes, (uint64_t)process->pid);
        Process before = index == NO_ID ? (Process){0} : memory->processes.items[index];
        double others_bytes =
            fmin(memory->total_bytes - before.rss_bytes, now_bytes - process->rss_bytes);
        if (process->peak_bytes != before.peak_bytes)
            peak_bytes = fmax(peak_bytes, others_bytes + process->peak_bytes);
    }
    return peak_bytes;
}

static void remember(TreeMemory *memory, Processes processes, double now_bytes) {
    arena_free(&memory->arena);
    *memory = (TreeMemory){.peak_bytes = memory->peak_bytes, .total_bytes = now_bytes};
    EACH (const Process, process, processes) {
        *map_slot(&memory->arena, &memory->indexes, (uint64_t)process->pid) =
            (uint32_t)memory->processes.len;
        PUSH(&memory->arena, &memory->processes, *process);
    }
}

void tree_memory_look(TreeMemory *memory, Processes processes) {
    Sums sums = sum_up(processes);
    double now_bytes = sums.rss_bytes; // too much, which does no harm while it is below the peak
    if (peak_since_last_look(memory, processes, now_bytes) > memory->peak_bytes) {
        now_bytes = total_bytes(processes, sums);
        memory->peak_bytes =
            fmax(memory->peak_bytes, peak_since_last_look(memory, processes, now_bytes));
    }
    remember(memory, processes, now_bytes);
}

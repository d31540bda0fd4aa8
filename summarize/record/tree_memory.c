#include "summarize/record/tree_memory.h"

#include "base/timestamp.h"

#include <math.h>
#include <unistd.h>

// Pages are not walked to settle so little as this, such as the libraries of a program's shell.
#define NEGLIGIBLE_BYTES (2.0 * 1024 * 1024)
#define NEGLIGIBLE_SHARE 0.01
// A walk takes about 10 ms a GiB, and all walks take no more than this share of a CPU.
#define WALKING_SHARE 0.05

// What the processes' sizes tell of their total, without a look at their pages.
typedef struct {
    double least_bytes, most_bytes;
    double file_bytes; // the most that one of them has
} Bounds;

static Bounds find_bounds(Processes processes) {
    Bounds bounds = {0};
    double largest_bytes = 0;
    EACH (const Process, process, processes) {
        bounds.least_bytes += process->own_bytes;
        bounds.most_bytes += process->rss_bytes;
        bounds.file_bytes = fmax(bounds.file_bytes, process->file_bytes);
        largest_bytes = fmax(largest_bytes, process->rss_bytes);
    }
    bounds.least_bytes = fmax(bounds.least_bytes + bounds.file_bytes, largest_bytes);
    return bounds;
}

// The kernel divides each page among the processes that map it. For a file's, those include some
// outside the tree, such as the other arm's, so these count for no less than `least_file_bytes`.
static double walk_pages(Processes processes, double least_file_bytes) {
    Arena scratch = {0};
    Strs rollups = {0};
    EACH (const Process, process, processes)
        PUSH(&scratch, &rollups,
             process->rss_bytes > 0 ? process_file(&scratch, process->pid, "smaps_rollup") : S(""));
    double all_bytes = 0, file_bytes = 0;
    for (size_t i = 0; i < rollups.len; i++) {
        Str rollup = rollups.items[i];
        Str status = process_file(&scratch, processes.items[i].pid, "status");
        // One that has ended or run exec meanwhile left its share to those that were read later.
        if (field_bytes(status, "VmRSS") < field_bytes(rollup, "Rss") / 2)
            continue;
        all_bytes += field_bytes(rollup, "Pss");
        file_bytes += field_bytes(rollup, "Pss_File");
    }
    arena_free(&scratch);
    return all_bytes - file_bytes + fmax(file_bytes, least_file_bytes);
}

static double total_bytes(TreeMemory *memory, Processes processes) {
    Bounds bounds = find_bounds(processes);
    double known_bytes = fmax(bounds.least_bytes, memory->peak_bytes);
    if (bounds.most_bytes - known_bytes <= fmax(NEGLIGIBLE_BYTES, NEGLIGIBLE_SHARE * known_bytes) ||
        now_s() < memory->walk_at_s)
        return bounds.least_bytes;
    double before_s = process_cpu_s(getpid());
    double walked_bytes = walk_pages(processes, bounds.file_bytes);
    memory->walk_at_s = now_s() + (process_cpu_s(getpid()) - before_s) / WALKING_SHARE;
    return fmax(walked_bytes, bounds.least_bytes);
}

// The most that there was since the last look. A process whose own peak has moved was that large in
// between, beside the others as they were then or are now, whichever is less.
static double peak_since_last_look(const TreeMemory *memory, Processes processes,
                                   double now_bytes) {
    double peak_bytes = now_bytes;
    EACH (const Process, process, processes) {
        uint32_t index = map_get(&memory->indexes, (uint64_t)process->pid);
        Process before = {0};
        if (index != NO_ID)
            before = memory->processes.items[index];
        double others_bytes =
            fmin(memory->total_bytes - before.rss_bytes, now_bytes - process->rss_bytes);
        if (process->peak_bytes != before.peak_bytes)
            peak_bytes = fmax(peak_bytes, others_bytes + process->peak_bytes);
    }
    return peak_bytes;
}

void tree_memory_look(TreeMemory *memory, Processes processes) {
    double now_bytes = total_bytes(memory, processes);
    memory->peak_bytes =
        fmax(memory->peak_bytes, peak_since_last_look(memory, processes, now_bytes));
    arena_free(&memory->arena);
    *memory = (TreeMemory){
        .peak_bytes = memory->peak_bytes, .walk_at_s = memory->walk_at_s, .total_bytes = now_bytes};
    EACH (const Process, process, processes) {
        *map_slot(&memory->arena, &memory->indexes, (uint64_t)process->pid) =
            (uint32_t)memory->processes.len;
        PUSH(&memory->arena, &memory->processes, *process);
    }
}

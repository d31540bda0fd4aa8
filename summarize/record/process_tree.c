#include "summarize/record/process_tree.h"

#include "base/file.h"
#include "base/number.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    pid_t pid, parent;
    uint64_t reaped_ticks; // the CPU time of the children that it has waited for
} Process;

// False if the process has gone.
static bool read_process(Arena *arena, pid_t pid, Process *process) {
    enum { PARENT = 4, CHILDREN_USER = 16, CHILDREN_SYSTEM = 17 }; // fields, as proc(5) counts them
    Str fields;
    if (!cut_last(read_small_file(arena, format(arena, "/proc/%d/stat", pid).data), ")", NULL,
                  &fields))
        return false;
    *process = (Process){.pid = pid};
    for (size_t field = 3; field <= CHILDREN_SYSTEM; field++) {
        uint64_t number = 0;
        parse_u64(take_word(&fields), 10, &number);
        if (field == PARENT)
            process->parent = (pid_t)number;
        if (field == CHILDREN_USER || field == CHILDREN_SYSTEM)
            process->reaped_ticks += number;
    }
    return true;
}

Pids list_descendants(Arena *arena, pid_t root) {
    VEC(Process) all = {0};
    Listing listing;
    list_by_kind(arena, "/proc", &listing, NULL);
    EACH (const Str, name, listing.directories) {
        uint64_t pid;
        Process process;
        if (parse_u64(*name, 10, &pid) && read_process(arena, (pid_t)pid, &process))
            PUSH(arena, &all, process);
    }
    Pids found = {0};
    for (size_t next = 0; next <= found.len; next++) {
        pid_t parent = next == 0 ? root : found.items[next - 1];
        EACH (Process, process, all) {
            if (process->parent == parent) {
                PUSH(arena, &found, process->pid);
                process->parent = 0; // a reused id must not make a circle
            }
        }
    }
    return found;
}

void signal_descendants(pid_t root, int signal) {
    Arena scratch = {0};
    Pids pids = list_descendants(&scratch, root);
    EACH (const pid_t, pid, pids)
        kill(*pid, signal);
    arena_free(&scratch);
}

// A process's clock counts nanoseconds, where /proc counts ticks of 10 ms.
static double own_cpu_s(pid_t pid) {
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
        return 0;
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double descendants_cpu_s(pid_t root) {
    Arena scratch = {0};
    Pids pids = list_descendants(&scratch, root);
    Process process;
    uint64_t ticks = read_process(&scratch, root, &process) ? process.reaped_ticks : 0;
    double cpu_s = 0;
    EACH (const pid_t, pid, pids) {
        if (read_process(&scratch, *pid, &process)) {
            ticks += process.reaped_ticks;
            cpu_s += own_cpu_s(*pid);
        }
    }
    arena_free(&scratch);
    return cpu_s + (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

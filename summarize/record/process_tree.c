#include "summarize/record/process_tree.h"

#include "base/file.h"
#include "base/map.h"
#include "base/number.h"

#include <linux/kcmp.h>
#include <math.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

Str process_file(Arena *arena, pid_t pid, const char *name) {
    return read_small_file(arena, format(arena, "/proc/%d/%s", pid, name).data);
}

Str process_name(Arena *arena, pid_t pid) {
    return trim(process_file(arena, pid, "comm"));
}

static uint64_t field_number(Str file, const char *name, unsigned base) {
    uint64_t number = 0;
    for (Str rest = file; cut(rest, "\n", NULL, &rest);) {
        Str line = rest;
        if (take_prefix(&line, name) && take_prefix(&line, ":")) {
            parse_u64(take_word(&line), base, &number);
            break;
        }
    }
    return number;
}

double field_bytes(Str file, const char *name) {
    return 1024 * (double)field_number(file, name, 10);
}

// Fields of /proc/PID/stat, as proc(5) counts them.
enum {
    STAT_STATE = 3,
    STAT_PARENT = 4,
    STAT_FLAGS = 9,
    STAT_CHILDREN_USER = 16,
    STAT_CHILDREN_SYSTEM = 17
};

static uint64_t stat_number(Str stat, size_t field) {
    Str rest = S(""), word = S("");
    cut_last(stat, ")", NULL, &rest);
    for (size_t i = STAT_STATE; i <= field; i++)
        word = take_word(&rest);
    uint64_t number = 0;
    parse_u64(word, 10, &number);
    return number;
}

static Pids numbered_folders(Arena *arena, const char *path) {
    Listing listing = {0};
    list_by_kind(arena, path, &listing, NULL);
    Pids pids = {0};
    uint64_t pid;
    EACH (const Str, name, listing.directories)
        if (parse_u64(*name, 10, &pid))
            PUSH(arena, &pids, (pid_t)pid);
    return pids;
}

// Each thread lists the children that it made.
static void add_listed_children(Arena *arena, pid_t parent, Pids *found) {
    Pids threads = numbered_folders(arena, format(arena, "/proc/%d/task", parent).data);
    EACH (const pid_t, thread, threads) {
        Str list = process_file(arena, parent, format(arena, "task/%d/children", *thread).data);
        for (uint64_t pid; parse_u64(take_word(&list), 10, &pid);)
            PUSH(arena, found, (pid_t)pid);
    }
}

// For a kernel that was built without those lists.
static Processes scan_all_processes(Arena *arena) {
    Pids pids = numbered_folders(arena, "/proc");
    Processes all = {0};
    EACH (const pid_t, pid, pids) {
        pid_t parent = (pid_t)stat_number(process_file(arena, *pid, "stat"), STAT_PARENT);
        PUSH(arena, &all, (Process){.pid = *pid, .parent = parent});
    }
    return all;
}

Pids list_descendants(Arena *arena, pid_t root) {
    bool has_lists = access("/proc/thread-self/children", R_OK) == 0;
    Processes all = {0};
    if (!has_lists)
        all = scan_all_processes(arena);
    Pids found = {0};
    IdMap seen = {0}; // a process that changes parents meanwhile is in two lists
    for (size_t next = 0; next <= found.len; next++) {
        pid_t parent = next == 0 ? root : found.items[next - 1];
        Pids children = {0};
        if (has_lists)
            add_listed_children(arena, parent, &children);
        EACH (const Process, process, all)
            if (process->parent == parent)
                PUSH(arena, &children, process->pid);
        EACH (const pid_t, child, children) {
            uint32_t *mark = map_slot(arena, &seen, (uint64_t)*child);
            if (*mark == NO_ID)
                PUSH(arena, &found, *child);
            *mark = 0;
        }
    }
    return found;
}

static bool is_same_program(Str status, Str other) {
    return field_bytes(status, "VmExe") == field_bytes(other, "VmExe");
}

// Where the kernel will not say, as in a container, equal sizes must do: a forked child starts with
// none of its parent's pages of files.
static bool runs_in_parents_memory(const Process *child, Str status, Str parents_status) {
    long order = syscall(SYS_kcmp, child->pid, child->parent, KCMP_VM, 0, 0);
    if (order >= 0)
        return order == 0;
    return child->file_bytes == field_bytes(parents_status, "RssFile") &&
           field_bytes(status, "VmPTE") == field_bytes(parents_status, "VmPTE");
}

// A fork has inherited no more than its parent ever had. Without that parent, it may be all.
static double most_inherited_bytes(Str status, Str parents_status) {
    if (!is_same_program(status, parents_status))
        return INFINITY;
    return field_bytes(parents_status, "VmHWM") - field_bytes(parents_status, "RssFile");
}

static void read_memory(Process *process, Str status, double inherited_bytes) {
    process->rss_bytes = field_bytes(status, "VmRSS");
    process->file_bytes = field_bytes(status, "RssFile");
    process->peak_bytes = field_bytes(status, "VmHWM");
    process->own_bytes = fmax(field_bytes(status, "RssAnon") - inherited_bytes, 0);
}

static bool ignores(Str status, int signal) {
    return field_number(status, "SigIgn", 16) >> (signal - 1) & 1;
}

// `parents_status` is empty if the parent is not in the tree.
static Process process_of(pid_t pid, Str stat, Str status, Str parents_status) {
    enum { FORKED_WITHOUT_EXEC = 0x40 };
    bool is_fork = stat_number(stat, STAT_FLAGS) & FORKED_WITHOUT_EXEC;
    Process process = {.pid = pid,
                       .parent = (pid_t)stat_number(stat, STAT_PARENT),
                       .is_in_background = parents_status.len && ignores(status, SIGINT) &&
                                           !ignores(parents_status, SIGINT),
                       .is_ignored = ignores(parents_status, SIGCHLD)};
    read_memory(&process, status, is_fork ? most_inherited_bytes(status, parents_status) : 0);
    process.is_ending = process.rss_bytes == 0 || field_number(status, "SigPnd", 16) ||
                        field_number(status, "ShdPnd", 16);
    if (is_fork && parents_status.len && runs_in_parents_memory(&process, status, parents_status))
        read_memory(&process, S(""), 0);
    return process;
}

Processes read_descendants(Arena *arena, pid_t root) {
    Pids pids = list_descendants(arena, root);
    Processes processes = {0};
    Strs statuses = {0};
    IdMap indexes = {0};
    EACH (const pid_t, pid, pids) {
        // In this order, a process that runs exec in between is still taken for a fork.
        Str stat = process_file(arena, *pid, "stat");
        Str status = process_file(arena, *pid, "status");
        uint32_t parent = map_get(&indexes, stat_number(stat, STAT_PARENT));
        *map_slot(arena, &indexes, (uint64_t)*pid) = (uint32_t)processes.len;
        PUSH(
            arena, &processes,
            process_of(*pid, stat, status, parent < statuses.len ? statuses.items[parent] : S("")));
        PUSH(arena, &statuses, status);
    }
    return processes;
}

void signal_descendants(pid_t root, int signal) {
    Arena scratch = {0};
    Pids pids = list_descendants(&scratch, root);
    EACH (const pid_t, pid, pids)
        kill(*pid, signal);
    arena_free(&scratch);
}

// A process's clock counts nanoseconds, where /proc counts ticks of 10 ms.
double process_cpu_s(pid_t pid) {
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
        return 0;
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// The CPU time of the children that it has waited for.
static double reaped_cpu_s(Arena *arena, pid_t pid) {
    Str stat = process_file(arena, pid, "stat");
    uint64_t ticks =
        stat_number(stat, STAT_CHILDREN_USER) + stat_number(stat, STAT_CHILDREN_SYSTEM);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

double descendants_cpu_s(pid_t root) {
    Arena scratch = {0};
    Pids pids = list_descendants(&scratch, root);
    double cpu_s = reaped_cpu_s(&scratch, root);
    EACH (const pid_t, pid, pids)
        cpu_s += reaped_cpu_s(&scratch, *pid) + process_cpu_s(*pid);
    arena_free(&scratch);
    return cpu_s;
}

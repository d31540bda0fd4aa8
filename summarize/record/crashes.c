#include "summarize/record/crashes.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// The kernel's struct pidfd_info, which is newer than many systems' headers.
typedef struct {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t status;
} ProcessInfo;

#define GET_PROCESS_INFO _IOWR(0xFF, 11, ProcessInfo)
enum { INFO_HAS_STATUS = 1 << 3 };

enum { MOST_FOLLOWED = 256 }; // at once, since each takes an open file

static bool is_fault(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGTRAP || signal == SIGSYS || signal == SIGXCPU ||
           signal == SIGXFSZ;
}

static bool is_request_to_end(int signal) {
    return signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT ||
           signal == SIGPIPE;
}

static void note_crash(Crashes *crashes, Str name, int signal) {
    if (crashes->first.status)
        return;
    crashes->first.status = W_EXITCODE(0, signal);
    name = str_head(name.len ? name : S("?"), sizeof crashes->first.name - 1);
    memcpy(crashes->first.name, name.data, name.len);
}

// Nothing tells who sent a signal. A program may well stop its own helper, even with KILL, but not
// after it has itself ended: that KILL is more likely the kernel's, for want of memory.
void crashes_note_death(Crashes *crashes, pid_t pid, int signal) {
    bool is_survivor = map_get(&crashes->survivors, (uint64_t)pid) != NO_ID;
    if (is_fault(signal) || (is_survivor && !is_request_to_end(signal)))
        note_crash(crashes, process_name(&crashes->arena, pid), signal);
}

void crashes_note_survivors(Crashes *crashes) {
    Arena scratch = {0};
    Processes processes = read_descendants(&scratch, getpid());
    EACH (const Process, process, processes)
        if (process->parent == getpid() && !process->is_ending)
            *map_slot(&crashes->arena, &crashes->survivors, (uint64_t)process->pid) = 0;
    arena_free(&scratch);
}

void crashes_follow(Crashes *crashes, Processes processes) {
    EACH (const Process, process, processes) {
        if (!process->is_in_background || crashes->followed.len == MOST_FOLLOWED ||
            map_get(&crashes->seen, (uint64_t)process->pid) != NO_ID)
            continue;
        *map_slot(&crashes->arena, &crashes->seen, (uint64_t)process->pid) = 0;
        FollowedProcess followed = {(int)syscall(SYS_pidfd_open, process->pid, 0),
                                    process_name(&crashes->arena, process->pid)};
        if (followed.handle >= 0)
            PUSH(&crashes->arena, &crashes->followed, followed);
    }
}

void crashes_check_followed(Crashes *crashes) {
    size_t kept = 0;
    EACH (const FollowedProcess, process, crashes->followed) {
        ProcessInfo info = {.mask = INFO_HAS_STATUS};
        bool is_known = ioctl(process->handle, GET_PROCESS_INFO, &info) == 0;
        if (is_known && !(info.mask & INFO_HAS_STATUS)) {
            crashes->followed.items[kept++] = *process;
            continue;
        }
        if (is_known && WIFSIGNALED(info.status) && is_fault(WTERMSIG(info.status)))
            note_crash(crashes, process->name, WTERMSIG(info.status));
        close(process->handle);
    }
    crashes->followed.len = kept;
}

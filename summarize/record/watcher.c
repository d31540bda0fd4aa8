#include "summarize/record/watcher.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

// An entry of the log is one of the first three letters, a path and a zero byte.
typedef enum { READS = 'r', WRITES = 'w', EXECUTES = 'x', BY_FLAGS, BY_OPEN_HOW } Use;

// The flags follow the path among the arguments, and its directory's descriptor precedes it.
typedef struct {
    int number;
    Use use;
    size_t path_argument;
    bool has_directory;
} Call;

static const Call CALLS[] = {
    {SYS_openat, BY_FLAGS, 1, true},  {SYS_openat2, BY_OPEN_HOW, 1, true},
    {SYS_execve, EXECUTES, 0, false}, {SYS_execveat, EXECUTES, 1, true},
    {SYS_renameat2, WRITES, 3, true}, {SYS_linkat, WRITES, 3, true},
#ifdef SYS_renameat
    {SYS_renameat, WRITES, 3, true},
#endif
#ifdef SYS_open
    {SYS_open, BY_FLAGS, 0, false},   {SYS_creat, WRITES, 0, false},
    {SYS_rename, WRITES, 1, false},   {SYS_link, WRITES, 1, false},
#endif
};

// Gives the descriptor on which the calls arrive, or -1. The filter holds for this process too,
// which would wait for itself if it opened a file from now on.
static int install_filter(void) {
    enum { COUNT = COUNT_OF(CALLS) };
    struct sock_filter steps[COUNT + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [COUNT + 1] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        [COUNT + 2] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)};
    for (size_t i = 0; i < COUNT; i++)
        steps[i + 1] = (struct sock_filter)BPF_JUMP(
            BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)CALLS[i].number, (uint8_t)(COUNT - i), 0);
    struct sock_fprog program = {COUNT_OF(steps), steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -1;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                        &program);
}

// Lets the call go on as it was made.
static bool resume(int listener, uint64_t id) {
    struct seccomp_notif_resp answer = {.id = id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    return ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0;
}

// Reads as much as is mapped.
static bool read_memory(pid_t pid, uint64_t address, void *bytes, size_t size) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is another process's
    struct iovec here = {bytes, size}, there = {(void *)(uintptr_t)address, size};
    return process_vm_readv(pid, &here, 1, &there, 1, 0) > 0;
}

// 0, or an errno value. A kernel that can resume a call says that it knows none of this id.
static int try_watching(void) {
    char byte = 0;
    int listener = install_filter();
    if (listener < 0 || !read_memory(getpid(), (uintptr_t)&byte, &byte, 1))
        return errno;
    return resume(listener, 0) || errno == ENOENT ? 0 : errno;
}

int watch_refusal(void) {
    int status = 0;
    pid_t child = fork();
    if (child == 0)
        _exit(try_watching());
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return errno;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EPERM;
}

typedef struct {
    Arena arena;
    Str tree;
    int listener, log;
    Interner noted;
} Watcher;

// 0 for a call that only finds a file, or lists a directory.
static char use_of(const Call *call, const struct seccomp_notif *notice) {
    if (call->use != BY_FLAGS && call->use != BY_OPEN_HOW)
        return (char)call->use;
    uint64_t flags = notice->data.args[call->path_argument + 1];
    if (call->use == BY_OPEN_HOW && !read_memory((pid_t)notice->pid, flags, &flags, sizeof flags))
        return 0;
    if (flags & (O_DIRECTORY | O_PATH))
        return 0;
    return (flags & O_ACCMODE) == O_RDONLY ? READS : WRITES;
}

// Empty if it cannot be told, or names something of the caller's own process.
static Str path_of(Arena *arena, const Call *call, const struct seccomp_notif *notice) {
    char given[PATH_MAX + 1] = {0};
    if (!read_memory((pid_t)notice->pid, notice->data.args[call->path_argument], given, PATH_MAX))
        return S("");
    Str path = str(given);
    if (str_starts(path, "/proc/") || str_starts(path, "/dev/fd/") || str_starts(path, "/dev/std"))
        return S("");
    int directory =
        call->has_directory ? (int)notice->data.args[call->path_argument - 1] : AT_FDCWD;
    if (given[0] != '/')
        path = directory == AT_FDCWD
                   ? format(arena, "/proc/%u/cwd/%s", notice->pid, given)
                   : format(arena, "/proc/%u/fd/%d/%s", notice->pid, directory, given);
    path = path_kind(path.data) == PATH_MISSING ? path_in_real_parent(arena, path)
                                                : path_real(arena, path);
    return str_starts(path, "/proc/") ? S("") : path;
}

static void note(Watcher *watcher, const Call *call, const struct seccomp_notif *notice) {
    Arena scratch = {0};
    char use = use_of(call, notice);
    Str path = use ? path_of(&scratch, call, notice) : S("");
    if (path.len && !path_within(path, watcher->tree, NULL)) {
        Str entry = format(&scratch, "%c%s", use, path.data);
        size_t known = watcher->noted.strings.len;
        if (intern(&watcher->arena, &watcher->noted, entry) == known &&
            !write_all(watcher->log, (Str){entry.data, entry.len + 1}))
            _exit(EXIT_FAILURE); // a log with gaps would prove nothing
    }
    arena_free(&scratch);
}

static void serve(Watcher *watcher) {
    struct seccomp_notif notice = {0};
    if (ioctl(watcher->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(CALLS); i++)
        if (CALLS[i].number == notice.data.nr)
            note(watcher, &CALLS[i], &notice);
    resume(watcher->listener, notice.id);
}

static _Noreturn void end_with(int status) {
    if (WIFSIGNALED(status)) {
        sigset_t all;
        sigfillset(&all);
        prctl(PR_SET_DUMPABLE, 0);
        (void)signal(WTERMSIG(status), SIG_DFL);
        (void)raise(WTERMSIG(status));
        sigdelset(&all, WTERMSIG(status));
        sigprocmask(SIG_SETMASK, &all, NULL);
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

static bool is_told_to_end(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM);
}

// Every signal is blocked, so a process that is told to end can still open files as it does so.
static _Noreturn void watch_child(Watcher *watcher, pid_t child, int signals,
                                  bool awaits_descendants) {
    struct pollfd events[] = {{.fd = watcher->listener, .events = POLLIN},
                              {.fd = signals, .events = POLLIN}};
    for (int childs_status = 0;;) {
        poll(events, COUNT_OF(events), -1);
        if (events[0].revents)
            serve(watcher);
        struct signalfd_siginfo info;
        if (!events[1].revents || read(signals, &info, sizeof info) < 0)
            continue;
        int status;
        pid_t ended;
        while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
            if (ended != child)
                continue;
            childs_status = status;
            if (!awaits_descendants || (status && !is_told_to_end()))
                end_with(status);
        }
        if (ended < 0)
            end_with(childs_status);
    }
}

bool watch_command(FileWatch watch, bool awaits_descendants) {
    sigset_t all, children, before;
    sigfillset(&all);
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_SETMASK, &all, &before);
    int signals = signalfd(-1, &children, SFD_CLOEXEC);
    Watcher watcher = {.tree = watch.tree};
    watcher.log = open(watch.log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    // Only an ancestor may read a process's memory, so this one adopts the orphans.
    if (signals < 0 || watcher.log < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return false;
    watcher.listener = install_filter();
    pid_t child = watcher.listener < 0 ? -1 : fork();
    if (child > 0)
        watch_child(&watcher, child, signals, awaits_descendants);
    if (child < 0)
        return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();
    return sigprocmask(SIG_SETMASK, &before, NULL) == 0;
}

Accesses take_accesses(Arena *arena, const char *log_path) {
    Accesses accesses = {0};
    for (Str log = read_small_file(arena, log_path); log.len;) {
        Str entry = take_until(&log, 0), path = str_from(entry, 1);
        intern(arena, str_first(entry) == WRITES ? &accesses.written : &accesses.read, path);
        if (str_first(entry) == EXECUTES)
            intern(arena, &accesses.executed, path);
    }
    unlink(log_path);
    return accesses;
}

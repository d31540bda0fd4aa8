#include "summarize/record/keeper.h"

#include "base/file.h"
#include "summarize/record/process_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

// Between asking processes to end and killing them. A runtime writes its JIT names meanwhile.
#define GRACE_S 5.0

enum { CANNOT_RUN = 127, POLL_MS = 50 };

static bool redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags, 0666);
    return opened >= 0 &&
           (opened == descriptor || (dup2(opened, descriptor) >= 0 && close(opened) == 0));
}

// The command begins once `gate` closes.
static _Noreturn void become_command(const JobSpec *spec, int gate) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();
    Arena arena = {0};
    EACH (const Str, setting, spec->environment)
        putenv(arena_copy(&arena, setting->data, setting->len + 1, 1));
    int writing = O_WRONLY | O_CREAT | O_APPEND;
    bool is_ready = redirect(STDERR_FILENO, spec->log_path, writing) &&
                    redirect(STDOUT_FILENO, spec->output_path, writing) &&
                    redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
                    (!spec->directory || chdir(spec->directory) == 0) &&
                    (!spec->cpus || sched_setaffinity(0, sizeof *spec->cpus, spec->cpus) == 0);
    union {
        const char *const *given;
        char *const *as_posix_declares;
    } words = {spec->argv};
    char byte;
    if (is_ready && read(gate, &byte, 1) == 0)
        execvp(words.given[0], words.as_posix_declares);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", words.given[0], strerror(errno));
    _exit(CANNOT_RUN);
}

// Waits for the descendants that have ended. False once none is left.
static bool reap(pid_t command, JobResult *result, bool *has_ended) {
    int status;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        if (ended == command) {
            result->status = status;
            *has_ended = true;
        }
    }
    return ended == 0;
}

static void watch(const JobSpec *spec, pid_t command, int channel, JobResult *result) {
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    struct pollfd events[] = {{.fd = signalfd(-1, &children, SFD_NONBLOCK), .events = POLLIN},
                              {.fd = channel, .events = POLLIN}};
    bool has_ended = false, is_told_to_stop = false;
    double kill_at_s = NAN;
    while (reap(command, result, &has_ended)) {
        bool is_over = has_ended && (result->status != 0 || !spec->awaits_descendants);
        if (isnan(kill_at_s) && (is_over || is_told_to_stop)) {
            signal_descendants(getpid(), SIGTERM);
            kill_at_s = now_s() + GRACE_S;
        } else if (now_s() > kill_at_s) {
            signal_descendants(getpid(), SIGKILL);
        }
        poll(events, is_told_to_stop ? 1 : 2, isnan(kill_at_s) && events[0].fd >= 0 ? -1 : POLL_MS);
        is_told_to_stop |= events[1].revents != 0;
        for (struct signalfd_siginfo info; read(events[0].fd, &info, sizeof info) > 0;)
            continue;
    }
}

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

_Noreturn void keep(const JobSpec *spec, int channel) {
    setsid(); // so that a signal to profsum's whole group leaves the keeper to clean up
    int gate[2];
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || pipe2(gate, O_CLOEXEC) != 0)
        _exit(CANNOT_RUN);
    pid_t command = fork();
    if (command < 0)
        _exit(CANNOT_RUN);
    if (command == 0) {
        close(gate[1]);
        become_command(spec, gate[0]);
    }
    char byte;
    if (!write_all(channel, (Str){(const char *)&command, sizeof command}) ||
        read(channel, &byte, 1) != 1)
        kill(command, SIGKILL);
    JobResult result = {0};
    double started_s = now_s();
    close(gate[1]);
    watch(spec, command, channel, &result);
    result.wall_s = now_s() - started_s;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    result.cpu_s = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    result.rss_peak_bytes = 1024.0 * (double)usage.ru_maxrss;
    write_all(channel, (Str){(const char *)&result, sizeof result});
    _exit(0);
}

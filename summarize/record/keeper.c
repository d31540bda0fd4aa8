#include "summarize/record/keeper.h"

#include "base/file.h"
#include "summarize/record/launcher.h"
#include "summarize/record/runtimes.h"
#include "summarize/record/switches.h"
#include "summarize/record/tree_memory.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Between asking processes to end and killing them. A runtime writes its JIT names meanwhile.
#define GRACE_S 5.0
#define KILL_AGAIN_S 0.05
// The processes are looked at this often, unless that would take more than this share of a CPU.
#define LOOK_EVERY_S 0.005
#define LOOKING_SHARE 0.1

typedef struct {
    const JobSpec *spec;
    pid_t command;
    int channel;  // -1 once it has ended
    int children; // readable after SIGCHLD
    Sampler sampler;
    Switches switches;
    TreeMemory memory;
    Crashes crashes;
    bool has_ended;              // the command
    double look_at_s, kill_at_s; // infinite while there is no such plan
    JobResult result;
} Keeper;

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static bool is_stopping(const Keeper *keeper) {
    return isfinite(keeper->kill_at_s);
}

// What happens once they are being stopped is no fault of theirs.
static bool minds_crashes(const Keeper *keeper) {
    return keeper->spec->awaits_descendants && !is_stopping(keeper);
}

static void reap_one(Keeper *keeper, const siginfo_t *ended) {
    JobResult *result = &keeper->result;
    bool is_command = ended->si_pid == keeper->command && !keeper->has_ended;
    if (!is_command && ended->si_code != CLD_EXITED && minds_crashes(keeper))
        crashes_note_death(&keeper->crashes, ended->si_pid, ended->si_status);
    struct rusage usage = {0};
    switches_drain(&keeper->switches);
    wait4(ended->si_pid, is_command ? &result->status : NULL, 0, &usage);
    keeper->has_ended |= is_command;
    result->cpu_s += seconds(usage.ru_utime) + seconds(usage.ru_stime);
    result->faults += (double)(usage.ru_minflt + usage.ru_majflt);
    result->switches += (double)(usage.ru_nvcsw + usage.ru_nivcsw);
    result->rss_peak_bytes = fmax(result->rss_peak_bytes, 1024.0 * (double)usage.ru_maxrss);
}

// Waits for the descendants that have ended. False once none is left.
static bool reap(Keeper *keeper) {
    size_t count = 0;
    siginfo_t ended = {0};
    bool is_any_left;
    while ((is_any_left = waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0) &&
           ended.si_pid) {
        reap_one(keeper, &ended);
        count++;
    }
    if (!minds_crashes(keeper))
        return is_any_left;
    crashes_check_followed(&keeper->crashes);
    if (is_any_left && count && keeper->has_ended)
        crashes_note_survivors(&keeper->crashes);
    return is_any_left;
}

static void stop_if_over(Keeper *keeper) {
    bool is_over = keeper->channel < 0 || keeper->result.status != 0 ||
                   keeper->crashes.first.status != 0 ||
                   (keeper->has_ended && !keeper->spec->awaits_descendants);
    if (is_over && !is_stopping(keeper)) {
        signal_descendants(getpid(), SIGTERM);
        keeper->kill_at_s = now_s() + GRACE_S;
    } else if (now_s() >= keeper->kill_at_s) {
        signal_descendants(getpid(), SIGKILL);
        keeper->kill_at_s = now_s() + KILL_AGAIN_S;
    }
}

static bool has_other_cpus(pid_t pid, const cpu_set_t *given) {
    cpu_set_t own;
    return given && sched_getaffinity(pid, sizeof own, &own) == 0 && !CPU_EQUAL(&own, given);
}

static void look(Keeper *keeper) {
    Arena scratch = {0};
    double before_s = process_cpu_s(getpid());
    Processes processes = read_descendants(&scratch, getpid());
    double cost_s = process_cpu_s(getpid()) - before_s;
    crashes_follow(&keeper->crashes, processes);
    tree_memory_look(&keeper->memory, processes);
    EACH (const Process, process, processes) {
        keeper->result.loses_children |= process->is_ignored;
        keeper->result.leaves_its_cpus |= has_other_cpus(process->pid, keeper->spec->cpus);
    }
    arena_free(&scratch);
    keeper->look_at_s = now_s() + fmax(LOOK_EVERY_S, cost_s / LOOKING_SHARE);
}

static void take_order(Keeper *keeper) {
    char order;
    if (read(keeper->channel, &order, 1) != 1) {
        keeper->channel = -1;
        return;
    }
    sampler_switch(&keeper->sampler, order == ORDER_SAMPLE);
    write_all(keeper->channel, (Str){&order, 1});
}

static void await_news(Keeper *keeper) {
    enum { CHILDREN, CHANNEL, SAMPLES, SWITCHES };
    struct pollfd events[] = {[CHILDREN] = {.fd = keeper->children, .events = POLLIN},
                              [CHANNEL] = {.fd = keeper->channel, .events = POLLIN},
                              [SAMPLES] = {.fd = keeper->sampler.alarm, .events = POLLIN},
                              [SWITCHES] = {.fd = keeper->switches.alarm, .events = POLLIN}};
    double left_s = fmax(fmin(keeper->look_at_s, keeper->kill_at_s) - now_s(), 0);
    poll(events, COUNT_OF(events), isfinite(left_s) ? (int)ceil(1000 * left_s) : -1);
    for (struct signalfd_siginfo info; read(keeper->children, &info, sizeof info) > 0;)
        continue;
    if (events[CHANNEL].revents)
        take_order(keeper);
    sampler_drain(&keeper->sampler);
    switches_drain(&keeper->switches);
}

static void watch(Keeper *keeper) {
    if (keeper->spec->awaits_descendants)
        keeper->look_at_s = now_s() + LOOK_EVERY_S;
    while (reap(keeper)) {
        stop_if_over(keeper);
        if (now_s() >= keeper->look_at_s)
            look(keeper);
        await_news(keeper);
    }
}

static void finish(Keeper *keeper, time_t began) {
    JobResult *result = &keeper->result;
    result->rss_peak_bytes = fmax(result->rss_peak_bytes, keeper->memory.peak_bytes);
    result->crash = keeper->crashes.first;
    result->elapsed = switches_finish(&keeper->switches, result->cpu_s);
    if (!keeper->spec->sampling)
        return;
    result->sampled_events = sampler_finish(&keeper->sampler);
    result->sampling_error = keeper->sampler.error;
    if (keeper->spec->jit_folder)
        take_jit_files(keeper->sampler.pids, began, str(keeper->spec->jit_folder));
}

_Noreturn void keep(const JobSpec *spec, int channel) {
    setsid(); // so that a signal to profsum's whole group leaves the keeper to clean up
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    Keeper keeper = {.spec = spec,
                     .channel = channel,
                     .children = signalfd(-1, &children, SFD_NONBLOCK | SFD_CLOEXEC),
                     .sampler.alarm = -1,
                     .switches.alarm = -1,
                     .look_at_s = INFINITY,
                     .kill_at_s = INFINITY};
    int gate;
    if (keeper.children < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        (keeper.command = launch(spec, &gate)) < 0)
        _exit(CANNOT_RUN);
    if (spec->keeper_cpus)
        sched_setaffinity(0, sizeof *spec->keeper_cpus, spec->keeper_cpus);
    if (spec->sampling)
        sampler_open(&keeper.sampler, spec->sampling, keeper.command);
    if (spec->timed_cpus)
        switches_open(&keeper.switches, spec->timed_cpus, keeper.command);
    JobStart start = {keeper.command, keeper.sampler.error};
    char order;
    bool may_begin = write_all(channel, (Str){(const char *)&start, sizeof start}) &&
                     read(channel, &order, 1) == 1;
    time_t began = time(NULL);
    double began_s = now_s();
    if (may_begin)
        write_all(gate, (Str){&order, 1});
    close(gate);
    watch(&keeper);
    keeper.result.wall_s = now_s() - began_s;
    finish(&keeper, began);
    // An order that was left unread would make the channel fail, and lose the result.
    shutdown(channel, SHUT_RD);
    while (read(channel, &order, 1) == 1)
        continue;
    write_all(channel, (Str){(const char *)&keeper.result, sizeof keeper.result});
    _exit(0);
}

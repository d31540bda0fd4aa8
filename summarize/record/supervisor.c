#include "summarize/record/supervisor.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool supervisor_open(Supervisor *supervisor, Error *error) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN) // as by nohup
            sigaddset(&caught, endings[i]);
    }
    *supervisor = (Supervisor){.error = error, .signals = signalfd(-1, &caught, SFD_CLOEXEC)};
    (void)signal(SIGCHLD, SIG_DFL); // if it were ignored, children's times would be lost
    sigaddset(&caught, SIGCHLD);
    sigprocmask(SIG_BLOCK, &caught, &supervisor->former_mask);
    return supervisor->signals >= 0 || FAIL(error, "cannot watch for signals: %s", strerror(errno));
}

// Blocks until the keeper has reported. One that was itself killed counts as a killed command.
static void collect(Supervisor *supervisor, size_t index) {
    Job *job = supervisor->running.items[index];
    if (recv(job->channel, &job->result, sizeof job->result, 0) != sizeof job->result)
        job->result = (JobResult){.status = SIGKILL};
    close(job->channel);
    job->channel = -1;
    waitpid(job->keeper, NULL, 0);
    supervisor->running.items[index] = supervisor->running.items[--supervisor->running.len];
}

void supervisor_stop_all(Supervisor *supervisor) {
    for (size_t i = 0; i < supervisor->running.len; i++)
        job_stop(supervisor->running.items[i]);
    while (supervisor->running.len)
        collect(supervisor, 0);
}

void supervisor_close(Supervisor *supervisor) {
    supervisor_stop_all(supervisor);
    if (supervisor->signals >= 0)
        close(supervisor->signals);
    sigprocmask(SIG_SETMASK, &supervisor->former_mask, NULL);
    arena_free(&supervisor->arena);
}

bool supervisor_wait(Supervisor *supervisor, double until_s) {
    enum { LONGEST_WAIT_MS = 60000 };
    Arena scratch = {0};
    size_t count = supervisor->running.len;
    struct pollfd *events = NEW_ARRAY(&scratch, struct pollfd, count + 1);
    for (size_t i = 0; i <= count; i++)
        events[i] = (struct pollfd){.fd = i < count ? supervisor->running.items[i]->channel
                                                    : supervisor->signals,
                                    .events = POLLIN};
    poll(events, count + 1, (int)ceil(fmin(fmax(1000 * (until_s - now_s()), 0), LONGEST_WAIT_MS)));
    struct signalfd_siginfo info;
    if (events[count].revents && read(supervisor->signals, &info, sizeof info) == sizeof info)
        supervisor->interruption = (int)info.ssi_signo;
    for (size_t i = count; i-- > 0;)
        if (events[i].revents)
            collect(supervisor, i);
    arena_free(&scratch);
    return !supervisor->interruption ||
           FAIL(supervisor->error, "interrupted by signal %d", supervisor->interruption);
}

static bool await_start(Supervisor *supervisor, Job *job) {
    JobStart start;
    if (job->keeper < 0 || recv(job->channel, &start, sizeof start, 0) != sizeof start)
        return FAIL(supervisor->error,
                    "cannot start a process; are there too many, or is /proc missing?");
    job->pid = start.pid;
    return !start.sampling_error ||
           FAIL(supervisor->error,
                "cannot sample: %s; raise `ulimit -l` or `ulimit -n`, or give --no-profile",
                strerror(start.sampling_error));
}

Job *job_prepare(Supervisor *supervisor, const JobSpec *spec) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set(supervisor->error, S(""), 0, "cannot start a process: %s", strerror(errno));
        return NULL;
    }
    Job *job = NEW(&supervisor->arena, Job);
    *job = (Job){.keeper = fork(),
                 .channel = ends[0],
                 .log_path = str_copy(&supervisor->arena, str(spec->log_path)).data};
    if (job->keeper == 0) {
        // A keeper learns of profsum's death by the end of its channel, so no other may hold that.
        close(ends[0]);
        for (size_t i = 0; i < supervisor->running.len; i++)
            close(supervisor->running.items[i]->channel);
        keep(spec, ends[1]);
    }
    close(ends[1]);
    if (job->keeper > 0)
        PUSH(&supervisor->arena, &supervisor->running, job);
    else
        close(ends[0]);
    return await_start(supervisor, job) ? job : NULL;
}

void job_begin(const Job *job) {
    write_all(job->channel, (Str){&(char){ORDER_BEGIN}, 1});
}

// If its result comes in place of the answer, that is left to be collected.
void job_sample(const Job *job, bool is_on) {
    char order = is_on ? ORDER_SAMPLE : ORDER_STOP_SAMPLING, answer[2];
    if (!job_has_ended(job) && write_all(job->channel, (Str){&order, 1}) &&
        recv(job->channel, answer, sizeof answer, MSG_PEEK) == 1)
        recv(job->channel, answer, sizeof answer, 0);
}

Job *job_start(Supervisor *supervisor, const JobSpec *spec) {
    Job *job = job_prepare(supervisor, spec);
    if (job)
        job_begin(job);
    return job;
}

bool job_await(Supervisor *supervisor, const Job *job, double until_s) {
    while (!job_has_ended(job) && now_s() < until_s)
        if (!supervisor_wait(supervisor, until_s))
            return false;
    return true;
}

void job_stop(const Job *job) {
    if (!job_has_ended(job))
        shutdown(job->channel, SHUT_WR);
}

static Str ending_of(Arena *arena, int status) {
    if (WIFEXITED(status))
        return format(arena, "exited with status %d", WEXITSTATUS(status));
    return format(arena, "was killed by signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
}

Str job_ending(Arena *arena, const Job *job) {
    const Crash *crash = &job->result.crash;
    if (!crash->status)
        return ending_of(arena, job->result.status);
    return format(arena, "had a background process, " NAME ", that %s", ARG(str(crash->name)),
                  ending_of(arena, crash->status).data);
}

Str log_tail(Arena *arena, const char *path) {
    enum { MOST_BYTES = 4096, MOST_LINES = 20 };
    char *bytes = NEW_BUFFER(arena, MOST_BYTES);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return S("");
    off_t size = lseek(descriptor, 0, SEEK_END);
    ssize_t count = pread(descriptor, bytes, MOST_BYTES, size > MOST_BYTES ? size - MOST_BYTES : 0);
    close(descriptor);
    Strs lines = {0};
    for (Str rest = trim_end((Str){bytes, count > 0 ? (size_t)count : 0}); rest.len;)
        PUSH(arena, &lines, trim_end(take_until(&rest, '\n')));
    Text tail = {.arena = arena};
    for (size_t i = lines.len - min_size(lines.len, MOST_LINES); i < lines.len; i++) {
        Text line = {.arena = arena};
        text_add_replacing(&line, lines.items[i], "\t", "    ");
        // The bar keeps a CI runner from taking a line that begins with "::" for a command.
        text_printf(&tail, "  | %.*s\n", ARG(printable(arena, text_str(&line))));
    }
    return text_str(&tail);
}

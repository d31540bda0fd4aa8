#include "summarize/record/profiler.h"

#include "base/file.h"
#include "summarize/record/saved_profile.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE_S 60.0

// Comes first, so that the user's own settings win.
static Str prefixed_setting(Arena *arena, const char *name, const char *ours) {
    const char *theirs = getenv(name);
    return format(arena, "%s=%s%s%s", name, ours, theirs ? " " : "", theirs ? theirs : "");
}

void add_jit_settings(Arena *arena, Strs *environment) {
    static const char *const switches[] = {"PYTHONPERFSUPPORT", "DOTNET_PerfMapEnabled"};
    PUSH(arena, environment,
         prefixed_setting(arena, "NODE_OPTIONS",
                          "--perf-basic-prof --interpreted-frames-native-stack"));
    PUSH(arena, environment,
         prefixed_setting(arena, "JAVA_TOOL_OPTIONS",
                          "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions "
                          "-XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer"));
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (!getenv(switches[i]))
            PUSH(arena, environment, format(arena, "%s=1", switches[i]));
}

// Open for both reading and writing, so that neither side waits for the other to open it.
static int open_pipe(Arena *arena, Str folder, Str name) {
    const char *path = path_join(arena, folder, name).data;
    return mkfifo(path, 0600) == 0 || errno == EEXIST ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)
                                                      : -1;
}

// perf acknowledges an order once it is carried out.
static bool give_order(Session *session, Profiler *profiler, Str order) {
    enum { POLL_MS = 20 };
    struct pollfd answer = {.fd = profiler->answers, .events = POLLIN};
    double until_s = now_s() + PATIENCE_S;
    char ack[16];
    write_all(profiler->orders, order);
    while (poll(&answer, 1, POLL_MS) <= 0 || read(profiler->answers, ack, sizeof ack) <= 0) {
        if (!supervisor_wait(&session->supervisor, 0))
            return false;
        if (job_has_ended(profiler->job) || now_s() > until_s)
            return ARM_FAIL(session, profiler->arm, profiler->job,
                            "perf record failed; --no-profile does without it");
    }
    return true;
}

bool profiler_attach(Session *session, Arena *arena, Profiler *profiler, Str arm, size_t slot,
                     const Job *target) {
    if (!session->has_profiler)
        return true;
    const Plan *plan = session->plan;
    Str orders = format(arena, "orders-%zu", slot), answers = format(arena, "answers-%zu", slot);
    const char *log_path = format(arena, "%s/perf-%zu.log", session->scratch.data, slot).data;
    *profiler =
        (Profiler){.arm = arm,
                   .data_path = format(arena, "%s/perf-%zu.data", session->scratch.data, slot),
                   .orders = open_pipe(arena, session->scratch, orders),
                   .answers = open_pipe(arena, session->scratch, answers)};
    unlink(log_path);
    unlink(profiler->data_path.data);
    if (profiler->orders < 0 || profiler->answers < 0)
        return FAIL_AT(session->error, session->scratch, 0, "cannot make a pipe: %s",
                       strerror(errno));
    const char *argv[] = {"perf",
                          "record",
                          "--event=cpu-clock",
                          format(arena, "--freq=%zu", plan->frequency_hz).data,
                          format(arena, "--call-graph=%s", plan->call_graph).data,
                          "--no-buildid-cache",
                          "--no-bpf-event",
                          "--delay=-1",
                          format(arena, "--control=fifo:%s,%s", orders.data, answers.data).data,
                          format(arena, "--output=%s", profiler->data_path.data).data,
                          format(arena, "--pid=%d", target->pid).data,
                          session->has_only_user_stacks ? "--user-callchains" : NULL,
                          NULL};
    profiler->job = job_start(&session->supervisor, &(JobSpec){.argv = argv,
                                                               .directory = session->scratch.data,
                                                               .cpus = &session->machine.spare,
                                                               .output_path = log_path,
                                                               .log_path = log_path});
    return profiler->job && give_order(session, profiler, S("disable\n"));
}

bool profiler_switch(Session *session, Profiler *profiler, bool is_on) {
    return !profiler->job || give_order(session, profiler, is_on ? S("enable\n") : S("disable\n"));
}

bool profiler_save(Session *session, Arena *arena, Profiler *profiler, double cpu_s, Str folder) {
    Supervisor *supervisor = &session->supervisor;
    if (!profiler->job)
        return true;
    write_all(profiler->orders, S("stop\n"));
    if (!job_await(supervisor, profiler->job, now_s() + session->plan->timeout_s))
        return false;
    if (!job_succeeded(profiler->job))
        return ARM_FAIL(session, profiler->arm, profiler->job,
                        "perf record failed; --no-profile does without it");
    return save_recording(profiler->data_path, cpu_s, path_join(arena, folder, S("cpu.pprof.gz")),
                          session->error);
}

void profiler_close(Profiler *profiler) {
    if (profiler->orders > 0)
        close(profiler->orders);
    if (profiler->answers > 0)
        close(profiler->answers);
    *profiler = (Profiler){0};
}

static bool try_profiler(Session *session, Str *problem) {
    const char *argv[] = {"true", NULL};
    Job *idle =
        job_prepare(&session->supervisor,
                    &(JobSpec){.argv = argv, .output_path = "/dev/null", .log_path = "/dev/null"});
    if (!idle)
        return false;
    Profiler profiler = {0};
    session->has_profiler = true;
    session->has_profiler = profiler_attach(session, &session->arena, &profiler, S(""), 0, idle);
    if (profiler.job)
        write_all(profiler.orders, S("stop\n"));
    supervisor_stop_all(&session->supervisor);
    bool is_error = !profiler.job || session->supervisor.interruption;
    profiler_close(&profiler);
    if (is_error)
        return false;
    *problem = session->log_tail;
    session->log_tail = session->failed_arm = S("");
    error_free(session->error);
    return true;
}

// Where a user may sample only their own code, perf leaves out the kernel's samples by itself. It
// still asks for the kernel's part of stacks, which newer kernels refuse.
bool probe_profiler(Session *session, Str *problem) {
    if (!try_profiler(session, problem))
        return false;
    if (session->has_profiler)
        return true;
    session->has_only_user_stacks = true;
    return try_profiler(session, problem);
}

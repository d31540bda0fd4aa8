#include "summarize/record/session.h"

#include "base/file.h"

#include <unistd.h>

const char *const *shell_command(Arena *arena, const char *command) {
    const char *argv[] = {"sh", "-c", command, NULL};
    return arena_copy(arena, argv, COUNT_OF(argv), sizeof *argv);
}

void session_remark(const Session *session, Str lines) {
    session->listener->on_remark(session->listener->context, lines);
}

bool session_run(Session *session, JobSpec spec, Str what) {
    Arena *arena = &session->arena;
    spec.output_path = spec.log_path = path_join(arena, session->scratch, S("step.log")).data;
    unlink(spec.log_path);
    const Job *job = job_start(&session->supervisor, &spec);
    if (!job || !job_await(&session->supervisor, job, now_s() + session->plan->timeout_s))
        return false;
    if (job_succeeded(job))
        return true;
    session->log_tail = log_tail(arena, job->log_path);
    if (!job_has_ended(job))
        return FAIL(session->error, "%.*s was still running after the --timeout of %g s", ARG(what),
                    session->plan->timeout_s);
    return FAIL(session->error, "%.*s %.*s", ARG(what), ARG(job_ending(arena, job)));
}

void session_fail(Session *session, Str arm, const Job *job, const char *format, ...) {
    if (failed(session->error))
        return;
    Text cause = {.arena = &session->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    RunKey key = {.scenario = session->benchmark ? session->benchmark->name : S(""), .arm = arm};
    error_set(session->error, S(""), 0, NAME ", round %zu: %.*s",
              ARG(run_key_label(&session->arena, key)), session->round, ARG(text_str(&cause)));
    session->failed_arm = arm;
    if (job)
        session->log_tail = log_tail(&session->arena, job->log_path);
}

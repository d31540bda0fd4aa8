#include "summarize/record/running.h"

#include "base/file.h"
#include "summarize/record/metronome.h"
#include "summarize/record/percentiles.h"
#include "summarize/record/process_tree.h"
#include "summarize/record/profiler.h"

#include <math.h>
#include <unistd.h>

// A server is asked again after this share of the time that it has taken so far.
#define READY_POLL_SHARE 0.1
#define LONGEST_READY_POLL_S 0.02
// For a server that has taken its load down with it to end too.
#define DYING_S 0.1

static const char *file_of(Arena *arena, const Trial *trial, const char *name) {
    return path_join(arena, trial->folder, str(name)).data;
}

static JobSpec spec_for(Arena *arena, const Trial *trial, const char *command,
                        const cpu_set_t *cpus) {
    JobSpec spec = {.argv = shell_command(arena, command),
                    .directory = trial->arm->directory.data,
                    .cpus = cpus,
                    .watch = trial->arm->watch};
    EACH (const Str, setting, trial->environment)
        PUSH(arena, &spec.environment, *setting);
    return spec;
}

// Counts do not depend on the machine's speed, so those runs may as well have a CPU each.
static bool shares_cpus(const Session *session) {
    return !session->errand.is_solo && session->errand.purpose != PURPOSE_COUNT_WORK;
}

// Servers take turns by themselves, as they wait for their requests.
static bool needs_metronome(const Session *session) {
    return !session->errand.is_solo && session->errand.purpose == PURPOSE_MEASURE &&
           !session->benchmark->load && session->arms.len > 1;
}

// Pinned beside the arms' CPUs, or not at all.
static const cpu_set_t *helper_cpus(const Session *session) {
    return shares_cpus(session) ? &session->machine.spare : NULL;
}

// A server's clients run in the working tree for every arm. In each arm's own tree, a commit
// that edits the load's script would give the arms different work.
static JobSpec helper_spec(const Session *session, Arena *arena, const Trial *trial,
                           const char *command) {
    JobSpec spec = spec_for(arena, trial, command, helper_cpus(session));
    if (trial->port) {
        spec.directory = path_real(arena, str(session->plan->directory)).data;
        spec.watch = (FileWatch){0};
        PUSH(arena, &spec.environment, format(arena, "PWD=%s", spec.directory));
    }
    return spec;
}

// For a command whose output is not kept.
static Job *start_aside(Session *session, Arena *arena, const Trial *trial, const char *command) {
    JobSpec spec = helper_spec(session, arena, trial, command);
    spec.output_path = spec.log_path =
        format(arena, "%s/aside-%zu.log", session->scratch.data, trial->slot).data;
    unlink(spec.log_path);
    return job_start(&session->supervisor, &spec);
}

static const char *const *wrapped(Arena *arena, Strs wrapper, const char *const *argv) {
    VEC(const char *) words = {0};
    EACH (const Str, word, wrapper)
        PUSH(arena, &words, word->data);
    do
        PUSH(arena, &words, *argv);
    while (*argv++);
    return words.items;
}

// A server's memory counts from its start, but its CPU time only under its load.
static bool is_sampled_under_load(const Trial *trial) {
    return trial->sampling && trial->sampling->starts_off;
}

static bool prepare_main(Session *session, Arena *arena, Trial *trial) {
    const Errand *errand = &session->errand;
    JobSpec spec = spec_for(arena, trial, trial->benchmark->run.items[trial->slot].data,
                            shares_cpus(session) ? &session->machine.shared : NULL);
    spec.output_path = file_of(arena, trial, "stdout.log");
    spec.log_path = file_of(arena, trial, "stderr.log");
    spec.awaits_descendants = true;
    spec.layout = trial->layout;
    spec.follows_metronome = needs_metronome(session);
    spec.keeper_cpus = helper_cpus(session);
    if (errand->purpose == PURPOSE_MEASURE && trial->is_solo && !trial->port &&
        !session->machine.perf.refusal)
        spec.timed_cpus = &session->machine.all;
    if (errand->purpose == PURPOSE_PROFILE && !profiler_prepare(session, arena, trial, &spec))
        return false;
    if (errand->wrapper.len)
        spec.argv = wrapped(arena, errand->wrapper, spec.argv);
    trial->main = job_prepare(&session->supervisor, &spec);
    if (!trial->main)
        return false;
    trial->witness = witness_open(&session->machine, spec.cpus ? spec.cpus : &session->machine.all,
                                  trial->main->pid);
    return true;
}

// A command that says nothing on standard error may have explained itself on standard output.
static bool fail_with_output(Session *session, Arena *arena, const Trial *trial, const Job *job,
                             Str cause) {
    session_fail(session, trial->arm->name, job, "%.*s", ARG(cause));
    if (!session->log_tail.len)
        session->log_tail = log_tail(
            &session->arena, file_of(arena, trial, job == trial->main ? "stdout.log" : "load.txt"));
    return false;
}

static bool check_servers(Session *session, Arena *arena, Trials trials, const char *when) {
    EACH (const Trial, trial, trials)
        if (trial->port && job_has_ended(trial->main))
            return fail_with_output(
                session, arena, trial, trial->main,
                format(arena, "the server %.*s %s", ARG(job_ending(arena, trial->main)), when));
    return true;
}

typedef enum { STEP_WARMUP, STEP_PROGRAM, STEP_LOAD } Step;

static void open_window(Trial *trial) {
    if (is_sampled_under_load(trial))
        job_sample(trial->main, true);
    trial->cpu_s = descendants_cpu_s(trial->main->keeper);
    witness_start(&trial->witness);
}

// A load's window closes as soon as that load ends, whatever the other arms' loads do.
static void close_window(Trial *trial) {
    witness_stop(&trial->witness);
    trial->cpu_s = descendants_cpu_s(trial->main->keeper) - trial->cpu_s;
    if (is_sampled_under_load(trial))
        job_sample(trial->main, false);
}

// Waits for each trial's job of this step, and fails as soon as one fails or a server ends.
static bool await_step(Session *session, Arena *arena, Trials trials, Step step) {
    static const char *const names[] = {
        [STEP_WARMUP] = "the warm-up", [STEP_PROGRAM] = "the program", [STEP_LOAD] = "the load"};
    double timeout_s = session->plan->timeout_s, until_s = now_s() + timeout_s;
    bool *is_done = NEW_ARRAY(arena, bool, trials.len);
    for (size_t left = trials.len;;) {
        if (!check_servers(session, arena, trials, format(arena, "during %s", names[step]).data))
            return false;
        size_t left_before = left;
        for (size_t i = 0; i < trials.len; i++) {
            Trial *trial = &trials.items[i];
            const Job *job = step == STEP_PROGRAM ? trial->main : trial->helper;
            if (!job_has_ended(job) && now_s() >= until_s)
                return fail_with_output(session, arena, trial, job,
                                        format(arena,
                                               "%s, or a process that it started, was still "
                                               "running after the --timeout of %g s",
                                               names[step], timeout_s));
            if (!job_has_ended(job) || is_done[i])
                continue;
            // A load that fails because its server died must not take the blame.
            if (!job_succeeded(job))
                return (!trial->port ||
                        job_await(&session->supervisor, trial->main, now_s() + DYING_S)) &&
                       check_servers(session, arena, trials,
                                     format(arena, "during %s", names[step]).data) &&
                       fail_with_output(
                           session, arena, trial, job,
                           format(arena, "%s %.*s", names[step], ARG(job_ending(arena, job))));
            if (step == STEP_LOAD)
                close_window(trial);
            is_done[i] = true;
            left--;
        }
        if (!left)
            return true;
        if (left == left_before && !supervisor_wait(&session->supervisor, until_s))
            return false;
    }
}

static bool warm_up(Session *session, Arena *arena, Trials trials) {
    if (!session->benchmark->warmup)
        return true;
    EACH (Trial, trial, trials) {
        trial->helper = start_aside(session, arena, trial, session->benchmark->warmup);
        if (!trial->helper)
            return false;
    }
    return await_step(session, arena, trials, STEP_WARMUP);
}

static bool run_programs(Session *session, Arena *arena, Trials trials) {
    if (!warm_up(session, arena, trials))
        return false;
    EACH (Trial, trial, trials)
        if (!prepare_main(session, arena, trial))
            return false;
    EACH (Trial, trial, trials)
        witness_start(&trial->witness);
    Metronome *metronome =
        needs_metronome(session) ? metronome_start(arena, &session->machine.shared) : NULL;
    EACH (const Trial, trial, trials)
        job_begin(trial->main);
    bool have_succeeded = await_step(session, arena, trials, STEP_PROGRAM);
    if (metronome)
        metronome_stop(metronome);
    if (!have_succeeded)
        return false;
    EACH (Trial, trial, trials) {
        witness_stop(&trial->witness);
        trial->cpu_s = trial->main->result.cpu_s;
        trial->wall_s = trial->is_solo ? trial->main->result.wall_s : NAN;
        trial->elapsed = trial->main->result.elapsed;
    }
    return true;
}

// False only on an error.
static bool ask_if_ready(Session *session, Arena *arena, const Trial *trial, double until_s,
                         bool *is_ready) {
    if (!session->benchmark->ready) {
        *is_ready = port_accepts(trial->port);
        return true;
    }
    const Job *probe = start_aside(session, arena, trial, session->benchmark->ready);
    if (!probe || !job_await(&session->supervisor, probe, until_s))
        return false;
    *is_ready = job_succeeded(probe);
    job_stop(probe);
    return true;
}

static bool start_servers(Session *session, Arena *arena, Trials trials) {
    const Plan *plan = session->plan;
    double patience_s = fmin(plan->ready_timeout_s, plan->timeout_s);
    bool is_ready;
    EACH (Trial, trial, trials) {
        if (!ask_if_ready(session, arena, trial, now_s() + patience_s, &is_ready))
            return false;
        if (is_ready) // the load would go to a stranger, while an idle process was measured
            return ARM_FAIL(
                session, trial->arm->name, NULL,
                "the server seems ready before it has started; is another one running?");
        if (!prepare_main(session, arena, trial))
            return false;
    }
    EACH (const Trial, trial, trials)
        job_begin(trial->main);
    double began_s = now_s(), until_s = began_s + patience_s;
    EACH (const Trial, trial, trials) {
        is_ready = false;
        for (bool is_first = true; !is_ready; is_first = false) {
            if (now_s() > until_s)
                return fail_with_output(
                    session, arena, trial, trial->main,
                    format(arena, "the server was not ready after %g s%s", patience_s,
                           session->benchmark->ready ? "" : "; does it listen on $PROFSUM_PORT?"));
            double pause_s = fmin(READY_POLL_SHARE * (now_s() - began_s), LONGEST_READY_POLL_S);
            if (!supervisor_wait(&session->supervisor, is_first ? 0 : now_s() + pause_s) ||
                !check_servers(session, arena, trials, "before it was ready") ||
                !ask_if_ready(session, arena, trial, until_s, &is_ready))
                return false;
        }
    }
    return true;
}

static bool prepare_load(Session *session, Arena *arena, Trial *trial) {
    Strs settings = {0};
    JobSpec spec = helper_spec(session, arena, trial,
                               ask_for_percentiles(arena, session->benchmark->load, &settings));
    PUSH_ALL(arena, &spec.environment, settings);
    spec.output_path = file_of(arena, trial, "load.txt");
    spec.log_path = file_of(arena, trial, "load-stderr.log");
    Text list = {.arena = arena};
    Pids pids = list_descendants(arena, trial->main->keeper);
    EACH (const pid_t, pid, pids)
        text_add_item(&list, ",", format(arena, "%d", *pid));
    PUSH(arena, &spec.environment, format(arena, "PROFSUM_PIDS=%.*s", ARG(text_str(&list))));
    PUSH(arena, &spec.environment, S("LC_ALL=C"));
    trial->helper = job_prepare(&session->supervisor, &spec);
    return trial->helper != NULL;
}

static bool run_servers(Session *session, Arena *arena, Trials trials) {
    if (!start_servers(session, arena, trials) || !warm_up(session, arena, trials))
        return false;
    EACH (Trial, trial, trials)
        if (!prepare_load(session, arena, trial))
            return false;
    EACH (Trial, trial, trials)
        open_window(trial);
    EACH (const Trial, trial, trials)
        job_begin(trial->helper);
    if (!await_step(session, arena, trials, STEP_LOAD))
        return false;
    EACH (const Trial, trial, trials)
        job_stop(trial->main);
    EACH (const Trial, trial, trials)
        if (!job_await(&session->supervisor, trial->main, INFINITY))
            return false;
    return true;
}

static void warn_of_lost_children(Session *session) {
    Arena *arena = &session->arena;
    if (session->has_warned_of_lost_children)
        return;
    session->has_warned_of_lost_children = true;
    session_remark(session,
                   format(arena,
                          "warning: perf events are refused here, so a command that ignores "
                          "SIGCHLD has no CPU time: only they can count its children\n  | %.*s\n",
                          ARG(perf_refusal_advice(arena, session->machine.perf.refusal))));
}

static void conclude(Session *session, Trial *trial) {
    const JobResult *result = &trial->main->result;
    trial->rss_peak_bytes = result->rss_peak_bytes;
    trial->cpu_s = witnessed_cpu_s(&trial->witness, trial->cpu_s, result->loses_children);
    trial->elapsed.busy_s *= trial->cpu_s / result->cpu_s;
    session->samples_all_cpus |= result->leaves_its_cpus;
    if (isnan(trial->cpu_s))
        warn_of_lost_children(session);
    if (session->errand.purpose != PURPOSE_MEASURE || session->is_rehearsing)
        return;
    Workload *workload = session_workload(session);
    workload->cpu_s = fmax(workload->cpu_s, trial->cpu_s);
    if (!trial->is_solo || plan_schedule(session->plan) == SCHEDULE_TURNS) {
        workload->arms[trial->slot].cpu_s += trial->cpu_s;
        workload->arms[trial->slot].runs++;
    }
    workload->faults = fmax(workload->faults, result->faults);
    workload->switches = fmax(workload->switches, result->switches);
    workload->rss_peak_bytes = fmax(workload->rss_peak_bytes, result->rss_peak_bytes);
}

bool run_trials(Session *session, Arena *arena, Trials trials) {
    EACH (Trial, trial, trials)
        trial->witness.counter = -1;
    bool ok = session->benchmark->load ? run_servers(session, arena, trials)
                                       : run_programs(session, arena, trials);
    EACH (Trial, trial, trials) {
        if (ok)
            conclude(session, trial);
        witness_close(&trial->witness);
    }
    return ok;
}

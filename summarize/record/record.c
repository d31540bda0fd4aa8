#include "summarize/record/record.h"

#include "base/timestamp.h"
#include "summarize/record/profiler.h"
#include "summarize/record/round.h"
#include "summarize/record/stopping.h"
#include "summarize/record/workspace.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

// Without one of the usual names, the first arm is the baseline.
static Str unusual_baseline(ArmPlans arms) {
    EACH (const ArmPlan, arm, arms)
        if (is_usual_baseline(arm->name))
            return S("");
    return arms.len > 1 ? arms.items[0].name : S("");
}

static void date_arms(Session *session) {
    double now = (double)time(NULL);
    EACH (ArmPlan, arm, session->arms) {
        double committed = arm->commit.len ? commit_time(&session->arena, arm->commit) : NAN;
        arm->time = format_timestamp(&session->arena, isnan(committed) ? now : committed);
    }
}

static Str shared_settings(Session *session, const ExperimentOptions *judging) {
    const RecordOptions *options = session->options;
    struct utsname system = {0};
    struct timespec now;
    uname(&system);
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t id =
        hash_u64(id_pair((uint32_t)now.tv_sec, (uint32_t)now.tv_nsec)) ^ (uint64_t)getpid();
    double confidence_pct = judging->confidence_pct;
    if (isnan(confidence_pct) && options->runs == ROUNDS_UNTIL_DECIDED)
        confidence_pct = SEQUENTIAL_CONFIDENCE_PCT;
    Str baseline = unusual_baseline(session->arms);
    EACH (const ArmPlan, arm, session->arms)
        if (str_equal(arm->name, str(judging->baseline)))
            baseline = arm->name;
    bool shares_cpu = runs_together(options) && session->arms.len > 1;
    Text text = {.arena = &session->arena};
    text_printf(&text, "recording=%016" PRIx64 "\nschedule=%s\nhost=%s\ncpus=%zu\n", id,
                shares_cpu ? "together" : "turns", options->host ? options->host : system.nodename,
                session->machine.cpu_count);
    if (shares_cpu)
        text_printf(&text, "cpus_each=%zu\n", options->cpus_each);
    if (!isnan(session->machine.quota_cpus))
        text_printf(&text, "cpu_quota=%g\n", session->machine.quota_cpus);
    if (!isnan(confidence_pct))
        text_printf(&text, "confidence=%.10g\n", confidence_pct);
    if (baseline.len)
        text_printf(&text, "baseline=%s\n", baseline.data);
    return text_str(&text);
}

static bool find_profiler(Session *session, const RecordListener *listener) {
    Str problem = S("");
    if (session->options->skips_profile)
        return true;
    if (!probe_profiler(session, &problem))
        return false;
    if (!session->has_profiler)
        listener->on_remark(listener->context,
                            format(&session->arena,
                                   "warning: perf cannot record here, so only CPU time is counted, "
                                   "and no cause can be named\n%.*s",
                                   ARG(problem)));
    return true;
}

// Said after the first round, so that nobody waits for a verdict that cannot come.
static void warn_of_unread_load(const Analysis *analysis, const RecordListener *listener) {
    Analyses scenarios = scenarios_of(&analysis);
    size_t counted = 0;
    for (size_t i = 0; i < scenarios.len; i++) {
        bool has_requests = false;
        EACH (const Arm, arm, scenarios.items[i]->arms)
            has_requests |= measured(arm->means, &VALUES[VALUE_REQUESTS]) > 0;
        counted += has_requests;
    }
    if (counted == scenarios.len)
        return;
    listener->on_remark(listener->context,
                        S("warning: the load reports no requests, so there is no cost per request; "
                          "check its output, or give --requests N\n"));
}

// NULL if the captures have no such scenario.
static const Analysis *find_scenario(const Analysis *suite, Str name) {
    for (size_t i = 0; i < suite->scenarios.len; i++)
        if (str_equal(suite->scenarios.items[i]->scenario, name))
            return suite->scenarios.items[i];
    return NULL;
}

// Beside other captures, or under another --layout, a scenario's folder could pass for an arm's.
static bool check_layout(const Session *session, const Analysis *suite) {
    EACH (const ScenarioPlan, scenario, session->scenarios) {
        // A harness's benchmarks are scenarios too, whose names begin with their folder's.
        bool is_found = !scenario->name.len;
        for (size_t i = 0; i < suite->scenarios.len; i++)
            is_found |= str_starts(suite->scenarios.items[i]->scenario, scenario->name.data);
        if (!is_found)
            return FAIL_AT(
                session->error, str(session->options->out), 0,
                NAME
                " is not read back as a scenario; choose an --out that holds no other captures",
                ARG(scenario->name));
    }
    return true;
}

// Sets aside the scenarios that need no more rounds, and says whether the recording needs none.
static bool look(Session *session, const Analysis *suite) {
    bool are_all_decided = true;
    EACH (ScenarioPlan, scenario, session->scenarios) {
        const Analysis *own = find_scenario(suite, scenario->name);
        scenario->is_decided |= scenario->name.len && own && is_decided(own);
        are_all_decided &= scenario->is_decided;
    }
    return are_all_decided || is_decided(suite);
}

static size_t rounds_planned(const RecordOptions *options, size_t rounds) {
    if (options->runs != ROUNDS_UNTIL_DECIDED)
        return options->runs;
    do
        rounds++;
    while (rounds < MOST_ROUNDS && !is_look(rounds));
    return min_size(rounds, MOST_ROUNDS);
}

// The captures are judged after every round, to show progress and to meet a mistake early. Only a
// look may end the recording, since each chance to stop is also a chance to be wrong.
static bool record_rounds(Session *session, ExperimentOptions judging,
                          const RecordListener *listener) {
    const RecordOptions *options = session->options;
    bool is_open_ended = options->runs == ROUNDS_UNTIL_DECIDED;
    Str out = str(options->out);
    judging.roots = (Strs){&out, 1, 0};
    double started_s = now_s();
    for (bool is_over = false; !is_over;) {
        Experiment experiment = {0};
        bool ok = record_round(session) && experiment_run(&experiment, &judging, session->error) &&
                  check_layout(session, experiment.analysis) &&
                  supervisor_wait(&session->supervisor, 0);
        if (ok) {
            size_t rounds = session->rounds;
            if (rounds == 1 && options->load)
                warn_of_unread_load(experiment.analysis, listener);
            double spent_s = now_s() - started_s, round_s = spent_s / (double)rounds;
            // One round has no interval, so the time limit allows a second.
            bool is_out_of_time = rounds > 1 && spent_s + round_s > options->most_time_s;
            is_over = is_open_ended ? rounds == MOST_ROUNDS || is_out_of_time ||
                                          (is_look(rounds) && look(session, experiment.analysis))
                                    : rounds == options->runs;
            Progress progress = {.rounds = rounds,
                                 .analysis = experiment.analysis,
                                 .rounds_planned =
                                     is_over ? rounds : rounds_planned(options, rounds)};
            progress.left_s = round_s * (double)(progress.rounds_planned - rounds);
            if (is_open_ended)
                progress.left_s = fmax(fmin(progress.left_s, options->most_time_s - spent_s), 0);
            listener->on_round(listener->context, &progress);
            if (is_open_ended && is_out_of_time)
                listener->on_remark(listener->context,
                                    format(&session->arena,
                                           "the --max-time of %g s allows no more rounds\n",
                                           options->most_time_s));
        }
        experiment_free(&experiment);
        if (!ok)
            return false;
    }
    return true;
}

bool record(Arena *arena, const RecordOptions *options, const ExperimentOptions *judging,
            const RecordListener *listener, RecordEnding *ending, Error *error) {
    Session session = {.options = options, .error = error};
    Workspace workspace = {0};
    bool ok = supervisor_open(&session.supervisor, error) &&
              plan_arms(&session.arena, options, &session.arms, error) &&
              plan_scenarios(&session.arena, options, session.arms, &session.scenarios, error) &&
              check_experiment(judging, error) &&
              survey_machine(&session.machine, options->cpus_each, error) &&
              workspace_open(&workspace, &session);
    if (ok && options->build)
        listener->on_remark(listener->context, S("building\n"));
    if (ok) {
        date_arms(&session);
        session.settings = shared_settings(&session, judging);
    }
    ok = ok && build_arms(&session) && find_profiler(&session, listener) &&
         record_rounds(&session, *judging, listener);
    supervisor_stop_all(&session.supervisor);
    workspace_close(&workspace);
    *ending = (RecordEnding){.rounds = session.rounds,
                             .interruption = session.supervisor.interruption,
                             .log_tail = str_copy(arena, session.log_tail)};
    supervisor_close(&session.supervisor);
    arena_free(&session.arena);
    return ok;
}

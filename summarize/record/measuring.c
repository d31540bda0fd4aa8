#include "summarize/record/measuring.h"

#include "summarize/record/profiler.h"
#include "summarize/record/round.h"
#include "summarize/record/stopping.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

// Without one of the usual names, the first arm is the baseline.
static Str unusual_baseline(Checkouts arms) {
    EACH (const Checkout, arm, arms)
        if (is_usual_baseline(arm->name))
            return S("");
    return arms.len > 1 ? arms.items[0].name : S("");
}

static Str shared_settings(Session *session, const ExperimentOptions *judging) {
    const Plan *plan = session->plan;
    struct utsname system = {0};
    struct timespec now;
    uname(&system);
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t id =
        hash_u64(id_pair((uint32_t)now.tv_sec, (uint32_t)now.tv_nsec)) ^ (uint64_t)getpid();
    double confidence_pct = judging->confidence_pct;
    if (isnan(confidence_pct) && plan->runs == ROUNDS_UNTIL_DECIDED)
        confidence_pct = SEQUENTIAL_CONFIDENCE_PCT;
    Str baseline = unusual_baseline(session->arms);
    EACH (const Checkout, arm, session->arms)
        if (str_equal(arm->name, str(judging->baseline)))
            baseline = arm->name;
    bool shares_cpu = runs_together(plan) && session->arms.len > 1;
    Text text = {.arena = &session->arena};
    text_printf(&text, "recording=%016" PRIx64 "\nschedule=%s\nhost=%s\ncpus=%zu\n", id,
                shares_cpu ? "together" : "turns", plan->host ? plan->host : system.nodename,
                session->machine.cpu_count);
    if (shares_cpu)
        text_printf(&text, "cpus_each=%zu\n", plan->cpus_each);
    if (!isnan(session->machine.quota_cpus))
        text_printf(&text, "cpu_quota=%g\n", session->machine.quota_cpus);
    if (!isnan(confidence_pct))
        text_printf(&text, "confidence=%.10g\n", confidence_pct);
    if (baseline.len)
        text_printf(&text, "baseline=%s\n", baseline.data);
    return text_str(&text);
}

static bool find_profiler(Session *session) {
    Str problem = S("");
    if (session->plan->skips_profile)
        return true;
    if (!probe_profiler(session, &problem))
        return false;
    if (!session->has_profiler)
        session_remark(session,
                       format(&session->arena,
                              "warning: perf cannot record here, so only CPU time is counted, "
                              "and no cause can be named\n%.*s",
                              ARG(problem)));
    return true;
}

static bool has_load(const Plan *plan) {
    EACH (const BenchmarkPlan, benchmark, plan->benchmarks)
        if (benchmark->load)
            return true;
    return false;
}

// Said after the first round, so that nobody waits for a verdict that cannot come.
static void warn_of_unread_load(const Session *session, const Analysis *analysis) {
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
    session_remark(session,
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
    EACH (const BenchmarkPlan, benchmark, session->plan->benchmarks) {
        // A harness's benchmarks are scenarios too, whose names begin with their folder's.
        bool is_found = !benchmark->name.len;
        for (size_t i = 0; i < suite->scenarios.len; i++)
            is_found |= str_starts(suite->scenarios.items[i]->scenario, benchmark->name.data);
        if (!is_found)
            return FAIL_AT(
                session->error, str(session->plan->out), 0,
                NAME
                " is not read back as a scenario; choose an --out that holds no other captures",
                ARG(benchmark->name));
    }
    return true;
}

// Sets aside the benchmarks that need no more rounds, and says whether the recording needs none.
static bool look(const Plan *plan, const Analysis *suite, bool *is_set_aside) {
    bool are_all_decided = true;
    for (size_t i = 0; i < plan->benchmarks.len; i++) {
        Str name = plan->benchmarks.items[i].name;
        const Analysis *own = find_scenario(suite, name);
        is_set_aside[i] |= name.len && own && is_decided(own);
        are_all_decided &= is_set_aside[i];
    }
    return are_all_decided || is_decided(suite);
}

static size_t rounds_planned(const Plan *plan, size_t rounds) {
    if (plan->runs != ROUNDS_UNTIL_DECIDED)
        return plan->runs;
    do
        rounds++;
    while (rounds < MOST_ROUNDS && !is_look(rounds));
    return min_size(rounds, MOST_ROUNDS);
}

static void show_progress(const Session *session, const Analysis *analysis, double spent_s,
                          bool is_over) {
    const Plan *plan = session->plan;
    size_t rounds = session->rounds;
    Progress progress = {.rounds = rounds,
                         .analysis = analysis,
                         .rounds_planned = is_over ? rounds : rounds_planned(plan, rounds)};
    progress.left_s = spent_s / (double)rounds * (double)(progress.rounds_planned - rounds);
    if (plan->runs == ROUNDS_UNTIL_DECIDED)
        progress.left_s = fmax(fmin(progress.left_s, plan->most_time_s - spent_s), 0);
    session->listener->on_round(session->listener->context, &progress);
}

// Says whether the recording is over. Only a look may end it on its figures, since each chance to
// stop is also a chance to be wrong.
static bool conclude_round(Session *session, const Analysis *analysis, double spent_s,
                           bool *is_set_aside) {
    const Plan *plan = session->plan;
    size_t rounds = session->rounds;
    bool is_open_ended = plan->runs == ROUNDS_UNTIL_DECIDED;
    // One round has no interval, so the time limit allows a second.
    bool is_out_of_time =
        is_open_ended && rounds > 1 && spent_s + spent_s / (double)rounds > plan->most_time_s;
    bool is_over = is_open_ended ? rounds == MOST_ROUNDS || is_out_of_time ||
                                       (is_look(rounds) && look(plan, analysis, is_set_aside))
                                 : rounds == plan->runs;
    if (rounds == 1 && has_load(plan))
        warn_of_unread_load(session, analysis);
    show_progress(session, analysis, spent_s, is_over);
    if (is_out_of_time)
        session_remark(session,
                       format(&session->arena, "the --max-time of %g s allows no more rounds\n",
                              plan->most_time_s));
    return is_over;
}

// The captures are judged after every round, to show progress and to meet a mistake early.
bool measure_arms(Session *session, Experiment *experiment) {
    session->settings = shared_settings(session, &experiment->options);
    if (!find_profiler(session))
        return false;
    Str out = str(session->plan->out);
    bool *is_set_aside = NEW_ARRAY(&session->arena, bool, session->plan->benchmarks.len);
    double started_s = now_s();
    do {
        if (!record_round(session, is_set_aside) ||
            !experiment_run(experiment, (Strs){&out, 1, 0}, session->error) ||
            !check_layout(session, experiment->analysis) ||
            !supervisor_wait(&session->supervisor, 0))
            return false;
    } while (!conclude_round(session, experiment->analysis, now_s() - started_s, is_set_aside));
    return true;
}

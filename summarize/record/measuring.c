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

static Str new_id(Arena *arena) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return format(arena, "%016" PRIx64,
                  hash_u64(id_pair((uint32_t)now.tv_sec, (uint32_t)now.tv_nsec)) ^
                      (uint64_t)getpid());
}

static Str shared_settings(Session *session, const ExperimentOptions *judging) {
    const Plan *plan = session->plan;
    struct utsname system = {0};
    uname(&system);
    double confidence_pct = judging->confidence_pct;
    if (isnan(confidence_pct) && plan->runs == ROUNDS_UNTIL_DECIDED)
        confidence_pct = SEQUENTIAL_CONFIDENCE_PCT;
    Str baseline = unusual_baseline(session->arms);
    EACH (const Checkout, arm, session->arms)
        if (str_equal(arm->name, str(judging->baseline)))
            baseline = arm->name;
    bool shares_cpu = runs_together(plan) && session->arms.len > 1;
    Text text = {.arena = &session->arena};
    text_printf(&text, "recording=%s\n" FACT_OF_RECORD_VERSION "=" RECORD_VERSION "\n",
                session->id.data);
    text_printf(&text, "schedule=%s\nhost=%s\ncpus=%zu\n", shares_cpu ? "together" : "turns",
                plan->host ? plan->host : system.nodename, session->machine.cpu_count);
    if (shares_cpu)
        text_printf(&text, "cpus_each=%zu\n", plan->cpus_each);
    if (!isnan(session->machine.quota_cpus))
        text_printf(&text, "cpu_quota=%g\n", session->machine.quota_cpus);
    if (!isnan(confidence_pct))
        text_printf(&text, "confidence=%.10g\n", confidence_pct);
    if (plan->runs == ROUNDS_UNTIL_DECIDED)
        text_printf(&text, "most_rounds=%d\n", MOST_ROUNDS);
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
                              "warning: perf events are refused here, so there are no profiles, "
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

typedef struct {
    Session *session;
    Experiment *experiment;
    Tally *tallies; // by benchmark
    double started_s;
    double measuring_s; // of the time since then
} Recorder;

// The captures are judged after every round, to show progress and to meet a mistake early.
static bool judge(const Recorder *recorder) {
    Session *session = recorder->session;
    Str out = str(session->plan->out);
    return experiment_run(recorder->experiment, (Strs){&out, 1, 0}, session->error) &&
           supervisor_wait(&session->supervisor, 0);
}

static double time_left_s(const Recorder *recorder) {
    const Plan *plan = recorder->session->plan;
    return plan->runs == ROUNDS_UNTIL_DECIDED ? recorder->started_s + plan->most_time_s - now_s()
                                              : INFINITY;
}

static double round_s(const Recorder *recorder) {
    return recorder->measuring_s / (double)recorder->session->rounds;
}

// One round has no interval, so the time limit allows a second. It keeps room for one with
// profiles.
static bool is_out_of_time(const Recorder *recorder) {
    const Session *session = recorder->session;
    bool owes_profiles = false;
    for (size_t i = 0; i < session->plan->benchmarks.len; i++)
        owes_profiles |= session->has_profiler && !recorder->tallies[i].profiled;
    return session->rounds > 1 &&
           (owes_profiles ? 2 : 1) * round_s(recorder) > time_left_s(recorder);
}

static size_t rounds_planned(const Plan *plan, size_t rounds) {
    if (plan->runs != ROUNDS_UNTIL_DECIDED)
        return plan->runs;
    while (!is_look(rounds))
        rounds++;
    return rounds;
}

static void show_progress(const Recorder *recorder, size_t profiled_round) {
    const Session *session = recorder->session;
    Progress progress = {.rounds = session->rounds,
                         .analysis = recorder->experiment->analysis,
                         .rounds_planned = session->rounds,
                         .profiled_round = profiled_round};
    if (!profiled_round && !is_out_of_time(recorder))
        progress.rounds_planned = rounds_planned(session->plan, session->rounds);
    progress.left_s = fmin(round_s(recorder) * (double)(progress.rounds_planned - progress.rounds),
                           fmax(time_left_s(recorder), 0));
    session->listener->on_round(session->listener->context, &progress);
}

static bool measure_round(Recorder *recorder) {
    Session *session = recorder->session;
    double started_s = now_s();
    if (!record_round(session, recorder->tallies) || !judge(recorder))
        return false;
    recorder->measuring_s += now_s() - started_s;
    for (size_t i = 0; i < session->plan->benchmarks.len; i++)
        recorder->tallies[i].rounds += !recorder->tallies[i].is_set_aside;
    if (session->rounds == 1 && has_load(session->plan))
        warn_of_unread_load(session, recorder->experiment->analysis);
    show_progress(recorder, 0);
    return true;
}

static Needs needs_of(const Recorder *recorder, size_t benchmark) {
    const Tally *tally = &recorder->tallies[benchmark];
    return benchmark_needs(recorder->experiment->analysis,
                           recorder->session->plan->benchmarks.items[benchmark].name,
                           tally->profiled);
}

// Profiles a benchmark's rounds until it needs no more. The time limit allows the first.
static bool explain_benchmark(Recorder *recorder, size_t benchmark, bool is_last_look) {
    Session *session = recorder->session;
    Tally *tally = &recorder->tallies[benchmark];
    for (;;) {
        Needs needs = needs_of(recorder, benchmark);
        size_t wanted = needs.profiles_to_judge, before = tally->profiled;
        if (is_last_look || needs.is_decided)
            wanted = max_size(wanted, needs.profiles_to_explain);
        while (session->has_profiler && tally->profiled < min_size(wanted, tally->rounds) &&
               (!tally->profiled || round_s(recorder) < time_left_s(recorder))) {
            if (!explain_round(session, &session->plan->benchmarks.items[benchmark],
                               ++tally->profiled))
                return false;
            show_progress(recorder, tally->profiled);
        }
        if (tally->profiled == before)
            return true;
        if (!judge(recorder))
            return false;
    }
}

// Gates on profiles get theirs first, since those may decide the whole recording.
static bool explain(Recorder *recorder, bool is_last_look) {
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < recorder->session->plan->benchmarks.len; i++)
            if (!explain_benchmark(recorder, i, is_last_look))
                return false;
    return true;
}

// Sets aside the benchmarks that need no more rounds, and says whether that is all of them.
static bool set_aside(Recorder *recorder) {
    const Session *session = recorder->session;
    bool are_all_aside = true;
    for (size_t i = 0; i < session->plan->benchmarks.len; i++) {
        Needs needs = needs_of(recorder, i);
        bool needs_rounds = !needs.is_decided || (session->has_profiler && needs.lacks_cause);
        recorder->tallies[i].is_set_aside |= !needs_rounds;
        are_all_aside &= recorder->tallies[i].is_set_aside;
    }
    return are_all_aside;
}

// Only a look may end a recording on its figures, since each chance to stop is also a chance to be
// wrong.
static bool record_rounds(Recorder *recorder) {
    Session *session = recorder->session;
    const Plan *plan = session->plan;
    bool is_open_ended = plan->runs == ROUNDS_UNTIL_DECIDED;
    for (;;) {
        if (!measure_round(recorder))
            return false;
        if (session->rounds == (is_open_ended ? MOST_ROUNDS : plan->runs))
            break;
        if (is_open_ended && is_look(session->rounds)) {
            if (!explain(recorder, false))
                return false;
            if (set_aside(recorder))
                break;
        }
        if (is_out_of_time(recorder)) {
            session_remark(session,
                           format(&session->arena, "the --max-time of %g s allows no more rounds\n",
                                  plan->most_time_s));
            break;
        }
    }
    return explain(recorder, true);
}

bool measure_arms(Session *session, Experiment *experiment) {
    session->id = new_id(&session->arena);
    session->settings = shared_settings(session, &experiment->options);
    if (!find_profiler(session))
        return false;
    Recorder recorder = {.session = session,
                         .experiment = experiment,
                         .tallies =
                             NEW_ARRAY(&session->arena, Tally, session->plan->benchmarks.len),
                         .started_s = now_s()};
    return record_rounds(&recorder);
}

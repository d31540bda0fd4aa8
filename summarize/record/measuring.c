#include "summarize/record/measuring.h"

#include "base/file.h"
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

// A file of the rules in which the arms differ, or a project's file that the change removes; else
// empty.
static Str edited_rules(Session *session) {
    const Trees *trees = &session->trees;
    Str path;
    EACH (const Str, loaded, session->rules->loaded)
        if (session->top.len && path_within(*loaded, session->top, &path) &&
            is_interned(&trees->changed, path))
            return path;
    path = path_join(&session->arena, trees->prefix, S(PROJECT_FILE));
    return is_interned(&trees->changed, path) && path_kind(PROJECT_FILE) == PATH_MISSING ? path
                                                                                         : S("");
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
    Text text = {.arena = &session->arena};
    text_printf(&text, "recording=%s\n" FACT_OF_RECORD_VERSION "=" RECORD_VERSION "\n",
                session->id.data);
    text_printf(&text, "host=%s\ncpus=%zu\n", plan->host ? plan->host : system.nodename,
                session->machine.cpu_count);
    Str edited = edited_rules(session);
    if (edited.len)
        text_printf(&text, "edited_rules=\"%.*s\"\n", ARG(printable(&session->arena, edited)));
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

static void show_progress(const Recorder *recorder, size_t profiled_round) {
    const Session *session = recorder->session;
    Progress progress = {.rounds = session->rounds,
                         .analysis = recorder->experiment->analysis,
                         .rounds_planned = session->plan->runs,
                         .profiled_round = profiled_round};
    if (profiled_round || session->plan->runs == ROUNDS_UNTIL_DECIDED)
        progress.rounds_planned = session->rounds;
    progress.left_s = round_s(recorder) * (double)(progress.rounds_planned - progress.rounds);
    session->listener->on_round(session->listener->context, &progress);
}

static Needs needs_of(const Recorder *recorder, size_t benchmark) {
    return benchmark_needs(recorder->experiment->analysis,
                           recorder->session->plan->benchmarks.items[benchmark].name,
                           &recorder->tallies[benchmark]);
}

// With a fixed number of rounds, intervals do not allow for stopping on a good figure.
static void count_round(Recorder *recorder, size_t benchmark) {
    const Plan *plan = recorder->session->plan;
    Tally *tally = &recorder->tallies[benchmark];
    tally->rounds++;
    tally->solo_rounds += !tally->skips_solo;
    tally->skips_solo =
        plan->runs == ROUNDS_UNTIL_DECIDED && !needs_of(recorder, benchmark).lacks_solo;
}

static bool measure_round(Recorder *recorder) {
    Session *session = recorder->session;
    double started_s = now_s();
    if (!record_round(session, recorder->tallies) || !judge(recorder))
        return false;
    recorder->measuring_s += now_s() - started_s;
    for (size_t i = 0; i < session->plan->benchmarks.len; i++)
        if (!recorder->tallies[i].is_set_aside)
            count_round(recorder, i);
    if (session->rounds == 1 && has_load(session->plan))
        warn_of_unread_load(session, recorder->experiment->analysis);
    show_progress(recorder, 0);
    return true;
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

static bool explain(Recorder *recorder, bool is_last_look) {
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

static bool record_rounds(Recorder *recorder) {
    Session *session = recorder->session;
    const Plan *plan = session->plan;
    bool is_open_ended = plan->runs == ROUNDS_UNTIL_DECIDED;
    for (;;) {
        if (!measure_round(recorder))
            return false;
        if (session->rounds == (is_open_ended ? MOST_ROUNDS : plan->runs))
            break;
        if (is_open_ended && session->rounds >= FEWEST_ROUNDS) {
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

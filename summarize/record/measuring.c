#include "summarize/record/measuring.h"

#include "base/file.h"
#include "summarize/record/explaining.h"
#include "summarize/record/profiler.h"
#include "summarize/record/round.h"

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

// One round has no interval, so the time limit allows a second. It keeps room for one with
// profiles.
static bool is_out_of_time(const Recorder *recorder) {
    const Session *session = recorder->session;
    bool owes_profiles = false;
    for (size_t i = 0; i < session->plan->benchmarks.len; i++)
        owes_profiles |= session->has_profiler && !recorder->tallies[i].profiled;
    return session->rounds > 1 &&
           (owes_profiles ? 2 : 1) * recorder_round_s(recorder) > recorder_time_left_s(recorder);
}

// A fixed number of rounds all have solo runs, since their intervals do not allow for stopping on a
// good figure.
static void count_round(Recorder *recorder, size_t benchmark) {
    const Plan *plan = recorder->session->plan;
    Tally *tally = &recorder->tallies[benchmark];
    tally->rounds++;
    tally->solo_rounds += !tally->skips_solo;
    tally->skips_solo =
        plan->runs == ROUNDS_UNTIL_DECIDED && !recorder_needs(recorder, benchmark).lacks_solo;
}

// The captures are judged after every round, to show progress and to meet a mistake early.
static bool measure_round(Recorder *recorder) {
    Session *session = recorder->session;
    double started_s = now_s();
    if (!record_round(session, recorder->tallies) || !recorder_judge(recorder))
        return false;
    recorder->measuring_s += now_s() - started_s;
    for (size_t i = 0; i < session->plan->benchmarks.len; i++)
        if (!recorder->tallies[i].is_set_aside)
            count_round(recorder, i);
    if (session->rounds == 1 && has_load(session->plan))
        warn_of_unread_load(session, recorder->experiment->analysis);
    recorder_show_progress(recorder, 0, RESOURCE_OTHER);
    return true;
}

// Sets aside the benchmarks that need no more rounds, and says whether that is all of them.
static bool set_aside(Recorder *recorder) {
    const Session *session = recorder->session;
    bool are_all_aside = true;
    for (size_t i = 0; i < session->plan->benchmarks.len; i++) {
        recorder->tallies[i].is_set_aside |= recorder_needs(recorder, i).is_decided;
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
            if (!explain_benchmarks(recorder, false))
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
    return explain_benchmarks(recorder, true);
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

#include "summarize/record/round.h"

#include "base/file.h"
#include "summarize/record/janitor.h"
#include "summarize/record/percentiles.h"
#include "summarize/record/profiler.h"
#include "summarize/record/running.h"
#include "summarize/record/saved_run.h"

#include <math.h>

// What of an arm's own is on a new process's stack, and so shifts the addresses below it.
static size_t own_bytes(const Session *session, size_t slot) {
    const Checkout *arm = &session->arms.items[slot];
    return arm->name.len + session->benchmark->run.items[slot].len + arm->directory.len;
}

static Strs environment_of(const Session *session, Arena *arena, const Trial *trial) {
    size_t most_bytes = 0;
    for (size_t slot = 0; slot < session->arms.len; slot++)
        most_bytes = max_size(most_bytes, own_bytes(session, slot));
    Strs settings = {0};
    PUSH(arena, &settings, format(arena, "PROFSUM_ARM=%s", trial->arm->name.data));
    PUSH(arena, &settings, format(arena, "PROFSUM_ROUND=%zu", session->round));
    PUSH(arena, &settings, format(arena, "PROFSUM_RUN=%s", trial->folder.data));
    size_t padding = most_bytes - own_bytes(session, trial->slot) + trial->layout.stack_bytes;
    PUSH(arena, &settings, format(arena, "PROFSUM_PADDING=%*s", (int)padding, ""));
    PUSH(arena, &settings, format(arena, "PWD=%s", trial->arm->directory.data));
    if (trial->benchmark->name.len)
        PUSH(arena, &settings, format(arena, "PROFSUM_SCENARIO=%s", trial->benchmark->name.data));
    if (trial->port)
        PUSH(arena, &settings, format(arena, "PROFSUM_PORT=%u", trial->port));
    if (!isnan(trial->benchmark->requests))
        PUSH(arena, &settings, format(arena, "PROFSUM_REQUESTS=%.15g", trial->benchmark->requests));
    return settings;
}

// Every second round takes the arms in reverse, so that neither drift nor starting first favours
// any.
static bool plan_trials(Session *session, Arena *arena, Trials trials) {
    size_t count = trials.len,
           benchmark = (size_t)(session->benchmark - session->plan->benchmarks.items);
    size_t first_folder = (2 * benchmark + session->errand.is_solo) * count;
    Ids ports = {0};
    session->layouts++;
    for (size_t i = 0; i < count; i++) {
        size_t slot = session->round % 2 ? i : count - 1 - i;
        Trial *trial = &trials.items[i];
        *trial =
            (Trial){.arm = &session->arms.items[slot],
                    .benchmark = session->benchmark,
                    .slot = slot,
                    .is_solo = session->errand.is_solo,
                    .folder = format(arena, "%s/%04zu", session->staging.data, first_folder + slot),
                    .cpu_s = NAN,
                    .wall_s = NAN,
                    .rss_peak_bytes = NAN,
                    .elapsed = ELAPSED_UNKNOWN};
        if (!trial->is_solo)
            trial->layout = draw_layout(hash_str(session->id) + session->layouts);
        if (trial->benchmark->load && !find_free_port(ports, &trial->port, session->error))
            return false;
        PUSH(arena, &ports, trial->port);
        trial->environment = environment_of(session, arena, trial);
        if (!make_directories(trial->folder, session->error))
            return false;
    }
    return true;
}

static bool run_benchmark(Session *session, Arena *arena, Trials trials) {
    bool ok = plan_trials(session, arena, trials);
    size_t at_once = session->errand.is_solo ? 1 : trials.len;
    for (size_t first = 0; ok && first < trials.len; first += at_once)
        ok = run_trials(session, arena, (Trials){trials.items + first, at_once});
    supervisor_stop_all(&session->supervisor);
    return ok;
}

// Adds a run of each arm to `trials`.
static bool measure_benchmark(Session *session, Arena *arena, Trials *trials, bool is_solo) {
    Trials own = {trials->items + trials->len, session->arms.len};
    trials->len += own.len;
    session->errand = (Errand){PURPOSE_MEASURE, .is_solo = is_solo};
    return run_benchmark(session, arena, own) &&
           (session->rounds || !session->benchmark->load ||
            check_percentiles(session, arena, own.items[0].folder));
}

bool record_round(Session *session, const Tally *tallies) {
    const Plan *plan = session->plan;
    Schedule schedule = plan_schedule(plan);
    Arena arena = {0};
    Trials trials = {.items =
                         NEW_ARRAY(&arena, Trial, 2 * plan->benchmarks.len * session->arms.len)};
    session->round = session->rounds + 1;
    bool ok = true;
    for (size_t i = 0; ok && i < plan->benchmarks.len; i++) {
        if (tallies[i].is_set_aside)
            continue;
        session->benchmark = &plan->benchmarks.items[i];
        ok = measure_benchmark(session, &arena, &trials, schedule == SCHEDULE_TURNS);
        if (ok && schedule == SCHEDULE_BOTH && !tallies[i].skips_solo && !session->is_rehearsing)
            ok = measure_benchmark(session, &arena, &trials, true);
    }
    ok = ok && (session->is_rehearsing || save_round(session, &arena, trials));
    if (!ok)
        keep_failure(session, &arena);
    arena_free(&arena);
    return ok;
}

static Trials new_trials(const Session *session, Arena *arena) {
    return (Trials){NEW_ARRAY(arena, Trial, session->arms.len), session->arms.len};
}

static void remove_folders(Trials trials) {
    EACH (const Trial, trial, trials)
        if (trial->folder.len)
            remove_tree(trial->folder.data);
}

static bool run_for_profiles(Session *session, Arena *arena, size_t earlier) {
    Trials trials = new_trials(session, arena);
    bool ok =
        run_benchmark(session, arena, trials) && profiler_save(session, arena, trials, earlier);
    remove_folders(trials);
    return ok;
}

// Takes the session's failure for a warning, so that the recording can go on.
static void warn_instead(Session *session, Arena *arena, const char *consequence) {
    session_remark(session,
                   format(arena, "warning: %s: %.*s\n%.*s", consequence,
                          ARG(printable(arena, session->error->message)), ARG(session->log_tail)));
    error_free(session->error);
    session->failed_arm = session->log_tail = S("");
}

// What names a runtime's code can also break it. A command that fails without that has failed.
bool explain_round(Session *session, Resource resource, size_t round, size_t earlier) {
    Arena arena = {0};
    Schedule schedule = plan_schedule(session->plan);
    bool is_measured_solo =
        resource == RESOURCE_THREAD_WAITS || resource == RESOURCE_TOUCHED_MEMORY;
    session->round = round;
    session->errand = (Errand){PURPOSE_PROFILE, resource,
                               .is_solo = is_measured_solo ? schedule != SCHEDULE_TOGETHER
                                                           : schedule == SCHEDULE_TURNS};
    bool ok = run_for_profiles(session, &arena, earlier);
    if (!ok && session->failed_arm.len && !session->skips_runtime_settings) {
        warn_instead(session, &arena,
                     "a run failed under the settings that name a runtime's functions, so profiles "
                     "go without those");
        session->skips_runtime_settings = true;
        ok = resource == RESOURCE_SCRIPT_CPU_TIME || run_for_profiles(session, &arena, earlier);
    }
    if (!ok && !session->failed_arm.len && !session->supervisor.interruption) {
        warn_instead(session, &arena, "no more profiles are taken");
        session->has_profiler = false;
        ok = true;
    }
    if (!ok)
        keep_failure(session, &arena);
    arena_free(&arena);
    return ok;
}

bool run_wrapped(Session *session, Strs wrapper, bool *has_succeeded) {
    SCRATCH(arena);
    Trials trials = new_trials(session, &arena);
    session->errand = (Errand){PURPOSE_COUNT_WORK, .wrapper = wrapper};
    *has_succeeded = run_benchmark(session, &arena, trials);
    remove_folders(trials);
    if (*has_succeeded || session->supervisor.interruption)
        return *has_succeeded;
    warn_instead(session, &arena,
                 format(&arena, "%s cannot run the benchmark", wrapper.items[0].data).data);
    return true;
}

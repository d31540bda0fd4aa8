#include "summarize/record/round.h"

#include "base/file.h"
#include "summarize/capture/load.h"
#include "summarize/record/trial.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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
    PUSH(arena, &settings, format(arena, "PROFSUM_RUN=%s", trial->folder.data));
    PUSH(arena, &settings,
         format(arena, "PROFSUM_PADDING=%*s", (int)(most_bytes - own_bytes(session, trial->slot)),
                ""));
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
    Ids ports = {0};
    for (size_t i = 0; i < count; i++) {
        size_t slot = session->rounds % 2 ? count - 1 - i : i;
        Trial *trial = &trials.items[i];
        *trial = (Trial){
            .arm = &session->arms.items[slot],
            .benchmark = session->benchmark,
            .slot = slot,
            .is_explaining = true,
            .folder = format(arena, "%s/%04zu", session->staging.data, benchmark * count + slot),
            .cpu_s = NAN,
            .wall_s = NAN,
            .rss_peak_bytes = NAN};
        if (trial->benchmark->load && !find_free_port(ports, &trial->port, session->error))
            return false;
        PUSH(arena, &ports, trial->port);
        trial->environment = environment_of(session, arena, trial);
        if (!make_directories(trial->folder, session->error))
            return false;
    }
    return true;
}

// Leaves no empty log, and no load.txt that is not a load's report, which would be an error to
// read. True if the load's report is one that profsum reads, and counts the requests.
static bool tidy_logs(Arena *arena, const Trial *trial) {
    static const char *const logs[] = {"stdout.log", "stderr.log", "load-stderr.log", "load.txt"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        const char *path = path_join(arena, trial->folder, str(logs[i])).data;
        struct stat status;
        if (stat(path, &status) == 0 && status.st_size == 0)
            unlink(path);
    }
    const char *report = path_join(arena, trial->folder, S("load.txt")).data;
    const Format *format = sniff_file(report);
    if (!format || format->kind.role == ROLE_SHEET)
        (void)rename(report, path_join(arena, trial->folder, S("load.log")).data);
    if (!format || format->kind.role != ROLE_LOAD)
        return false;
    Loaded loaded;
    // Judging the round reports any error in it.
    bool is_read = load_file(arena, report, &(LoadOptions){0}, &loaded, NULL);
    return is_read && !isnan(loaded.input.values.of[VALUE_REQUESTS]);
}

// A command may have written a capture.txt of its own, with its number of requests. That is kept.
static bool describe_run(const Session *session, Arena *arena, const Trial *trial) {
    const char *path = path_join(arena, trial->folder, S("capture.txt")).data;
    Str own = read_small_file(arena, path);
    double requests = trial->benchmark->requests;
    if (tidy_logs(arena, trial) || str_has(own, "requests"))
        requests = NAN;
    else if (!trial->port && isnan(requests))
        requests = 1;
    const struct {
        const char *key;
        double value;
    } figures[] = {{"cpu_s", trial->cpu_s},
                   {"requests", requests},
                   {"wall_s", trial->wall_s},
                   {"rss_peak_bytes", trial->rss_peak_bytes}};
    Text text = {.arena = arena};
    if (own.len)
        text_add_char(&text, '\n');
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!isnan(figures[i].value))
            text_printf(&text, "%s=%.12g\n", figures[i].key, fmax(figures[i].value, 0));
    if (trial->arm->commit.len)
        text_printf(&text, "commit=%s\n", trial->arm->commit.data);
    text_printf(&text, "time=%s\n", trial->arm->time.data);
    text_add(&text, session->settings);
    return file_append(path, text_str(&text), session->error);
}

static Str run_folder(const Session *session, Arena *arena, const BenchmarkPlan *benchmark,
                      Str arm) {
    return format(arena, "%s/run-%zu", arm_folder(arena, session->plan, benchmark, arm).data,
                  session->rounds + 1);
}

static bool save_round(Session *session, Arena *arena, Trials trials) {
    EACH (const Trial, trial, trials)
        if (!describe_run(session, arena, trial) ||
            !make_directories(
                path_parent(run_folder(session, arena, trial->benchmark, trial->arm->name)),
                session->error))
            return false;
    EACH (const Trial, trial, trials) {
        Str folder = run_folder(session, arena, trial->benchmark, trial->arm->name);
        if (rename(trial->folder.data, folder.data) != 0)
            return FAIL_AT(session->error, folder, 0, "cannot save the run: %s", strerror(errno));
    }
    session->rounds++;
    return true;
}

// Beside finished rounds, a failed run stays as a folder with only its log, so that a later report
// on those rounds knows of it and does not pass.
static void keep_failure(const Session *session, Arena *arena) {
    if (!session->rounds || !session->failed_arm.len)
        return;
    Str folder = run_folder(session, arena, session->benchmark, session->failed_arm);
    Str text =
        format(arena, "%.*s%.*s", ARG(error_line(arena, session->error)), ARG(session->log_tail));
    if (make_directories(folder, NULL))
        file_append(path_join(arena, folder, S("failure.log")).data, text, NULL);
}

static bool run_benchmark(Session *session, Arena *arena, Trials trials) {
    bool ok = plan_trials(session, arena, trials);
    size_t at_once = runs_together(session->plan) ? trials.len : 1;
    for (size_t first = 0; ok && first < trials.len; first += at_once)
        ok = run_trials(session, arena, (Trials){trials.items + first, at_once});
    supervisor_stop_all(&session->supervisor);
    return ok;
}

bool record_round(Session *session, const bool *is_set_aside) {
    const Plan *plan = session->plan;
    Arena arena = {0};
    size_t arms = session->arms.len;
    Trials trials = {.items = NEW_ARRAY(&arena, Trial, plan->benchmarks.len * arms)};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->benchmarks.len; i++) {
        if (is_set_aside[i])
            continue;
        session->benchmark = &plan->benchmarks.items[i];
        ok = run_benchmark(session, &arena, (Trials){trials.items + trials.len, arms});
        trials.len += arms;
    }
    ok = ok && save_round(session, &arena, trials);
    if (!ok)
        keep_failure(session, &arena);
    arena_free(&arena);
    return ok;
}

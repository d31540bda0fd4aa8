#include "summarize/record/saved_run.h"

#include "base/file.h"
#include "summarize/capture/manifest.h"
#include "summarize/capture/walk.h"
#include "summarize/record/output.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_folder(Session *session, Str folder, const char *problem) {
    return FAIL(session->error, "%s %s; remove it or choose another --out", folder.data, problem);
}

bool claim_folder(Session *session) {
    Arena *arena = &session->arena;
    const Plan *plan = session->plan;
    struct stat status;
    EACH (const BenchmarkPlan, benchmark, plan->benchmarks)
        EACH (const ArmPlan, arm, plan->arms)
            if (lstat(arm_folder(arena, plan, benchmark, arm->name).data, &status) == 0)
                return refuse_folder(session, arm_folder(arena, plan, benchmark, arm->name),
                                     "already exists");
    Listing listing;
    if (!list_by_kind(arena, plan->out, &listing, NULL))
        return true;
    EACH (const Str, name, listing.directories)
        if (holds_captures(path_join(arena, str(plan->out), *name)))
            return refuse_folder(session, path_join(arena, str(plan->out), *name),
                                 "holds earlier captures");
    // The arms that these list are gone.
    Strs manifests = manifests_in(arena, str(plan->out));
    EACH (const Str, path, manifests)
        unlink(path->data);
    return true;
}

static bool save_manifest(const Session *session, Arena *arena) {
    const Plan *plan = session->plan;
    Manifest manifest = {0};
    EACH (const ArmPlan, arm, plan->arms)
        PUSH(arena, &manifest.arms, arm->name);
    EACH (const BenchmarkPlan, benchmark, plan->benchmarks)
        if (benchmark->name.len)
            PUSH(arena, &manifest.scenarios, benchmark->name);
    return write_manifest(arena, str(plan->out), session->id, manifest, session->error);
}

// A command may have written a capture.txt of its own, with its number of requests. That is kept.
static bool describe_run(const Session *session, Arena *arena, const Trial *trial) {
    const char *path = path_join(arena, trial->folder, S("capture.txt")).data;
    Str own = read_small_file(arena, path);
    double requests = trial->benchmark->requests;
    if (load_counts_requests(arena, trial) || str_has(own, "requests"))
        requests = NAN;
    else if (!trial->port && isnan(requests))
        requests = 1;
    const struct {
        const char *key;
        double value;
    } figures[] = {{"cpu_s", trial->cpu_s},
                   {"requests", requests},
                   {"wall_s", trial->wall_s},
                   {"busy_s", trial->elapsed.busy_s},
                   {"wait_s", trial->elapsed.wait_s},
                   {"overlap", trial->elapsed.overlap},
                   {"rss_peak_bytes", trial->rss_peak_bytes}};
    Text text = {.arena = arena};
    if (own.len)
        text_add_char(&text, '\n');
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!isnan(figures[i].value))
            text_printf(&text, "%s=%.12g\n", figures[i].key, fmax(figures[i].value, 0));
    if (session->plan->against)
        text_printf(&text, "output_hash=%016" PRIx64 "\n", hash_output(session, arena, trial));
    if (trial->arm->commit.len)
        text_printf(&text, "commit=%s\n", trial->arm->commit.data);
    text_printf(&text, "time=%s\n", trial->arm->time.data);
    if (trial->is_solo || session->arms.len == 1)
        text_add(&text, S("schedule=turns\n"));
    else
        text_printf(&text, "schedule=%s\ncpus_each=%zu\n", session->plan->schedule,
                    session->plan->cpus_each);
    text_add(&text, session->settings);
    return file_append(path, text_str(&text), session->error);
}

static Str run_folder(const Session *session, Arena *arena, const BenchmarkPlan *benchmark, Str arm,
                      size_t round) {
    return format(arena, "%s/run-%zu", arm_folder(arena, session->plan, benchmark, arm).data,
                  round);
}

Str saved_folder(const Session *session, Arena *arena, const Trial *trial) {
    return run_folder(session, arena, trial->benchmark, trial->arm->name, session->round);
}

// The shared run whose folder is to hold this one's; NULL if it has a folder of its own.
static const Trial *host_of(Trials trials, const Trial *solo) {
    EACH (const Trial, trial, trials)
        if (solo->is_solo && !trial->is_solo && trial->benchmark == solo->benchmark &&
            trial->arm == solo->arm)
            return trial;
    return NULL;
}

static bool move_run(Session *session, const Trial *trial, Str folder) {
    return rename(trial->folder.data, folder.data) == 0 ||
           FAIL_AT(session->error, folder, 0, "cannot save the run: %s", strerror(errno));
}

bool save_round(Session *session, Arena *arena, Trials trials) {
    EACH (const Trial, trial, trials)
        if (!sort_output(arena, trial, session->error) || !describe_run(session, arena, trial) ||
            !make_directories(path_parent(saved_folder(session, arena, trial)), session->error))
            return false;
    if (!session->rounds && !save_manifest(session, arena))
        return false;
    EACH (const Trial, trial, trials) {
        const Trial *host = host_of(trials, trial);
        if (host && !move_run(session, trial, path_join(arena, host->folder, S(SOLO_FOLDER))))
            return false;
    }
    EACH (const Trial, trial, trials)
        if (!host_of(trials, trial) &&
            !move_run(session, trial, saved_folder(session, arena, trial)))
            return false;
    session->rounds++;
    return true;
}

// The file is replaced, so that its folder shows the change.
bool add_to_first_run(Session *session, Arena *arena, const Checkout *arm, Str settings) {
    Str path = path_join(arena, run_folder(session, arena, session->benchmark, arm->name, 1),
                         S("capture.txt"));
    FileContent file = {path.data, format(arena, "%.*s%.*s", ARG(read_small_file(arena, path.data)),
                                          ARG(settings))};
    return files_write((FileContents){.items = &file, .len = 1}, (FileContents){0}, session->error);
}

void keep_failure(const Session *session, Arena *arena) {
    if (!session->rounds || !session->failed_arm.len)
        return;
    Str folder =
        run_folder(session, arena, session->benchmark, session->failed_arm, session->rounds + 1);
    Str text =
        format(arena, "%.*s%.*s", ARG(error_line(arena, session->error)), ARG(session->log_tail));
    if (make_directories(folder, NULL))
        file_append(path_join(arena, folder, S("failure.log")).data, text, NULL);
}

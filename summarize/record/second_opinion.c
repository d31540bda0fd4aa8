#include "summarize/record/second_opinion.h"

#include "base/file.h"
#include "summarize/capture/load.h"
#include "summarize/record/janitor.h"
#include "summarize/record/round.h"
#include "summarize/record/saved_run.h"

#include <math.h>

// How many times as long a program takes under Cachegrind, at most, with its simulations.
#define SLOWDOWN 60.0
// A count is only a model of time, so its rise counts this many times.
#define CAUTION 2.0

// A kind of work, and the most that one event of it is taken to cost. Misses of instructions are
// left out, since moving code is what changes them.
static const struct {
    const char *events[2];
    double most_ns;
} WORK[] = {
    {{"Ir"}, INFINITY}, {{"D1mr", "D1mw"}, 10}, {{"DLmr", "DLmw"}, 150}, {{"Bcm", "Bim"}, 10}};

typedef struct {
    double of[COUNT_OF(WORK)];
} Counts;

static Str counts_folder(Session *session, Arena *arena) {
    return path_join(arena, session->scratch, S("counts"));
}

// Adds up an arm's processes. Its instructions are 0 if a file cannot be read.
static Counts read_counts(Session *session, const Checkout *arm) {
    SCRATCH(scratch);
    Counts counts = {0};
    Str folder = counts_folder(session, &scratch);
    Listing listing = {0};
    list_by_kind(&scratch, folder.data, &listing, NULL);
    EACH (const Str, name, listing.files) {
        Loaded loaded;
        if (!str_starts(*name, format(&scratch, "%s.", arm->name.data).data))
            continue;
        if (!load_file(&scratch, path_join(&scratch, folder, *name).data, &(LoadOptions){0},
                       &loaded, NULL) ||
            !loaded.input.profile)
            return (Counts){0};
        for (size_t kind = 0; kind < COUNT_OF(WORK); kind++) {
            for (size_t i = 0; i < COUNT_OF(WORK[kind].events) && WORK[kind].events[i]; i++) {
                const Metric *metric =
                    profile_find_metric(loaded.input.profile, str(WORK[kind].events[i]));
                counts.of[kind] += metric ? metric_total(metric) : 0;
            }
        }
    }
    return counts;
}

// A count cannot have raised the time by more than it rose itself, or than its new events cost.
static double worst_rise_pct(Counts before, Counts after, double cpu_s) {
    double worst = before.of[0] > 0 && after.of[0] > 0 ? 0 : NAN;
    for (size_t kind = 0; !isnan(worst) && kind < COUNT_OF(WORK); kind++) {
        double more = after.of[kind] - before.of[kind];
        if (more > 0)
            worst = fmax(worst,
                         fmin(more / before.of[kind], more * WORK[kind].most_ns / (cpu_s * 1e9)));
    }
    return 100 * CAUTION * worst;
}

static bool count_work(Session *session, bool simulates, double *rise_pct) {
    SCRATCH(scratch);
    Str folder = counts_folder(session, &scratch);
    Text escaped = {.arena = &scratch};
    text_add_replacing(&escaped, folder, "%", "%%");
    Str words[] = {S("valgrind"),
                   S("--tool=cachegrind"),
                   S("--trace-children=yes"),
                   S("--vgdb=no"),
                   S("--quiet"),
                   simulates ? S("--cache-sim=yes") : S("--cache-sim=no"),
                   simulates ? S("--branch-sim=yes") : S("--branch-sim=no"),
                   format(&scratch, "--cachegrind-out-file=%.*s/%%q{PROFSUM_ARM}.%%p",
                          ARG(text_str(&escaped)))};
    bool has_succeeded;
    if (!make_directories(folder, session->error) ||
        !run_wrapped(session, (Strs){words, COUNT_OF(words)}, &has_succeeded))
        return false;
    *rise_pct = has_succeeded ? worst_rise_pct(read_counts(session, &session->arms.items[0]),
                                               read_counts(session, &session->arms.items[1]),
                                               session_workload(session)->cpu_s)
                              : NAN;
    remove_tree(folder.data);
    return true;
}

// Most rises show in the instructions, which take a quarter of the time to count.
static bool count_all_work(Session *session, double room_pct, double *rise_pct) {
    session_remark(session, S("the rise lies in unchanged machine code; counting its work\n"));
    return count_work(session, false, rise_pct) &&
           (!(*rise_pct <= room_pct) || count_work(session, true, rise_pct));
}

bool ask_second_opinion(Session *session, double limit_pct, double time_left_s, bool *is_given) {
    const Workload *workload = session_workload(session);
    if (!session->plan->against || session->benchmark->load)
        return true;
    double changed_pct =
        rise_in_changed_code_pct((BuiltArm){session->trees.arms[0].top, &workload->arms[0].code},
                                 (BuiltArm){session->trees.arms[1].top, &workload->arms[1].code});
    if (!(changed_pct <= limit_pct))
        return true;
    *is_given = true;
    double counted_pct = NAN;
    if (SLOWDOWN * workload->cpu_s < time_left_s &&
        !count_all_work(session, limit_pct - changed_pct, &counted_pct))
        return false;
    if (changed_pct + counted_pct > limit_pct)
        return true;
    SCRATCH(scratch);
    Text facts = {.arena = &scratch};
    text_printf(&facts, FACT_OF_CHANGED_CODE "=%.4f\n", changed_pct);
    if (!isnan(counted_pct))
        text_printf(&facts, FACT_OF_COUNTED_WORK "=%.4f\n", counted_pct);
    return add_to_first_run(session, &scratch, &session->arms.items[1], text_str(&facts));
}

// profsum check: a recording with the defaults that a pull request wants.
#include "base/git.h"
#include "summarize/cli/recording.h"
#include "summarize/record/janitor.h"

#include <time.h>
#include <unistd.h>

enum { RECORDINGS_KEPT = 5 };

static bool find_default_branch(Arena *arena, const char **branch, Error *error) {
    static const char *const names[] = {"origin/HEAD", "main", "master", "origin/main",
                                        "origin/master"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        *branch = names[i];
        Str commit;
        if (git_find_commit(arena, NULL, str(names[i]), &commit, NULL))
            return true;
    }
    return FAIL(error, "there is no `origin/HEAD`, `main` or `master` to compare with; fetch the "
                       "default branch, or name another with --against");
}

// Makes room for one more. Their names sort by time, and end with the process that records them.
static void tidy(Arena *arena, Str parent) {
    Listing listing;
    if (!list_by_kind(arena, parent.data, &listing, NULL))
        return;
    for (size_t i = 0; i + RECORDINGS_KEPT <= listing.directories.len; i++) {
        Str name = listing.directories.items[i], process;
        bool is_running = cut_last(name, "-", NULL, &process) &&
                          path_kind(path_join(arena, S("/proc"), process).data) != PATH_MISSING;
        if (!is_running)
            remove_tree(path_join(arena, parent, name).data);
    }
}

static const char *new_folder(Arena *arena, Str own_folder) {
    char now[sizeof "20001231-235959"];
    struct tm fields;
    (void)strftime(now, sizeof now, "%Y%m%d-%H%M%S", gmtime_r(&(time_t){time(NULL)}, &fields));
    Str parent = path_join(arena, own_folder, S("captures"));
    tidy(arena, parent);
    return format(arena, "%s/%s-%d", parent.data, now, getpid()).data;
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    RecordingOptions options = *(const RecordingOptions *)given;
    Plan *plan = &options.record.plan;
    Publisher publisher = {0};
    Str own_folder;
    if (!checking_open(invocation, &options, operands, &publisher, &own_folder) ||
        (!plan->against && !options.record.arms.len &&
         !find_default_branch(&invocation->arena, &plan->against, &invocation->error)))
        return false;
    if (own_folder.len)
        plan->out = new_folder(&invocation->arena, own_folder);
    return recording_run(invocation, &options, &publisher);
}

const Command CHECK_COMMAND = {
    .name = "check",
    .heading = "Commands that measure and judge",
    .operands = "[BENCHMARK]...",
    .summary = "Tell whether your change made a program slower or bigger than the default branch",
    .examples = "profsum check --build make --run './app in.txt'\n"
                "profsum check --build make --run './server $PROFSUM_PORT' --load 'wrk -d2s "
                "http://127.0.0.1:$PROFSUM_PORT/'\n"
                "profsum check parse --comment comment.md",
    .groups = {RECORDING_FLAG_GROUPS},
    .defaults = &(RecordingOptions)RECORDING_DEFAULTS,
    .options_size = sizeof(RecordingOptions),
    .refuses_repeats = true,
    .run = run,
    .own_directory = recording_directory,
};

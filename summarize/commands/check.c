// profsum check: a recording with the defaults that a pull request wants.
#include "base/git.h"
#include "summarize/cli/project.h"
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
        Str commit = format(arena, "%s^{commit}", names[i]);
        if (git_line(arena, GIT("rev-parse", "--verify", "--quiet", commit.data)).len)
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

static const char *new_folder(Arena *arena, Str git_dir) {
    char now[sizeof "20001231-235959"];
    struct tm fields;
    (void)strftime(now, sizeof now, "%Y%m%d-%H%M%S", gmtime_r(&(time_t){time(NULL)}, &fields));
    Str parent = path_join(arena, git_dir, S("profsum/captures"));
    tidy(arena, parent);
    return format(arena, "%s/%s-%d", parent.data, now, getpid()).data;
}

static bool add_defaults(Invocation *invocation, PlanFlags *flags) {
    Arena *arena = &invocation->arena;
    Str git_dir;
    if (!flags->run && !flags->arms.len && !flags->declared.len)
        return FAIL(&invocation->error,
                    "nothing says what to run; give --run COMMAND and, if it must be built, "
                    "--build COMMAND, or write them in " PROJECT_FILE);
    if (!git_require(arena, GIT("rev-parse", "--git-common-dir"), S("check needs a git repository"),
                     &git_dir, &invocation->error) ||
        (!flags->plan.against && !flags->arms.len &&
         !find_default_branch(arena, &flags->plan.against, &invocation->error)))
        return false;
    if (!invocation->is_given[offsetof(RecordingOptions, record.plan.out)])
        flags->plan.out = new_folder(arena, git_dir);
    return true;
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    RecordingOptions options = *(const RecordingOptions *)given;
    // A command that is typed here runs here, so the file of a directory above is not for it.
    Str project_file =
        find_project_file(&invocation->arena, !options.record.run && !options.record.arms.len);
    PUSH(&invocation->arena, &options.summary.experiment.rules, S(DEFAULT_GATES_PACK));
    Publisher publisher = {0};
    return recording_open(invocation, &options, project_file, operands, &publisher) &&
           add_defaults(invocation, &options.record) &&
           recording_run(invocation, &options, &publisher);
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

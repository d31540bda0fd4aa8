#include "summarize/record/workspace.h"

#include "base/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static Strs current_files(Arena *arena) {
    Strs names = {0};
    Error ignored = {0};
    list_directory(arena, ".", &names, &ignored);
    error_free(&ignored);
    return names;
}

static void clean_up(const void *context) {
    const Workspace *workspace = context;
    const Session *session = workspace->session;
    Arena scratch = {0};
    remove_tree(session->scratch.data);
    remove_worktree(&scratch, &workspace->worktree);
    remove_tree(session->staging.data);
    if (workspace->made_out)
        rmdir(session->options->out); // only if no round was saved
    // The setting that makes Node name its JIT code also makes it leave a log where it runs.
    Strs names = current_files(&scratch);
    EACH (const Str, name, names)
        if (!session->options->skips_profile && str_starts(*name, "isolate-0x") &&
            str_ends(*name, "-v8.log") && !strs_contain(workspace->former_files, *name))
            unlink(name->data);
    arena_free(&scratch);
}

static bool make_temporary(Arena *arena, Str parent, const char *prefix, Str *path, Error *error) {
    Str pattern = format(arena, "%s/%sXXXXXX", path_real(arena, parent).data, prefix);
    const char *made = mkdtemp(arena_copy(arena, pattern.data, pattern.len + 1, 1));
    *path = made ? str(made) : S("");
    return made || FAIL_AT(error, parent, 0, "cannot make a directory in it: %s", strerror(errno));
}

// `what` is the subject of the failure's message.
static bool run_step(Session *session, JobSpec spec, Str what) {
    Arena *arena = &session->arena;
    spec.output_path = spec.log_path = path_join(arena, session->scratch, S("step.log")).data;
    unlink(spec.log_path);
    const Job *job = job_start(&session->supervisor, &spec);
    if (!job || !job_await(&session->supervisor, job, now_s() + session->options->timeout_s))
        return false;
    if (job_succeeded(job))
        return true;
    session->log_tail = log_tail(arena, job->log_path);
    if (!job_has_ended(job))
        return FAIL(session->error, "%.*s was still running after the --timeout of %g s", ARG(what),
                    session->options->timeout_s);
    return FAIL(session->error, "%.*s %.*s", ARG(what), ARG(job_ending(arena, job)));
}

static bool check_out_baseline(const Worktree *worktree, Session *session) {
    Arena *arena = &session->arena;
    ArmPlan *baseline = &session->arms.items[0], *candidate = &session->arms.items[1];
    JobSpec spec = {.argv = worktree_command(arena, worktree)};
    // A git hook inherits the path of the user's index, which the checkout would overwrite.
    PUSH(arena, &spec.environment, S("GIT_INDEX_FILE"));
    if (!run_step(session, spec, S("git worktree add")))
        return false;
    baseline->directory = path_real(arena, path_join(arena, worktree->path, worktree->prefix));
    baseline->commit = worktree->commit;
    candidate->commit = worktree->head;
    return path_kind(baseline->directory.data) == PATH_DIRECTORY ||
           FAIL(session->error, NAME " has no directory " NAME, ARG(str(session->options->against)),
                ARG(worktree->prefix));
}

static bool check_folders_are_new(Session *session) {
    EACH (const ScenarioPlan, scenario, session->scenarios) {
        EACH (const ArmPlan, arm, session->arms) {
            Str folder = arm_folder(&session->arena, session->options, scenario, arm->name);
            struct stat status;
            if (lstat(folder.data, &status) == 0)
                return FAIL(session->error, "%s already exists; remove it or choose another --out",
                            folder.data);
        }
    }
    return true;
}

bool workspace_open(Workspace *workspace, Session *session) {
    Arena *arena = &session->arena;
    const RecordOptions *options = session->options;
    Error *error = session->error;
    Str out = str(options->out), temporary = str(getenv("TMPDIR"));
    *workspace = (Workspace){.session = session,
                             .former_files = current_files(arena),
                             .made_out = path_kind(options->out) == PATH_MISSING};
    session->scratch = session->staging = S("");
    if (!check_folders_are_new(session))
        return false;
    bool ok = make_temporary(arena, temporary.len ? temporary : S("/tmp"), "ps", &session->scratch,
                             error) &&
              (!options->against || plan_worktree(arena, options->against, session->scratch,
                                                  &workspace->worktree, error)) &&
              make_directories(out, error) &&
              make_temporary(arena, out, ".recording-", &session->staging, error) &&
              janitor_start(&workspace->janitor, clean_up, workspace, error);
    if (!ok)
        clean_up(workspace);
    return ok && (!options->against || check_out_baseline(&workspace->worktree, session));
}

void workspace_close(Workspace *workspace) {
    janitor_finish(&workspace->janitor);
}

bool build_arms(Session *session) {
    Arena *arena = &session->arena;
    const RecordOptions *options = session->options;
    EACH (const ArmPlan, arm, session->arms) {
        if (!options->build || (!options->against && arm != session->arms.items))
            break;
        JobSpec spec = {.argv = shell_command(arena, options->build),
                        .directory = arm->directory.data};
        PUSH(arena, &spec.environment, format(arena, "PWD=%s", arm->directory.data));
        if (options->against)
            PUSH(arena, &spec.environment, format(arena, "PROFSUM_ARM=%s", arm->name.data));
        if (!run_step(session, spec,
                      options->against ? format(arena, "the build of " NAME, ARG(arm->name))
                                       : S("the build")))
            return false;
    }
    return true;
}

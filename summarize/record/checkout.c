#include "summarize/record/checkout.h"

#include "base/file.h"
#include "base/git.h"
#include "base/timestamp.h"

#include <limits.h>
#include <time.h>

// The candidate's commit is the working tree's, with "-dirty" if tracked files differ from it.
static bool ask_for_commits(Session *session, Checkout *baseline, Checkout *candidate) {
    Arena *arena = &session->arena;
    Error *error = session->error;
    const char *reference = session->plan->against;
    Str outside = S("--against needs a git working tree with a commit"), changes;
    Str unknown = format(
        arena, "no commit is named " NAME "; a shallow clone may need " CODE("git fetch") " first",
        ARG(str(reference)));
    const char *commit = format(arena, "%s^{commit}", reference).data;
    if (!git_require(arena, GIT("rev-parse", "--show-toplevel"), outside, &session->top, error) ||
        !git_require(arena, GIT("rev-parse", "--verify", "HEAD"), outside, &candidate->commit,
                     error) ||
        !git_require(arena, GIT("rev-parse", "--verify", "--quiet", "--end-of-options", commit),
                     unknown, &baseline->commit, error) ||
        !git_require(arena, GIT("status", "--porcelain", "--untracked-files=no"), outside, &changes,
                     error))
        return false;
    if (changes.len)
        candidate->commit = format(arena, "%s-dirty", candidate->commit.data);
    return true;
}

// In seconds since 1970. NaN unless the current repository has it.
static double commit_time(Arena *arena, Str commit) {
    const char *name = format(arena, "%.*s^{commit}", ARG(commit)).data;
    return parse_timestamp(git_line(arena, GIT("log", "-1", "--no-show-signature", "--format=%ct",
                                               "--end-of-options", name, "--")));
}

bool find_commits(Session *session) {
    Arena *arena = &session->arena;
    Checkouts *arms = &session->arms;
    EACH (const ArmPlan, arm, session->plan->arms)
        PUSH(arena, arms,
             (Checkout){
                 .name = arm->name, .directory = path_real(arena, S(".")), .commit = arm->commit});
    if (session->plan->against && !ask_for_commits(session, &arms->items[0], &arms->items[1]))
        return false;
    double now = (double)time(NULL);
    EACH (Checkout, arm, *arms) {
        double committed = arm->commit.len ? commit_time(arena, arm->commit) : NAN;
        arm->time = format_timestamp(arena, isnan(committed) ? now : committed);
    }
    return true;
}

// Builds embed their path, so one of another length would move code and data about.
static Str worktree_path(Arena *arena, const Session *session) {
    Text name = {.arena = arena};
    text_add_char(&name, 'w');
    while (session->scratch.len + 1 + name.len < session->top.len && name.len < NAME_MAX)
        text_add_char(&name, 'w');
    return path_join(arena, session->scratch, text_str(&name));
}

bool check_out(Session *session) {
    if (!session->plan->against)
        return true;
    Arena *arena = &session->arena;
    Checkout *baseline = &session->arms.items[0];
    Str tree = worktree_path(arena, session);
    JobSpec spec = {.argv = git_command(arena, GIT("worktree", "add", "--detach", "--quiet",
                                                   tree.data, baseline->commit.data))};
    // A git hook inherits the path of the user's index, which the checkout would overwrite.
    PUSH(arena, &spec.environment, S("GIT_INDEX_FILE"));
    if (!session_run(session, spec, S("git worktree add")))
        return false;
    Str prefix = git_line(arena, GIT("rev-parse", "--show-prefix"));
    baseline->directory = path_real(arena, path_join(arena, tree, prefix));
    return path_kind(baseline->directory.data) == PATH_DIRECTORY ||
           FAIL(session->error, NAME " has no directory " NAME, ARG(str(session->plan->against)),
                ARG(prefix));
}

void forget_checkouts(Arena *arena, const Session *session) {
    // An interrupted checkout leaves it locked, hence the second --force.
    if (session->plan->against)
        git_line(arena, GIT("worktree", "remove", "--force", "--force",
                            worktree_path(arena, session).data));
}

#include "summarize/record/worktree.h"

#include "base/file.h"
#include "base/git.h"
#include "base/timestamp.h"

#include <limits.h>

bool plan_worktree(Arena *arena, const char *reference, Str scratch, Worktree *worktree,
                   Error *error) {
    Str outside = S("--against needs a git working tree with a commit"), changes;
    Str unknown = format(
        arena, "no commit is named " NAME "; a shallow clone may need " CODE("git fetch") " first",
        ARG(str(reference)));
    const char *commit = format(arena, "%s^{commit}", reference).data;
    if (!git_require(arena, GIT("rev-parse", "--show-toplevel"), outside, &worktree->top, error) ||
        !git_require(arena, GIT("rev-parse", "--show-prefix"), outside, &worktree->prefix, error) ||
        !git_require(arena, GIT("rev-parse", "--verify", "HEAD"), outside, &worktree->head,
                     error) ||
        !git_require(arena, GIT("rev-parse", "--verify", "--quiet", "--end-of-options", commit),
                     unknown, &worktree->commit, error) ||
        !git_require(arena, GIT("status", "--porcelain", "--untracked-files=no"), outside, &changes,
                     error))
        return false;
    if (changes.len)
        worktree->head = format(arena, "%s-dirty", worktree->head.data);
    // Builds embed their path, so one of another length would move code and data about.
    Text name = {.arena = arena};
    text_add_char(&name, 'w');
    while (scratch.len + 1 + name.len < worktree->top.len && name.len < NAME_MAX)
        text_add_char(&name, 'w');
    worktree->path = path_join(arena, scratch, text_str(&name));
    return true;
}

const char *const *worktree_command(Arena *arena, const Worktree *worktree) {
    return git_command(arena, GIT("worktree", "add", "--detach", "--quiet", worktree->path.data,
                                  worktree->commit.data));
}

double commit_time(Arena *arena, Str commit) {
    const char *name = format(arena, "%.*s^{commit}", ARG(commit)).data;
    return parse_timestamp(git_line(arena, GIT("log", "-1", "--no-show-signature", "--format=%ct",
                                               "--end-of-options", name, "--")));
}

void remove_worktree(Arena *arena, const Worktree *worktree) {
    // An interrupted checkout leaves it locked, hence the second --force.
    if (worktree->path.len)
        git_line(arena, GIT("worktree", "remove", "--force", "--force", worktree->path.data));
}

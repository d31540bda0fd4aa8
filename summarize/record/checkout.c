#include "summarize/record/checkout.h"

#include "base/file.h"
#include "base/git.h"
#include "base/timestamp.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

// Under a hook's GIT_DIR, git takes any current directory for the top, so the repository is looked
// for again without it.
static bool find_repository(Session *session) {
    static const char *const variables[] = {
        "GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",        "GIT_PREFIX",
        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_IMPLICIT_WORK_TREE"};
    Arena *arena = &session->arena;
    Trees *trees = &session->trees;
    Str outside = S("--against needs a git working tree with a commit");
    Str index = str_copy(arena, str(getenv("GIT_INDEX_FILE")));
    Str top = git_top(arena);
    Str git_dir = git_line(arena, GIT("rev-parse", "--absolute-git-dir"));
    bool is_top_given = getenv("GIT_WORK_TREE") != NULL;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    Str found = git_line(arena, GIT("rev-parse", "--absolute-git-dir"));
    if (!top.len || (!is_top_given && str_equal(found, git_dir))) {
        git_dir = found;
        if (!git_require(arena, GIT("rev-parse", "--show-toplevel"), outside, &top, session->error))
            return false;
    }
    session->top = top;
    trees->git_dir = git_dir;
    trees->index = index.len && str_first(index) != '/' ? path_join(arena, top, index) : index;
    trees->prefix = S("");
    path_within(path_real(arena, str(session->plan->directory)), top, &trees->prefix);
    const char *candidate = session->plan->candidate ? session->plan->candidate : "HEAD";
    return git_require(arena, GIT("--git-dir", git_dir.data, "rev-parse", "--verify", candidate),
                       outside, &session->arms.items[1].commit, session->error);
}

// During a merge, the working tree descends from MERGE_HEAD too.
static bool choose_baseline(Session *session) {
    Arena *arena = &session->arena;
    const char *git_dir = session->trees.git_dir.data;
    Str reference = str(session->plan->against), tip, *commit = &session->arms.items[0].commit;
    if (!git_find_commit(arena, git_dir, reference, &tip, session->error))
        return false;
    *commit = tip;
    if (session->plan->is_exact)
        return true;
    Str merged = git_line(
        arena, GIT("--git-dir", git_dir, "rev-parse", "--verify", "--quiet", "MERGE_HEAD"));
    Str unrelated = format(
        arena,
        NAME " and HEAD have no merge base; in a shallow clone run " CODE(
            "git fetch --unshallow") ", or give --exactly to compare with that commit itself",
        ARG(reference));
    if (!git_require(arena,
                     GIT("--git-dir", git_dir, "merge-base", tip.data, "HEAD",
                         merged.len ? merged.data : NULL),
                     unrelated, commit, session->error))
        return false;
    if (!str_equal(*commit, tip))
        session_remark(session, format(arena,
                                       "the baseline is %.12s, the merge base of HEAD and `%.*s`; "
                                       "--exactly takes its tip\n",
                                       commit->data, ARG(printable(arena, reference))));
    return true;
}

// In seconds since 1970. NaN unless the current repository has it.
static double commit_time(Arena *arena, Str commit) {
    const char *name = format(arena, "%.*s^{commit}", ARG(commit)).data;
    return parse_timestamp(git_line(arena, GIT("log", "-1", "--no-show-signature", "--format=%ct",
                                               "--end-of-options", name, "--")));
}

// A dirty arm has the time of the recording.
static void date_arms(Session *session) {
    double now = (double)time(NULL);
    EACH (Checkout, arm, session->arms) {
        double committed = arm->commit.len ? commit_time(&session->arena, arm->commit) : NAN;
        arm->time = format_timestamp(&session->arena, isnan(committed) ? now : committed);
    }
}

static bool find_shared(Session *session) {
    Arena *arena = &session->arena;
    EACH (const Str, given, session->plan->shares) {
        Str path = *given, inner;
        while (take_suffix(&path, "/"))
            continue;
        path = path_in_real_parent(arena, path);
        if (path_kind(path.data) == PATH_MISSING || !path_within(path, session->top, &inner) ||
            !inner.len || str_ends(path, "/.") || str_ends(path, "/..") || str_ends(path, "/.git"))
            return FAIL(session->error,
                        "--share needs a path that exists within the working tree, not " NAME,
                        ARG(*given));
        PUSH(arena, &session->trees.shared, inner);
    }
    return true;
}

bool find_commits(Session *session) {
    Arena *arena = &session->arena;
    EACH (const ArmPlan, arm, session->plan->arms)
        PUSH(arena, &session->arms,
             (Checkout){.name = arm->name,
                        .directory = path_real(arena, str(session->plan->directory)),
                        .commit = arm->commit});
    return !session->plan->against ||
           (find_repository(session) && choose_baseline(session) && find_shared(session) &&
            tree_store_open(arena, session->top, session->trees.git_dir, &session->trees.store,
                            session->error));
}

// One of the files that lie in `path`; empty if there is none.
static Str file_within(const Contents *contents, Str path) {
    EACH (const Str, file, contents->files.strings)
        if (path_within(path_of_file(*file), path, NULL))
            return path_of_file(*file);
    return S("");
}

// An --out that holds the current directory or committed files may hold new code too.
static Copier copier_of(Session *session) {
    Arena *arena = &session->arena;
    const Trees *trees = &session->trees;
    Copier copier = {
        .arena = arena, .error = session->error, .pool = trees->store.pool, .index = trees->index};
    EACH (const Str, path, trees->shared)
        PUSH(arena, &copier.left_out, *path);
    Str out;
    if (path_within(path_real(arena, str(session->plan->out)), session->top, &out) && out.len &&
        !path_within(trees->prefix, out, NULL) && !file_within(&trees->arms[0].contents, out).len)
        PUSH(arena, &copier.left_out, out);
    return copier;
}

// Builds embed their path, so one of another length would move code and data about.
static bool read_arm(Session *session, size_t slot) {
    Arena *arena = &session->arena;
    Trees *trees = &session->trees;
    Checkout *checkout = &session->arms.items[slot];
    ArmTree *arm = &trees->arms[slot];
    Str name = path_base(session->top);
    arm->name = checkout->name;
    arm->top = format(arena, "%s/%zu/%.*s", trees->store.trees.data,
                      session->plan->swaps_trees ? 1 - slot : slot, ARG(name));
    checkout->directory = trees->prefix.len ? path_join(arena, arm->top, trees->prefix) : arm->top;
    Copier copier = copier_of(session);
    GitPart top = {.prefix = S(""),
                   .git_dir = trees->git_dir,
                   .work_tree = session->top,
                   .head = checkout->commit};
    if (!(slot && !session->plan->candidate ? read_working_tree : read_commit)(&copier, top,
                                                                               &arm->contents))
        return false;
    if (arm->contents.is_dirty)
        checkout->commit = format(arena, "%s-dirty", checkout->commit.data);
    EACH (const Str, path, trees->shared) {
        Str tracked = file_within(&arm->contents, *path);
        if (tracked.len)
            return FAIL(session->error,
                        "--share cannot take " NAME ", since git tracks " NAME
                        " and each arm needs its own; share only what git ignores",
                        ARG(*path), ARG(tracked));
    }
    return true;
}

bool check_out(Session *session) {
    Trees *trees = &session->trees;
    if (session->plan->against && (!read_arm(session, 0) || !read_arm(session, 1)))
        return false;
    trees->changed = differing_paths(&session->arena, &trees->arms[0].contents.files,
                                     &trees->arms[1].contents.files);
    date_arms(session);
    return true;
}

bool fill_tree(Session *session, size_t slot) {
    Arena *arena = &session->arena;
    const ArmTree *arm = &session->trees.arms[slot];
    Copier copier = copier_of(session);
    if (!write_tree(&copier, &arm->contents, arm->top))
        return false;
    EACH (const Str, path, session->trees.shared) {
        Str link = path_join(arena, arm->top, *path);
        if (!make_directories(path_parent(link), session->error))
            return false;
        if (symlink(path_join(arena, session->top, *path).data, link.data) != 0 && errno != EEXIST)
            return FAIL_AT(session->error, link, 0, "cannot link: %s", strerror(errno));
    }
    return path_kind(session->arms.items[slot].directory.data) == PATH_DIRECTORY ||
           FAIL(session->error, NAME " has no directory " NAME, ARG(arm->name),
                ARG(session->trees.prefix));
}

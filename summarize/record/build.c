#include "summarize/record/build.h"

#include "base/file.h"
#include "summarize/record/checkout.h"
#include "summarize/record/janitor.h"
#include "summarize/record/own_code.h"
#include "summarize/record/products.h"
#include "summarize/record/round.h"

#include <inttypes.h>
#include <unistd.h>

// Without --against, all arms share the one tree, so its build is no arm's own.
static bool run_build(Session *session, const Checkout *arm) {
    if (!session->plan->build)
        return true;
    Arena *arena = &session->arena;
    JobSpec spec = {.argv = shell_command(arena, session->plan->build),
                    .directory = arm->directory.data,
                    .watch = arm->watch};
    PUSH(arena, &spec.environment, format(arena, "PWD=%s", arm->directory.data));
    if (!session->plan->against)
        return session_run(session, spec, S("the build"));
    PUSH(arena, &spec.environment, format(arena, "PROFSUM_ARM=%s", arm->name.data));
    if (session_run(session, spec, format(arena, "the build of " NAME, ARG(arm->name))))
        return true;
    session->failed_arm = arm->name;
    return false;
}

// What a build depends on, besides its files. Any variable may, such as CFLAGS, but for a shell's.
static Str recipe_of(Session *session) {
    static const char *const incidental[] = {"_",     "OLDPWD",          "PWD",
                                             "SHLVL", "GIT_AUTHOR_DATE", NULL};
    uint64_t hash = 0;
    for (char **setting = environ; *setting; setting++) {
        Str rest = str(*setting);
        if (!str_among(take_until(&rest, '='), incidental))
            hash += hash_u64(hash_str(str(*setting)));
    }
    EACH (const Str, path, session->trees.shared)
        hash += hash_u64(hash_str(*path));
    return format(&session->arena, "%" PRIx64 " %d %s %.*s", hash, session->plan->skips_watch,
                  session->trees.prefix.data, ARG(str(session->plan->build)));
}

static const char *list_path(Session *session, const ArmTree *arm) {
    return format(&session->arena, "%.*s.built", ARG(path_parent(arm->top))).data;
}

static bool write_and_build(Session *session, size_t slot, Strs edited) {
    const ArmTree *arm = &session->trees.arms[slot];
    if (!fill_tree(session, slot))
        return false;
    set_times(&session->arena, &arm->contents, arm->top, edited);
    return supervisor_wait(&session->supervisor, 0) &&
           run_build(session, &session->arms.items[slot]);
}

// The list of products is gone from now until the arms are proved, so that whatever stops a
// recording before that makes the next start afresh.
static bool build_tree(Session *session, size_t slot) {
    Arena *arena = &session->arena;
    const ArmTree *arm = &session->trees.arms[slot];
    Str list = read_small_file(arena, list_path(session, arm));
    unlink(list_path(session, arm));
    Strs edited = {0};
    if (reuse_products(arena, list, recipe_of(session), &arm->contents, arm->top, &edited)) {
        if (!write_and_build(session, slot, edited))
            return false;
        if (!session->plan->build || were_all_read(arena, arm->top, edited))
            return true;
    }
    remove_tree(str_copy(arena, path_parent(arm->top)).data);
    return write_and_build(session, slot, (Strs){0});
}

static Accesses seen_in(Session *session, size_t slot) {
    const char *log_path = session->arms.items[slot].watch.log_path;
    return log_path ? take_accesses(&session->arena, log_path) : (Accesses){0};
}

static bool start_watching(Session *session) {
    if (session->plan->skips_watch)
        return true;
    int cause = watch_refusal();
    if (cause)
        return FAIL(session->error,
                    "cannot watch which files the arms open (%s), so they might run the same code "
                    "unnoticed. That needs Linux 5.5 and seccomp; --no-watch goes without it",
                    strerror(cause));
    for (size_t slot = 0; slot < session->arms.len; slot++)
        session->arms.items[slot].watch = (FileWatch){
            .log_path = format(&session->arena, "%s/opened-%zu", session->scratch.data, slot).data,
            .tree = session->trees.arms[slot].top};
    return true;
}

// It also lets both arms fill their caches, such as __pycache__, before anything is measured.
static bool rehearse(Session *session) {
    Arena *arena = &session->arena;
    session->is_rehearsing = true;
    bool ok = record_round(session, NEW_ARRAY(arena, Tally, session->plan->benchmarks.len));
    session->is_rehearsing = false;
    if (!ok)
        return false;
    for (size_t slot = 0; slot < session->arms.len; slot++) {
        session->trees.arms[slot].run = seen_in(session, slot);
        session->arms.items[slot].watch = (FileWatch){0};
    }
    remove_tree(session->staging.data);
    return make_directories(session->staging, session->error) && check_runs(session);
}

// The candidate's files are written after the baseline's build, and so are newer than anything that
// it left in a folder that both use.
static bool build_trees(Session *session) {
    ArmTree *arms = session->trees.arms;
    Str lists[COUNT_OF(session->trees.arms)];
    for (size_t slot = 0; slot < COUNT_OF(lists); slot++) {
        if (!build_tree(session, slot))
            return false;
        arms[slot].build = seen_in(session, slot);
        if (!check_build(session, &arms[slot]))
            return false;
        lists[slot] = list_products(&session->arena, recipe_of(session), &arms[slot].contents,
                                    arms[slot].top);
    }
    if (!rehearse(session))
        return false;
    if (!builds_code_outside(session))
        for (size_t slot = 0; slot < COUNT_OF(lists); slot++)
            file_append(list_path(session, &arms[slot]), lists[slot], NULL);
    return true;
}

bool build_arms(Session *session) {
    if (session->plan->build)
        session_remark(session, S("building\n"));
    return session->plan->against ? start_watching(session) && build_trees(session)
                                  : run_build(session, &session->arms.items[0]);
}

#include "summarize/record/own_code.h"

#include "base/file.h"

#include <unistd.h>

// 0 for what is no regular file.
static uint32_t digest(Str path) {
    Arena scratch = {0};
    uint32_t hash =
        path_kind(path.data) == PATH_FILE ? hash_str(read_small_file(&scratch, path.data)) | 1 : 0;
    arena_free(&scratch);
    return hash;
}

static bool is_code(Str path) {
    static const char *const endings[] = {"so", "jar", "class", "dll", "wasm", "node",
                                          "js", "mjs", "cjs",   "py",  NULL};
    Str ending;
    return path_kind(path.data) == PATH_FILE &&
           (access(path.data, X_OK) == 0 ||
            (cut_last(path, ".", NULL, &ending) && str_among(ending, endings)));
}

// Python reads "a/__pycache__/b.cpython-312.pyc" in place of "a/b.py".
static Str source_of(Arena *arena, Str path) {
    Str folder = path_parent(path), name = path_base(path);
    if (!str_ends(name, ".pyc") || !take_suffix(&folder, "/__pycache__"))
        return path;
    name = take_until(&name, '.');
    return format(arena, "%.*s/%.*s.py", ARG(folder), ARG(name));
}

static bool check_read(Session *session, const ArmTree *arm, const char *who, Str path) {
    const Trees *trees = &session->trees;
    Str inner;
    if (path_within(source_of(&session->arena, path), session->top, &inner) &&
        is_interned(&trees->changed, inner))
        return FAIL(session->error,
                    "the %s of " NAME " read " NAME ", which the change touches, from your working "
                    "tree and not from its own, so both arms may run the same code. Use relative "
                    "paths; in place of an editable install, set a path such as PYTHONPATH=src, or "
                    "install in --build. If it is an untracked input for both arms, --share it",
                    who, ARG(arm->name), ARG(inner));
    if (path_within(path, trees->store.trees, NULL) && path_kind(path.data) == PATH_FILE &&
        path_within(path, trees->arms[arm == &trees->arms[0]].top, &inner))
        return FAIL(session->error,
                    "the %s of " NAME " read " NAME " from the other arm's tree, so both arms may "
                    "run the same code. Have --build install into its own tree, such as in a "
                    "virtual environment that it makes there",
                    who, ARG(arm->name), ARG(inner));
    return true;
}

static bool check_reads(Session *session, const ArmTree *arm, const char *who,
                        const Accesses *seen) {
    EACH (const Str, path, seen->read.strings)
        if (!check_read(session, arm, who, *path))
            return false;
    return true;
}

bool check_build(Session *session, ArmTree *arm) {
    Arena *arena = &session->arena;
    if (arm == &session->trees.arms[0])
        EACH (const Str, path, arm->build.written.strings)
            PUSH(arena, &arm->digests, digest(str_copy(arena, *path)));
    return check_reads(session, arm, "build", &arm->build);
}

// Of a file that the baseline ran. One that both builds wrote alike is as good as its own, and so
// is a tool that the first build fetched and the second used.
static bool is_one_product(const ArmTree *baseline, const ArmTree *candidate, Str path) {
    if (is_interned(&baseline->run.written, path) || is_interned(&candidate->run.written, path))
        return is_interned(&baseline->run.executed, path) &&
               is_interned(&candidate->run.executed, path);
    uint32_t first = interned_id(&baseline->build.written, path);
    if (is_interned(&candidate->build.written, path))
        return first == NO_ID ? is_code(path) : baseline->digests.items[first] != digest(path);
    return first != NO_ID && is_interned(&candidate->run.executed, path) &&
           !is_interned(&candidate->build.read, path);
}

// Code that git ignores in the working tree was built from one version, unless it is a package.
static bool is_users_product(Session *session, Str path) {
    const Trees *trees = &session->trees;
    Arena *arena = &session->arena;
    Str inner;
    if (!path_within(path, session->top, &inner) || !is_code(path) ||
        str_has(path, "/site-packages/") || str_has(path, "/node_modules/") ||
        path_kind(path_join(arena, path_parent(path_parent(path)), S("pyvenv.cfg")).data) ==
            PATH_FILE)
        return false;
    EACH (const Str, shared, trees->shared)
        if (path_within(inner, *shared, NULL))
            return false;
    return path_kind(path_join(arena, trees->arms[0].top, inner).data) == PATH_MISSING ||
           digest(path) != digest(path_join(arena, trees->arms[0].top, inner));
}

// The changed file of which `path` is a copy, as `pip install .` makes; else empty.
static Str original_of(Session *session, Str path) {
    const Trees *trees = &session->trees;
    Arena *arena = &session->arena;
    EACH (const Str, changed, trees->changed.strings) {
        if (!str_equal(path_base(*changed), path_base(path)) || !is_code(path) ||
            !trim(read_small_file(arena, path.data)).len)
            continue;
        for (size_t i = 0; i < COUNT_OF(trees->arms); i++)
            if (digest(path) == digest(path_join(arena, trees->arms[i].top, *changed)))
                return *changed;
    }
    return S("");
}

static bool check_outside_file(Session *session, Str path) {
    const ArmTree *baseline = &session->trees.arms[0], *candidate = &session->trees.arms[1];
    if (path_kind(path.data) != PATH_FILE)
        return true;
    if (is_one_product(baseline, candidate, path))
        return FAIL(session->error,
                    "both arms use the same file, " NAME ", which was built outside their trees. "
                    "Have each build write within its own tree: unset a variable such as "
                    "CARGO_TARGET_DIR, and do not --share a folder of build products",
                    ARG(path));
    if (!is_interned(&candidate->run.read, path))
        return true;
    if (is_users_product(session, path))
        return FAIL(session->error,
                    "both arms run the same file, " NAME ", from your working tree. Make it in "
                    "--build and name it by a relative path; if it is only a tool, --share it",
                    ARG(path));
    Str source = source_of(&session->arena, path), original = original_of(session, source);
    return !original.len ||
           FAIL(session->error,
                "both arms run " NAME ", which is one installed copy of the changed file " NAME
                ". Run each tree's own, as with PYTHONPATH=src, or install it there in --build",
                ARG(source), ARG(original));
}

bool check_runs(Session *session) {
    const ArmTree *baseline = &session->trees.arms[0], *candidate = &session->trees.arms[1];
    if (!check_reads(session, baseline, "run", &baseline->run) ||
        !check_reads(session, candidate, "run", &candidate->run))
        return false;
    EACH (const Str, path, baseline->run.read.strings)
        if (!check_outside_file(session, str_copy(&session->arena, *path)))
            return false;
    return true;
}

bool builds_code_outside(const Session *session) {
    const ArmTree *baseline = &session->trees.arms[0], *candidate = &session->trees.arms[1];
    Arena scratch = {0};
    bool is_found = false;
    EACH (const Str, path, candidate->build.written.strings)
        is_found = is_found || is_code(str_copy(&scratch, *path)) ||
                   (is_interned(&baseline->run.read, *path) &&
                    path_kind(str_copy(&scratch, *path).data) == PATH_FILE);
    arena_free(&scratch);
    return is_found;
}

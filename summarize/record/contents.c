#include "summarize/record/contents.h"

#include "base/file.h"
#include "base/git.h"

#include <unistd.h>

// The user's settings must neither leave files out nor write beside the user's index.
#define PLAIN                                                                                      \
    "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",                        \
        "core.fsmonitor=false", "-c", "core.ignoreStat=false", "-c", "core.trustctime=false",      \
        "-c", "core.safecrlf=false", "-c", "submodule.recurse=false"

// Runs git in the user's repository, but with the pool for its objects.
static bool ask(const Copier *copier, const GitPart *part, Str index, Str input,
                const char *const *words, Str *answer) {
    Arena *arena = copier->arena;
    GitCall call = {.directory = part->work_tree.data, .input = input};
    PUSH(arena, &call.settings, format(arena, "GIT_DIR=%s", part->git_dir.data));
    PUSH(arena, &call.settings, format(arena, "GIT_WORK_TREE=%s", part->work_tree.data));
    PUSH(arena, &call.settings, format(arena, "GIT_OBJECT_DIRECTORY=%s", copier->pool.data));
    if (index.len)
        PUSH(arena, &call.settings, format(arena, "GIT_INDEX_FILE=%s", index.data));
    Str unused;
    return git_call(arena, call, words, S("cannot copy the files of an arm"),
                    answer ? answer : &unused, copier->error);
}

static Str own_file(Arena *arena, const GitPart *part, const char *name) {
    Str path =
        git_line(arena, GIT("--git-dir", part->git_dir.data, "rev-parse", "--git-path", name));
    return path_real(arena, path);
}

static bool lend_objects(const Copier *copier, const GitPart *part) {
    Arena *arena = copier->arena;
    Str info = path_join(arena, copier->pool, S("info"));
    return make_directories(info, copier->error) &&
           file_append(path_join(arena, info, S("alternates")).data,
                       format(arena, "%s\n", own_file(arena, part, "objects").data), copier->error);
}

// The head is empty unless the working tree has a repository there, with a commit.
static GitPart inner_part(Arena *arena, const GitPart *outer, Str path) {
    GitPart part = {.prefix = format(arena, "%.*s%.*s/", ARG(outer->prefix), ARG(path)),
                    .work_tree = path_join(arena, outer->work_tree, path)};
    const char *link = path_join(arena, part.work_tree, S(".git")).data;
    part.git_dir = git_line(arena, GIT("--git-dir", link, "rev-parse", "--absolute-git-dir"));
    part.head = git_line(arena, GIT("--git-dir", link, "rev-parse", "--verify", "HEAD"));
    return part;
}

// Adds a part's files, and the submodules that the user has checked out. Others stay empty.
static bool list_part(const Copier *copier, const GitPart *part, Contents *contents) {
    Arena *arena = copier->arena;
    Str list;
    if (!ask(copier, part, S(""), S(""), GIT("ls-tree", "-rz", part->tree_id.data), &list))
        return false;
    while (list.len) {
        Str path = take_until(&list, 0), object = take_until(&path, '\t');
        intern(arena, &contents->files,
               format(arena, "%.*s\t%.*s%.*s", ARG(object), ARG(part->prefix), ARG(path)));
        GitPart inner =
            take_prefix(&object, "160000 commit ") ? inner_part(arena, part, path) : (GitPart){0};
        if (inner.head.len) {
            inner.head = str_copy(arena, object);
            PUSH(arena, &contents->parts, inner);
        }
    }
    return true;
}

bool read_commit(const Copier *copier, GitPart top, Contents *contents) {
    Arena *arena = copier->arena;
    PUSH(arena, &contents->parts, top);
    for (size_t i = 0; i < contents->parts.len; i++) {
        contents->parts.items[i].tree_id = contents->parts.items[i].head;
        GitPart part = contents->parts.items[i];
        Str unused,
            advice = format(arena, NAME " lacks the commit %s; run " CODE("git fetch") " there",
                            ARG(part.work_tree), part.head.data);
        if (!git_require(arena,
                         GIT("--git-dir", part.git_dir.data, "cat-file", "-e", part.head.data),
                         advice, &unused, copier->error) ||
            !lend_objects(copier, &part) || !list_part(copier, &part, contents))
            return false;
    }
    return true;
}

static bool is_left_out(const Copier *copier, Str path) {
    EACH (const Str, folder, copier->left_out)
        if (path_within(path, *folder, NULL))
            return true;
    return false;
}

// From the list of `ls-files -t`. A file that a sparse checkout lacks has not been deleted.
static Str paths_to_take(const Copier *copier, const GitPart *part, Str list, Contents *contents) {
    Arena *arena = copier->arena;
    Text tracked = {.arena = arena}, untracked = {.arena = arena};
    while (list.len) {
        Str entry = take_until(&list, 0), path = str_from(entry, 2);
        bool is_new = str_first(entry) == '?', is_repository = take_suffix(&path, "/");
        Str whole = format(arena, "%.*s%.*s", ARG(part->prefix), ARG(path));
        if ((is_new && is_left_out(copier, whole)) ||
            (is_repository && !inner_part(arena, part, path).head.len) ||
            (str_first(entry) == 'S' &&
             path_kind(path_join(arena, part->work_tree, path).data) == PATH_MISSING))
            continue;
        if (is_new)
            PUSH(arena, &contents->untracked, whole);
        text_add(is_new ? &untracked : &tracked, path);
        text_add_char(is_new ? &untracked : &tracked, 0);
    }
    text_add(&tracked, text_str(&untracked)); // a file must go before a folder can take its name
    return text_str(&tracked);
}

// The new index has no times, so every file is read, whatever the user's index assumes of it.
static bool save_part(const Copier *copier, GitPart *part, Contents *contents) {
    Arena *arena = copier->arena;
    Str theirs = part->prefix.len ? S("") : copier->index, staged, paths, id, committed;
    Str ours = path_join(arena, copier->pool, S("index"));
    unlink(ours.data);
    if (!ask(copier, part, theirs, S(""), GIT("ls-files", "-z", "--stage"), &staged) ||
        !ask(copier, part, theirs, S(""), GIT("ls-files", "-ztco", "--exclude-standard"), &paths) ||
        !ask(copier, part, ours, staged, GIT(PLAIN, "update-index", "-z", "--index-info"), NULL) ||
        !ask(copier, part, ours, paths_to_take(copier, part, paths, contents),
             GIT(PLAIN, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"), NULL) ||
        !ask(copier, part, ours, S(""), GIT(PLAIN, "write-tree", "--missing-ok"), &id) ||
        !ask(copier, part, ours, S(""), GIT("rev-parse", "HEAD^{tree}"), &committed))
        return false;
    part->tree_id = str_copy(arena, trim(id));
    contents->is_dirty |= !str_equal(id, committed);
    return true;
}

bool read_working_tree(const Copier *copier, GitPart top, Contents *contents) {
    PUSH(copier->arena, &contents->parts, top);
    for (size_t i = 0; i < contents->parts.len; i++) {
        GitPart part = contents->parts.items[i];
        if (!lend_objects(copier, &part) || !save_part(copier, &part, contents) ||
            !list_part(copier, &part, contents))
            return false;
        contents->parts.items[i] = part;
    }
    return true;
}

static bool put(const Copier *copier, Str git_dir, const char *name, Str bytes) {
    const char *path = path_join(copier->arena, git_dir, str(name)).data;
    unlink(path);
    return !bytes.len || file_append(path, bytes, copier->error);
}

// A build's `git submodule update` needs them, and takes a relative one from the origin's.
static void copy_addresses(Arena *arena, const GitPart *part, Str git_dir) {
    const char *file = path_join(arena, git_dir, S("config")).data;
    Str list;
    git_line(arena, GIT("config", "--file", file, "remote.origin.url", part->work_tree.data));
    git_output(arena,
               GIT("--git-dir", part->git_dir.data, "config", "--local", "-z", "--get-regexp",
                   "^(remote|submodule)\\..*\\.url$"),
               &list);
    while (list.len) {
        Str value = take_until(&list, 0), key = take_until(&value, '\n');
        git_line(arena, GIT("config", "--file", file, "--", str_copy(arena, key).data,
                            str_copy(arena, value).data));
    }
}

// The repository borrows the user's objects and has a copy of the refs, as `git describe` needs.
static bool write_part(const Copier *copier, const GitPart *part, Str tree) {
    Arena *arena = copier->arena;
    GitPart copy = {.git_dir = part->git_dir, .work_tree = path_join(arena, tree, part->prefix)};
    Str git_dir = path_join(arena, copy.work_tree, S(".git")), refs, unused;
    GitCall call = {.directory = "/"};
    PUSH(arena, &call.settings, S("GIT_DEFAULT_REF_FORMAT=files"));
    PUSH(arena, &call.settings,
         part->head.len == 64 ? S("GIT_DEFAULT_HASH=sha256") : S("GIT_DEFAULT_HASH=sha1"));
    if (!git_call(arena, call, GIT("init", "--quiet", "--template=", copy.work_tree.data),
                  S("cannot make the tree of an arm"), &unused, copier->error))
        return false;
    copy_addresses(arena, part, git_dir);
    return ask(copier, part, S(""), S(""), GIT("for-each-ref", "--format=%(objectname) %(refname)"),
               &refs) &&
           put(copier, git_dir, "packed-refs", refs) &&
           put(copier, git_dir, "HEAD", format(arena, "%s\n", part->head.data)) &&
           put(copier, git_dir, "shallow",
               read_small_file(arena, own_file(arena, part, "shallow").data)) &&
           put(copier, git_dir, "objects/info/alternates",
               format(arena, "%s\n", copier->pool.data)) &&
           ask(copier, &copy, path_join(arena, git_dir, S("index")), S(""),
               GIT(PLAIN, "read-tree", "--reset", "-u", part->tree_id.data), NULL);
}

bool write_tree(const Copier *copier, const Contents *contents, Str tree) {
    EACH (const GitPart, part, contents->parts)
        if (!write_part(copier, part, tree))
            return false;
    return true;
}

Interner differing_paths(Arena *arena, const Interner *files, const Interner *other_files) {
    Interner paths = {0};
    EACH (const Str, file, files->strings)
        if (!is_interned(other_files, *file))
            intern(arena, &paths, path_of_file(*file));
    EACH (const Str, file, other_files->strings)
        if (!is_interned(files, *file))
            intern(arena, &paths, path_of_file(*file));
    return paths;
}

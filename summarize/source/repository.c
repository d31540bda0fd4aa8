#include "summarize/source/repository.h"

#include "base/file.h"
#include "base/git.h"
#include "base/number.h"
#include "summarize/input/stream.h"

// Nothing but such an id goes from a capture to git, so a capture cannot pass it an option.
static bool is_commit_id(Str text) {
    enum { FEWEST_DIGITS = 7, MOST_DIGITS = 64 };
    for (size_t i = 0; i < text.len; i++)
        if (digit_value(text.data[i]) > 15)
            return false;
    return text.len >= FEWEST_DIGITS && text.len <= MOST_DIGITS;
}

Revision find_revision(Arena *arena, Str recorded) {
    Revision revision = {.is_dirty = take_suffix(&recorded, "-dirty")};
    cut_last(recorded, "-g", NULL, &recorded); // as `git describe` writes it
    if (!is_commit_id(recorded))
        return (Revision){0};
    git_find_commit(arena, NULL, recorded, &revision.commit, NULL);
    if (!is_commit_id(revision.commit))
        return (Revision){0};
    if (revision.is_dirty &&
        !str_equal(revision.commit, git_line(arena, GIT("rev-parse", "--verify", "HEAD"))))
        return (Revision){0};
    return revision;
}

Strs revision_files(Arena *arena, Revision revision) {
    Str list;
    if (revision.is_dirty)
        git_output(arena, GIT("ls-files", "-zco", "--exclude-standard", "--full-name", "--", ":/"),
                   &list);
    else
        git_output(arena, GIT("ls-tree", "-rz", "--name-only", "--full-tree", revision.commit.data),
                   &list);
    Strs files = {0};
    while (list.len)
        PUSH(arena, &files, take_until(&list, 0));
    return files;
}

Strs revision_files_with(Arena *arena, Revision revision, Str word) {
    Str list;
    git_output(arena,
               GIT("grep", "--no-color", "--full-name", "-zlwIF", "-e", str_copy(arena, word).data,
                   revision.is_dirty ? "--untracked" : revision.commit.data, "--", ":/"),
               &list);
    Strs files = {0};
    while (list.len) {
        Str path = take_until(&list, 0);
        PUSH(arena, &files, revision.is_dirty ? path : str_from(path, revision.commit.len + 1));
    }
    return files;
}

Str revision_text(Arena *arena, Revision revision, Str path) {
    Str text = S("");
    if (!revision.is_dirty) {
        Str object = format(arena, "%s:%.*s", revision.commit.data, ARG(path));
        git_output(arena, GIT("cat-file", "blob", object.data), &text);
        return text;
    }
    Str top = git_top(arena);
    const char *whole = format(arena, "%.*s/%.*s", ARG(top), ARG(path)).data;
    bool ok = top.len && path_kind(whole) == PATH_FILE && read_text_file(arena, whole, &text, NULL);
    return ok ? text : S("");
}

// The user's settings must not change the form of the answer, or run other programs.
// Without paths, which are then NULL, it covers all files.
static bool ask_for_diff(Arena *arena, Revision before, Revision after, const char *form,
                         const char *old_path, const char *new_path, Str *answer) {
    Str range = after.is_dirty ? before.commit
                               : format(arena, "%s..%s", before.commit.data, after.commit.data);
    return git_output(arena,
                      GIT("-c", "diff.relative=false", "-c", "diff.suppressBlankEmpty=false",
                          "diff", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "-M",
                          "-z", form, range.data, "--", old_path, new_path),
                      answer);
}

ChangedFiles changed_files(Arena *arena, Revision before, Revision after) {
    Str list = S("");
    if (can_diff(before))
        ask_for_diff(arena, before, after, "--name-status", NULL, NULL, &list);
    ChangedFiles files = {0};
    while (list.len) {
        Str status = take_until(&list, 0), first = take_until(&list, 0);
        PUSH(arena, &files,
             (ChangedFile){.earlier_path = first,
                           .path = str_first(status) == 'R' ? take_until(&list, 0) : first});
    }
    if (can_diff(before) && after.is_dirty)
        git_output(arena, GIT("ls-files", "-zo", "--exclude-standard", "--full-name", "--", ":/"),
                   &list);
    while (list.len) {
        Str path = take_until(&list, 0);
        PUSH(arena, &files,
             (ChangedFile){.earlier_path = path, .path = path, .is_untracked = true});
    }
    return files;
}

static const char *exact_path(Arena *arena, Str path) {
    return format(arena, ":(top,literal)%.*s", ARG(path)).data;
}

// git's diff leaves an untracked file out, though each of its lines is new.
static FileDiff diff_untracked(Arena *arena, Str text) {
    FileDiff diff = {.is_known = true};
    for (uint32_t line = 1; text.len; line++) {
        take_until(&text, '\n');
        PUSH(arena, &diff.edits, (Edit){.line = line});
    }
    return diff;
}

FileDiff diff_file(Arena *arena, Revision before, Revision after, ChangedFile file) {
    if (file.is_untracked)
        return diff_untracked(arena, revision_text(arena, after, file.path));
    Str patch;
    FileDiff diff = {0};
    diff.is_known = ask_for_diff(arena, before, after, "-U1", exact_path(arena, file.earlier_path),
                                 exact_path(arena, file.path), &patch);
    for (uint64_t next = 0; patch.len;) { // 0 outside a hunk
        Str line = take_until(&patch, '\n');
        char mark = str_first(line);
        if (mark == '@' && cut(line, " +", NULL, &line))
            take_u64(&line, 10, &next);
        else if (mark == 'd')
            next = 0;
        if (next && (mark == '+' || mark == '-'))
            PUSH(arena, &diff.edits, (Edit){.line = (uint32_t)next, .is_removal = mark == '-'});
        if (next && (mark == '+' || mark == ' '))
            next++;
    }
    return diff;
}

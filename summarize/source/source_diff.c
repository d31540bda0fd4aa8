#include "summarize/source/source_diff.h"

#include "base/text.h"
#include "summarize/source/repository.h"
#include "summarize/source/source_text.h"
#include "summarize/source/source_url.h"

enum { NEAR_LINES = 3, MOST_NAMESAKES = 50 };

// Its text and its diff are read when they are first needed.
typedef struct {
    Str path;
    bool is_read;
    Str text;
    Strs lines;
    FileDiff diff;
} SourceFile;

typedef VEC(SourceFile) SourceFiles;

struct SourceDiff {
    Repository *repository;
    Revision before, after;
    ChangedFiles changed;
    Interner names, changed_names; // of files, without their folders
    VEC(SourceFiles) files;        // of `after`, by name
};

static SourceDiff *open_diff(Repository *repository, Str before, Str after) {
    Arena *arena = &repository->arena;
    SourceDiff diff = {.repository = repository, .after = find_revision(arena, after)};
    if (!diff.after.commit.len)
        return NULL;
    diff.before = find_revision(arena, before);
    diff.changed = changed_files(arena, diff.before, diff.after);
    EACH (const ChangedFile, file, diff.changed)
        intern(arena, &diff.changed_names, path_base(file->path));
    Strs paths = revision_files(arena, diff.after);
    EACH (const Str, path, paths) {
        uint32_t name = intern(arena, &diff.names, path_base(*path));
        EXTEND(arena, &diff.files, (size_t)name + 1, (SourceFiles){0});
        PUSH(arena, &diff.files.items[name], (SourceFile){.path = *path});
    }
    return arena_copy(arena, &diff, 1, sizeof diff);
}

SourceDiff *repository_diff(Repository *repository, Str before, Str after) {
    if (!repository || !after.len)
        return NULL;
    Arena *arena = &repository->arena;
    uint32_t id = intern(arena, &repository->commit_pairs,
                         format(arena, "%.*s %.*s", ARG(before), ARG(after)));
    EXTEND(arena, &repository->diffs, (size_t)id + 1, open_diff(repository, before, after));
    return repository->diffs.items[id];
}

bool may_be_edited(const SourceDiff *diff, Str file) {
    return interned_id(&diff->changed_names, path_base(file)) != NO_ID;
}

static void read_source(SourceDiff *diff, SourceFile *file) {
    Arena *arena = &diff->repository->arena;
    if (file->is_read)
        return;
    file->is_read = true;
    file->text = revision_text(arena, diff->after, file->path);
    for (Str text = file->text; text.len;)
        PUSH(arena, &file->lines, take_until(&text, '\n'));
    file->diff.is_known = can_diff(diff->before);
    EACH (const ChangedFile, changed, diff->changed)
        if (str_equal(changed->path, file->path))
            file->diff = diff_file(arena, diff->before, diff->after, *changed);
}

// A path may be no more than a name, so the file must also have the function and the line. Of two
// that fit equally well, neither is taken.
static const SourceFile *find_file(SourceDiff *diff, Str word, Str path, uint32_t line) {
    uint32_t name = interned_id(&diff->names, path_base(path));
    if (name == NO_ID)
        return NULL;
    SourceFiles namesakes = diff->files.items[name];
    SCRATCH(scratch);
    const SourceFile *found = NULL;
    size_t best = 1, tried = 0;
    bool is_tied = false;
    EACH (SourceFile, file, namesakes) {
        size_t likeness = path_likeness(&scratch, path, file->path);
        if (likeness < best || ++tried > MOST_NAMESAKES)
            continue;
        read_source(diff, file);
        if ((word.len && !has_word(file->text, word)) || file->lines.len < line)
            continue;
        is_tied = found && likeness == best;
        best = likeness;
        found = file;
    }
    return is_tied || tried > MOST_NAMESAKES ? NULL : found;
}

static bool edits_range(FileDiff diff, LineRange range) {
    EACH (const Edit, edit, diff.edits) {
        // What was removed before the first line lay outside.
        uint32_t first = edit->is_removal ? range.first + 1 : range.first;
        if (edit->line >= first && edit->line <= range.last)
            return true;
    }
    return false;
}

static DiffMatch match_diff(const SourceFile *file, Str word, uint32_t line) {
    if (!file->diff.is_known)
        return DIFF_UNKNOWN;
    if (!file->diff.edits.len)
        return DIFF_OUTSIDE;
    if (!line)
        return DIFF_FILE;
    if (edits_range(file->diff, (LineRange){.first = line, .last = line}))
        return DIFF_LINE;
    LineRange function = function_around(file->lines, line, word);
    if (function.first)
        return edits_range(file->diff, function) ? DIFF_FUNCTION : DIFF_FILE;
    LineRange near = {.first = line > NEAR_LINES ? line - NEAR_LINES : 0,
                      .last = line + NEAR_LINES};
    return edits_range(file->diff, near) ? DIFF_NEAR : DIFF_FILE;
}

SourcePlace find_source(SourceDiff *diff, Str function, Str file, uint32_t line) {
    Str word = defining_word(function);
    const SourceFile *found = find_file(diff, word, file, line);
    if (!found)
        return (SourcePlace){0};
    Repository *repository = diff->repository;
    Str commit = diff->after.is_dirty ? S("") : diff->after.commit; // none has the tree's lines
    return (SourcePlace){
        .path = found->path,
        .match = match_diff(found, word, line),
        .url = source_url(&repository->arena, repository->url_pattern, commit, found->path, line)};
}

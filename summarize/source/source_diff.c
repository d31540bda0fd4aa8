#include "summarize/source/source_diff.h"

#include "base/text.h"
#include "summarize/source/repository.h"
#include "summarize/source/source_text.h"
#include "summarize/source/source_url.h"

enum { NEAR_LINES = 3, MOST_NAMESAKES = 50 };

// Each takes a call of git, so no more changed files are searched, and no more macros followed.
enum { MOST_SEARCHED_FILES = 200, MOST_FOLLOWED_MACROS = 100 };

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
    bool has_sought_macros;
    Interner edited_macros;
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

static SourceFiles namesakes_of(const SourceDiff *diff, Str path) {
    uint32_t name = interned_id(&diff->names, path_base(path));
    if (name == NO_ID)
        return (SourceFiles){0};
    return diff->files.items[name];
}

bool may_be_tracked(const SourceDiff *diff, Str file) {
    SCRATCH(scratch);
    SourceFiles namesakes = namesakes_of(diff, file);
    EACH (const SourceFile, namesake, namesakes)
        if (path_likeness(&scratch, file, namesake->path))
            return true;
    return false;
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
    SourceFiles namesakes = namesakes_of(diff, path);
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

// NULL if `after` lacks it.
static const SourceFile *file_at(SourceDiff *diff, Str path) {
    SourceFiles namesakes = namesakes_of(diff, path);
    EACH (SourceFile, file, namesakes) {
        if (str_equal(file->path, path)) {
            read_source(diff, file);
            return file;
        }
    }
    return NULL;
}

// 0 if there is none.
static uint32_t first_edit_in(FileDiff diff, LineRange range) {
    EACH (const Edit, edit, diff.edits) {
        // What was removed before the first line lay outside.
        uint32_t first = edit->is_removal ? range.first + 1 : range.first;
        if (edit->line >= first && edit->line <= range.last)
            return edit->line;
    }
    return 0;
}

static void add_edited_macros(SourceDiff *diff, Str path) {
    const SourceFile *file = may_define_macros(path) ? file_at(diff, path) : NULL;
    if (!file)
        return;
    SCRATCH(scratch);
    Macros macros = find_macros(&scratch, file->lines);
    EACH (const Macro, macro, macros)
        if (macro->name.len && (first_edit_in(file->diff, macro->lines) ||
                                line_with_any(file->lines, macro->lines, &diff->edited_macros)))
            intern(&diff->repository->arena, &diff->edited_macros, macro->name);
}

static const Interner *edited_macros(SourceDiff *diff) {
    const Interner *names = &diff->edited_macros;
    if (diff->has_sought_macros)
        return names;
    diff->has_sought_macros = true;
    for (size_t i = 0; i < min_size(diff->changed.len, MOST_SEARCHED_FILES); i++)
        add_edited_macros(diff, diff->changed.items[i].path);
    for (uint32_t i = 0; i < min_size(names->strings.len, MOST_FOLLOWED_MACROS); i++) {
        SCRATCH(scratch);
        Strs users = revision_files_with(&scratch, diff->after, interned(names, i));
        for (size_t k = 0; k < min_size(users.len, MOST_SEARCHED_FILES); k++)
            add_edited_macros(diff, users.items[k]);
    }
    return names;
}

bool may_be_edited(SourceDiff *diff, Str file) {
    if (!file.len)
        return diff->changed.len > 0;
    return is_interned(&diff->changed_names, path_base(file)) ||
           (may_define_macros(file) && may_be_tracked(diff, file) &&
            edited_macros(diff)->strings.len);
}

static SourcePlace match_diff(SourceDiff *diff, const SourceFile *file, Str word, uint32_t line) {
    SourcePlace place = {file->path, line, file->diff.edits.len ? DIFF_FILE : DIFF_OUTSIDE};
    if (!file->diff.is_known)
        place.match = DIFF_UNKNOWN;
    if (!file->diff.is_known || !line)
        return place;
    LineRange function = function_around(file->lines, line, word), own = {line, line},
              near = {line > NEAR_LINES ? line - NEAR_LINES : 0, line + NEAR_LINES};
    uint32_t edit = first_edit_in(file->diff, function);
    if (first_edit_in(file->diff, own))
        place.match = DIFF_LINE;
    else if (edit)
        place = (SourcePlace){file->path, line == function.first ? edit : line, DIFF_FUNCTION};
    else if (may_define_macros(file->path) &&
             line_with_any(file->lines, function.first ? function : own, edited_macros(diff)))
        place.match = DIFF_MACRO;
    else if (!function.first && first_edit_in(file->diff, near))
        place.match = DIFF_NEAR;
    return place;
}

// Of two edited functions of that name, neither is taken.
static SourcePlace find_edited_function(SourceDiff *diff, Str word) {
    SourcePlace found = {0};
    for (size_t i = 0; word.len && i < min_size(diff->changed.len, MOST_SEARCHED_FILES); i++) {
        const SourceFile *file = file_at(diff, diff->changed.items[i].path);
        if (!file || !has_word(file->text, word))
            continue;
        EACH (const Edit, edit, file->diff.edits) {
            LineRange function = function_around(file->lines, edit->line, word);
            if (function.last <= function.first || !first_edit_in(file->diff, function) ||
                !str_has_char(file->lines.items[function.first - 1], '('))
                continue;
            if (found.path.len)
                return (SourcePlace){0};
            found = (SourcePlace){file->path, edit->line, DIFF_FUNCTION};
            break;
        }
    }
    return found;
}

SourcePlace find_source(SourceDiff *diff, Str function, Str file, uint32_t line) {
    Str word = defining_word(function);
    const SourceFile *found = file.len ? find_file(diff, word, file, line) : NULL;
    SourcePlace place = found ? match_diff(diff, found, word, line) : (SourcePlace){0};
    if (!file.len)
        place = find_edited_function(diff, word);
    Repository *repository = diff->repository;
    Str commit = diff->after.is_dirty ? S("") : diff->after.commit; // none has the tree's lines
    if (place.path.len)
        place.url =
            source_url(&repository->arena, repository->url_pattern, commit, place.path, place.line);
    return place;
}

// Where lines replace others, the first stands for the first, and so on.
uint32_t earlier_line(SourceDiff *diff, Str file, uint32_t line) {
    const SourceFile *found = find_file(diff, S(""), file, line);
    if (!found || !found->diff.is_known)
        return UINT32_MAX;
    uint32_t earlier = line, unmatched_removals = 0, next = 0;
    EACH (const Edit, edit, found->diff.edits) {
        if (edit->line > line)
            break;
        if (edit->line != next)
            unmatched_removals = 0;
        if (!edit->is_removal && edit->line == line)
            return unmatched_removals ? earlier - unmatched_removals : 0;
        earlier = edit->is_removal ? earlier + 1 : earlier - 1;
        unmatched_removals = edit->is_removal ? unmatched_removals + 1
                                              : unmatched_removals - (unmatched_removals > 0);
        next = edit->is_removal ? edit->line : edit->line + 1;
    }
    return earlier;
}

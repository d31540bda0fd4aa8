// Questions to the git repository around the working directory. Without git, a repository or the
// commit, each has an empty answer and never an error.
#pragma once

#include "base/text.h"

typedef struct {
    Str commit;    // the full id; empty if the repository lacks it
    bool is_dirty; // the working tree, which is on that commit
} Revision;

// A line that a diff added or, if `is_removal`, before which it removed some. Lines count from 1.
typedef struct {
    uint32_t line;
    bool is_removal;
} Edit;

typedef struct {
    bool is_known;
    VEC(Edit) edits;
} FileDiff;

// `recorded` is a commit's id, perhaps with "-dirty". Names such as "main" move, so they are
// unknown.
Revision find_revision(Arena *arena, Str recorded);
// Paths here start at the repository's top.
Strs revision_files(Arena *arena, Revision revision);
Str revision_text(Arena *arena, Revision revision, Str path);

// Those that hold a word, which has only letters, digits and underscores.
Strs revision_files_with(Arena *arena, Revision revision, Str word);

// Without its earlier path, a file that only moved would look new in every line.
typedef struct {
    Str path, earlier_path;
    bool is_untracked;
} ChangedFile;

typedef VEC(ChangedFile) ChangedFiles;

// Nobody knows any more what a dirty reference held.
static inline bool can_diff(Revision before) {
    return before.commit.len && !before.is_dirty;
}

ChangedFiles changed_files(Arena *arena, Revision before, Revision after);
// The lines are those of `after`.
FileDiff diff_file(Arena *arena, Revision before, Revision after, ChangedFile file);

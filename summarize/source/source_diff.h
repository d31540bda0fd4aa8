// The change between two arms' commits, as the git repository knows it: which file a function is
// in, whether the diff touches it, and its address on the web.
#pragma once

#include "base/map.h"

// How closely the diff meets a line of a function.
typedef enum {
    DIFF_UNKNOWN,
    DIFF_OUTSIDE, // its file is the same in both
    DIFF_FILE,
    DIFF_NEAR,  // within a few lines, where its function's extent is not clear
    DIFF_MACRO, // its function uses a macro that is edited, or one that uses such a macro
    DIFF_FUNCTION,
    DIFF_LINE,
} DiffMatch;

static inline bool is_edit(DiffMatch match) {
    return match >= DIFF_MACRO;
}

// Zeroed for code that the repository does not have.
typedef struct {
    Str path;      // from the repository's top
    uint32_t line; // the profile's or, where that tells only the function, its first edited one
    DiffMatch match;
    Str url;
} SourcePlace;

typedef struct SourceDiff SourceDiff;

// Remembers what git has answered. Start it zeroed, and free its arena when its answers are done.
typedef struct {
    Arena arena;
    Str url_pattern; // from parse_source_url, or empty
    Interner commit_pairs;
    VEC(SourceDiff *) diffs; // by pair
} Repository;

// The commits are as captures give them. NULL if the repository is, or if it lacks `after`.
SourceDiff *repository_diff(Repository *repository, Str before, Str after);

// In these, `file` and `line` are as a profile of `after` gives them.

// Whether the repository has a file that this may be. It asks git nothing more.
bool may_be_tracked(const SourceDiff *diff, Str file);
// False if the diff surely edits no function of the file, which may be empty for any.
bool may_be_edited(SourceDiff *diff, Str file);

// Without a file, only a function that the diff edits is found, by its name.
SourcePlace find_source(SourceDiff *diff, Str function, Str file, uint32_t line);

// The line of `before` that has become this one, with or without an edit. 0 if it is new, and
// UINT32_MAX if that is not known.
uint32_t earlier_line(SourceDiff *diff, Str file, uint32_t line);

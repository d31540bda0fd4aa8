// The change between two arms' commits, as the git repository knows it: which file a function is
// in, whether the diff touches it, and its address on the web.
#pragma once

#include "base/map.h"

// How closely the diff meets a line of a function.
typedef enum {
    DIFF_UNKNOWN,
    DIFF_OUTSIDE, // its file is the same in both
    DIFF_FILE,
    DIFF_NEAR, // within a few lines, where its function's extent is not clear
    DIFF_FUNCTION,
    DIFF_LINE,
} DiffMatch;

// Zeroed for code that the repository does not have.
typedef struct {
    Str path; // from the repository's top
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

// Whether the diff changes any file of this one's name. It asks git nothing more.
bool may_be_edited(const SourceDiff *diff, Str file);

// `file` and `line` are as a profile of `after` gives them.
SourcePlace find_source(SourceDiff *diff, Str function, Str file, uint32_t line);

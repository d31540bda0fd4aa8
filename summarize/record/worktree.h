// The temporary git worktree in which --against builds and runs the baseline.
#pragma once

#include "base/error.h"

// All are C strings too.
typedef struct {
    Str top;    // of the working tree
    Str prefix; // from there to the current directory
    Str commit; // that the reference names
    Str head;   // the working tree's commit, with "-dirty" if tracked files differ from it
    Str path;   // where the worktree is to be; empty without one
} Worktree;

// Changes nothing. The worktree's path is within `scratch`.
bool plan_worktree(Arena *arena, const char *reference, Str scratch, Worktree *worktree,
                   Error *error);
// The command that makes it, for a supervisor to run.
const char *const *worktree_command(Arena *arena, const Worktree *worktree);
// When it was committed, in seconds since 1970. NaN unless the current repository has it.
double commit_time(Arena *arena, Str commit);
// Makes the repository forget it. Its files may be gone already.
void remove_worktree(Arena *arena, const Worktree *worktree);

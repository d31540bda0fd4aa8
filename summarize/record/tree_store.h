// Where the arms' trees are. They rest under the git directory, but are used outside the working
// tree, since tools look for packages and settings in the directories above their own.
#pragma once

#include "base/error.h"

typedef struct {
    Str place;       // which this recording has to itself; empty until then
    Str trees, pool; // in the place
    Str rest;        // of the trees between recordings
} TreeStore;

// Takes the first place that no other recording has, until the arena is freed and the janitor has
// ended, and brings its trees there.
bool tree_store_open(Arena *arena, Str top, Str git_dir, TreeStore *store, Error *error);
// Takes the trees back. From another file system, they stay where they are.
void tree_store_close(const TreeStore *store);

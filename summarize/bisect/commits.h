// The commits that a bisection goes through, from the repository around the working directory.
#pragma once

#include "base/error.h"

// Ids are in full, and C strings too.

// Empty if the two have none.
Str merge_base(Arena *arena, Str a, Str b);

// From `good` to its descendant `bad`, each a parent of the next, and the first where there is a
// choice. Empty if `bad` does not descend from `good`.
Strs chain_of_commits(Arena *arena, Str good, Str bad);

// The other parent of a merge of two; else empty.
Str merged_parent(Arena *arena, Str commit, Str known_parent);

Str commit_subject(Arena *arena, Str commit);

// Decides whether what an earlier build left in a tree may serve the next. A makefile seldom knows
// of its own flags or of every header, so only edits of plain source files keep the products.
#pragma once

#include "summarize/record/contents.h"

// Everything in a tree that has just been built, and what it was built from. `recipe` stands for
// all else that a build depends on.
Str list_products(Arena *arena, Str recipe, const Contents *contents, Str tree);

// Removes what runs have added since `list` was made. False if the tree must start afresh; else
// `edited` has the source files that the build must now read.
bool reuse_products(Arena *arena, Str list, Str recipe, const Contents *contents, Str tree,
                    Strs *edited);

// Sets the times of a written tree, so that untracked files look old and `edited` unread.
void set_times(Arena *arena, const Contents *contents, Str tree, Strs edited);
// Never true where the file system keeps no times of access.
bool were_all_read(Arena *arena, Str tree, Strs edited);

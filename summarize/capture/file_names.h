// What the name of a file or a directory says about it.
#pragma once

#include "base/text.h"

// Whether a file's name promises an input, so that it is an error for it to be anything else.
bool is_known_input_name(Str path);

// Whether it ends as only backups do: "x~", "x.bak".
bool is_surely_backup(Str path);
// Whether it has a mark that backups often have: also "x.old.txt", "old/x", "x copy 2", "x (1)".
bool has_backup_mark(Str path);
// The letters and digits that are left without such marks, and without ".gz" or ".zst".
Str name_without_backup_marks(Arena *arena, Str path);

// Whether a run's name is one that links to another run are given, such as "latest".
bool is_alias_name(Str name);
// Equal for "run-2" and "run-10".
Str without_digits(Arena *arena, Str name);
// As those two do.
bool differ_only_in_digits(Str a, Str b);
// "3", "run-3", "round_03" or a timestamp; but not "v3", "pr-3" or "1.3", which may well be arms.
bool is_run_name(Str name);

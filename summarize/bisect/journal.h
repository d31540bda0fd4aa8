// The folder of a bisection's recordings, from which one that was interrupted goes on.
#pragma once

#include "base/error.h"

// The names of the folders within it, which are all that is ever removed.
#define STEP_FOLDER_PREFIX "step-"

typedef struct {
    Arena *arena; // the folder is locked until that is freed
    Str folder;
    bool is_resumed;
} Journal;

// `settings` is all that the recordings depend on. What an unfinished bisection with the same left
// there stays. What any other left is removed. A folder that has others within it, and no journal,
// is refused.
bool journal_open(Journal *journal, Arena *arena, Str folder, Str settings, Error *error);

// Notes are facts that have a name, such as that a step is whole.
bool journal_has(const Journal *journal, Str note);
bool journal_note(const Journal *journal, Str note, Error *error);

// A later bisection then starts afresh, since the machine or the inputs may have changed.
bool journal_close(const Journal *journal, Error *error);

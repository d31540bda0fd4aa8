// Has runtimes name their code, and takes away the files that they write for that.
#pragma once

#include "base/error.h"
#include "base/map.h"

#include <time.h>

// Adds the variables that ask for the names of JIT code. They refer to `scratch`, an absolute
// directory.
bool add_jit_settings(Arena *arena, Str scratch, Strs *environment, Error *error);

// The same for the collectors of Python, Node and Java, which write into the folder `output`. Where
// the shell command sets those variables itself, it is changed to keep ours. All are C strings too.
bool add_collectors(Arena *arena, Str scratch, Str output, Strs *environment, Str *command,
                    Error *error);

// Of the files that these processes have written in /tmp since `began`, moves the JIT maps into
// `folder` and removes the dumps.
void take_jit_files(Ids pids, time_t began, Str folder);

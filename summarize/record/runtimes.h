// Has runtimes name their JIT code, and takes away the files that they write for that.
#pragma once

#include "base/error.h"
#include "base/map.h"

#include <time.h>

// Adds the variables that ask for the names. They refer to `scratch`, an absolute directory.
bool add_runtime_settings(Arena *arena, Str scratch, Strs *environment, Error *error);

// Of the files that these processes have written in /tmp since `began`, moves the JIT maps into
// `folder` and removes the dumps.
void take_jit_files(Ids pids, time_t began, Str folder);

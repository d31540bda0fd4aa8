// Tells whether a function has the same instructions in two builds of a program.
#pragma once

#include "base/str.h"

typedef struct MachineCode MachineCode;

// A file that cannot be read has no functions. `path` must be a C string too.
MachineCode *machine_code_open(Arena *arena, Str path);

typedef enum {
    CODE_DIFFERS, // or one of the two lacks the function
    CODE_MOVED,   // the same instructions, at another address
    CODE_IN_PLACE,
} CodeLikeness;

// `symbol` is as the linker has it. The addresses in x86-64 instructions may differ; on other
// machines, nothing may.
CodeLikeness compare_machine_code(const MachineCode *a, const MachineCode *b, Str symbol);

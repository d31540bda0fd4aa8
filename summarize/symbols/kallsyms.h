// The names of a recorded kernel's code, from a copy of /proc/kallsyms or from the running kernel.
#pragma once

#include "base/error.h"
#include "summarize/symbols/search.h"
#include "summarize/symbols/symbol_table.h"

// What a recording says of its kernel. Any of it may be empty or 0.
typedef struct {
    Str build_id;
    Str anchor; // a symbol, such as "_text"
    uint64_t anchor_address;
    bool is_this_system; // it has this machine's name and release
} RecordedKernel;

// Whether the kernel that runs here is the recorded one, if perhaps booted since.
bool kernel_is_running(Arena *arena, const RecordedKernel *kernel);

// The table has the recording's addresses. It stays empty if no list is known to fit. Fails only if
// the list in the options cannot be read.
void kallsyms_read(Arena *arena, const SymbolOptions *options, const RecordedKernel *kernel,
                   SymbolTable *table, Error *error);

// A program or a library with its debug file: what it can tell about an address.
#pragma once

#include "summarize/symbols/debug_info.h"
#include "summarize/symbols/search.h"
#include "summarize/symbols/symbol_table.h"

typedef struct {
    Arena *arena;
    ElfFile file, debug_file;
    SymbolTable symbols;
    DebugInfo *debug_info; // or NULL
    SourceFrames frames;   // the last answer
} Binary;

// `file` ran at `path`, and is open in the same arena.
Binary *binary_open(Arena *arena, const SymbolOptions *options, ElfFile file, Str path);

// The frames at a linker's address, outermost first; valid until the next call. There is at least
// one. Without `shows_inlined` it is the function that holds the address, at the innermost line.
SourceFrames binary_frames(Binary *binary, uint64_t address, bool shows_inlined);

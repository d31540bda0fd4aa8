// Finds the files that hold a recording's names: binaries, their debug files, and perf's cache.
#pragma once

#include "summarize/symbols/elf_file.h"

// Paths are NULL where they are not given.
typedef struct {
    const char *symfs;      // goes before every path of the recorded machine
    const char *kallsyms;   // the recorded kernel's symbols
    const char *binary;     // a program that is not where it ran
    const char *jit_folder; // holds the JIT maps, in place of /tmp
    bool shows_inlined;     // inlined functions are frames of their own
    bool skips_lines;       // nothing will show them, and debug information is slow to inflate
    bool is_sealed;         // no file is opened
} SymbolOptions;

typedef struct {
    ElfFile file; // not open if none was found
    Str rejected; // the path of one with another build id; "" if there was none
} FoundBinary;

// Where a path of the recorded machine is on this one. The result is a C string too.
Str search_path(Arena *arena, const SymbolOptions *options, Str path);
// Where perf's build-id cache would keep `name`, such as "elf". The result is a C string too.
Str search_cache_path(Arena *arena, const SymbolOptions *options, Str build_id, const char *name);

// `build_id` is "" if the recording has none for this path.
FoundBinary search_binary(Arena *arena, const SymbolOptions *options, Str path, Str build_id);
// The separate debug file of a binary that ran at `path`; not open if there is none.
ElfFile search_debug_file(Arena *arena, const SymbolOptions *options, const ElfFile *file,
                          Str path);

// Source lines and inlined functions, from DWARF through libdw.
#pragma once

#include "summarize/symbols/elf_file.h"

typedef struct {
    Str function; // mangled; "" if unknown
    Str file;     // "" if unknown
    uint32_t line;
} SourceFrame;

typedef VEC(SourceFrame) SourceFrames;
typedef struct DebugInfo DebugInfo;

// Both are NULL if the file has none. They and their strings last as long as the file's arena.
struct Dwarf *dwarf_of(Arena *arena, const ElfFile *file);
DebugInfo *debug_info_open(Arena *arena, const ElfFile *file);

// Sets the frame's file and line to those of the instruction at this address.
void debug_info_locate(DebugInfo *info, uint64_t address, SourceFrame *frame);
// `frames` ends with the function that holds the address. Appends those inlined there, outermost
// first, and gives each caller the line of its call. `frames` grows in the arena of `info`.
void debug_info_add_inlined(DebugInfo *info, uint64_t address, SourceFrames *frames);

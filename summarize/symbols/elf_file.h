// One ELF file, opened through libelf: its identity, its segments and its sections.
#pragma once

#include "base/text.h"

#include <gelf.h>

typedef struct {
    Elf *elf;     // NULL unless it is open
    Str path;     // a C string too
    Str build_id; // in hex; "" if it has none
} ElfFile;

// Only a regular file is opened, until the arena is freed. `path` must be a C string too.
ElfFile elf_file_open(Arena *arena, Str path);
// The vDSO that the running kernel gave to this process.
ElfFile elf_file_of_own_vdso(Arena *arena);

// NULL if there is none of that name, or if it was stripped of its content.
Elf_Scn *elf_file_section(const ElfFile *file, const char *name, GElf_Shdr *header);
// Turns an offset in the file into the linker's address. False if that part is not loaded.
bool elf_file_address(const ElfFile *file, uint64_t offset, uint64_t *address);

Str build_id_text(Arena *arena, Str bytes);
// Older recordings pad a short id with zeros.
bool build_ids_match(Str recorded, Str actual);

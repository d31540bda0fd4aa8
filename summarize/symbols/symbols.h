// Names for a profile's addresses, as a sidecar file or a binary gives them.
#pragma once

#include "base/error.h"
#include "base/map.h"

typedef VEC(uint64_t) Addresses;

typedef struct {
    uint64_t start, size; // relative to the library
    uint32_t name;
} SymbolRange;

static inline bool range_holds(const SymbolRange *range, uint64_t address) {
    return address >= range->start && address - range->start < range->size;
}

typedef struct {
    Str debug_id, code_id;
    VEC(SymbolRange) ranges; // sorted by library_sort
    IdMap exact; // addresses that the sidecar resolves itself, to their name; outranks the ranges
} SymbolLibrary;

typedef struct {
    Str path; // for messages
    Strs names;
    IdMap by_key; // an address or a call site's id, to its name
    VEC(SymbolLibrary) libraries;
} Symbols;

// Copies the name.
void symbols_add(Arena *arena, Symbols *symbols, uint64_t key, Str name);
// "" for an index that it lacks.
Str symbols_name(const Symbols *symbols, uint32_t index);
// "" if unknown. `symbols` may be NULL.
Str symbols_find(const Symbols *symbols, uint64_t key);

// A debug id in any of its spellings, as lower-case digits that end with the age.
Str normal_debug_id(Arena *arena, Str id);

void library_sort(SymbolLibrary *library);
// By normal debug id, or by code id where either side lacks one. NULL if there is none.
const SymbolLibrary *symbols_library(const Symbols *symbols, Str debug_id, Str code_id);
// The index of the name, or NO_ID. Never looks in another library, as relative addresses collide.
uint32_t library_find(const SymbolLibrary *library, uint64_t address);

// Finds a profile's files and functions in a repository's source, whatever its language.
#pragma once

#include "base/map.h"
#include "base/text.h"

// Lines count from 1, and `last` is included. Both are 0 for none.
typedef struct {
    uint32_t first, last;
} LineRange;

// How many of its last components a profile's path shares with a repository's, where the one may
// be the other as seen from another directory; else 0.
size_t path_likeness(Arena *arena, Str profiled, Str tracked);

// The word that a function's definition must hold: `Put` for `main.(*Store).Put`. Empty if the
// function has no name.
Str defining_word(Str function);
bool has_word(Str text, Str word);

// The function of that word that holds the line, as far as indentation shows it. Without a word, it
// is the block that the line opens.
LineRange function_around(Strs lines, uint32_t line, Str word);

// A macro of C, C++ or Rust.
typedef struct {
    Str name;
    LineRange lines;
} Macro;

typedef VEC(Macro) Macros;

bool may_define_macros(Str path);
Macros find_macros(Arena *arena, Strs lines);

// The first line of the range that has one of these words; 0 if none does.
uint32_t line_with_any(Strs lines, LineRange range, const Interner *words);

// CSV text as rows of cells, whether commas, semicolons or tabs separate them.
#pragma once

#include "base/error.h"

typedef struct {
    size_t line;
    Strs cells;
} CsvRow;

typedef struct {
    char separator;
    VEC(CsvRow) rows; // the header first; blank rows and title lines are left out
} CsvRows;

// Whether the start of a file reads as a header of several columns with rows to match.
bool csv_is_likely(Str head);

// `text` has line feeds for line ends, and begins on line `first_line` of the file `path`.
bool csv_read(Arena *arena, Str text, Str path, size_t first_line, CsvRows *csv, Error *error);

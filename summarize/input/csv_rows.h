// CSV text as rows of cells, whether commas, semicolons or tabs separate them.
#pragma once

#include "base/error.h"
#include "base/grid.h"

typedef struct {
    char separator;
    GridCells cells;
    GridRows rows; // the header first; blank rows and title lines are left out
} CsvRows;

// Whether the start of a file reads as a header of several columns with rows to match.
bool csv_is_likely(Str head);

typedef struct {
    Text lines; // each ended by a line feed
    Str path;
    size_t first_line; // its number in the file
    bool is_preview;   // the file goes on, perhaps within a quote
} CsvText;

// Overwrites the lines with the text of the cells. The rows live in the arena of the lines.
bool csv_read(const CsvText *source, CsvRows *csv, Error *error);

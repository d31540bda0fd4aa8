// CSV text as rows of cells, whether commas, semicolons or tabs separate them.
#pragma once

#include "base/grid.h"
#include "summarize/input/stream.h"

typedef struct {
    char separator;
    bool is_preview; // the file goes on, perhaps within a quote
    GridCells cells;
    GridRows rows; // the header first; blank rows and title lines are left out
} CsvRows;

// Whether the start of a file reads as a header of several columns with rows to match.
bool csv_is_likely(Str head);

// Reads the rest of the stream into the arena, or stops soon after `most_bytes`, with a preview.
bool csv_read(Stream *stream, Arena *arena, size_t most_bytes, CsvRows *csv);

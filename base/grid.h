// Rows of text cells, packed so that a long table takes little more memory than its text.
#pragma once

#include "base/text.h"

// The cells of all rows, one after another. Start one with `{.text.arena = arena}`.
typedef struct {
    Text text; // a zero byte follows each cell
    Ids ends;  // for each cell, the offset past that byte
} GridCells;

typedef struct {
    size_t line;           // in its file
    uint32_t first, width; // its run of the cells
} GridRow;

typedef VEC(GridRow) GridRows;

// False if the cells would come to 4 GiB.
bool grid_add_cell(GridCells *cells, Str cell);
// Takes back the cells from `first` on.
void grid_drop_cells(GridCells *cells, uint32_t first);

// Empty beyond the row's end. Valid until a cell is added.
Str grid_cell(const GridCells *cells, const GridRow *row, size_t column);

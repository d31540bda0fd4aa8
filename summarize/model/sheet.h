// The cells of a CSV file, kept as text until a rule says what they mean.
#pragma once

#include "base/error.h"
#include "base/grid.h"

typedef struct {
    Str path; // for messages
    char separator;
    bool unterminated; // the last row has no line end, so it may be cut short
    bool is_preview;   // only the start of a long file was read
    // Whether a number in the first rows makes sense only with this decimal mark.
    bool shows_point, shows_comma;
    Strs headings;
    size_t header_line;
    GridCells cells; // which a selection of the rows shares
    GridRows rows;
} Sheet;

// Makes the first row the header, and looks for the decimal mark in the others.
void sheet_take_header(Arena *arena, Sheet *sheet);

// Empty beyond the row's end.
static inline Str sheet_cell(const Sheet *sheet, const GridRow *row, size_t column) {
    return grid_cell(&sheet->cells, row, column);
}

// Looks for the decimal mark. Call it once the rows are in place, before any number is read.
void sheet_find_decimal_mark(Sheet *sheet);

// Ignores letter case. NOT_FOUND if there is no such column.
size_t sheet_column(const Sheet *sheet, Str name);

// Fails unless the row has a cell for each column, and nothing beyond them.
bool sheet_check_row(const Sheet *sheet, const GridRow *row, Error *error);

// Whether the rows are steps in order, to judge by a number or a time in the first column.
bool sheet_has_steps(const Sheet *sheet);
// Whether a row sums up the others, as those do that people add in a spreadsheet.
bool sheet_row_is_summary(const Sheet *sheet, const GridRow *row);

// A cell of a checked row as a number; NaN if it is blank or says that the value is missing.
// Decimal commas and digit groups are read where the file shows which is which.
bool sheet_number(const Sheet *sheet, const GridRow *row, size_t column, double *value,
                  Error *error);

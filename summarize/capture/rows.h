// Which rows of which CSV files a `source` means, and which runs they belong to.
#pragma once

#include "classify/rules.h"
#include "summarize/model/run.h"

bool source_names(const SourceRule *source, Str path);
// Whether the input is a CSV that the source names, or knows by its columns.
bool source_claims(const SourceRule *source, const Input *input);

// These fail unless the sheet has exactly one such column.
bool need_column(const Sheet *sheet, Str name, size_t *column, Error *error);
bool read_cell(const Sheet *sheet, const GridRow *row, Str name, double *value, Error *error);

// As left by appending one CSV to another.
bool is_repeated_header(const Sheet *sheet, const GridRow *row);

// The input with only the rows that meet every `row where`. NULL on failure, as when none does.
const Input *select_rows(Arena *arena, const SourceRule *source, const Input *input, Error *error);

typedef struct {
    RunKey key;   // from the source's columns; a part is empty where it names none
    Str identity; // equal for equal keys
    Input input;  // with the rows that have this key
} SheetPart;

typedef VEC(SheetPart) SheetParts;

// Groups the selected rows by scenario, arm and run. With `own_arm`, no part names an arm, and
// where the rows are of several arms, only that one's are kept.
bool divide_rows(Arena *arena, const SourceRule *source, const Input *input, Str own_arm,
                 SheetParts *parts, Error *error);

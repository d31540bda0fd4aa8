// Applies `source` rules to a run's sheets.
#pragma once

#include "summarize/capture/rows.h"
#include "summarize/measure/run_summary.h"

// Sets the values that `take` rules give; the first rule to give one wins. `files` is by value, and
// gets the file that each came from.
bool take_values(const Rules *rules, const Run *run, RunSummary *summary, Values *values,
                 Str *files, Error *error);

typedef VEC(const Input *) Sheets;

// A stranger that the source names is an error; a file of another known format is not meant.
bool find_sheets(Arena *arena, const SourceRule *source, const Run *run, Sheets *sheets,
                 Error *error);

// A file cut within its last cell has rows that all look whole. Notes damage if that cell is used.
void check_ending(RunSummary *summary, const Input *input, const GridRow *row, size_t column);

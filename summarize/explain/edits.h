// What a table learns from the repository: whose each function is, and which code the diff edits.
#pragma once

#include "summarize/align/table.h"

// The table needs its calls. Where it has any function that the repository tracks, one in another
// file is a library's.
void learn_from_diff(CostTable *table, SourceDiff *diff);

// What a flame graph draws of a table: its widest frames, functions and calls.
#pragma once

#include "summarize/align/table.h"
#include "summarize/render/chart.h"

// Keeps the `most` widest frames, and a few times as many functions and calls. The table needs its
// calls, and the rules are those that gave its buckets.
FlameGraph flame_graph(Arena *arena, const CostTable *table, const Rules *rules, size_t most);

// Reads snapshots, one for each commit and one at a time, into timelines with their changes.
#pragma once

#include "summarize/history/changes.h"
#include "summarize/history/order.h"
#include "summarize/measure/benchmark_names.h"
#include "summarize/measure/measure.h"

typedef struct {
    Measurer *measurer;
    Strs roots; // snapshots, and directories of them
    LoadOptions load;
    Str arm;       // the only one to follow; empty for all
    Str only_cost; // a quantity, or the settings' metric of profiles; empty for all costs
    bool wants_main_cost_only;
    double least_pct;
} HistoryRequest;

// It must not move, and all of it lives in the arena that it was read into.
typedef struct {
    Strs paths; // of the snapshots, oldest first
    HistoryOrder order;
    Str only_arm;        // as the newest snapshot names it; empty if some snapshot has several
    Timelines timelines; // by scenario, arm and rank
    Interner names;      // of functions
    BenchmarkNames benchmarks;
    Doubts doubts;
} History;

// Whether it is a directory of snapshots, and not one of captures.
bool is_history_directory(const char *path);

// `history` starts zeroed.
bool read_history(Arena *arena, const HistoryRequest *request, History *history, Error *error);

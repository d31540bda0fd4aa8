// Reduces the runs of one arm and scenario in one snapshot to their costs and shares.
#pragma once

#include "summarize/compare/arm.h"
#include "summarize/history/changes.h"

typedef struct {
    const Quantity *quantity;
    double mean;
    uint32_t runs;       // that count
    uint32_t precedence; // as a workload's main cost; lowest first
} DraftCost;

// What the points of one snapshot, one for each cost, are made from.
typedef struct {
    RunKey key;                    // without a round
    const BenchmarkNaming *naming; // NULL unless it is of a harness
    HistoryPoint point;
    VEC(DraftCost) costs;
    const Quantity *shares_of; // the cost that the point's shares divide up; may be NULL
    bool shared_cpu;
    bool is_program;
    Doubts spoilers; // about the runs that do not count, for some cost or for all
} PointDraft;

typedef struct {
    const Settings *settings;
    Str only_cost; // a quantity's or a profile's metric's name; empty for all costs
    Interner functions;
    Interner quantities; // the names of all that runs have, if there is an `only_cost`
} Drafter;

// The draft holds nothing of the runs.
PointDraft draft_point(Arena *arena, Drafter *drafter, RunSummaries runs);

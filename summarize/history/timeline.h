// One workload's cost over many commits, and the lasting changes in it.
#pragma once

#include "base/map.h"
#include "summarize/model/quantity.h"

typedef struct {
    uint32_t function; // in the timeline's names
    float share;       // a fraction of the profile
} PointShare;

// The means of one snapshot's runs. What is not known is empty or NaN.
typedef struct {
    Str path, commit, host;
    double time; // seconds since 1970
    double cost;
    VEC(PointShare) shares; // none without a profile; the smallest are not listed
    size_t runs;            // that count
    size_t spoiled_runs;    // that do not
    bool is_recent;         // a pull request is held against it
    double level;           // the cost as the changes have it, without the noise
} HistoryPoint;

typedef enum { HISTORY_STEP, HISTORY_CREEP, HISTORY_MACHINE, HISTORY_KIND_COUNT } HistoryKind;

// Places are indexes of points, and never 0.
typedef struct {
    HistoryKind kind;
    size_t first, last;      // the first to have any of it, and the first to have it all
    size_t earliest, latest; // between which it came
    double change_pct;       // of the total before it
    Str function;            // empty if none stands out
} HistoryChange;

typedef struct {
    Str scenario, arm;        // the arm is empty if every snapshot has only one
    const Quantity *quantity; // of the costs; NULL if there are only shares, or nothing
    bool is_program;          // all its runs are of a plain program
    const Interner *names;
    VEC(HistoryPoint) points;   // oldest first
    VEC(HistoryChange) changes; // likewise
    double noise_pct;           // the costs' standard deviation from one point to the next
    double newest_pct; // how far the newest point is from its level, if beyond the noise; else 0
} Timeline;

// One cost of one workload over many commits, and the lasting changes in it.
#pragma once

#include "base/map.h"
#include "summarize/model/quantity.h"

typedef struct {
    uint32_t function; // in the timeline's names
    float share;       // a fraction of the profile
} PointShare;

// What is known of a snapshot's place among the commits.
typedef struct {
    uint32_t git_rank; // from 1, among all commits up to the history's; 0 if git lacks this one
    uint32_t tie;      // shared by neighbours whose order nothing tells; else 0
} Position;

// The means of one snapshot's runs. What is not known is empty or NaN.
typedef struct {
    Str path, commit, host;
    Str arm_path; // as in RunSource
    double time;  // seconds since 1970
    Position position;
    double cost;
    VEC(PointShare) shares; // none unless a profile divides this cost; the smallest are not listed
    size_t runs;            // that count
    size_t spoiled_runs;    // that do not
    bool has_cpu_profile;   // whichever cost it divides
    bool is_recent;         // a pull request is held against it
    double level;           // the cost as the changes have it, without the noise
} HistoryPoint;

typedef enum { HISTORY_STEP, HISTORY_CREEP, HISTORY_MACHINE, HISTORY_KIND_COUNT } HistoryKind;

// Places are indexes of points, and never 0.
typedef struct {
    HistoryKind kind;
    size_t first, last;      // the first to have any of it, and the first to have it all
    size_t earliest, latest; // between which it came
    double change_pct;       // of the total before it; infinite if that was zero
    bool is_worse;           // a rise in a cost, or a fall in a rate
    Str function;            // empty if none stands out
} HistoryChange;

typedef struct {
    Str scenario, arm;        // the arm is empty if every snapshot has only one
    const Quantity *quantity; // of the costs; NULL if there are only shares, or nothing
    size_t rank, cost_count;  // among the timelines of its workload; the main cost's rank is 0
    bool is_program;          // all its runs are of a plain program
    const Interner *names;
    VEC(HistoryPoint) points;   // oldest first
    VEC(HistoryChange) changes; // likewise
    double noise_pct;           // the costs' standard deviation from one point to the next
    HistoryChange fresh;        // a step in the last two points, which may not last; else zeroed
} Timeline;

typedef VEC(Timeline) Timelines;

// An arm: the runs of one variant, and their means.
#pragma once

#include "summarize/align/table.h"
#include "summarize/compare/change.h"
#include "summarize/measure/run_summary.h"

// Means over the arm's profiled runs. Costs are in the unit of the split's cost; NaN without one.
typedef struct {
    double share_pct, cost;
} Part;

typedef struct {
    FrameName name;
    uint32_t bucket;
    Part self;
} ArmPortion;

typedef struct Arm Arm;

struct Arm {
    Str name;
    Str path; // the operand that names it to a profile command; empty if no one path does
    RunSummaries runs;
    RunSummaries unpaired;  // left out, as another arm of their recording lacks their round
    bool is_saved_baseline; // from --baseline SNAPSHOT: only a reference, and never gated
    bool is_program;        // see are_runs_of_program
    const Arm *baseline;    // NULL for the baseline itself, or if there is none

    // A history's `runs` are only those that show how things stand now. `whole_past` has all the
    // runs of its recent past, which `past` describes. Both are zeroed for any other arm.
    const Arm *whole_past;
    Past past;

    Measurements means; // over the runs that have each
    // The runs whose profiles make up the split: those of the same kind as the first with CPU time.
    RunSummaries profiled;
    const Breakdown *split;        // the first one's, for its description; NULL without a profile
    const Quantity *cost_of;       // NULL unless every profiled run has that cost
    double cost;                   // its mean
    double sample_count, window_s; // a profile's mean; NaN unless all say
    Part *buckets;
    VEC(ArmPortion) portions; // heaviest first
    ListedRows *watches;      // by watch; heaviest first, and cut to its `top`
    ListedRows types;         // heaviest first
};

static inline RunKey arm_key(const Arm *arm) {
    return without_round(arm->runs.items[0]->key);
}

// The runs that a change from this reference is estimated from.
static inline const Arm *with_past(const Arm *reference) {
    return reference->whole_past ? reference->whole_past : reference;
}

// Whether all are recorded runs of a plain program. Each counts as one request, but a report speaks
// only of runs.
bool are_runs_of_program(RunSummaries runs);

// Whether any of its runs shared a CPU with other arms.
bool arm_shared_cpu(const Arm *arm);

// Whether most pairs of their runs name different hosts. Arms that used the same several do not.
bool ran_on_other_hosts(const Arm *arm, const Arm *reference);

// Whether its split is from executions that a recording made only to explain the measured ones.
static inline bool is_explained_apart(const Arm *arm) {
    return arm->split && is_profiled_apart(arm->profiled.items[0], arm->split->path);
}

// Whether the run lacks a profile only because its recording needed none of that round.
static inline bool needs_no_profile(const Arm *arm, const RunSummary *run) {
    return is_explained_apart(arm) && run->recording->is_untouched && !run->split;
}

// Fills in the means of an arm that has its name and runs.
void arm_aggregate(Arena *arena, const Settings *settings, Arm *arm);

// By run: the quantity's value, or NaN.
Sample arm_sample(Arena *arena, const Arm *arm, const Quantity *quantity);

// What the tool says of the spread behind the quantity of that name, in an arm of one run.
Spread stated_spread(const Arm *arm, Str quantity);

// Those that have a breakdown of this cost, which may be NULL.
RunSummaries runs_with(Arena *arena, const Arm *arm, const Breakdown *cost);

// The table of both arms' runs that have this cost; `reference` may be NULL. Runs weigh by their
// own cost, adjusted for any without a profile, so that an arm's parts add up to its mean. It has
// no calls yet.
CostTable align_arms(Arena *arena, const Breakdown *cost, const Arm *arm, const Arm *reference);

// The share at or above which a watch marks its rows; NaN for none.
double watch_flag_pct(const Settings *settings, const Watch *watch);

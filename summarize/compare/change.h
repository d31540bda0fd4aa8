// The change of one quantity between two arms, from its value in each run.
#pragma once

#include "summarize/model/precision.h"
#include "summarize/stats/moderation.h"

// The commits of a reference that is a history; zeroed for any other. The oldest is number 1.
typedef struct {
    Ids commits;                 // by run
    uint32_t first_since_change; // those before it tell only of the noise
} Past;

typedef struct {
    bool is_paired; // the runs of both sides correspond, in order
    bool is_exact;  // so one run is enough, unless repeats disagree
    double confidence;
    Past past;
    double arm_counting_error, reference_counting_error; // of their means; 0 unless sampled
    Spread arm_spread, reference_spread; // that the tool states for a side's only run
} Design;

typedef struct {
    Estimate estimate;
    bool is_in_logs;   // else a difference: of values, or of their ratios to the reference's mean
    Interval interval; // in percent if relative; NaN if the reference is zero and the arm is not
    double from, to;   // the means that it is a change between: geometric ones if in logs
    double p;          // NaN where one sampled run leaves no way to tell
    size_t runs;       // on the side with fewer
    bool is_exact;
    bool is_from_past; // `runs` counts a history's commits, and more runs would not narrow it
    double confidence; // of the interval
    // What the other scenarios of a suite tell of its noise. The interval and `p` owe them nothing.
    Moderation moderation;
} Change;

// Samples may have NaN for runs that lack the quantity, but not for all.
Change absolute_change(Arena *arena, Sample arm, Sample reference, Design design);
// On logs, unless a zero rules them out.
Change relative_change(Arena *arena, Sample arm, Sample reference, Design design);
// By run of a history: whether its commit is on the level that an arm would be compared with.
const bool *on_past_level(Arena *arena, Sample reference, Design design);
// From an estimate in logs.
Change change_from_logs(Estimate estimate, size_t runs, double confidence);
// The change's interval at another level. `is_relative` is true for what relative_change gave.
Interval interval_at(const Change *change, double confidence, bool is_relative);
// One arm's mean, as a change from nothing.
Change level_of(Arena *arena, Sample arm, Design design);

// One arm against its reference: what changed, by how much, where, and whether it is real.
#pragma once

#include "summarize/compare/arm.h"
#include "summarize/compare/correction.h"
#include "summarize/explain/finding.h"

// A bucket's or a function's arithmetic means, so that the rows add up to the total change.
typedef struct {
    FrameName name;
    double from, to, change;
    Estimate estimate;
    bool is_changed; // by Benjamini and Hochberg, over all rows of its table
    bool has_moved;  // by the drift correction
} RowChange;

typedef VEC(RowChange) RowChanges;

typedef struct {
    const Quantity *quantity;
    double from, to; // arithmetic means
    Change relative;
    bool is_changed;
} QuantityChange;

// The bucket and the function whose self cost holds most of the change.
typedef struct {
    const RowChange *bucket; // NULL if none clearly changed in the direction of the total
    FrameName function;
    double function_change; // within that bucket
} LeadingBucket;

typedef struct {
    const Arm *arm, *reference;
    bool is_paired;
    Schedule schedule; // unknown unless both arms are of one recording, round by round
    double confidence;
    bool has_other_output; // each arm agrees with itself on what it prints, but not with the other
    VEC(QuantityChange) quantities;
    const QuantityChange *cost; // CPU time per request, else the profile's total, else wall time or
                                // CPU per run; or NULL

    bool has_rows;
    const Quantity *rows_of; // what rows divide up; NULL if they are in percentage points
    double row_total;        // their sum
    RowChanges buckets;      // in display order
    RowChanges functions;    // largest change first
    RowChanges inclusive;    // the largest changes with callees, likewise; none without stacks
    LeadingBucket leading;
    Correction correction;
    VEC(Finding) findings; // for each cost that both arms' profiles break down
} Comparison;

typedef VEC(const Comparison *) Comparisons;

// NULL unless both arms have the quantity, which may be NULL itself.
const QuantityChange *change_in(const Comparison *comparison, const Quantity *quantity);

// Whether the quantity's change is not that of its values in the runs; see elapsed.h.
bool is_compared_in_parts(const Comparison *comparison, const Quantity *quantity);

// Whether both arms are of one recording, which took no total from a run that it profiled.
bool is_measured_untouched(const Comparison *comparison);

Comparison *compare_arms(Arena *arena, const Settings *settings, const Arm *arm,
                         const Arm *reference);

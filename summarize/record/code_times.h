// An arm's CPU time by function of machine code, and how much of a rise lies in code that changed.
#pragma once

#include "summarize/formats/profile/perf_data.h"

typedef struct {
    Str module, symbol;
    double time_ns;
} CodeTime;

// Start it zeroed, and free its arena.
typedef struct {
    Arena arena;
    Interner keys;
    VEC(CodeTime) functions; // by key
    double other_ns;         // in the kernel, or in code without a name
    double samples;
} CodeTimes;

void code_times_add(CodeTimes *times, Moments moments, const Profile *profile, double period_ns);

// An arm's tree, whose programs still exist, and its times.
typedef struct {
    Str top;
    const CodeTimes *times;
} BuiltArm;

// The most that the kernel, and the functions whose machine code differs, can have added to the
// baseline's CPU time, in percent. NaN if no function that ran lies at another address, so that a
// rise cannot come from that.
double rise_in_changed_code_pct(BuiltArm baseline, BuiltArm candidate);

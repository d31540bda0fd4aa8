// What the runs of one arm say about one gate's subject.
#pragma once

#include "summarize/compare/arm.h"

typedef enum { AS_SHARE, AS_AMOUNT, AS_PER_REQUEST } Form;

typedef struct {
    Sample low, high;     // by run; NaN where a run has no reading. They differ on a cut-off report
    const Reading *first; // NULL if no run has one
    bool matched;         // the gate's pattern or bucket, in some run
    unsigned topics;      // that the readings rest on
    SampleCounts counts;  // of the samples behind them
    Str problem;          // with the first run that has none
} Evidence;

// `index` is the gate's among the rules'. `reference` may be NULL.
Form form_of(const Gate *gate, size_t index, const Arm *arm, const Arm *reference);
Evidence gather_evidence(Arena *arena, const Gate *gate, size_t index, const Arm *arm, Form form);

bool readings_are_alike(const Reading *a, const Reading *b);

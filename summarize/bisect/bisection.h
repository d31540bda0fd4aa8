// Finds the commits that made gates fail between two others.
#pragma once

#include "summarize/bisect/search.h"
#include "summarize/bisect/steps.h"

// What a bisection found of one gate, in one scenario.
typedef struct {
    SpanKind kind;
    Str before;               // the commit before it
    Strs commits;             // oldest first; of a culprit's, all but the last are broken
    Str subject;              // of the last
    Str merge;                // that brought them in, if they are of a branch; else empty
    const GateResult *whole;  // the failure over all the commits that it explains
    const GateResult *result; // over just these commits; NULL where it is undecided
} Lead;

typedef VEC(Lead) Leads;

typedef struct {
    Str good, bad;
    size_t commit_count, step_count;
    const Analysis *ends; // of the bad commit against the good one
    Leads leads;
} Bisection;

// Both are commits. If `good` is no ancestor of `bad`, their merge base takes its place.
bool bisect(Stepper *stepper, Str good, Str bad, Bisection *bisection);

// That of its ends, unless all that failed there turned out to be code that only moved.
Verdict bisection_verdict(const Bisection *bisection);

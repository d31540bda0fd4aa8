// From an interval and a limit to a verdict. docs/gates.md gives the rules.
#pragma once

#include "classify/rules.h"
#include "summarize/stats/estimate.h"

// From best to worst, which is also their precedence.
typedef enum {
    VERDICT_NONE,
    VERDICT_PASS,
    VERDICT_INCONCLUSIVE,
    VERDICT_NO_DATA,
    VERDICT_FAIL,
    VERDICT_COUNT
} Verdict;

// As JSON spells them.
extern const char *const VERDICT_NAMES[VERDICT_COUNT];

// 0, 1 for a failure, or 3 for no data and, if strict, for inconclusive.
int verdict_status(Verdict verdict, bool is_strict);

// A gate's limit, in the unit of what it judges.
typedef struct {
    Relation relation;
    double value;
    bool is_change; // against a reference
    bool is_guard;  // so an interval that reaches within it passes
} Limit;

static inline bool is_ceiling(Limit limit) {
    return limit.relation == AT_MOST || limit.relation == BELOW;
}

bool is_within(Limit limit, double value);
// Whether the limit allows some change for the worse, so that any real change beyond it fails.
bool is_tolerance(Limit limit);
Verdict decide(Limit limit, Interval interval);

// Which of a comparison's findings explains which quantity.
#pragma once

#include "summarize/compare/comparison.h"

// What must be profiled to explain a recording's rise in the quantity, which may be NULL: CPU time,
// its threads' waits or the memory that it touches. RESOURCE_OTHER if none of them would.
Resource resource_behind(const Comparison *comparison, const Quantity *quantity);

// The finding on that resource; NULL if there is none.
const Finding *finding_behind(const Comparison *comparison, const Quantity *quantity);

// In native code or in scripts, whichever tells more; NULL if there is none.
const Finding *cpu_finding(const Comparison *comparison);

// The finding on this cost; NULL if there is none, as for no cost.
const Finding *finding_on(const Comparison *comparison, const Breakdown *cost);

static inline const Finding *split_finding(const Comparison *comparison) {
    return finding_on(comparison, comparison->arm->split);
}

// That finding, if it explains this change; else NULL, as for no change.
static inline const Finding *finding_of_change(const Comparison *comparison,
                                               const QuantityChange *change) {
    const Finding *finding = change ? split_finding(comparison) : NULL;
    return finding && quantities_equal(finding->of, change->quantity) ? finding : NULL;
}

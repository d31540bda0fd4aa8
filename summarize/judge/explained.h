// Which finding, if any, bears on a gate.
#pragma once

#include "summarize/judge/gates.h"

// `comparison` is that of the gate's arm, and may be NULL. A finding bears on a gate if it is
// of the gate's own cost and, for a gate on a bucket or on functions, its first cause touches
// them.
const Finding *finding_for_gate(const Rules *rules, Searcher *searcher, const GateResult *result,
                                const Comparison *comparison);

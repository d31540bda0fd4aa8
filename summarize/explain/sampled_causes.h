// Finds causes in stacks, or in self cost where there are none.
//
// 1. The suspects are each function's own code, each function with its callees, and each call, if
//    it grew at least twice as fast as the rest. Take the one that best accounts for the difference
//    between the arms, if its growth is beyond both counting noise and the spread of the runs.
// 2. Growth does not count if it only came from other stacks, as when a wrapper is added or an
//    unwinder gets further, or if it is a shift.
// 3. If a part of the suspect stands out, that part takes its place, until the rest grew evenly.
// 4. Blame the innermost function of the user's that holds it. Blame its caller instead if the
//    function did not grow where others call it, if the caller's other callees grew alike, or if
//    the diff edits only the caller.
// 5. If that is not edited, the innermost edited function above it takes its place, provided that
//    it outgrew the rest of the program, or that the growth passes through an edited line.
// 6. Set those stacks aside, and repeat.
//
// In tests/unit/causes_test.c about 1% of the answers are wrong. Without the factor of two in step
// 1, either of the first two reasons to blame a caller, or following a rename, it is 5 to 6%.
#pragma once

#include "summarize/explain/cause.h"
#include "summarize/explain/groups.h"

// `table` may have other amounts than that of the groups. `change` is that of its total.
Suspects find_sampled_causes(Arena *arena, const CostTable *table, const Groups *groups,
                             double change, bool has_risen);

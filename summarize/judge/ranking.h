// Which of a suite's scenarios clearly changed, by the best evidence of each, and their order.
#pragma once

#include "summarize/judge/analysis.h"

// Fills in the standings of a suite whose verdict is settled, and sorts its scenarios, worst first.
// Of several inconclusive gates, it may choose another to decide.
void rank_scenarios(Arena *arena, Analysis *suite);

// The comparison's change in what the suite's deciding gate is on, else in its cost. May be NULL.
const QuantityChange *leading_change(const Analysis *suite, const Comparison *comparison);

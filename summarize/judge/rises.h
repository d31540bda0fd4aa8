// Costs that rose by more than the default gates allow, where no gate limits their change.
#pragma once

#include "summarize/judge/analysis.h"

typedef struct {
    const Comparison *comparison;
    const QuantityChange *change;
    bool is_clear; // its whole interval is beyond that limit, and not only its estimate
    double excess; // its change, as a multiple of the limit
} Rise;

typedef VEC(Rise) Rises;

// Adds those of one scenario.
void add_ungated_rises(Arena *arena, const Analysis *scenario, Rises *rises);

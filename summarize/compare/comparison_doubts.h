// The doubts that show when an arm is set against its reference.
#pragma once

#include "summarize/compare/findings.h"

void doubt_comparison(Arena *arena, Doubts *doubts, const Settings *settings,
                      const Comparison *comparison);

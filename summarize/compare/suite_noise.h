// Lets the comparisons of a suite inform each other's noise, one quantity at a time.
#pragma once

#include "summarize/compare/comparison.h"

// Sets the moderation of each of their changes that has a spread.
void moderate_changes(Comparisons comparisons);

// The change's p-value with the suite's help. It is significant only if the change's own is.
double p_in_suite(const Change *change);

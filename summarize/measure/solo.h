// A round of `--schedule both` may have a second run of each arm, in which that ran alone. Its
// files lie in a folder of the shared run, to which it lends the figures that sharing spoils.
#pragma once

#include "summarize/measure/run_summary.h"

// Whether a solo run gives the quantity, which may be NULL.
bool is_measured_solo(const Quantity *quantity);

// Whether a gate judges the solo runs. Sharing inflates CPU time, so an absolute limit on it does.
bool is_judged_solo(const Gate *gate);

// Takes the solo run's inputs out of `run`, and gives them as a run of their own.
Run take_solo_run(Arena *arena, Run *run);

// Replaces those figures with the ones of `summary->solo`, or drops them if it has none.
void borrow_solo_figures(RunSummary *summary);

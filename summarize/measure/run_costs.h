// What a run's summary keeps of its profiles: their totals, and the costs that they break down.
#pragma once

#include "summarize/measure/study.h"

// Adds the totals, and the split of the best profile. The run's values must be settled. Fails if
// the run has profiles, but none with the wanted metric.
bool measure_profiles(RunStudy *study);

// The breakdown that can explain a change in the gate's subject, which joins the run's costs; NULL
// if there is none.
const Breakdown *breakdown_for_gate(RunStudy *study, const Gate *gate);

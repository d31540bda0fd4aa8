// A run's CPU time per request, and its other measurements of load and CPU.
#pragma once

#include "summarize/measure/study.h"

bool measure_values(RunStudy *study);

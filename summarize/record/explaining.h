// The runs of a recording that give no figure, but its buckets and the causes of what rose.
#pragma once

#include "summarize/record/recorder.h"

// Takes the profiles that gates need. For each benchmark that is decided, or for all at the last
// look, it then explains what rose, until the cause is proven or the time for that is spent. A
// second opinion may undo a failure, and so leave the benchmark undecided again.
bool explain_benchmarks(Recorder *recorder, bool is_last_look);

// What the readers of benchmark harnesses share.
#pragma once

#include "summarize/formats/reading.h"

// Where a run has a benchmark in both, the harness's own file is preferred to what it printed.
enum { RANK_OF_FILE = 1, RANK_OF_CONSOLE = 2 };

// Adds a repeat that succeeded. It is valid until the next is added.
Repeat *add_repeat(Reader *reader, Str benchmark);
// Adds one that failed, and so has no figures. `reason` may be empty.
void add_failure(Reader *reader, Str benchmark, Str reason);
void note_skipped(Reader *reader, Str benchmark);

// Sets a counter, unless the amount is NaN or the repeat has that counter.
void set_per_request(Reader *reader, Repeat *repeat, const char *counter, double amount);

// For "ns", "µs", "min" and so on; NaN for anything else.
double microseconds_per(Str unit);

// Weighs the waits of a program's threads by how far each held the program up.
//
// Most waiting costs nothing: a pool waits for work, and the main thread for the pool. So:
//
// - Time in which no thread ran goes to the one wait that ended it, as a sleep or a read does.
// - Time in which others ran is lost parallelism. It counts as far as the waiting thread is a
//   worker, which is its CPU time over that of the busiest thread.
// - A helper thread that hardly works, such as a watchdog, is passed over.
#pragma once

#include "summarize/formats/profile/perf_data.h"

// Adds nanoseconds to the metric. A wait without a row takes its thread's last sample's.
void weigh_waits(Moments moments, Profile *profile, Metric *metric);

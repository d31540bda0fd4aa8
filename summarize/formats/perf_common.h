// What the text of perf report, perf script and perf stat has in common.
#pragma once

#include "summarize/formats/reading.h"

// An event's name without modifiers or terms: "cpu-clock:ppp" and "cpu/cycles/u" give "cpu-clock"
// and "cycles". A tracepoint keeps its colon.
Str perf_event_name(Str spelled);
bool perf_event_is_clock(Str name);

// The event's metric. Without periods, only the samples can be counted.
Metric *perf_event_metric(Profile *profile, Str name, bool has_periods);

// Takes the host, the CPU count and the window from a `--header` line, given without its "#".
void perf_header_line(Reader *reader, Str comment);

// Whether a line is one of the messages that perf writes to standard error, and passes on its
// warning about lost events.
bool perf_chatter(Reader *reader, Str line);

// The events of perf report, perf script and perf stat: how they are spelt, and which add up.
#pragma once

#include "summarize/formats/reading.h"

// Slices of the spelling `name[/settings/][:modifiers]` or `pmu/terms/[modifiers]`.
typedef struct {
    Str name;      // "cycles" of "cpu/cycles/u"; "msr/tsc/" or "cpu/event=0x3c/" if the PMU matters
    Str pmu;       // empty if the spelling names none
    Str terms;     // likewise
    Str modifiers; // such as "u" or "ppp"
    bool is_named_core_event; // `name` means the same on every kind of core
} PerfEvent;

PerfEvent perf_event(Str spelled);
bool perf_event_is_clock(PerfEvent event);

// Whether the two are one event, counted on two kinds of core of a hybrid CPU.
bool perf_events_split_by_core(PerfEvent a, PerfEvent b);
// Whether the two are one event, counted once in user code and once in the kernel.
bool perf_events_split_by_mode(PerfEvent a, PerfEvent b);

// Whether it leaves out the kernel, as perf does for a user who may not sample that.
bool perf_event_is_user_only(PerfEvent event);

// A metric for the event, in no profile yet. Without periods, only the samples can be counted.
Metric perf_event_metric(PerfEvent event, bool has_periods);
// Adds an empty metric of that kind to the reader's profile, as "name#2" if its name is taken.
Metric *perf_add_metric(Reader *reader, const Metric *kind);

// Names the profile's events in a note if it has several, since a report shows only one.
void perf_note_events(Reader *reader);

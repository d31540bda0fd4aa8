// Measures runs under the rules: their values, their splits and what the gates ask about.
#pragma once

#include "summarize/capture/captures.h"
#include "summarize/measure/run_summary.h"

// Fails on a rule that no run could satisfy, such as a limit in the wrong unit.
bool check_rules(const Rules *rules, Error *error);

// `summary` starts zeroed; free its arena whether or not this succeeds. Names in it live as long as
// the matcher.
bool measure_run(const Settings *settings, Matcher *matcher, const Run *run, RunSummary *summary,
                 Error *error);

// Start one with its arena and settings. Summaries live no longer than either.
typedef struct {
    Arena *arena;
    const Settings *settings;
    VEC(Matcher) matchers; // by worker
} Measurer;

// Adds the summaries of the captures' runs to `runs`, in the arena, and sorts all by key. They
// replace any of the same directory.
bool measure_captures(Measurer *measurer, Arena *arena, const Captures *captures,
                      RunSummaries *runs, Error *error);

void measurer_free(Measurer *measurer);

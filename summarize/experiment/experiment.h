// The whole pipeline, from capture directories and snapshots to a verdict.
#pragma once

#include "summarize/judge/suite.h"
#include "summarize/measure/measure.h"
#include "summarize/symbols/search.h"

// Texts are C strings, and NULL where they are not given.
typedef struct {
    Strs rules; // packs and files
    Strs gates;
    Strs allowed;         // kinds of doubt
    const char *baseline; // an arm or a snapshot
    const char *layout;   // see capture/layout.h
    const char *metric, *thread, *trigger;
    SymbolOptions search;
    double cpus, gate_pct; // NaN unless given
    double confidence_pct; // NaN for the recording's level, or else 95
    size_t jobs;           // 0 for one for each CPU
    bool is_paired;
    bool asks_git;   // where causes lie in the source
    Str url_pattern; // for links to them; may be empty
} ExperimentOptions;

#define EXPERIMENT_DEFAULTS                                                                        \
    { .cpus = NAN, .gate_pct = NAN, .confidence_pct = NAN }

// Owns all that the analysis points to. It starts zeroed, and must not move.
typedef struct {
    Arena arena;
    ExperimentOptions options;
    Rules rules, usual_gates;
    Settings settings;
    Repository repository;
    Measurer measurer;
    VisitedRuns visited;
    RunSummaries runs, saved; // the latter are those of a saved baseline
    Interner paths_read;      // the files that the analysis rests on
    Arena analysis_arena;
    const Analysis *analysis;
} Experiment;

// Loads the rules and makes the settings, so it fails on a mistake in those before any capture is
// read. Free the experiment whether or not this succeeds.
bool experiment_open(Experiment *experiment, const ExperimentOptions *options, Error *error);
// Reads and analyses these directories and snapshots. When the directories have gained runs, or
// runs have gained files, call it again: it reads only those runs, and replaces the analysis.
bool experiment_run(Experiment *experiment, Strs roots, Error *error);
void experiment_free(Experiment *experiment);

// All the runs of a report, from any mix of directories and snapshots, visited in parallel.
#pragma once

#include "base/map.h"
#include "summarize/capture/layout.h"
#include "summarize/capture/records.h"
#include "summarize/capture/run_files.h"

typedef struct {
    RunPlace place;           // its arm and name; and, unless it is saved, where to read it
    const Run *saved;         // a run that is read already, as those from a pipe are; or NULL
    const Loaded *snapshot;   // that lists the run, which is read only when it is visited; or NULL
    size_t ordinal;           // in that list
    bool is_one_file;         // a harness's report or a CSV, which the user named
    bool benchmarks_are_arms; // of that report
    Str arm_path; // the operand that opens its arm again, as `diff` takes it; empty if none does
} RunSource;

// The run directories that have been read, so that a later visit reads only new ones.
typedef struct {
    Arena arena;
    Interner directories;
    Runs outlines; // by directory
} VisitedRuns;

// Start with `Captures captures = {.arena = arena}`.
typedef struct {
    Arena *arena;
    LoadOptions options;
    const char *layout;   // see layout.h
    size_t jobs;          // threads that may look for runs; 0 is taken for 1
    bool divides_runs;    // among their scenarios and repeats; see records.h
    const Rules *rules;   // whose sources divide CSV files; may be NULL
    Str baseline;         // the name of that arm, if the user gave one
    VisitedRuns *visited; // which a visit passes over, and adds to; may be NULL
    VEC(RunSource) runs;
    Str first_report; // the arm of the first harness's report that the user named; else empty
} Captures;

// Finds the runs of these directories and snapshots, sorted by arm and name.
bool captures_find(Captures *captures, Strs paths, Error *error);

// Adds the runs of a snapshot that is already read.
void captures_add_saved(Captures *captures, Runs runs);

// Called once for each run, even one without data, from any of `jobs` workers. The parts of a
// divided run come one after another, with one index. The run is freed after.
typedef bool RunVisitor(void *context, const Run *run, size_t index, size_t worker, Error *error);

// Also fails if no run holds data, or two have the same arm and name. Of several errors, gives the
// one that a single job would have met first.
bool captures_visit(const Captures *captures, size_t jobs, RunVisitor *visit, void *context,
                    Error *error);

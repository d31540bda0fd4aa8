// The steps of a bisection: recordings of two commits, each made only once.
#pragma once

#include "summarize/bisect/journal.h"
#include "summarize/record/record.h"

// What a step is to find out.
typedef struct {
    Str before, after;              // commits
    const BenchmarkPlan *benchmark; // NULL for all
    Strs gates;                     // by their texts; none for all
    bool explains;                  // a failure
} Question;

typedef struct {
    Str folder;
    Experiment experiment; // with its analysis, unless the later commit is broken
    bool is_broken;        // it cannot be built or run
} BisectStep;

// Start it with the members down to `error`.
typedef struct {
    Arena *arena;
    const Plan *plan;
    const ExperimentOptions *options;
    bool is_part_of_suite; // the plan has only some of the rules' benchmarks
    const RecordListener *listener;
    const Journal *journal;
    Error *error;

    Interner names;
    VEC(BisectStep *) steps; // by name
    size_t recorded;         // of those; the journal had the others
    Str built[2];            // the commits in the kept trees
    RecordResult failure;    // of the recording that failed last
} Stepper;

// Lasts as long as the arena. NULL on an error. `left` is the number of commits still in question.
const BisectStep *take_step(Stepper *stepper, Question question, size_t left);

// All that decides what the steps record, as text.
Str step_settings(Arena *arena, const Plan *plan, const Experiment *experiment);

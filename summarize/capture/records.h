// Turns a run whose files report on several workloads into one plain run for each scenario and
// repeat.
#pragma once

#include "classify/rules.h"
#include "summarize/model/run.h"

typedef struct {
    const Rules *rules; // whose sources divide CSV files; NULL leaves those whole
    bool is_only_arm;   // so that a CSV's column may name others
    bool is_one_file;   // the user named the file, and no directory
    bool is_repeated;   // its arm has other run directories, so a harness's repeats are one run
} Expansion;

// The runs live in the arena, and point into `run`. A run that needs no dividing is the only one.
bool expand_run(Arena *arena, const Run *run, Expansion how, Runs *runs, Error *error);

// Whether an input is enough to make runs of, without a directory.
bool input_holds_runs(const Input *input, const Rules *rules);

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
    bool benchmarks_are_arms; // as the commands in one of hyperfine's reports may be
} Expansion;

// The part points into the whole run, and may be freed once this returns. False ends the dividing.
typedef bool PartVisitor(void *context, const Run *part);

// Visits each part in turn. A run that needs no dividing is the only one.
bool expand_run(const Run *run, Expansion how, PartVisitor *visit, void *context, Error *error);

// Whether an input is enough to make runs of, without a directory.
bool input_holds_runs(const Input *input, const Rules *rules);

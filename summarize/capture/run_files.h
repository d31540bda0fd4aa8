// Reads the files of one run, and decides which strangers among them are really lost inputs.
#pragma once

#include "classify/rules.h"
#include "summarize/capture/file_names.h"
#include "summarize/capture/load.h"
#include "summarize/capture/walk.h"

// In the paths of binaries and symbols, this stands for the arm's name.
#define ARM_PLACEHOLDER "{arm}"
// The options for the files of one run, whose paths become the neighbours.
LoadOptions options_in_run(Arena *arena, const LoadOptions *options, const RunPlace *place);
// One of its files. What cannot be opened is a stranger.
bool load_member(Arena *arena, Str directory, Str file, const LoadOptions *options, Input *input,
                 Error *error);

// The run lives in the arena. With `rules`, a long CSV that no source claims stays a preview.
bool load_run(Arena *arena, const RunPlace *place, const LoadOptions *options, const Rules *rules,
              Run *run, Error *error);

// A run with only its inputs' paths, kinds and problems, copied into the arena.
Run run_outline(Arena *arena, const Run *run);

// Whether anything in the run was recognised. A directory of logs is no run.
bool run_has_data(const Run *run);

// Fails on a stranger with the name of a file that another run has as an input. Takes outlines.
bool check_against_siblings(Runs runs, Error *error);

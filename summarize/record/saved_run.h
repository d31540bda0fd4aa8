// What a recording leaves in --out: its manifest, and a folder for each run.
#pragma once

#include "summarize/record/trial.h"

// Fails if --out holds other captures, which a report on it would mix with these.
bool claim_folder(Session *session);

// Moves the measured runs of a round, each with its capture.txt, from their staging folders.
bool save_round(Session *session, Arena *arena, Trials trials);

// Where the trial's run of the session's round is saved.
Str saved_folder(const Session *session, Arena *arena, const Trial *trial);

// Adds lines to the capture.txt of the arm's first run of the session's benchmark.
bool add_to_first_run(Session *session, Arena *arena, const Checkout *arm, Str settings);

// Beside finished rounds, a failed run stays as a folder with only its log, so that a later report
// on those rounds knows of it and does not pass.
void keep_failure(const Session *session, Arena *arena);

// What a recording leaves in --out: its manifest, and a folder for each run.
#pragma once

#include "summarize/record/trial.h"

// Fails if --out holds other captures, which a report on it would mix with these.
bool claim_folder(Session *session);

// Moves the measured runs of a round, each with its capture.txt, from their staging folders.
bool save_round(Session *session, Arena *arena, Trials trials);

// Adds the profiles of these instrumented runs to the saved ones of their round.
bool save_profiles(Session *session, Arena *arena, Trials trials);

// Beside finished rounds, a failed run stays as a folder with only its log, so that a later report
// on those rounds knows of it and does not pass.
void keep_failure(const Session *session, Arena *arena);

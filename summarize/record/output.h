// What a run's commands printed. It is kept as logs, which are never read as captures.
#pragma once

#include "summarize/record/trial.h"

// Leaves a load's report as load.txt, and copies a harness's report out of a program's output,
// however much comes before it. Leaves no empty log.
bool sort_output(Arena *arena, const Trial *trial, Error *error);

// Whether the load's report is one that profsum reads, and counts the requests.
bool load_counts_requests(Arena *arena, const Trial *trial);

// Of standard output, apart from what the recording itself makes differ between arms.
uint64_t hash_output(const Session *session, Arena *arena, const Trial *trial);

// Carries a plan out: checks its arms out, builds them, and measures them until there is a verdict.
#pragma once

#include "summarize/experiment/experiment.h"
#include "summarize/record/listener.h"
#include "summarize/record/plan.h"

typedef struct {
    const Analysis *analysis; // with the verdict; the experiment owns it. NULL on failure
    size_t rounds;            // that are saved, as ordinary captures
    int interruption;         // the signal that ended it, or 0
    Str failed_arm;           // whose build or run failed; else empty
    Str log_tail;             // of a command that failed: whole lines, safe to print; in `arena`
    Str advice;               // on that failure, likewise
} RecordResult;

// The experiment judges the captures. It must be open, and have read none yet.
RecordResult record(Arena *arena, const Plan *plan, Experiment *experiment,
                    const RecordListener *listener, Error *error);

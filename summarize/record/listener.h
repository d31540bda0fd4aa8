// What a recording tells as it goes.
#pragma once

#include "summarize/judge/suite.h"

typedef struct {
    size_t rounds;            // that are saved
    const Analysis *analysis; // of those
    size_t rounds_planned;    // as many, unless their number is fixed
    size_t profiled_round;    // that was just run again, for its profiles; else 0
    Resource resource;        // of those
    double left_s;            // until then
} Progress;

typedef struct {
    void *context;
    void (*on_remark)(void *context, Str lines);
    void (*on_round)(void *context, const Progress *progress);
} RecordListener;

// Reads perf.data for a caller that needs each sample by itself, and not only their sums.
#pragma once

#include "summarize/formats/format.h"

typedef enum {
    MOMENT_SAMPLE,
    MOMENT_BLOCK,   // the thread left its CPU to wait
    MOMENT_RESUME,  // it got a CPU, after waiting or after it was preempted
    MOMENT_PREEMPT, // it was made to leave its CPU
    MOMENT_EXIT,
    MOMENT_EXEC, // it became another program
} MomentKind;

// What a thread did at one time.
typedef struct {
    MomentKind kind;
    uint32_t pid, tid;
    uint64_t time_ns;
    uint32_t row; // of its stack in the input's profile; NO_ID but for a sample
    // Only for a sample.
    uint64_t data_address; // 0 unless the event has one
    Str module, symbol;    // the path and the linker's name of the code that was running
} Moment;

typedef VEC(Moment) Moments;

// Reads as PERF_DATA_FORMAT does. The moments are in order, and live in the reader's scratch arena.
bool perf_data_read_moments(Reader *reader, Moments *moments);

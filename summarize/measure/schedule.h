// How `profsum record` made a run, as its capture.txt says, and which figures that spoils.
#pragma once

#include "summarize/model/run.h"

typedef enum {
    SCHEDULE_UNKNOWN,  // the run is of no recording
    SCHEDULE_TOGETHER, // a round's arms ran at once, on the same CPUs
    SCHEDULE_TURNS,    // they ran one after another
    SCHEDULE_BOTH,     // they ran together and, in some rounds, then in turns; see solo.h
    SCHEDULE_COUNT,
} Schedule;

// As capture.txt and JSON spell them; "" for the unknown one.
extern const char *const SCHEDULE_NAMES[SCHEDULE_COUNT];

static inline bool shares_cpu(Schedule schedule) {
    return schedule == SCHEDULE_TOGETHER || schedule == SCHEDULE_BOTH;
}

// What is not said is empty or NaN.
typedef struct {
    Str id;
    Schedule schedule;
    Str baseline;          // an arm's name
    double confidence_pct; // at which the rounds went on until decided
    double cpus_each;      // that the arms shared
    double cpu_quota;      // of the cgroup, in CPUs
    double most_rounds;    // if they went on until decided
    Str output_hash;       // of what the program printed, if its arms are two builds of it
    Str edited_rules;      // a rule file in which those builds differ
    double overlap;        // of a solo run's threads; see record/replay.h
    // Only in the candidate's first run, where its CPU time rose in code that merely moved: the
    // most that it can have risen in the kernel and in changed machine code and, if Cachegrind
    // could count that, by more work in any code. Both are in percent.
    double changed_code_pct, counted_work_pct;
    bool is_untouched; // see FACT_OF_RECORD_VERSION
} Recording;

// Never NULL.
const Recording *read_recording(Arena *arena, const Run *run);

// A fact of capture.txt; NaN unless it is a number.
double stated_number(const Run *run, const char *key);

// Whether a quantity depends on how long things took, and so means nothing on a shared CPU.
bool needs_own_cpu(const Quantity *quantity);

// Whether it is a program's elapsed time, or the waiting in that.
static inline bool is_elapsed(const Quantity *quantity) {
    return quantity == &VALUES[VALUE_WALL_US_PER_REQ] || quantity == &VALUES[VALUE_WAIT_US_PER_REQ];
}

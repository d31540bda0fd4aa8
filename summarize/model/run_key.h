// What tells one run from every other.
#pragma once

#include "base/text.h"

// `scenario` is empty where there is only one workload, and `round` for an arm's only run.
typedef struct {
    Str scenario, arm, round;
    bool is_saved; // brought in by --baseline SNAPSHOT, so not of the arm that shares its name
} RunKey;

static inline bool same_arm(RunKey a, RunKey b) {
    return a.is_saved == b.is_saved && str_equal(a.arm, b.arm);
}

// Whether it is of the arm of that name which is not saved.
static inline bool is_of_arm(RunKey key, Str name) {
    return same_arm(key, (RunKey){.arm = name});
}

static inline RunKey without_round(RunKey key) {
    key.round = S("");
    return key;
}

// Whether an arm of this name is the baseline without being told so.
bool is_usual_baseline(Str arm);
// Whether a directory of this name often lies beside arms and runs, and holds no data on purpose.
bool is_auxiliary_name(Str name);

RunKey run_key_copy(Arena *arena, RunKey key);
// Natural order, so that run-2 precedes run-10.
int run_key_compare(RunKey a, RunKey b);
// The arm as reports show it: a saved one as "main (baseline)".
Str run_key_arm_label(Arena *arena, RunKey key);
// The parts that are not empty, as in "arm/round".
Str run_key_label(Arena *arena, RunKey key);

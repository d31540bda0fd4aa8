// Queries on one metric of one profile, by function.
//
// Frames of one name are one function, in whichever module, so that builds and formats compare.
// Scripts and unresolved frames, whose names say too little, also need the same file name.
#pragma once

#include "summarize/model/call_graph.h"

#include <math.h>

// Both are NaN where the profile cannot tell, and equal where it tells exactly.
typedef struct {
    double low, high;
} Bounds;

// How to look at a profile. Zeroed options show it as it was read.
typedef struct {
    const FrameName *names;   // by frame
    const uint32_t *symbols;  // with those: an id that frames of one symbol share
    const bool *skipped;      // by frame: charge it to its caller
    const bool *kept_threads; // by thread
    bool split_modules;       // frames in different modules are never one function
} ViewOptions;

typedef struct {
    FrameName name; // of its heaviest frame, with a line if one of that name has any
    double self;
    double inclusive; // NaN if the profile has none
    double calls;     // calls or allocations; NaN if the profile has none
    uint32_t frame;   // the heaviest
} Function;

// False for a function that is skipped, or that only other threads or other metrics have.
static inline bool function_is_present(const Function *function) {
    return function->self != 0 || function->inclusive > 0 || function->calls > 0;
}

// NaN if there is nothing to take a share of.
static inline double percent_of(double part, double whole) {
    return whole != 0 ? 100 * part / whole : NAN;
}

typedef struct {
    Arena *arena;
    const Profile *profile;
    const Metric *metric;
    ViewOptions options;
    double total;    // of the kept threads; includes `unlisted` if all are kept
    double whole;    // of all threads, with the unlisted
    double unlisted; // of the whole profile
    double excluded; // the listed cost of the other threads
    VEC(Function) functions;
    uint32_t *function_of_frame;
    uint32_t *frame_of_row; // the frame charged with the row's self cost; NO_ID if not kept
    double *subtree_costs;  // by node, if there are stacks: its own and its descendants'
} View;

View *view_new(Arena *arena, const Profile *profile, const Metric *metric, ViewOptions options);

static inline bool view_skips(const View *view, uint32_t frame) {
    return view->options.skipped && view->options.skipped[frame];
}

bool view_has_inclusive(const View *view);
bool view_has_callers(const View *view);
// A cost as a share of the view's total; NaN for a metric of maxima.
double view_share_pct(const View *view, double cost);

// A function's name where no module is shown beside it: "[unknown]" gets its module's name.
Str function_label(Arena *arena, FrameName name);

// A text that is equal for exactly those frames that are one function. Valid until `buffer` is
// next used.
Str function_key(Text *buffer, FrameName name);

// The cost of all stacks that hold any of the chosen functions, each stack counted once.
// Unlisted cost is not included.
Bounds view_inclusive_union(const View *view, const bool *chosen);

// By function: what passes between it and `function`.
Link *view_links(const View *view, uint32_t function, Direction direction);

// One metric of a profile by function, bucket, call path and line. It holds nothing of the profile
// itself, so it is kept after that is freed. Shares are fractions of the profile's whole.
#pragma once

#include "summarize/measure/split.h"
#include "summarize/measure/unwinding.h"
#include "summarize/model/cost.h"

typedef struct {
    FrameName name;
    Str key;          // equal for the same function in another profile
    bool is_library;  // the kernel's, without a name, a process's, or named by a `library` rule
    bool is_edited;   // by the diff between the arms; only a table of both knows
    double inclusive; // a share; NaN if the profile has none
} CostFunction;

// Parents precede their children; a root's parent is NO_ID.
typedef struct {
    uint32_t parent, function;
    uint32_t bucket; // where its self cost goes, in the thread of its heaviest stack
    double share;    // of its self cost
} StackShare;

// The calls from one function to another, in a profile that counts them and has no stacks.
typedef struct {
    uint32_t caller, callee;
    double share, count;
    bool is_cyclic; // its share counts nested work many times
} CountedCall;

// The cost that passes through one line of a function.
typedef struct {
    uint32_t function, callee; // the callee is NO_ID for the line's self cost
    Str file;
    uint32_t line;
    double share;
} LineShare;

// A function that a watch lists, or an allocated type. What the profile cannot tell is NaN.
typedef struct {
    FrameName name;
    Str key;
    double self_pct, inclusive_pct;
    double inclusive, calls, per_call; // in the metric's unit
    bool is_flagged;                   // only among an arm's means
} ListedRow;

typedef VEC(ListedRow) ListedRows;

typedef struct {
    Str metric;
    Resource resource;
    Unit unit;
    unsigned traits;
    bool has_stacks, has_inclusive;
    double whole, sample_count, window_s;
    double unresolved_pct;
    Unwinding unwinding;
    double *buckets; // shares; they add up to 1, and profsum's own hold what no function does
    size_t bucket_count;
    VEC(CostFunction) functions;
    VEC(Portion) portions; // whose costs are shares
    VEC(StackShare) stacks;
    VEC(CountedCall) calls;
    VEC(LineShare) lines;
    // Only in a run's summary.
    Str path, format;
    ListedRows *watches; // by watch
} Breakdown;

// The metric must be one that adds up. Names live as long as the view's matcher.
Breakdown *breakdown_new(Arena *arena, const RuledView *ruled);

// Whether two profiles measure the same thing, so that their shares can be compared.
static inline bool breakdowns_are_alike(const Breakdown *a, const Breakdown *b) {
    return a->resource == b->resource && (is_time(a->resource) || str_equal(a->metric, b->metric));
}

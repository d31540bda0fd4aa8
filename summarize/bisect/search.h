// Finds where in a chain of commits a gate begins to fail. Commits are known by their places, from
// 0 for the good one.
//
// It halves the range, and compares each half's two ends. So every verdict is of one recording, and
// a culprit is named only once it fails against its own parent.
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef enum {
    RANGE_FAILS,
    RANGE_PASSES,
    RANGE_EXCUSED, // it rose, but only since code moved
    RANGE_UNDECIDED,
    RANGE_BROKEN, // its later commit cannot be built or run
    RANGE_ERROR,  // which ends the search
} RangeVerdict;

typedef struct {
    void *context;
    // `is_last` where a failure would be reported, and so needs its second opinion and its cause.
    RangeVerdict (*judge)(void *context, size_t from, size_t to, bool is_last);
} RangeJudge;

typedef enum {
    SPAN_CULPRIT, // it fails, and any commits within it are broken
    SPAN_CREEP,   // it fails, but no part of it does
    SPAN_UNDECIDED,
} SpanKind;

// The commits after `from`, up to `to`.
typedef struct {
    SpanKind kind;
    size_t from, to;
} Span;

typedef VEC(Span) Spans;

// Adds the spans of a chain that is known to fail from 0 to `last`, oldest first. False after
// RANGE_ERROR.
bool search_chain(Arena *arena, size_t last, RangeJudge judge, Spans *spans);

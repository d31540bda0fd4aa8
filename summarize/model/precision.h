// What a tool tells of how exact one of its figures is.
#pragma once

#include "base/str.h"

// How far below and above a rounded or clamped figure the truth may lie. Either may be infinite.
typedef struct {
    double below, above;
} Rounding;

// Of a figure that is the mean of samples which the tool does not list. Zeroed if none is stated.
typedef struct {
    double standard_error, samples;
} Spread;

typedef struct {
    Str quantity; // its name
    Rounding rounding;
    Spread spread;
} Precision;

typedef VEC(Precision) Precisions;

// Of a figure that was rounded to the nearest multiple of `step`.
static inline Rounding to_nearest(double step) {
    return (Rounding){step / 2, step / 2};
}

static inline bool is_stated(Spread spread) {
    return spread.samples > 1 && spread.standard_error > 0;
}

// NULL if the list says nothing of that quantity.
const Precision *find_precision(Precisions list, Str quantity);
// Finds the quantity's entry, or adds a zeroed one. `quantity` must outlive the list.
Precision *precision_of(Arena *arena, Precisions *list, Str quantity);

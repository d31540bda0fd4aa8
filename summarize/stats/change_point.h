// Finds where a noisy series moved to another level and stayed there, at once or slowly.
#pragma once

#include "base/vec.h"
#include "summarize/stats/estimate.h"

enum {
    SHORTEST_LEVEL = 3, // points; anything shorter is a spike
    SHORTEST_RAMP = 8,
};

// The series leaves its level at the point `first`, and is on the new one from `last`. They are
// the same point for a step.
typedef struct {
    size_t first, last;
    size_t earliest, latest; // the points at which a step may well have been; a ramp's own ends
    size_t from, to;         // the stretch between its neighbours, without `to`
    double size;
    double t; // the size in standard errors, without its sign
} ChangePoint;

typedef VEC(ChangePoint) ChangePoints;

typedef struct {
    double small;        // steps below this size that follow each other one way make a ramp
    size_t series_count; // that are searched, since each is a chance to be wrong
} ChangePointSearch;

// `given` holds logs, and NaN where a point is missing. The changes come in order.
ChangePoints find_change_points(Arena *arena, Sample given, ChangePointSearch search);

// How much of the change has happened at a point, from 0 to 1.
double change_progress(const ChangePoint *change, size_t point);

// The value with this fraction of those present below it; NaN if none is present.
double sample_quantile(Sample sample, double fraction);

// The standard deviation from one point to the next, which changes and spikes hardly touch.
double series_noise(Sample series);

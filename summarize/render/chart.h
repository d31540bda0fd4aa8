// The figures behind a document's charts. Only the page draws them. Missing numbers are NaN.
#pragma once

#include "summarize/align/table.h"
#include "summarize/render/document.h"

// A part of the cost that has one colour throughout the page.
typedef struct {
    Str name;
    double weight;     // the weightiest get the plainest colours
    bool is_remainder; // cost that the profile does not explain
} Series;

typedef struct {
    VEC(Series) series;
    Ids order; // in which to show them
} Legend;

typedef struct {
    Str name;
    double total;
    const double *parts; // by series; NULL if the total cannot be divided
} Bar;

typedef struct {
    Str name;
    double value;
} Dot;

typedef struct {
    Str label; // marked text
    double value, low, high;
    VEC(Dot) dots;
} DotRow;

// A frame; or a function or a call of the whole profile, whether or not its frames are drawn.
typedef enum { FLAME_FRAME, FLAME_FUNCTION, FLAME_CALL, FLAME_KIND_COUNT } FlameKind;

typedef struct {
    Str name, callee;               // a call's name is its caller's, or empty where stacks begin
    uint32_t parent, series, depth; // of a frame; the first two are NO_ID for the root
    Means total, self;              // only a differential graph has a side before
    double width_pct;
} FlameCost;

// Widest first, and parents before their children, so that every prefix of frames is a tree.
typedef VEC(FlameCost) FlameCosts;

// What a browser opens without delay.
enum { MOST_FRAMES_IN_GRAPH = 30000, MOST_FRAMES_IN_PAGE = 120000 };

typedef struct {
    FlameCosts costs[FLAME_KIND_COUNT];
    double left_out_pct[FLAME_KIND_COUNT]; // the width of the widest that is not among them, or 0
    Str before, after;                     // the sides of a differential graph; empty in any other
    bool has_stacks;                       // if not, the frames are buckets and their functions
    bool has_totals, has_calls;            // whether the profile tells these
    bool is_aside;                         // its section's tables are of another cost
} FlameGraph;

typedef struct {
    Str name, detail;
    double value;
    double level;  // the value without its noise; missing at all points, or at none
    bool is_spike; // it may lie beyond the scale
    Strs notes;    // marked text, shown when it is picked
} TimePoint;

typedef struct {
    size_t first, last; // points
    Tone tone;
    Str text; // marked text
} TimeSpan;

typedef enum { CHART_BARS, CHART_DOTS, CHART_FLAME, CHART_TIMELINE } ChartKind;

struct Chart {
    ChartKind kind;
    Str caption;          // marked text
    Cell style;           // of its numbers, which are as shown; if signed, a scale includes zero
    const Legend *legend; // for bars, and flame graphs that are not differential
    VEC(Bar) bars;
    VEC(DotRow) rows;
    FlameGraph flame;
    VEC(TimePoint) points; // oldest first; at least one
    VEC(TimeSpan) spans;
    const TimePoint *first_pick; // in one chart of a page; all its timelines follow the pick
};

// Adds a chart to the end of the document, and returns it to be filled.
Chart *document_chart(Document *document, Str title, Chart chart);
// Adds it ahead of the first table instead. The block is valid until the next is added.
Block *document_leading_chart(Document *document, Str title, Chart chart);

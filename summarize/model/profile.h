// A profile as read from any format, and the builder that readers fill it through.
//
// Cost sits in rows, each a node and a thread. With stacks, the nodes form a prefix tree; without,
// every node is a root, and the format may add inclusive cost and call edges. Only the queries
// (view.h) and the snapshot format need to know which.
//
// Source lines come in two ways. Most formats say where each frame of a stack was running. Others
// say only where its function starts, and may split a row's self cost by line in `line_rows`.
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/unit.h"

typedef enum { FRAME_USER, FRAME_KERNEL, FRAME_SCRIPT, FRAME_KIND_COUNT } FrameKind;

extern const char *const FRAME_KIND_NAMES[FRAME_KIND_COUNT];

// A frame's text. A script's module is its source file; "" is a module that is not known.
typedef struct {
    Str symbol, module;
    FrameKind kind;
    bool from_sidecar; // the profile had only an address
    Str file;          // the source file as the profile spells it; "" if not known
    uint32_t line;     // where the frame was running, or calling from; 0 if not known
} FrameName;

typedef struct {
    uint32_t file; // in Profile.names
    uint32_t line;
} Location;

typedef struct {
    uint32_t symbol, module; // in Profile.names
    FrameKind kind;
    bool from_sidecar;
    uint32_t location; // from profile_location; 0 if not known
} Frame;

// Parents precede their children; a root's parent is NO_ID.
typedef struct {
    uint32_t parent, frame;
    uint32_t depth;                     // 1 for a root
    uint32_t first_child, next_sibling; // or NO_ID; a root has no sibling
    uint32_t first_row;                 // the builder's shortcut past its hash table
} Node;

typedef struct {
    uint32_t node, thread;
} Row;

typedef struct {
    uint32_t row, location;
} LineRow;

typedef struct {
    uint32_t caller, callee; // frames
} Edge;

enum {
    METRIC_MAXIMUM = 1,      // combines by maximum, so it has no shares
    METRIC_LEVEL = 2,        // a state and not a flow, so it has no value per request
    METRIC_EXACT = 4,        // counted, not sampled
    METRIC_ON_CPU = 8,       // its shares are shares of CPU time
    METRIC_CPU_CLOCK = 16,   // CPU nanoseconds; also answers to the name "cpu"
    METRIC_DEFAULT = 32,     // the file says to show this one
    METRIC_PER_REQUEST = 64, // pooled from runs: the mean cost of a request
    METRIC_PER_RUN = 128,    // pooled from several runs: their mean; with the above, a program's
};

// Columns may be shorter than their table: what is left out is zero.
typedef struct {
    Str name, meaning;
    Str alias; // a second name, such as its PMU's, which holds if no other metric shares it
    Unit unit;
    unsigned traits;
    double unlisted;   // cost that the file counts in its total but does not list
    Doubles self;      // by row
    Doubles inclusive; // by row, if the profile has_inclusive_rows
    Doubles events;    // by row: the number of allocations behind `self`, where known
    Doubles edges;     // by edge: the inclusive cost of those calls
    Doubles lines;     // by line row: its part of the row's self cost
} Metric;

typedef struct {
    Arena *arena;
    bool has_stacks, has_inclusive_rows;
    bool has_start_lines; // a frame's line is where its function starts
    double sample_count;  // NaN if unknown, or not sampled
    double window_s;      // NaN if unknown

    Interner names, threads;
    VEC(Location) locations; // location N is item N - 1
    VEC(Frame) frames;
    VEC(Node) nodes;
    uint32_t deepest; // of the nodes' depths
    VEC(Row) rows;
    VEC(LineRow) line_rows;
    VEC(Edge) edges;
    Doubles edge_calls; // by edge
    VEC(Metric *) metrics;

    Ids roots;        // by frame: its node without a parent, or NO_ID
    Ids first_frames; // by name: another shortcut past the hash tables
    IdMap location_ids, site_ids, frame_ids, node_ids, row_ids, line_row_ids, edge_ids;
} Profile;

Profile *profile_new(Arena *arena, bool has_stacks);

// Each of these finds the item, or adds it. Strings are copied.
Metric *profile_metric(Profile *profile, Str name, Unit unit, unsigned traits);
uint32_t profile_thread(Profile *profile, Str name);
uint32_t profile_name(Profile *profile, Str name);
uint32_t profile_location(Profile *profile, Str file, uint32_t line); // 0 if both are unknown
uint32_t profile_location_of_ids(Profile *profile, Location location);
uint32_t profile_frame(Profile *profile, FrameName name);
uint32_t profile_frame_of_ids(Profile *profile, Frame frame);
uint32_t profile_node(Profile *profile, uint32_t parent, uint32_t frame);
uint32_t profile_row(Profile *profile, uint32_t node, uint32_t thread);
uint32_t profile_line_row(Profile *profile, uint32_t row, uint32_t location);
uint32_t profile_edge(Profile *profile, uint32_t caller, uint32_t callee);

// The row of a stack given innermost frame first. An empty stack gets the frame "[unknown]".
uint32_t profile_stack_row(Profile *profile, Ids leaf_first, uint32_t thread);

// The row of a stack of one frame, in no thread.
uint32_t profile_lone_row(Profile *profile, FrameName name);

static inline double column_at(Doubles column, size_t index) {
    return index < column.len ? column.items[index] : 0;
}

static inline void column_add(Profile *profile, Doubles *column, size_t index, double value) {
    EXTEND(profile->arena, column, index + 1, 0);
    column->items[index] += value;
}

// The sum of two costs, or their maximum if that is how the metric combines.
static inline double metric_combine(const Metric *metric, double a, double b) {
    return !(metric->traits & METRIC_MAXIMUM) ? a + b : a > b ? a : b;
}

void profile_add(Profile *profile, Metric *metric, uint32_t row, double cost);

// Multiplies all of a metric's costs, unless they are maxima.
void metric_scale(Metric *metric, double factor);
void column_scale(Doubles column, double factor);

// Adds everything in `part` to `whole`.
void profile_merge(Profile *whole, const Profile *part);
// A profile with stacks, cut down to the self cost of the chosen rows.
Profile *profile_of_rows(Arena *arena, const Profile *profile, const bool *is_chosen);

// What every reader's result must satisfy. `path` is for the message.
bool profile_validate(const Profile *profile, Str path, Error *error);

FrameName profile_frame_name(const Profile *profile, uint32_t frame);

// By symbol, then module; breaks the ties of every ranking.
int compare_frame_names(FrameName a, FrameName b);

// Whether a symbol is only a stand-in for one, such as an address or "[unknown]".
bool symbol_is_unresolved(Str symbol);

// All listed cost, and the unlisted.
double metric_total(const Metric *metric);
// NULL if there is none of that name.
const Metric *profile_find_metric(const Profile *profile, Str name);
// The file's own choice, else `cpu` unless it is all zero, else what weighs the `samples`, else
// those, else the first.
const Metric *profile_default_metric(const Profile *profile);

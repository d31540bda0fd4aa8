#include "summarize/model/call_graph.h"

#include <math.h>

static Edge function_edge(CallGraph graph, size_t index) {
    Edge edge = graph.profile->edges.items[index];
    return (Edge){graph.function_of_frame[edge.caller], graph.function_of_frame[edge.callee]};
}

double *call_graph_calls(Arena *arena, CallGraph graph) {
    double *calls = NEW_ARRAY(arena, double, graph.function_count);
    for (size_t i = 0; i < graph.profile->edges.len; i++)
        calls[function_edge(graph, i).callee] += column_at(graph.profile->edge_calls, i);
    return calls;
}

void call_graph_remove_inner_calls(CallGraph graph, double *inclusive) {
    for (size_t i = 0; i < graph.profile->edges.len; i++) {
        Edge frames = graph.profile->edges.items[i], functions = function_edge(graph, i);
        if (functions.caller == functions.callee && frames.caller != frames.callee)
            inclusive[functions.caller] -= column_at(graph.metric->edges, i);
    }
}

Link *call_graph_links(Arena *arena, CallGraph graph, uint32_t function, Direction direction) {
    Link *links = NEW_ARRAY(arena, Link, graph.function_count);
    for (size_t i = 0; i < graph.profile->edges.len; i++) {
        Edge edge = function_edge(graph, i);
        if ((direction == CALLERS ? edge.callee : edge.caller) != function)
            continue;
        Link *link = &links[direction == CALLERS ? edge.caller : edge.callee];
        link->cost += column_at(graph.metric->edges, i);
        link->calls += column_at(graph.profile->edge_calls, i);
    }
    return links;
}

// The edges at each frame as linked lists. A walk uses the lists up, so it crosses no edge twice.
typedef struct {
    const Profile *profile;
    Direction direction;
    uint32_t *first_edge; // by frame
    uint32_t *next_edge;  // by edge
    bool *seen;           // by frame
    Ids path;
} Walk;

static Walk walk_new(Arena *arena, const Profile *profile, Direction direction) {
    Walk walk = {.profile = profile,
                 .direction = direction,
                 .first_edge = NEW_ARRAY(arena, uint32_t, profile->frames.len),
                 .next_edge = NEW_ARRAY(arena, uint32_t, profile->edges.len),
                 .seen = NEW_ARRAY(arena, bool, profile->frames.len)};
    for (size_t i = 0; i < profile->frames.len; i++)
        walk.first_edge[i] = NO_ID;
    for (uint32_t i = 0; i < profile->edges.len; i++) {
        Edge edge = profile->edges.items[i];
        uint32_t *first = &walk.first_edge[direction == CALLEES ? edge.caller : edge.callee];
        walk.next_edge[i] = *first;
        *first = i;
    }
    return walk;
}

// Appends the unseen frames that `start` reaches to `finished`, each after those it reaches.
static void walk_from(Arena *arena, Walk *walk, uint32_t start, Ids *finished) {
    if (!walk->seen[start])
        PUSH(arena, &walk->path, start);
    walk->seen[start] = true;
    while (walk->path.len) {
        uint32_t frame = *LAST(walk->path), index = walk->first_edge[frame];
        if (index == NO_ID) {
            PUSH(arena, finished, frame);
            walk->path.len--;
            continue;
        }
        walk->first_edge[frame] = walk->next_edge[index];
        Edge edge = walk->profile->edges.items[index];
        uint32_t next = walk->direction == CALLEES ? edge.callee : edge.caller;
        if (!walk->seen[next])
            PUSH(arena, &walk->path, next);
        walk->seen[next] = true;
    }
}

// The set costs its members' self cost plus the calls that leave it, unless one of those calls
// can lead back in.
double call_graph_union(CallGraph graph, const bool *chosen, double self) {
    SCRATCH(scratch);
    Walk walk = walk_new(&scratch, graph.profile, CALLEES);
    Ids reached = {0};
    double cost = graph.profile->edges.len ? self : NAN;
    for (size_t i = 0; i < graph.profile->edges.len; i++) {
        Edge edge = function_edge(graph, i);
        if (!chosen[edge.caller] || chosen[edge.callee])
            continue;
        cost += column_at(graph.metric->edges, i);
        walk_from(&scratch, &walk, graph.profile->edges.items[i].callee, &reached);
    }
    EACH (const uint32_t, frame, reached)
        if (chosen[graph.function_of_frame[*frame]])
            cost = NAN;
    return cost;
}

// Kosaraju's algorithm: walking backwards from the frames that finished last stays in one cycle.
uint32_t *call_graph_cycles(Arena *arena, const Profile *profile) {
    Walk forward = walk_new(arena, profile, CALLEES), backward = walk_new(arena, profile, CALLERS);
    Ids finished = {0}, members = {0};
    for (uint32_t frame = 0; frame < profile->frames.len; frame++)
        walk_from(arena, &forward, frame, &finished);
    uint32_t *cycles = NEW_ARRAY(arena, uint32_t, profile->frames.len);
    for (size_t i = finished.len; i-- > 0; members.len = 0) {
        walk_from(arena, &backward, finished.items[i], &members);
        EACH (const uint32_t, member, members)
            cycles[*member] = finished.items[i];
    }
    return cycles;
}

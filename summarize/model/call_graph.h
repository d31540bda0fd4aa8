// What call edges can tell about a profile without stacks. These serve the queries of view.h.
#pragma once

#include "summarize/model/view.h"

// By function: how often it was called.
double *call_graph_calls(Arena *arena, const View *view);

// Where several frames are one function and call each other, their inclusive costs overlap. Takes
// the overlap out of `inclusive`, which is by function.
void call_graph_remove_inner_calls(const View *view, double *inclusive);

// The inclusive cost of the chosen functions together; NaN if the edges do not determine it.
double call_graph_union(const View *view, const bool *chosen);

Link *call_graph_links(const View *view, uint32_t function, Direction direction);

// By frame: the number of its cycle. Frames share a number if each can reach the other.
uint32_t *call_graph_cycles(Arena *arena, const Profile *profile);

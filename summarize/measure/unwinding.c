#include "summarize/measure/unwinding.h"

#define MOST_CALLERLESS_PCT 50.0
// A script's top level has no caller either, so some of the cost must lie below nameless frames.
#define TELLING_PCT 10.0

// What is known of a node's place among the frames with a name.
typedef struct {
    uint32_t innermost; // the last node with a name on its stack; NO_ID if there is none
    bool has_callee;    // a node with a name lies below it
    bool is_process;    // a root above the program's entry: folded stacks put the process there
} NodePlace;

bool is_program_entry(Str symbol) {
    static const char *const names[] = {"main",         "_start",   "__libc_start_main",
                                        "start_thread", "clone",    "clone3",
                                        "__clone",      "__clone3", NULL};
    return str_among(symbol, names);
}

static NodePlace *place_nodes(Arena *arena, const Profile *profile) {
    bool *is_named = NEW_ARRAY(arena, bool, profile->frames.len);
    for (uint32_t frame = 0; frame < profile->frames.len; frame++) {
        FrameName name = profile_frame_name(profile, frame);
        is_named[frame] = name.kind != FRAME_KERNEL && !symbol_is_unresolved(name.symbol);
    }
    NodePlace *places = NEW_ARRAY(arena, NodePlace, profile->nodes.len);
    for (uint32_t i = 0; i < profile->nodes.len; i++) {
        Node node = profile->nodes.items[i];
        uint32_t above = node.parent == NO_ID ? NO_ID : places[node.parent].innermost;
        places[i].innermost = is_named[node.frame] ? i : above;
        if (!is_named[node.frame] || above == NO_ID)
            continue;
        places[above].has_callee = true;
        places[above].is_process |=
            profile->nodes.items[above].parent == NO_ID &&
            is_program_entry(profile_frame_name(profile, node.frame).symbol);
    }
    return places;
}

Unwinding measure_unwinding(const View *view) {
    const Profile *profile = view->profile;
    if (!profile->has_stacks || !(view->total > 0))
        return (Unwinding){0};
    SCRATCH(scratch);
    const NodePlace *places = place_nodes(&scratch, profile);
    const Node *nodes = profile->nodes.items;
    Unwinding unwinding = {0};
    double below_nameless_pct = 0;
    for (size_t row = 0; row < view->metric->self.len; row++) {
        uint32_t function = places[profile->rows.items[row].node].innermost;
        if (view->frame_of_row[row] == NO_ID || function == NO_ID || places[function].has_callee)
            continue;
        double share_pct = percent_of(view->metric->self.items[row], view->total);
        uint32_t caller = nodes[function].parent;
        uint32_t above = caller == NO_ID ? NO_ID : places[caller].innermost;
        bool has_nameless_caller = caller != above;
        if (has_nameless_caller || caller == NO_ID || places[caller].is_process)
            unwinding.callerless_pct += share_pct;
        // A root with a name is no sign of unwinding, since it may be the process's.
        if (has_nameless_caller && (above == NO_ID || nodes[above].parent == NO_ID))
            below_nameless_pct += share_pct;
    }
    unwinding.is_broken =
        unwinding.callerless_pct > MOST_CALLERLESS_PCT && below_nameless_pct > TELLING_PCT;
    return unwinding;
}

void doubt_broken_stacks(Arena *arena, Doubts *doubts, RunKey key, Str file) {
    doubt_add(arena, doubts, DOUBT_BROKEN_STACKS, key, file,
              "most stacks break off after one frame")
        ->advice = S("keep frame pointers, or record with --call-graph dwarf");
}

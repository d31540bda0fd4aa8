#include "summarize/measure/calls.h"

// Well under the share that drift correction tests, since that is a mean over runs.
#define SLIGHT_SHARE 0.001

Calls find_calls(Arena *arena, const View *view, const uint32_t *number_of_function) {
    const Profile *profile = view->profile;
    const Function *functions = view->functions.items;
    Calls calls = {0};
    if (!profile->has_stacks)
        return calls;
    Arena scratch = {0};
    IdMap seen = {0};
    // By node: the innermost numbered function of its stack.
    uint32_t *innermost = NEW_ARRAY(&scratch, uint32_t, profile->nodes.len);
    for (size_t i = 0; i < profile->nodes.len; i++) {
        Node node = profile->nodes.items[i];
        uint32_t caller = node.parent == NO_ID ? NO_ID : innermost[node.parent];
        uint32_t callee = view->function_of_frame[node.frame];
        innermost[i] = number_of_function[callee] == NO_ID ? caller : callee;
        if (caller == NO_ID || caller == innermost[i] || view->subtree_costs[i] == 0 ||
            fmax(functions[caller].self, functions[callee].self) < SLIGHT_SHARE * view->whole)
            continue;
        uint32_t *place = map_slot(&scratch, &seen, id_pair(caller, callee));
        if (*place == NO_ID) {
            *place = (uint32_t)calls.len;
            PUSH(arena, &calls, (CallEdge){number_of_function[caller], number_of_function[callee]});
        }
    }
    arena_free(&scratch);
    return calls;
}

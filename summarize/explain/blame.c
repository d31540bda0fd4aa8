#include "summarize/explain/blame.h"

#include "summarize/explain/cause.h"

static const CostFunction *function_at(const GrowthSearch *search, uint32_t function) {
    return &search->table->functions.items[function];
}

// The node of the innermost function that holds nearly all the growth.
static uint32_t holder_of_growth(const GrowthSearch *search, const StackCosts *costs) {
    const CostTable *table = search->table;
    uint32_t *depths = NEW_ARRAY(search->arena, uint32_t, table->nodes.len);
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < table->nodes.len; i++) {
        const TableNode *node = &table->nodes.items[i];
        Means cost = costs->parts[PART_INCLUSIVE][node->function];
        bool holds = node->is_outermost && costs->node_total[i].of[SIDE_AFTER] > 0 &&
                     growth_of(cost) >= NEARLY_ALL * growth_of(costs->whole);
        depths[i] = depths[node->parent] + holds;
        if (holds && depths[i] > depths[deepest])
            deepest = i;
    }
    return deepest;
}

static Means cost_of(const GrowthSearch *search, const bool *stacks) {
    return weigh_stacks(search->arena, search->table, stacks).whole;
}

typedef enum { ELSEWHERE_UNKNOWN, ELSEWHERE_STEADY, ELSEWHERE_GROWN } Elsewhere;

// How the callee fared where others call it. Only the functions below it that grew here are
// compared. Stacks that broke off at the callee may be of any caller.
static Elsewhere callee_elsewhere(const GrowthSearch *search, const StackCosts *costs,
                                  uint32_t call) {
    const CostTable *table = search->table;
    uint32_t callee = table->calls.items[call].callee;
    bool *called =
        stacks_of_part(search->arena, table, search->live, (CostPart){PART_INCLUSIVE, callee});
    for (size_t i = 1; i < table->nodes.len; i++) {
        const TableNode *node = &table->nodes.items[i];
        Means leaf = costs->parts[PART_SELF][node->function];
        called[i] &= node->head != callee && growth_of(leaf) > 0 && !outgrows(costs->whole, leaf);
    }
    const bool *here = stacks_of_part(search->arena, table, called, (CostPart){PART_CALL, call}),
               *others = stacks_without(search->arena, table, called, here);
    if (outgrows(cost_of(search, here), cost_of(search, others)))
        return has_gained_share(search, here, called) ? ELSEWHERE_STEADY : ELSEWHERE_UNKNOWN;
    const bool *rest = stacks_without(search->arena, table, search->live, here);
    return has_gained_share(search, others, rest) ? ELSEWHERE_GROWN : ELSEWHERE_UNKNOWN;
}

// Adds to the culprit's stacks whatever else the caller does that grew as a whole and at a like
// rate, and says whether anything did. Separate reasons would hardly do that.
static bool join_like_growth(const GrowthSearch *search, uint32_t call, bool *stacks) {
    const CostTable *table = search->table;
    uint32_t caller = table->calls.items[call].caller;
    Means grown = search->live_costs.parts[PART_CALL][call];
    const bool *here =
                   stacks_of_part(search->arena, table, search->live, (CostPart){PART_CALL, call}),
               *rest = stacks_without(search->arena, table, search->live, here);
    bool has_joined = false;
    for (uint32_t i = 0; i < table->calls.len; i++) {
        // In the place of the call itself stands the caller's own code.
        CostPart part = i == call ? (CostPart){PART_SELF, caller} : (CostPart){PART_CALL, i};
        Means cost = part_cost(&search->live_costs, part);
        if (table->calls.items[i].caller != caller ||
            growth_of(cost) < SMALLEST_CAUSE * growth_of(grown) || outgrows(cost, grown) ||
            outgrows(grown, cost))
            continue;
        const bool *sibling = stacks_of_part(search->arena, table, rest, part);
        StackCosts own = weigh_stacks(search->arena, table, sibling);
        if (!has_gained_share(search, sibling, rest) || !(net_growth(search, &own) > 0) ||
            narrow_down(search, sibling) != sibling)
            continue;
        has_joined = true;
        for (size_t node = 1; node < table->nodes.len; node++)
            stacks[node] |= sibling[node];
    }
    return has_joined;
}

// The owner that is nearest to most of the growth in some stacks, of those that have one. Its
// stacks are NULL unless that is clear.
static Culprit main_owner(const GrowthSearch *search, const bool *grown, const uint32_t *owners) {
    const CostTable *table = search->table;
    StackCosts costs = weigh_stacks(search->arena, table, grown);
    double *growths = NEW_ARRAY(search->arena, double, table->functions.len), owned = 0;
    uint32_t best = 0;
    for (size_t i = 1; i < table->nodes.len; i++) {
        if (owners[i] == NO_ID)
            continue;
        growths[owners[i]] += growth_of(costs.node_self[i]);
        owned += growth_of(costs.node_self[i]);
    }
    for (uint32_t i = 0; i < table->functions.len; i++)
        best = growths[i] > growths[best] ? i : best;
    bool *stacks = NEW_ARRAY(search->arena, bool, table->nodes.len);
    for (size_t i = 1; i < table->nodes.len; i++)
        stacks[i] = grown[i] && owners[i] == best;
    bool is_clear = growths[best] > owned / 2 &&
                    growths[best] >= SMALLEST_CAUSE * growth_of(costs.whole) &&
                    has_gained_share(search, stacks, search->live);
    return (Culprit){best, is_clear ? stacks : NULL};
}

// The function of the user's that answers for a library's growth, if any does.
static Culprit owner_of(const GrowthSearch *search, Culprit library) {
    const CostTable *table = search->table;
    Culprit owner =
        main_owner(search, library.stacks, stack_owners(search->arena, table, OWNER_USERS));
    if (!owner.stacks)
        return library;
    bool *stacks = arena_copy(search->arena, owner.stacks, table->nodes.len, sizeof *stacks);
    StackCosts own = weigh_stacks(search->arena, table, stacks);
    uint32_t call = most_grown_call_from(table, &own, owner.function);
    if (call != NO_ID)
        join_like_growth(search, call, stacks);
    return (Culprit){owner.function, stacks};
}

// The innermost edited function above most of the growth, if there is one. An edit is no evidence
// by itself, since `main` is above all: the function's cost must have outgrown the rest of the
// program, or the growth must pass through an edited line of it.
static Culprit edited_above(const GrowthSearch *search, Culprit culprit) {
    const CostTable *table = search->table;
    const uint32_t *owners = stack_owners(search->arena, table, OWNER_EDITED);
    Culprit edited = main_owner(search, culprit.stacks, owners);
    if (!edited.stacks)
        return culprit;
    StackCosts grown = weigh_stacks(search->arena, table, edited.stacks);
    bool *all = NEW_ARRAY(search->arena, bool, table->nodes.len);
    for (size_t i = 1; i < table->nodes.len; i++)
        all[i] = search->live[i] && owners[i] == edited.function;
    Means own = cost_of(search, all), whole = search->live_costs.whole;
    uint32_t call = most_grown_call_from(table, &grown, edited.function);
    bool is_a_part = own.of[SIDE_BEFORE] < NEARLY_ALL * whole.of[SIDE_BEFORE] &&
                     outgrows(own, rest_of(whole, own));
    if (growth_of(grown.whole) < growth_of(cost_of(search, culprit.stacks)) / 2 ||
        !(is_a_part || (call != NO_ID && table->calls.items[call].is_edited)))
        return culprit;
    return (Culprit){edited.function,
                     is_a_part && growth_of(own) > growth_of(grown.whole) ? all : edited.stacks};
}

static bool covers(const GrowthSearch *search, const StackCosts *costs, CostPart part) {
    return part_cost(costs, part).of[SIDE_AFTER] >=
           NEARLY_ALL * part_cost(&search->live_costs, part).of[SIDE_AFTER];
}

// Samples cannot tell a function that got slower from one that is called more, so the function
// itself is blamed unless its callers, its siblings or the diff speak for the latter. The walk goes
// outward for as long as a function may merely have been called more.
static Culprit blame_callers(const GrowthSearch *search, Culprit culprit) {
    const CostTable *table = search->table;
    bool *is_passed = NEW_ARRAY(search->arena, bool, table->functions.len);
    for (uint32_t callee = culprit.function;;) {
        is_passed[callee] = true;
        StackCosts costs = weigh_stacks(search->arena, table, culprit.stacks);
        uint32_t call = most_grown_call(table, &costs, callee, is_passed);
        if (call == NO_ID)
            break;
        CostPart part = {PART_CALL, call};
        uint32_t caller = table->calls.items[call].caller;
        Elsewhere elsewhere = callee_elsewhere(search, &costs, call);
        if (elsewhere == ELSEWHERE_GROWN)
            break;
        bool *stacks = stacks_of_part(search->arena, table, culprit.stacks, part);
        bool is_edited = function_at(search, culprit.function)->is_edited,
             is_caller_edited = function_at(search, caller)->is_edited;
        if (is_edited && !is_caller_edited)
            break;
        bool is_called_more =
            covers(search, &costs, part) &&
            (join_like_growth(search, call, stacks) || (is_caller_edited && !is_edited));
        if (!function_at(search, caller)->is_library &&
            (is_called_more || elsewhere == ELSEWHERE_STEADY))
            culprit = (Culprit){caller, stacks};
        else if (!covers(search, &costs, (CostPart){PART_INCLUSIVE, caller}))
            break;
        callee = caller;
    }
    return culprit;
}

// Of a chain of libraries that only lead to each other, the outermost is the one that users know.
static uint32_t outermost_library(const GrowthSearch *search, const StackCosts *costs,
                                  uint32_t library) {
    bool *is_passed = NEW_ARRAY(search->arena, bool, search->table->functions.len);
    for (;;) {
        is_passed[library] = true;
        uint32_t call = most_grown_call(search->table, costs, library, is_passed);
        if (call == NO_ID)
            return library;
        CostPart caller = {PART_INCLUSIVE, search->table->calls.items[call].caller};
        if (!function_at(search, caller.id)->is_library ||
            !(covers(search, costs, caller) ||
              function_at(search, library)->name.kind == FRAME_KERNEL))
            return library;
        library = caller.id;
    }
}

// An edit is no evidence by itself here either. It must be on the line that leads to the cost, or
// in a function that is only a part of the user's program, and not its `main`.
Culprit find_edited_holder(const GrowthSearch *search) {
    const CostTable *table = search->table;
    const uint32_t *edited = stack_owners(search->arena, table, OWNER_EDITED),
                   *users = stack_owners(search->arena, table, OWNER_USERS);
    const StackCosts *costs = &search->live_costs;
    uint32_t holder = holder_of_growth(search, costs);
    if (!holder || edited[holder] == NO_ID)
        return (Culprit){0};
    while (table->nodes.items[holder].function != edited[holder])
        holder = table->nodes.items[holder].parent;
    uint32_t function = edited[holder], call = most_grown_call_from(table, costs, function);
    bool has_caller = users[table->nodes.items[holder].parent] != NO_ID;
    if (!has_caller && (call == NO_ID || !table->calls.items[call].is_edited))
        return (Culprit){0};
    return (Culprit){function, stacks_of_part(search->arena, table, search->live,
                                              (CostPart){PART_INCLUSIVE, function})};
}

Culprit find_culprit(const GrowthSearch *search, const bool *stacks) {
    StackCosts costs = weigh_stacks(search->arena, search->table, stacks);
    Culprit culprit = {search->table->nodes.items[holder_of_growth(search, &costs)].function,
                       stacks};
    if (function_at(search, culprit.function)->is_library)
        culprit = owner_of(search, culprit);
    if (!function_at(search, culprit.function)->is_library)
        culprit = blame_callers(search, culprit);
    if (search->table->diff && !function_at(search, culprit.function)->is_edited)
        culprit = edited_above(search, culprit);
    if (function_at(search, culprit.function)->is_library)
        return (Culprit){outermost_library(search, &costs, culprit.function), stacks};
    return culprit;
}

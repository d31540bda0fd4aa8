#include "summarize/explain/groups.h"

#define SMALLEST_TESTED_SHARE 0.005
// A function is new, or gone, if one side has less than this of what the other has.
#define REMNANT 0.1

Means side_means(const CostTable *table, const double *figures) {
    Means means = {0};
    for (size_t i = 0; i < table->columns.len; i++) {
        Side side = table->columns.items[i].side;
        means.of[side] += figures[i] / (double)table->runs[side];
    }
    return means;
}

Groups groups_new(Arena *arena, const CostTable *table) {
    size_t functions = table->functions.len, runs = table->columns.len;
    Groups groups = {.table = table,
                     .leaders = NEW_ARRAY(arena, uint32_t, functions),
                     .shares = arena_copy(arena, table->shares, functions * runs, sizeof(double)),
                     .has_traded = NEW_ARRAY(arena, bool, functions),
                     .has_moved = NEW_ARRAY(arena, bool, functions),
                     .unmoved = NEW_ARRAY(arena, double, runs)};
    for (size_t i = 0; i < runs; i++)
        groups.unmoved[i] = 1;
    for (uint32_t function = 0; function < functions; function++) {
        groups.leaders[function] = function;
        if (sample_mean((Sample){group_shares(&groups, function), runs}) >= SMALLEST_TESTED_SHARE)
            PUSH(arena, &groups.steady, function);
    }
    return groups;
}

static bool is_new_or_gone(const Groups *groups, uint32_t leader) {
    Means share = side_means(groups->table, group_shares(groups, leader));
    return fmin(share.of[SIDE_BEFORE], share.of[SIDE_AFTER]) <
           REMNANT * fmax(share.of[SIDE_BEFORE], share.of[SIDE_AFTER]);
}

static bool has_self_cost(const Groups *groups, uint32_t leader) {
    return sample_mean((Sample){group_shares(groups, leader), groups->table->columns.len}) > 0;
}

// The unmoved groups that call `leader`, or that it calls. Cost passes through those that are new
// or gone, as when a chain of calls is inlined, and through those without any, so theirs count too.
static Ids relatives_of(Arena *arena, const Groups *groups, uint32_t leader, Direction direction) {
    bool *is_listed = NEW_ARRAY(arena, bool, groups->table->functions.len);
    Ids family = {0};
    PUSH(arena, &family, leader);
    is_listed[leader] = true;
    for (size_t i = 0; i < family.len; i++) {
        uint32_t member = family.items[i];
        if (i > 0 && !is_new_or_gone(groups, member) && has_self_cost(groups, member))
            continue;
        EACH (const TableCall, call, groups->table->calls) {
            uint32_t near = groups->leaders[direction == CALLERS ? call->callee : call->caller];
            uint32_t far = groups->leaders[direction == CALLERS ? call->caller : call->callee];
            if (near == member && !is_listed[far] && !groups->has_moved[far]) {
                is_listed[far] = true;
                PUSH(arena, &family, far);
            }
        }
    }
    Ids relatives = {0};
    for (size_t i = 1; i < family.len; i++)
        if (has_self_cost(groups, family.items[i]))
            PUSH(arena, &relatives, family.items[i]);
    return relatives;
}

// A group's change beside that of it and some partners together.
typedef struct {
    double left;  // the part of its change that the partners do not offset
    Estimate net; // the change of their sum
} Trade;

// Both changes are measured against the unmoved cost that takes no part in the trade.
static Trade weigh_trade(Arena *arena, const Groups *groups, uint32_t leader, Ids partners) {
    const CostTable *table = groups->table;
    const double *own = group_shares(groups, leader);
    double *together = arena_copy(arena, own, table->columns.len, sizeof *own),
           *rest = NEW_ARRAY(arena, double, table->columns.len);
    for (size_t i = 0; i < table->columns.len; i++) {
        EACH (const uint32_t, partner, partners)
            together[i] += group_shares(groups, *partner)[i];
        rest[i] = groups->unmoved[i] - together[i];
    }
    Means alone = side_means(table, own), sum = side_means(table, together),
          others = side_means(table, rest);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        alone.of[side] /= fmax(others.of[side], SMALLEST_TESTED_SHARE);
        sum.of[side] /= fmax(others.of[side], SMALLEST_TESTED_SHARE);
    }
    return (Trade){.left = growth_of(sum) / growth_of(alone),
                   .net = fraction_change(table, together, groups->unmoved)};
}

static bool is_sum_steady(Trade trade) {
    return estimate_p(trade.net) > SIGNIFICANCE;
}

// Noisy partners may show only a little of what they gave or took.
static bool is_shift(Trade trade) {
    return trade.left < 0.5 || (trade.left < 1 && is_sum_steady(trade));
}

// Where much is new, all old functions lose share, so the other must have given or taken real cost.
static bool offsets_cost(const Groups *groups, uint32_t leader, uint32_t other) {
    double own = cost_change(groups->table, group_shares(groups, leader)).value;
    return -cost_change(groups->table, group_shares(groups, other)).value / own > 0.25;
}

// A rename, or a split into siblings, needs no call between the two.
static Ids find_successor(Arena *arena, const Groups *groups, uint32_t leader) {
    Ids best = {0};
    double best_left = 0.5,
           change = growth_of(side_means(groups->table, group_shares(groups, leader)));
    EACH (uint32_t, other, groups->steady) {
        if (growth_of(side_means(groups->table, group_shares(groups, *other))) * change >= 0)
            continue;
        Ids partner = {.items = other, .len = 1};
        double left = fabs(weigh_trade(arena, groups, leader, partner).left);
        if (left < best_left && offsets_cost(groups, leader, *other) &&
            estimate_p(group_change(groups, *other)) < SIGNIFICANCE) {
            best = partner;
            best_left = left;
        }
    }
    return best;
}

static Ids find_partners(Arena *arena, const Groups *groups, uint32_t leader) {
    Ids callers = relatives_of(arena, groups, leader, CALLERS);
    Ids callees = relatives_of(arena, groups, leader, CALLEES);
    if (callers.len && is_shift(weigh_trade(arena, groups, leader, callers)))
        return callers;
    if (callees.len && is_shift(weigh_trade(arena, groups, leader, callees)))
        return callees;
    if (!is_new_or_gone(groups, leader))
        return (Ids){0};
    Ids successor = find_successor(arena, groups, leader);
    // Noisy callers can hide all that a new function took from them.
    return successor.len || !is_sum_steady(weigh_trade(arena, groups, leader, callers)) ? successor
                                                                                        : callers;
}

bool join_trading_partners(Groups *groups, uint32_t leader) {
    SCRATCH(scratch);
    Ids partners = find_partners(&scratch, groups, leader);
    EACH (const uint32_t, partner, partners) {
        for (size_t i = 0; i < groups->table->columns.len; i++)
            group_shares(groups, leader)[i] += group_shares(groups, *partner)[i];
        groups->leaders[*partner] = leader;
        groups->has_traded[leader] = true;
    }
    for (size_t function = 0; partners.len && function < groups->table->functions.len; function++)
        groups->leaders[function] = groups->leaders[groups->leaders[function]];
    return partners.len > 0;
}

uint32_t chief_of_group(const Groups *groups, uint32_t leader, double change) {
    uint32_t chief = leader;
    double most = -INFINITY;
    for (uint32_t i = 0; groups->has_traded[leader] && i < groups->table->functions.len; i++) {
        Means share = side_means(groups->table, function_shares(groups->table, i));
        double claim = change != 0 ? change * growth_of(share) : both_sides(share);
        if (groups->leaders[i] == leader && claim > most) {
            chief = i;
            most = claim;
        }
    }
    return chief;
}

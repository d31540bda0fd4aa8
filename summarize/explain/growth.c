#include "summarize/explain/growth.h"

#include "summarize/explain/cause.h"

// Each test reads every run's stacks, so only this many of the likeliest parts get one.
enum { MOST_TESTS = 100 };

bool outgrows(Means part, Means other) {
    return growth_of(part) > 0 &&
           growth_of(part) * other.of[SIDE_BEFORE] > 2 * growth_of(other) * part.of[SIDE_BEFORE];
}

static Estimate share_change(const GrowthSearch *search, const bool *stacks, const bool *within) {
    return fraction_change(search->table, shares_of_stacks(search->arena, search->table, stacks),
                           shares_of_stacks(search->arena, search->table, within));
}

static bool is_rise(Estimate change, double most_p) {
    return change.value > 0 && estimate_p(change) < most_p;
}

bool has_gained_share(const GrowthSearch *search, const bool *stacks, const bool *within) {
    return is_rise(share_change(search, stacks, within), 2 * SIGNIFICANCE); // one-sided
}

// Each part that was looked at is a chance to be wrong. The noise of counting is known, so it can
// be held to that. A few runs tell their spread too roughly, unless there may be nothing to find.
static bool is_proven(const GrowthSearch *search, Estimate change, size_t chances) {
    double most_p = SIGNIFICANCE / (double)chances;
    Estimate by_counting = {.value = change.value, .counting_error = change.counting_error};
    return is_rise(by_counting, most_p) &&
           is_rise(change, search->has_risen ? SIGNIFICANCE : most_p);
}

// What new calls to old functions only took over from other callers, as a new wrapper does.
static double taken_over(const GrowthSearch *search, const StackCosts *costs) {
    const CostTable *table = search->table;
    Means *const *overall = search->live_costs.parts;
    double *arrived = NEW_ARRAY(search->arena, double, table->functions.len), taken = 0;
    for (size_t i = 0; i < table->calls.len; i++)
        if (overall[PART_CALL][i].of[SIDE_BEFORE] == 0)
            arrived[table->calls.items[i].callee] += costs->parts[PART_CALL][i].of[SIDE_AFTER];
    for (size_t i = 0; i < table->functions.len; i++)
        taken = fmax(taken, fmin(arrived[i], growth_of(costs->parts[PART_INCLUSIVE][i])) -
                                fmax(growth_of(overall[PART_INCLUSIVE][i]), 0));
    return taken;
}

// Self cost is known however a stack was unwound, and whatever its callers are named. So growth in
// some stacks counts only as far as the same functions did not lose it in others. A function tells
// more of that the more of its cost these stacks hold.
double net_growth(const GrowthSearch *search, const StackCosts *costs) {
    const Groups *groups = search->groups;
    double *traded = NEW_ARRAY(search->arena, double, search->table->functions.len);
    double gross = 0, weighted_here = 0, weighted_overall = 0;
    for (size_t i = 0; i < search->table->functions.len; i++) {
        Means here = costs->parts[PART_SELF][i], overall = search->live_costs.parts[PART_SELF][i];
        if (groups->has_traded[groups->leaders[i]]) {
            traded[groups->leaders[i]] += growth_of(here);
        } else if (both_sides(here) > 0) {
            gross += growth_of(here);
            weighted_here += growth_of(here) * both_sides(here) / both_sides(overall);
            weighted_overall += growth_of(overall) * both_sides(here) / both_sides(overall);
        }
    }
    double kept = weighted_here > 0 ? fmin(weighted_overall / weighted_here, 1) : 1;
    double net = fmin(kept * gross, gross - taken_over(search, costs));
    net = net > gross / 2 ? net : 0;
    for (uint32_t leader = 0; leader < search->table->functions.len; leader++) {
        if (!(traded[leader] > 0))
            continue;
        // A group that is nearly the whole program has no rest to move against.
        const double *shares = group_shares(groups, leader);
        Estimate change = cost_change(search->table, shares);
        if (groups->has_moved[leader] ||
            (side_means(search->table, shares).of[SIDE_BEFORE] >= NEARLY_ALL &&
             is_rise(change, SIGNIFICANCE)))
            net += fmin(traded[leader], change.value);
    }
    return net;
}

typedef struct {
    CostPart part;
    double contrast;
} Suspect;

typedef VEC(Suspect) SuspectParts;

static int compare_suspects(const void *a, const void *b) {
    const Suspect *x = a, *y = b;
    int order = ORDER(y->contrast, x->contrast);
    order = order ? order : ORDER(x->part.kind, y->part.kind);
    return order ? order : ORDER(x->part.id, y->part.id);
}

// A library's inside is no cause. It is a suspect only as a whole, and then not as a part of
// another suspect, since the user's function above it answers for all of it.
static bool can_be_suspect(const GrowthSearch *search, CostPart part, bool is_first) {
    const CostTable *table = search->table;
    uint32_t id = part.kind == PART_CALL ? table->calls.items[part.id].caller : part.id;
    const CostFunction *function = &table->functions.items[id];
    if (part.kind == PART_INCLUSIVE &&
        (!table->has_stacks || symbol_is_unresolved(function->name.symbol)))
        return false;
    return !function->is_library || (is_first && part.kind != PART_CALL);
}

// A function with nearly all the cost has no rest to stand out from. It need only have grown.
static bool is_whole_program(const GrowthSearch *search, CostPart part, Means cost, Means whole) {
    return search->has_risen && part.kind == PART_SELF &&
           cost.of[SIDE_BEFORE] >= NEARLY_ALL * whole.of[SIDE_BEFORE] &&
           growth_of(cost) >= NEARLY_ALL * growth_of(whole);
}

Standout find_standout(const GrowthSearch *search, const bool *within, double least) {
    const CostTable *table = search->table;
    bool is_first = within == search->live;
    StackCosts costs = is_first ? search->live_costs : weigh_stacks(search->arena, table, within);
    SuspectParts suspects = {0};
    size_t chances = 0;
    for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++) {
        size_t count = kind == PART_CALL ? table->calls.len : table->functions.len;
        for (CostPart part = {kind, 0}; part.id < count; part.id++) {
            Means cost = part_cost(&costs, part);
            if (cost.of[SIDE_AFTER] < least || !can_be_suspect(search, part, is_first))
                continue;
            chances++;
            if (growth_of(cost) >= least &&
                (outgrows(cost, rest_of(costs.whole, cost)) ||
                 (is_first && is_whole_program(search, part, cost, costs.whole))))
                PUSH(search->arena, &suspects, (Suspect){part, contrast(cost, costs.whole)});
        }
    }
    SORT(suspects, compare_suspects);
    Standout found = {0};
    for (size_t i = 0; i < min_size(suspects.len, MOST_TESTS) && !found.stacks; i++) {
        SCRATCH(scratch);
        GrowthSearch test = *search;
        test.arena = &scratch;
        CostPart part = suspects.items[i].part;
        const bool *stacks = stacks_of_part(&scratch, table, within, part);
        bool is_clear =
            is_rise(cost_change(table, shares_of_stacks(&scratch, table, stacks)), SIGNIFICANCE) &&
            (is_proven(search, share_change(&test, stacks, within), chances) ||
             (is_first && is_whole_program(search, part, part_cost(&costs, part), costs.whole)));
        if (is_clear || growth_of(part_cost(&costs, part)) > found.largest_unproven) {
            StackCosts own = weigh_stacks(&scratch, table, stacks);
            double growth = net_growth(&test, &own);
            if (is_clear && growth >= least)
                found.stacks = arena_copy(search->arena, stacks, table->nodes.len, sizeof *stacks);
            else
                found.largest_unproven = fmax(found.largest_unproven, growth);
        }
    }
    return found;
}

const bool *narrow_down(const GrowthSearch *search, const bool *stacks) {
    for (;;) {
        const double *shares = shares_of_stacks(search->arena, search->table, stacks);
        double least = SMALLEST_CAUSE * cost_change(search->table, shares).value;
        const bool *part = least > 0 ? find_standout(search, stacks, least).stacks : NULL;
        if (!part)
            return stacks;
        stacks = part;
    }
}

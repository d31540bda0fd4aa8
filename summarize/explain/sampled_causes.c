#include "summarize/explain/sampled_causes.h"

#include "summarize/explain/blame.h"

enum { MOST_PASSES = 12 };

// All that was blamed on one function.
typedef struct {
    uint32_t function;
    bool *stacks;
    double change;
} Charge;

typedef VEC(Charge) Charges;

static void add_charge(Arena *arena, const CostTable *table, Charges *charges, Culprit culprit,
                       double change) {
    size_t at = 0;
    while (at < charges->len && charges->items[at].function != culprit.function)
        at++;
    EXTEND(arena, charges, at + 1,
           (Charge){culprit.function, NEW_ARRAY(arena, bool, table->nodes.len), 0});
    charges->items[at].change += change;
    for (size_t i = 0; i < table->nodes.len; i++)
        charges->items[at].stacks[i] |= culprit.stacks[i];
}

// Stacks that broke off below the culprit may be more of its growth, so they are set aside too.
static void set_aside(const GrowthSearch *search, Culprit culprit, const StackCosts *costs,
                      bool *live) {
    const CostTable *table = search->table;
    const TableNode *nodes = table->nodes.items;
    bool *is_below = NEW_ARRAY(search->arena, bool, table->nodes.len),
         *is_callee = NEW_ARRAY(search->arena, bool, table->functions.len);
    for (size_t i = 1; i < table->nodes.len; i++) {
        is_below[i] =
            is_below[nodes[i].parent] || nodes[nodes[i].parent].function == culprit.function;
        is_callee[nodes[i].function] |= is_below[i] && growth_of(costs->node_total[i]) > 0;
    }
    // A recursion may lead back to where whole stacks begin.
    for (size_t i = 1; i < table->nodes.len; i++)
        if (nodes[i].function == culprit.function && nodes[i].head != NO_ID)
            is_callee[nodes[i].head] = false;
    for (size_t i = 1; i < table->nodes.len; i++)
        live[i] &= !culprit.stacks[i] && (nodes[i].head == NO_ID || !is_callee[nodes[i].head]);
}

static uint32_t most_grown(const Means *costs, size_t count) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = growth_of(costs[i]) > growth_of(costs[best]) ? i : best;
    return best;
}

// The edited function that the caller calls, and whose call grew most, if by a notable part of
// `growth`; else NO_ID.
static uint32_t edited_callee(const CostTable *table, const StackCosts *all, uint32_t caller,
                              double growth) {
    uint32_t best = NO_ID;
    double most = SMALLEST_CAUSE * growth;
    for (size_t i = 0; i < table->calls.len; i++) {
        const TableCall *call = &table->calls.items[i];
        double own = growth_of(all->parts[PART_CALL][i]);
        if (call->caller == caller && table->functions.items[call->callee].is_edited &&
            own > most) {
            best = call->callee;
            most = own;
        }
    }
    return best;
}

// A runtime's collector charges some of a function's time to its caller: Python's misses the end of
// it, and V8's the built-ins that it calls. So where an unedited function's own code seems to have
// grown along with an edited callee, the callee answers for that too.
static void pass_down_to_edits(Arena *arena, const CostTable *table, Charges *charges) {
    StackCosts all = weigh_table(arena, table);
    for (size_t i = 0, count = charges->len; i < count; i++) {
        Charge charge = charges->items[i];
        const CostFunction *function = &table->functions.items[charge.function];
        StackCosts costs = weigh_stacks(arena, table, charge.stacks);
        uint32_t callee = edited_callee(table, &all, charge.function, charge.change);
        if (function->is_edited || function->is_library || callee == NO_ID ||
            most_grown_call_from(table, &costs, charge.function) != NO_ID)
            continue;
        charges->items[i].change = 0;
        const bool *stacks = stacks_of_part(arena, table, all_stacks(arena, table),
                                            (CostPart){PART_INCLUSIVE, callee});
        add_charge(arena, table, charges, (Culprit){callee, stacks}, charge.change);
    }
}

static Cause cause_of(Arena *arena, Arena *scratch, const CostTable *table, Charge charge) {
    StackCosts costs = weigh_stacks(scratch, table, charge.stacks);
    const Means *selves = costs.parts[PART_SELF];
    uint32_t leaf = most_grown(selves, table->functions.len),
             call = most_grown_call_from(table, &costs, charge.function);
    Cause cause = describe_cause(arena, table, &costs, charge.function,
                                 call == NO_ID ? NO_ID : table->calls.items[call].callee);
    cause.change = charge.change;
    cause.bucket = table->nodes.items[most_grown(costs.node_self, table->nodes.len)].bucket;
    // Every wait ends in the scheduler, so what tells is the call that led there.
    bool is_of_waits = table->columns.items[0].breakdown->resource == RESOURCE_THREAD_WAITS;
    double most = MOSTLY * growth_of(costs.whole);
    if (leaf != charge.function && growth_of(selves[leaf]) > most && !is_of_waits)
        cause.spent_in = table_label(arena, table, leaf);
    else if (call != NO_ID && growth_of(costs.parts[PART_CALL][call]) > most &&
             table->functions.items[table->calls.items[call].callee].is_library)
        cause.spent_in = table_label(arena, table, table->calls.items[call].callee);
    return cause;
}

Suspects find_sampled_causes(Arena *arena, const CostTable *table, const Groups *groups,
                             double change, bool has_risen) {
    SCRATCH(kept);
    Suspects suspects = {0};
    Charges charges = {0};
    bool *live = all_stacks(&kept, table), is_done = false;
    double least = SMALLEST_CAUSE * fabs(change);
    for (size_t pass = 0; pass < MOST_PASSES && !is_done; pass++) {
        SCRATCH(scratch);
        GrowthSearch search = {.arena = &scratch,
                               .table = table,
                               .groups = groups,
                               .live = live,
                               .live_costs = weigh_stacks(&scratch, table, live),
                               .has_risen = has_risen};
        Standout standout = find_standout(&search, live, least);
        is_done = !standout.stacks;
        if (is_done) {
            suspects.has_unproven = standout.largest_unproven > 2 * SMALLEST_CAUSE * change;
            Culprit holder =
                !pass && has_risen && table->diff ? find_edited_holder(&search) : (Culprit){0};
            if (holder.stacks)
                add_charge(
                    &kept, table, &charges, holder,
                    cost_change(table, shares_of_stacks(&scratch, table, holder.stacks)).value);
        } else {
            Culprit culprit = find_culprit(&search, narrow_down(&search, standout.stacks));
            StackCosts costs = weigh_stacks(&scratch, table, culprit.stacks);
            double growth = net_growth(&search, &costs);
            add_charge(&kept, table, &charges, culprit, growth);
            // If much came from other stacks, those fell, and anything would stand out from them.
            is_done = suspects.has_unproven = growth < growth_of(costs.whole) / 2;
            set_aside(&search, culprit, &costs, live);
            // What is left must prove by itself that it rose.
            Estimate left = cost_change(table, shares_of_stacks(&scratch, table, live));
            has_risen &= left.value > 0 && estimate_p(left) < SIGNIFICANCE;
        }
    }
    if (table->columns.items[0].breakdown->resource == RESOURCE_SCRIPT_CPU_TIME)
        pass_down_to_edits(&kept, table, &charges);
    EACH (const Charge, charge, charges) {
        if (table->functions.items[charge->function].is_library)
            note_outside(&suspects, table_label(arena, table, charge->function), charge->change);
        else if (charge->change > 0)
            PUSH(arena, &suspects.causes, cause_of(arena, &kept, table, *charge));
    }
    return suspects;
}

#include "summarize/explain/movers.h"

// A yardstick of nothing would have no log.
#define LEAST_YARDSTICK 1e-4

// Of the groups whose change is significant, the one that best accounts for the difference between
// the sides; NO_ID if there is none. Of two that mirror each other, it is the one that rose.
static uint32_t likeliest_mover(const Groups *groups, double most_p) {
    Means unmoved = side_means(groups->table, groups->unmoved);
    uint32_t best = NO_ID;
    double best_contrast = 0;
    EACH (const uint32_t, leader, groups->steady) {
        Means share = side_means(groups->table, group_shares(groups, *leader));
        double own = contrast(share, unmoved) * (growth_of(share) > 0 ? 1 + 1e-9 : 1);
        if (own > best_contrast && estimate_p(group_change(groups, *leader)) < most_p) {
            best = *leader;
            best_contrast = own;
        }
    }
    return best;
}

static void drop_settled_groups(Groups *groups) {
    size_t kept = 0;
    EACH (const uint32_t, leader, groups->steady)
        if (groups->leaders[*leader] == *leader && !groups->has_moved[*leader])
            groups->steady.items[kept++] = *leader;
    groups->steady.len = kept;
}

static Estimate difference_of_logs(const CostTable *table, const double *figures) {
    SCRATCH(scratch);
    double *logs = NEW_ARRAY(&scratch, double, table->columns.len);
    for (size_t i = 0; i < table->columns.len; i++)
        logs[i] = log(figures[i]);
    Sample after = {logs, table->runs[SIDE_AFTER]},
           before = {logs + after.count, table->runs[SIDE_BEFORE]};
    return estimate_difference(after, before, table->is_paired);
}

static Yardstick judge_yardstick(Arena *arena, const Groups *groups) {
    const CostTable *table = groups->table;
    if (sample_mean((Sample){groups->unmoved, table->columns.len}) < 0.5)
        return YARDSTICK_TOO_SMALL;
    double *costs = NEW_ARRAY(arena, double, table->columns.len);
    for (size_t i = 0; i < table->columns.len; i++)
        costs[i] = table->columns.items[i].amount * fmax(groups->unmoved[i], LEAST_YARDSTICK);
    Estimate change = difference_of_logs(table, costs);
    bool got_cheaper = change.value < -1e-4 && estimate_p(change) / 2 < SIGNIFICANCE;
    return got_cheaper && table->quantity ? YARDSTICK_CHEAPER : YARDSTICK_SOUND;
}

Movers find_movers(Arena *arena, const CostTable *table) {
    Movers movers = {.groups = groups_new(arena, table)};
    Groups *groups = &movers.groups;
    double most_p = SIGNIFICANCE / (double)max_size(groups->steady.len, 1);
    for (uint32_t leader; (leader = likeliest_mover(groups, most_p)) != NO_ID;) {
        if (!join_trading_partners(groups, leader)) {
            PUSH(arena, &movers.moved,
                 chief_of_group(groups, leader, group_change(groups, leader).value));
            groups->has_moved[leader] = true;
            for (size_t i = 0; i < table->columns.len; i++)
                groups->unmoved[i] -= group_shares(groups, leader)[i];
        }
        drop_settled_groups(groups);
    }
    EACH (const uint32_t, leader, groups->steady)
        if (groups->has_traded[*leader])
            PUSH(arena, &movers.shifted, *leader);
    if (movers.moved.len)
        movers.yardstick = judge_yardstick(arena, groups);
    return movers;
}

Estimate change_against_unmoved(const Movers *movers, const double *part) {
    const CostTable *table = movers->groups.table;
    if (!movers->moved.len && !part)
        return (Estimate){0};
    SCRATCH(scratch);
    double *yardstick = NEW_ARRAY(&scratch, double, table->columns.len),
           *whole = NEW_ARRAY(&scratch, double, table->columns.len);
    for (size_t i = 0; i < table->columns.len; i++) {
        yardstick[i] = fmax(movers->groups.unmoved[i] - (part ? part[i] : 0), LEAST_YARDSTICK);
        whole[i] = 1;
    }
    Estimate change = difference_of_logs(table, yardstick);
    change.value = change.value != 0 ? -change.value : 0;
    change.counting_error = fraction_change(table, yardstick, whole).counting_error /
                            sample_mean((Sample){yardstick, table->columns.len});
    return change;
}

const char *yardstick_problem(Yardstick yardstick) {
    return yardstick == YARDSTICK_TOO_SMALL
               ? "the functions that changed hold over half of the cost"
               : "the other functions got cheaper";
}

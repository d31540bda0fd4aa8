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
    double *untested = arena_copy(arena, groups->unmoved, table->columns.len, sizeof(double));
    EACH (const uint32_t, leader, groups->steady) {
        if (groups->has_traded[*leader])
            PUSH(arena, &movers.shifted, *leader);
        for (size_t i = 0; i < table->columns.len; i++)
            untested[i] -= group_shares(groups, *leader)[i];
    }
    movers.untested = untested;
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

// A piece of the unmoved cost: its fraction of that, and the change in the fraction.
typedef struct {
    double fraction;
    Estimate change;
} Piece;

typedef VEC(Piece) Pieces;

static void add_piece(Arena *arena, Pieces *pieces, const Groups *groups, const double *shares) {
    const CostTable *table = groups->table;
    Piece piece = {both_sides(side_means(table, shares)) /
                       both_sides(side_means(table, groups->unmoved)),
                   fraction_change(table, shares, groups->unmoved)};
    if (piece.fraction > LEAST_YARDSTICK && isfinite(piece.change.value))
        PUSH(arena, pieces, piece);
}

static int compare_by_growth(const void *a, const void *b) {
    const Piece *x = a, *y = b;
    int order = ORDER(x->change.value / x->fraction, y->change.value / y->fraction);
    return order ? order : ORDER(x->fraction, y->fraction);
}

// The relative change of the half of the cost that grew least. The other half's is its opposite.
static double change_of_lower_half(Pieces pieces) {
    SORT(pieces, compare_by_growth);
    double left = 0.5, change = 0;
    EACH (const Piece, piece, pieces) {
        double taken = fmin(piece->fraction, left);
        change += piece->change.value * taken / piece->fraction;
        left -= taken;
    }
    return change / 0.5;
}

// The standard deviation of the pieces' relative changes, by cost, less what noise explains.
static double scatter_beyond_noise(Pieces pieces) {
    double variance = 0;
    EACH (const Piece, piece, pieces) {
        double noise = fmax(piece->change.standard_error, piece->change.counting_error);
        variance += (pow(piece->change.value, 2) - pow(noise, 2)) / piece->fraction;
    }
    return sqrt(fmax(variance, 0));
}

// At worst, the half that grew least is the one that did not move. Noise alone sets the halves
// apart too, but no half can really be further from the whole than one standard deviation.
double spread_change(const Movers *movers) {
    SCRATCH(scratch);
    const Groups *groups = &movers->groups;
    Pieces pieces = {0};
    EACH (const uint32_t, leader, groups->steady)
        add_piece(&scratch, &pieces, groups, group_shares(groups, *leader));
    add_piece(&scratch, &pieces, groups, movers->untested);
    return fmin(fabs(change_of_lower_half(pieces)), scatter_beyond_noise(pieces));
}

const char *yardstick_problem(Yardstick yardstick) {
    return yardstick == YARDSTICK_TOO_SMALL
               ? "the functions that changed hold over half of the cost"
               : "the other functions got cheaper";
}

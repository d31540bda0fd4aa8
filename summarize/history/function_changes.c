// When one function grows, all others shrink against the rest. So only the strongest change at each
// place is believed. It is divided out of its function's cost, and the search begins again.
#include "summarize/history/function_changes.h"

#include <math.h>

#define LEAST_SHARE 0.01    // that a function must reach to be followed
#define SHARE_FLOOR 0.005   // is added to each, so that a function can appear and vanish
#define LEAST_REST 0.05     // a smaller rest is no yardstick
#define AGREEMENT_BONUS 1.5 // see strength()
#define MINOR_FRACTION 0.15 // of the least change: what still counts beside a larger one

enum { MOST_PASSES = 12, POINTS_BEFORE = 15 };

// Both are by point, and NaN where there is no profile.
typedef struct {
    Str name;
    double *shares;
    double *adjusted; // with the floor, and without the changes that were accepted
    double mean_share;
} Column;

typedef struct {
    size_t column;
    ChangePoint change_point;
    double strength;
} Move;

typedef VEC(Move) Moves;

typedef struct {
    Arena arena;
    size_t count; // of points
    const double *totals;
    double least;
    size_t timeline_count;
    VEC(Column) columns;
    double *sums; // by point: of all functions' adjusted shares, without the floors
    Moves accepted;
} Search;

bool changes_coincide(const ChangePoint *a, const ChangePoint *b) {
    if ((a->first == a->last) != (b->first == b->last))
        return false;
    if (a->first == a->last)
        return a->earliest <= b->latest && b->earliest <= a->latest;
    size_t start = max_size(a->first, b->first), end = min_size(a->last, b->last);
    size_t both = max_size(a->last, b->last) - min_size(a->first, b->first);
    return start < end && 2 * (end - start) >= both;
}

static void add_column(Search *search, const Timeline *timeline, uint32_t function) {
    Column column = {.name = interned(timeline->names, function),
                     .shares = NEW_ARRAY(&search->arena, double, search->count),
                     .adjusted = NEW_ARRAY(&search->arena, double, search->count)};
    for (size_t i = 0; i < search->count; i++)
        column.shares[i] = timeline->points.items[i].shares.len ? 0 : NAN;
    PUSH(&search->arena, &search->columns, column);
}

static void choose_columns(Search *search, const Timeline *timeline) {
    uint32_t *sightings = NEW_ARRAY(&search->arena, uint32_t, timeline->names->strings.len);
    IdMap columns = {0};
    for (size_t i = 0; i < search->count; i++)
        EACH (const PointShare, share, timeline->points.items[i].shares)
            if (share->share >= LEAST_SHARE && ++sightings[share->function] == SHORTEST_LEVEL) {
                map_number(&search->arena, &columns, share->function);
                add_column(search, timeline, share->function);
            }
    for (size_t i = 0; i < search->count && search->columns.len; i++)
        EACH (const PointShare, share, timeline->points.items[i].shares) {
            uint32_t column = map_get(&columns, share->function);
            if (column != NO_ID)
                search->columns.items[column].shares[i] += share->share;
        }
    EACH (Column, column, search->columns) {
        Sample shares = {column->shares, search->count};
        column->mean_share = sample_mean(sample_present(&search->arena, shares));
        for (size_t i = 0; i < search->count; i++)
            column->adjusted[i] = column->shares[i] + SHARE_FLOOR;
    }
}

static double median_between(const double *values, size_t from, size_t to) {
    return sample_quantile((Sample){values + from, to - from}, 0.5);
}

// What a move adds to the total, as a fraction of the total before it.
static double effect(const Search *search, const Move *move) {
    const double *shares = search->columns.items[move->column].shares;
    size_t end = move->change_point.first, start = end;
    for (size_t found = 0; start > move->change_point.from && found < POINTS_BEFORE;)
        if (!isnan(shares[--start]))
            found++;
    return (median_between(shares, start, end) + SHARE_FLOOR) * expm1(move->change_point.size);
}

// Of two functions that make up a program, either rose or the other fell. Only the totals can tell.
static double strength(const Search *search, const ChangePoint *change_point) {
    double total_change = median_between(search->totals, change_point->last, change_point->to) -
                          median_between(search->totals, change_point->from, change_point->first);
    return total_change * change_point->size > 0 ? change_point->t * AGREEMENT_BONUS
                                                 : change_point->t;
}

static int compare_moves(const void *a, const void *b) {
    const Move *x = a, *y = b;
    if (x->strength != y->strength)
        return ORDER(y->strength, x->strength);
    return x->column != y->column ? ORDER(x->column, y->column)
                                  : ORDER(x->change_point.first, y->change_point.first);
}

// Strongest first.
static Moves find_moves(Search *search) {
    Moves moves = {0};
    double *ratios = NEW_ARRAY(&search->arena, double, search->count);
    for (size_t index = 0; index < search->columns.len; index++) {
        const Column *column = &search->columns.items[index];
        for (size_t i = 0; i < search->count; i++) {
            double rest = search->sums[i] - (column->adjusted[i] - SHARE_FLOOR);
            ratios[i] =
                rest >= LEAST_REST * search->sums[i] ? log(column->adjusted[i] / rest) : NAN;
        }
        ChangePointSearch wanted = {.small =
                                        log1p(search->least / (column->mean_share + SHARE_FLOOR)),
                                    .series_count = search->columns.len * search->timeline_count};
        ChangePoints change_points =
            find_change_points(&search->arena, (Sample){ratios, search->count}, wanted);
        EACH (const ChangePoint, change_point, change_points)
            PUSH(&search->arena, &moves,
                 (Move){.column = index,
                        .change_point = *change_point,
                        .strength = strength(search, change_point)});
    }
    SORT(moves, compare_moves);
    return moves;
}

static void accept(Search *search, const Move *move) {
    double *adjusted = search->columns.items[move->column].adjusted;
    for (size_t i = move->change_point.first; i < search->count; i++) {
        if (isnan(adjusted[i]))
            continue;
        double before = adjusted[i];
        adjusted[i] *= exp(-move->change_point.size * change_progress(&move->change_point, i));
        search->sums[i] = fmax(search->sums[i] + adjusted[i] - before, SHARE_FLOOR);
    }
    PUSH(&search->arena, &search->accepted, *move);
}

// Whether it may be the echo of one of the moves accepted from `start` on.
static bool may_be_echo(const Search *search, size_t start, const ChangePoint *change_point) {
    for (size_t i = start; i < search->accepted.len; i++) {
        const ChangePoint *other = &search->accepted.items[i].change_point;
        if (change_point->earliest <= other->latest + SHORTEST_LEVEL &&
            other->earliest <= change_point->latest + SHORTEST_LEVEL)
            return true;
    }
    return false;
}

// The first accepted move that is the same event; NOT_FOUND if there is none.
static size_t leader_of(const Search *search, const ChangePoint *change_point) {
    for (size_t i = 0; i < search->accepted.len; i++)
        if (changes_coincide(&search->accepted.items[i].change_point, change_point))
            return i;
    return NOT_FOUND;
}

// Small moves count only beside a large one, as when a function is inlined into several callers.
static void accept_moves(Search *search) {
    for (size_t pass = 0; pass < MOST_PASSES; pass++) {
        Moves moves = find_moves(search);
        size_t start = search->accepted.len;
        EACH (const Move, move, moves)
            if (fabs(effect(search, move)) >= search->least &&
                !may_be_echo(search, start, &move->change_point))
                accept(search, move);
        if (search->accepted.len > start)
            continue;
        EACH (const Move, move, moves)
            if (fabs(effect(search, move)) >= search->least * MINOR_FRACTION &&
                leader_of(search, &move->change_point) != NOT_FOUND)
                accept(search, move);
        return;
    }
}

// `leaders` is by accepted move. A function may have had several, each correcting the one before.
static FunctionChange add_up(const Search *search, const size_t *leaders, size_t leader) {
    FunctionChange change = {.total = search->accepted.items[leader].change_point};
    double total = 1, most = 0, least = 0;
    for (size_t column = 0; column < search->columns.len; column++) {
        Move whole = {.column = column, .change_point = change.total};
        whole.change_point.size = 0;
        for (size_t i = leader; i < search->accepted.len; i++)
            if (leaders[i] == leader && search->accepted.items[i].column == column)
                whole.change_point.size += search->accepted.items[i].change_point.size;
        double added = whole.change_point.size == 0 ? 0 : effect(search, &whole);
        total += added;
        if (added > most)
            change.rose = search->columns.items[column].name;
        if (added < least)
            change.fell = search->columns.items[column].name;
        most = fmax(most, added);
        least = fmin(least, added);
    }
    change.total.size = log(fmax(total, SHARE_FLOOR));
    return change;
}

FunctionChanges find_function_changes(Arena *arena, const Timeline *timeline, const double *totals,
                                      double least, size_t timeline_count) {
    size_t count = timeline->points.len;
    FunctionChanges found = {0};
    Search search = {.count = count,
                     .totals = totals,
                     .least = least,
                     .timeline_count = timeline_count,
                     .sums = NEW_ARRAY(arena, double, count)};
    for (size_t i = 0; i < count; i++)
        search.sums[i] = 1;
    choose_columns(&search, timeline);
    accept_moves(&search);
    size_t *leaders = NEW_ARRAY(&search.arena, size_t, search.accepted.len);
    for (size_t i = 0; i < search.accepted.len; i++) {
        size_t leader = leader_of(&search, &search.accepted.items[i].change_point);
        leaders[i] = leader < i ? leaders[leader] : i;
    }
    for (size_t i = 0; i < search.accepted.len; i++)
        if (leaders[i] == i)
            PUSH(arena, &found, add_up(&search, leaders, i));
    arena_free(&search.arena);
    return found;
}

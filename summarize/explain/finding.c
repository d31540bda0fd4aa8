#include "summarize/explain/finding.h"

#include "summarize/explain/counted_causes.h"
#include "summarize/explain/edits.h"
#include "summarize/explain/sampled_causes.h"

enum { MOST_CAUSES = 5 };

// One sampled run has no interval, and a smaller change than this is surely its noise.
#define NOTICEABLE_IN_ONE_RUN 0.02

typedef struct {
    double before, change;
    double p; // the chance of such a rise if there were none; 1 for a fall
} Total;

static double *each_column(Arena *arena, const CostTable *table, double figure) {
    Doubles figures = {0};
    EXTEND(arena, &figures, table->columns.len, figure);
    return figures.items;
}

// The totals were measured, so counting samples adds no noise to them.
static Total measure_total(Arena *arena, const CostTable *table) {
    Estimate change = cost_change(table, each_column(arena, table, 1));
    change.counting_error = 0;
    Total total = {.change = change.value};
    EACH (const Column, column, table->columns)
        total.before += column->side == SIDE_BEFORE ? column_weight(table, column) : 0;
    bool is_rise =
        change.value > (has_single_run(table) ? NOTICEABLE_IN_ONE_RUN * total.before : 0);
    total.p = is_rise ? estimate_p(change) : 1;
    return total;
}

// Each run is scaled so that its unmoved functions cost what they do in the reference, on average.
static CostTable without_drift(Arena *arena, const Movers *movers) {
    CostTable table = *movers->groups.table;
    const double *unmoved = movers->groups.unmoved;
    Columns *columns = &table.columns;
    columns->items = arena_copy(arena, columns->items, columns->len, sizeof(Column));
    double usual = 0;
    for (size_t i = table.runs[SIDE_AFTER]; i < columns->len; i++)
        usual += unmoved[i] * column_weight(&table, &columns->items[i]);
    for (size_t i = 0; i < columns->len; i++)
        columns->items[i].amount = usual / fmax(unmoved[i], 1e-9);
    return table;
}

// An edit is no evidence by itself, but of two proven causes it marks the likelier.
static double weight_of(const Cause *cause) {
    return is_edit(cause->source.match) ? 2 * cause->change : cause->change;
}

static int compare_causes(const void *a, const void *b) {
    const Cause *x = a, *y = b;
    int order = ORDER(weight_of(y), weight_of(x));
    return order ? order : str_compare(x->name, y->name);
}

// Small causes go, and all go if more of the rise has none.
static Causes notable_causes(Suspects suspects, double change) {
    Causes causes = suspects.causes;
    SORT(causes, compare_causes);
    if (!causes.len || weight_of(&causes.items[0]) < suspects.outside_change)
        return (Causes){0};
    double least = SMALLEST_CAUSE * fmax(fabs(change), causes.items[0].change);
    size_t kept = 0;
    EACH (const Cause, cause, causes)
        if (cause->change >= least && kept < MOST_CAUSES)
            causes.items[kept++] = *cause;
    causes.len = kept;
    return causes;
}

// Whether a function with half of the cost would stand out if it held the whole rise.
static bool has_samples_for(Arena *arena, const CostTable *table, Total total) {
    const double *half = each_column(arena, table, 0.5), *whole = each_column(arena, table, 1);
    Estimate gain = {.value = 0.5 * total.change / (total.before + total.change),
                     .counting_error = fraction_change(table, half, whole).counting_error};
    return gain.value > detectable_difference(gain, 1 - SIGNIFICANCE) || table->is_exact;
}

// A function that only traded cost, where its group's net change is sure to be the smaller one;
// NO_ID if there is none, or if anything else changed.
static uint32_t clear_shift(const Movers *movers, double confidence) {
    const Groups *groups = &movers->groups;
    EACH (const uint32_t, leader, movers->shifted) {
        Interval net = estimate_interval(group_change(groups, *leader), confidence);
        double own = growth_of(side_means(groups->table, function_shares(groups->table, *leader)));
        if (!movers->moved.len && fmax(-net.low, net.high) < fabs(own))
            return *leader;
    }
    return NO_ID;
}

// Removing drift shows causes that the noise of the totals hides, but it cannot show a rise in most
// of the program, which the yardstick shares.
static bool can_remove_drift(const Movers *movers, Total raw) {
    const CostTable *table = movers->groups.table;
    return table->quantity && table->columns.items[0].breakdown->resource == RESOURCE_CPU_TIME &&
           min_size(table->runs[SIDE_BEFORE], table->runs[SIDE_AFTER]) >=
               FEWEST_RUNS_FOR_YARDSTICK &&
           movers->yardstick == YARDSTICK_SOUND &&
           (raw.p >= SIGNIFICANCE || change_against_unmoved(movers, NULL).value > 0);
}

static Suspects search(Arena *arena, const CostTable *table, const Movers *movers, Total total) {
    bool has_risen = total.p < SIGNIFICANCE;
    if (table->counts_calls)
        return has_risen ? find_counted_causes(arena, table, total.change) : (Suspects){0};
    // Where there are only shares, a gain in one function raises those of all others.
    if (!table->quantity && change_against_unmoved(movers, NULL).value < 0)
        return (Suspects){0};
    return find_sampled_causes(arena, table, &movers->groups, total.change, has_risen);
}

Finding explain_change(Arena *arena, CostTable *table, const Movers *movers,
                       Circumstances circumstances) {
    SCRATCH(scratch);
    Total raw = measure_total(&scratch, table);
    if (circumstances.measured)
        raw.p = circumstances.measured->value > 0 ? estimate_p(*circumstances.measured) : 1;
    bool is_steadied =
        (circumstances.has_drift || raw.p >= SIGNIFICANCE) && can_remove_drift(movers, raw);
    bool is_shown_rise = raw.p < fmin(SIGNIFICANCE, 1 - circumstances.confidence);
    Finding finding = {.cost = table->columns.items[0].breakdown,
                       .of = table->quantity,
                       .is_recorded = circumstances.is_recorded,
                       .before = raw.before,
                       .change = raw.change};
    // One profile of each arm has no spread to tell a cause from, where no rise was measured.
    if (circumstances.has_only_moved ||
        (circumstances.measured && has_single_run(table) && raw.p >= SIGNIFICANCE))
        return finding;
    SourceDiff *diff = repository_diff(circumstances.repository, circumstances.commits[SIDE_BEFORE],
                                       circumstances.commits[SIDE_AFTER]);
    if (diff)
        learn_from_diff(table, diff);
    CostTable searched = is_steadied ? without_drift(&scratch, movers) : *table;
    Total total = is_steadied ? measure_total(&scratch, &searched) : raw;
    Suspects suspects = search(arena, &searched, movers, total);
    finding.is_drift_removed = is_steadied;
    finding.before = total.before;
    finding.change = total.change;
    finding.causes = notable_causes(suspects, total.change);

    uint32_t shifted = clear_shift(movers, 1 - SIGNIFICANCE);
    if (finding.causes.len) {
        finding.kind = FINDING_CAUSES;
    } else if (is_shown_rise && suspects.outside_change > SMALLEST_CAUSE * raw.change) {
        finding.kind = FINDING_NO_CALLER;
        finding.function = suspects.outside;
    } else if (is_shown_rise && finding.cost->unwinding.is_broken) {
        finding.kind = FINDING_BROKEN_STACKS;
    } else if (is_shown_rise && !has_samples_for(&scratch, table, raw)) {
        finding.kind = FINDING_FEW_SAMPLES;
    } else if (is_shown_rise) {
        finding.kind = suspects.has_unproven ? FINDING_FEW_RUNS : FINDING_SPREAD;
    } else if (raw.p >= SIGNIFICANCE && shifted != NO_ID) {
        finding.kind = FINDING_SHIFT;
        finding.function = table_label(arena, table, shifted);
    }
    return finding;
}

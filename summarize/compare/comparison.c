#include "summarize/compare/comparison.h"

#include "summarize/compare/elapsed.h"
#include "summarize/measure/split.h"

// Whether the runs of two arms have the same names, and so form rounds.
static bool runs_correspond(RunSummaries a, RunSummaries b) {
    for (size_t i = 0; i < a.len && a.len == b.len; i++)
        if (!str_equal(a.items[i]->key.round, b.items[i]->key.round))
            return false;
    return a.len == b.len;
}

// Rounds of several schedules count as turns, since not all of them are free of drift.
static Schedule common_schedule(RunSummaries a, RunSummaries b) {
    if (!runs_correspond(a, b))
        return SCHEDULE_UNKNOWN;
    Schedule schedule = a.items[0]->recording->schedule;
    for (size_t i = 0; i < a.len; i++) {
        const Recording *own = a.items[i]->recording, *other = b.items[i]->recording;
        if (!own->id.len || !str_equal(own->id, other->id) || own->schedule != other->schedule)
            return SCHEDULE_UNKNOWN;
        if (own->schedule != schedule)
            schedule = shares_cpu(own->schedule) && shares_cpu(schedule) ? SCHEDULE_TOGETHER
                                                                         : SCHEDULE_TURNS;
    }
    return schedule;
}

bool is_measured_untouched(const Comparison *comparison) {
    return comparison->schedule != SCHEDULE_UNKNOWN &&
           comparison->arm->runs.items[0]->recording->is_untouched;
}

static Change change_in_runs(Arena *arena, const Comparison *comparison, const Quantity *quantity) {
    Design design = {comparison->is_paired,
                     quantity->is_exact,
                     comparison->confidence,
                     comparison->reference->past,
                     .arm_spread = stated_spread(comparison->arm, quantity->name),
                     .reference_spread =
                         stated_spread(with_past(comparison->reference), quantity->name)};
    return relative_change(arena, arm_sample(arena, comparison->arm, quantity),
                           arm_sample(arena, with_past(comparison->reference), quantity), design);
}

bool is_compared_in_parts(const Comparison *comparison, const Quantity *quantity) {
    return quantity == &VALUES[VALUE_WALL_US_PER_REQ] && comparison->schedule == SCHEDULE_BOTH &&
           mean_elapsed(comparison->arm->runs) > 0 && mean_elapsed(comparison->reference->runs) > 0;
}

static Change quantity_change(Arena *arena, const Comparison *comparison,
                              const Quantity *quantity) {
    if (!is_compared_in_parts(comparison, quantity))
        return change_in_runs(arena, comparison, quantity);
    Change cpu = change_in_runs(arena, comparison, &CPU_COST);
    return elapsed_change(comparison->arm->runs, comparison->reference->runs, &cpu);
}

static void compare_quantities(Arena *arena, Comparison *comparison) {
    Arena scratch = {0};
    Doubles p_values = {0};
    EACH (const Measurement, after, comparison->arm->means) {
        const Quantity *quantity = after->quantity;
        double before = measured(comparison->reference->means, quantity);
        if (isnan(before) || quantity->shown == SHOWN_NOWHERE)
            continue;
        Change relative = quantity_change(&scratch, comparison, quantity);
        PUSH(arena, &comparison->quantities,
             (QuantityChange){
                 .quantity = quantity, .from = before, .to = after->value, .relative = relative});
        PUSH(&scratch, &p_values, relative.p);
    }
    bool *changed = NEW_ARRAY(&scratch, bool, p_values.len);
    benjamini_hochberg(p_values.items, p_values.len, comparison->confidence, changed);
    for (size_t i = 0; i < comparison->quantities.len; i++) {
        QuantityChange *row = &comparison->quantities.items[i];
        row->is_changed = changed[i];
        if (row->quantity == &CPU_COST ||
            (!comparison->cost && quantities_equal(row->quantity, comparison->rows_of)))
            comparison->cost = row;
    }
    arena_free(&scratch);
    static const Quantity *const stand_ins[] = {&VALUES[VALUE_WALL_US_PER_REQ], &CPU_PER_RUN,
                                                &VALUES[VALUE_RPS], &SIZE_BYTES, &PLAIN_VALUE};
    for (size_t i = 0; i < COUNT_OF(stand_ins) && !comparison->cost; i++)
        comparison->cost = change_in(comparison, stand_ins[i]);
}

// One sampled run has no interval, as it has no spread.
static RowChange row_change(const CostTable *table, FrameName name, const double *shares) {
    RowChange row = {.name = name, .estimate = cost_change(table, shares)};
    for (size_t i = 0; i < table->columns.len; i++) {
        const Column *column = &table->columns.items[i];
        *(column->side == SIDE_BEFORE ? &row.from : &row.to) +=
            shares[i] * column_weight(table, column);
    }
    row.change = row.estimate.value;
    if (has_single_run(table))
        row.estimate.counting_error = 0;
    return row;
}

static void mark_changed(Arena *scratch, const CostTable *table, double confidence,
                         RowChanges rows) {
    double *p_values = NEW_ARRAY(scratch, double, rows.len);
    bool *changed = NEW_ARRAY(scratch, bool, rows.len);
    for (size_t i = 0; i < rows.len; i++)
        p_values[i] = has_single_run(table) ? NAN : estimate_p(rows.items[i].estimate);
    benjamini_hochberg(p_values, rows.len, confidence, changed);
    for (size_t i = 0; i < rows.len; i++)
        rows.items[i].is_changed = changed[i];
}

static void compare_functions(Arena *arena, const Movers *movers, Comparison *comparison) {
    const CostTable *table = movers->groups.table;
    RESERVE(arena, &comparison->functions, table->functions.len + OWN_BUCKETS);
    for (uint32_t i = 0; i < table->functions.len; i++) {
        RowChange row =
            row_change(table, table->functions.items[i].name, function_shares(table, i));
        for (size_t k = 0; comparison->correction.is_possible && k < movers->moved.len; k++)
            row.has_moved |= movers->moved.items[k] == i;
        if (row.from != 0 || row.to != 0)
            PUSH(arena, &comparison->functions, row);
    }
}

// The function of this bucket whose self cost went furthest in the bucket's direction.
static void find_leading_function(const CostTable *table, size_t bucket, LeadingBucket *leading) {
    EACH (const TablePortion, portion, table->portions) {
        double change = growth_of(portion->cost);
        if (portion->bucket == bucket &&
            (change - leading->function_change) * leading->bucket->change > 0) {
            leading->function_change = change;
            leading->function = table->functions.items[portion->function].name;
        }
    }
}

static void compare_buckets(Arena *arena, const Rules *rules, const CostTable *table,
                            Comparison *comparison) {
    SCRATCH(scratch);
    double *shares = NEW_ARRAY(&scratch, double, table->columns.len);
    Ids buckets = {0}; // by row
    for (size_t place = 0; place < bucket_count(rules); place++) {
        size_t bucket = bucket_in_order(rules, place);
        for (size_t i = 0; i < table->columns.len; i++)
            shares[i] = table->columns.items[i].breakdown->buckets[bucket];
        RowChange row = row_change(table, (FrameName){bucket_name(rules, bucket)}, shares);
        if (row.from == 0 && row.to == 0)
            continue;
        comparison->row_total += row.change;
        PUSH(arena, &comparison->buckets, row);
        PUSH(&scratch, &buckets, (uint32_t)bucket);
        if (bucket >= rules->buckets.len) // cost that no function holds
            PUSH(arena, &comparison->functions, row);
    }
    LeadingBucket *leading = &comparison->leading;
    double direction = table->quantity && comparison->row_total < 0 ? -1 : 1;
    EACH (const RowChange, row, comparison->buckets)
        if (row->change * direction > (leading->bucket ? leading->bucket->change * direction : 0))
            leading->bucket = row;
    if (leading->bucket && estimate_p(leading->bucket->estimate) >= 1 - comparison->confidence)
        leading->bucket = NULL;
    if (leading->bucket)
        find_leading_function(table, buckets.items[leading->bucket - comparison->buckets.items],
                              leading);
}

static int compare_by_size(const void *a, const void *b) {
    const RowChange *x = a, *y = b;
    int order = ORDER(fabs(y->change), fabs(x->change));
    return order ? order : compare_frame_names(x->name, y->name);
}

static void compare_inclusive(Arena *arena, const CostTable *table, Comparison *comparison) {
    enum { MOST_KEPT = 50 };
    SCRATCH(scratch);
    StackCosts costs = weigh_table(&scratch, table);
    RowChanges rows = {0};
    for (uint32_t i = 0; i < table->functions.len; i++) {
        Means cost = costs.parts[PART_INCLUSIVE][i];
        if (fabs(growth_of(cost)) > 1e-9 * costs.whole.of[SIDE_BEFORE])
            PUSH(&scratch, &rows,
                 (RowChange){table->functions.items[i].name, cost.of[SIDE_BEFORE],
                             cost.of[SIDE_AFTER], growth_of(cost)});
    }
    SORT(rows, compare_by_size);
    rows.len = min_size(rows.len, MOST_KEPT);
    PUSH_ALL(arena, &comparison->inclusive, rows);
}

// What the report's tables show of the split.
static void compare_split(Arena *arena, const Rules *rules, const Movers *movers,
                          Comparison *comparison) {
    const CostTable *table = movers->groups.table;
    SCRATCH(scratch);
    comparison->has_rows = true;
    comparison->rows_of = table->quantity;
    // It is the only cost that has a corrected gate.
    if (table->quantity == &CPU_COST && !is_measured_untouched(comparison))
        comparison->correction = correct_drift(arena, movers, comparison->confidence);
    compare_functions(arena, movers, comparison);
    compare_buckets(arena, rules, table, comparison);
    mark_changed(&scratch, table, comparison->confidence, comparison->buckets);
    mark_changed(&scratch, table, comparison->confidence, comparison->functions);
    SORT(comparison->functions, compare_by_size);
    if (table->has_stacks)
        compare_inclusive(arena, table, comparison);
}

// Empty unless all its runs agree.
static Str arm_commit(const Arm *arm) {
    Str commit = arm->runs.items[0]->facts[FACT_COMMIT];
    for (size_t i = 1; i < arm->runs.len; i++)
        if (!str_equal(commit, arm->runs.items[i]->facts[FACT_COMMIT]))
            return S("");
    return commit;
}

// Empty unless it has several runs, which all agree.
static Str steady_output(const Arm *arm) {
    Str hash = arm->runs.items[0]->recording->output_hash;
    for (size_t i = 1; i < arm->runs.len; i++)
        if (!str_equal(hash, arm->runs.items[i]->recording->output_hash))
            return S("");
    return arm->runs.len > 1 ? hash : S("");
}

static void compare_cost(Arena *arena, const Settings *settings, const Breakdown *cost,
                         Comparison *comparison) {
    const Arm *arm = comparison->arm, *reference = comparison->reference;
    SCRATCH(scratch);
    RunSummaries before = runs_with(&scratch, reference, cost);
    if (before.len) {
        CostTable table = align_arms(&scratch, cost, arm, reference);
        table.is_paired =
            comparison->is_paired && runs_correspond(runs_with(&scratch, arm, cost), before);
        align_calls(&scratch, &table);
        Movers movers = find_movers(&scratch, &table);
        if (arm->split && reference->split && breakdowns_are_alike(cost, arm->split) &&
            breakdowns_are_alike(cost, reference->split))
            compare_split(arena, settings->rules, &movers, comparison);
        bool is_recorded = is_measured_untouched(comparison),
             is_measured =
                 is_recorded && table.quantity && !run_cost(before.items[0], cost).is_apart;
        Estimate measured = is_measured
                                ? quantity_change(&scratch, comparison, table.quantity).estimate
                                : (Estimate){0};
        Circumstances circumstances = {
            .confidence = comparison->confidence,
            .measured = is_measured ? &measured : NULL,
            .is_recorded = is_recorded,
            .has_only_moved = is_recorded && table.quantity == &CPU_COST &&
                              !isnan(arm->runs.items[0]->recording->counted_work_pct),
            .has_drift = !shares_cpu(comparison->schedule),
            .repository = settings->repository,
            .commits = {[SIDE_BEFORE] = arm_commit(reference), [SIDE_AFTER] = arm_commit(arm)}};
        PUSH(arena, &comparison->findings, explain_change(arena, &table, &movers, circumstances));
    }
}

const QuantityChange *change_in(const Comparison *comparison, const Quantity *quantity) {
    EACH (const QuantityChange, change, comparison->quantities)
        if (quantities_equal(change->quantity, quantity))
            return change;
    return NULL;
}

static bool has_finding_on(const Comparison *comparison, const Breakdown *cost) {
    EACH (const Finding, finding, comparison->findings)
        if (breakdowns_are_alike(finding->cost, cost))
            return true;
    return false;
}

Comparison *compare_arms(Arena *arena, const Settings *settings, const Arm *arm,
                         const Arm *reference) {
    Comparison *comparison = NEW(arena, Comparison);
    *comparison = (Comparison){.arm = arm,
                               .reference = reference,
                               .confidence = settings->confidence,
                               .schedule = common_schedule(arm->runs, reference->runs)};
    comparison->is_paired = comparison->schedule != SCHEDULE_UNKNOWN ||
                            (settings->is_paired && runs_correspond(arm->runs, reference->runs));
    Str output = steady_output(arm), other = steady_output(reference);
    comparison->has_other_output = comparison->schedule != SCHEDULE_UNKNOWN && output.len &&
                                   other.len && !str_equal(output, other);
    const RunSummary *model = arm->split ? arm->profiled.items[0] : arm->runs.items[0];
    for (size_t i = 0; i < model->costs.len; i++)
        if (!has_finding_on(comparison, model->costs.items[i]))
            compare_cost(arena, settings, model->costs.items[i], comparison);
    compare_quantities(arena, comparison);
    return comparison;
}

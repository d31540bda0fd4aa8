#include "summarize/compare/comparison.h"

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
    Schedule schedule = SCHEDULE_TOGETHER;
    for (size_t i = 0; i < a.len; i++) {
        const Recording *own = &a.items[i]->recording, *other = &b.items[i]->recording;
        if (!own->id.len || !str_equal(own->id, other->id) || own->schedule != other->schedule)
            return SCHEDULE_UNKNOWN;
        if (own->schedule != SCHEDULE_TOGETHER)
            schedule = SCHEDULE_TURNS;
    }
    return schedule;
}

static void compare_quantities(Arena *arena, Comparison *comparison) {
    Doubles p_values = {0};
    EACH (const Measurement, after, comparison->arm->means) {
        const Quantity *quantity = after->quantity;
        double before = measured(comparison->reference->means, quantity);
        if (isnan(before) || quantity->shown == SHOWN_NOWHERE)
            continue;
        Design design = {comparison->is_paired, quantity->is_exact, comparison->confidence,
                         comparison->reference->past_commits};
        Change relative =
            relative_change(arena, arm_sample(arena, comparison->arm, quantity),
                            arm_sample(arena, comparison->reference, quantity), design);
        PUSH(arena, &comparison->quantities,
             (QuantityChange){
                 .quantity = quantity, .from = before, .to = after->value, .relative = relative});
        PUSH(arena, &p_values, relative.p);
    }
    bool *changed = NEW_ARRAY(arena, bool, p_values.len);
    benjamini_hochberg(p_values.items, p_values.len, comparison->confidence, changed);
    for (size_t i = 0; i < comparison->quantities.len; i++) {
        QuantityChange *row = &comparison->quantities.items[i];
        row->is_changed = changed[i];
        if (row->quantity == &CPU_COST ||
            (!comparison->cost && quantities_equal(row->quantity, comparison->rows_of)))
            comparison->cost = row;
    }
    EACH (const QuantityChange, row, comparison->quantities)
        if (!comparison->cost &&
            (row->quantity == &VALUES[VALUE_WALL_US_PER_REQ] || row->quantity == &CPU_PER_RUN))
            comparison->cost = row;
}

// The profiled runs of both arms, the reference's last, and their functions under common numbers.
typedef struct {
    Arena *arena;
    Arena scratch;
    const Rules *rules;
    Comparison *comparison;
    RunSummaries runs;
    size_t arm_runs;
    Design design;
    double *weights; // by run: what its shares are multiplied by
    Interner keys;
    double **shares; // by run and function
    double *column;  // by run: the row being tested
} Pool;

static void pool_runs(Pool *pool, const Arm *arm) {
    for (size_t i = 0; i < arm->profiled.len; i++) {
        const RunSummary *run = arm->profiled.items[i];
        pool->weights[pool->runs.len] = pool->comparison->rows_of ? arm_run_weight(arm, run) : 100;
        PUSH(&pool->scratch, &pool->runs, run);
    }
    EACH (const ArmPortion, portion, arm->portions) {
        uint32_t id = intern(&pool->scratch, &pool->keys, portion->key);
        EXTEND(pool->arena, &pool->comparison->functions, (size_t)id + 1,
               (RowChange){portion->name, portion->bucket});
    }
}

static void pool_shares(Pool *pool) {
    pool->shares = NEW_ARRAY(&pool->scratch, double *, pool->runs.len);
    for (size_t i = 0; i < pool->runs.len; i++) {
        const RunSplit *split = &pool->runs.items[i]->split;
        pool->shares[i] = NEW_ARRAY(&pool->scratch, double, pool->keys.strings.len);
        EACH (const PortionShare, portion, split->portions)
            pool->shares[i]
                        [interned_id(&pool->keys, split->functions.items[portion->function].key)] +=
                portion->share;
    }
}

// Of the column's mean over the runs from `first` up to `end`.
static double column_counting_error(const Pool *pool, size_t first, size_t end) {
    SampleCounts counts = {0};
    for (size_t i = first; i < end && !pool->design.is_exact; i++)
        sample_counts_add(&counts, pool->column[i] / pool->weights[i], pool->weights[i],
                          pool->runs.items[i]->split.sample_count);
    return sample_counts_error(counts);
}

static void test_column(const Pool *pool, RowChange *row) {
    Sample to = {pool->column, pool->arm_runs},
           from = {pool->column + pool->arm_runs, pool->runs.len - pool->arm_runs};
    row->from = sample_mean(from);
    row->to = sample_mean(to);
    row->estimate = estimate_difference(to, from, pool->design.is_paired);
    if (to.count > 1 && from.count > 1)
        row->estimate.counting_error =
            hypot(column_counting_error(pool, 0, pool->arm_runs),
                  column_counting_error(pool, pool->arm_runs, pool->runs.len));
    // Shares times totals do not quite give an exact count back.
    if (fabs(row->to - row->from) < 1e-12 * fmax(fabs(row->from), fabs(row->to)))
        row->estimate.value = 0;
    if (pool->design.is_exact && row->estimate.standard_error < 1e-12 * fabs(row->to))
        row->estimate.standard_error = 0;
    row->change = row->estimate.value;
}

static void mark_changed(Pool *pool, RowChanges rows) {
    double *p_values = NEW_ARRAY(&pool->scratch, double, rows.len);
    bool *changed = NEW_ARRAY(&pool->scratch, bool, rows.len);
    bool can_tell =
        pool->design.is_exact || min_size(pool->arm_runs, pool->runs.len - pool->arm_runs) > 1;
    for (size_t i = 0; i < rows.len; i++)
        p_values[i] = can_tell ? estimate_p(rows.items[i].estimate) : NAN;
    benjamini_hochberg(p_values, rows.len, pool->comparison->confidence, changed);
    for (size_t i = 0; i < rows.len; i++)
        rows.items[i].is_changed = changed[i];
}

static void compare_rows(Pool *pool) {
    Comparison *comparison = pool->comparison;
    for (size_t function = 0; function < pool->keys.strings.len; function++) {
        for (size_t i = 0; i < pool->runs.len; i++)
            pool->column[i] = pool->shares[i][function] * pool->weights[i];
        test_column(pool, &comparison->functions.items[function]);
    }
    for (size_t place = 0; place < bucket_count(pool->rules); place++) {
        size_t bucket = bucket_in_order(pool->rules, place);
        RowChange row = {{.symbol = bucket_name(pool->rules, bucket)}, (uint32_t)bucket};
        for (size_t i = 0; i < pool->runs.len; i++)
            pool->column[i] = pool->runs.items[i]->split.buckets[bucket] * pool->weights[i];
        test_column(pool, &row);
        if (row.from == 0 && row.to == 0)
            continue;
        comparison->row_total += row.change;
        PUSH(pool->arena, &comparison->buckets, row);
        if (bucket >= pool->rules->buckets.len) // cost that no function holds
            PUSH(pool->arena, &comparison->functions, row);
    }
    mark_changed(pool, comparison->buckets);
    mark_changed(pool, comparison->functions);
}

static void correct_and_explain(const Pool *pool) {
    Comparison *comparison = pool->comparison;
    PooledRuns pooled = {.runs = pool->runs,
                         .arm_runs = pool->arm_runs,
                         .is_paired = pool->design.is_paired,
                         .confidence = pool->comparison->confidence,
                         .keys = &pool->keys,
                         .shares = pool->shares};
    // The corrected change is one per request, but causes show better without drift either way.
    Correction correction = {0};
    if (is_cpu_cost(comparison->rows_of))
        correction = correct_drift(pool->arena, &pooled);
    if (comparison->rows_of == &CPU_COST)
        comparison->correction = correction;
    EACH (const uint32_t, number, comparison->correction.moved_numbers)
        comparison->functions.items[*number].has_moved = true;
    bool has_drift = comparison->schedule != SCHEDULE_TOGETHER;
    comparison->explanations =
        explain_changes(pool->arena, &pooled, has_drift ? &correction : NULL);
}

static void add_portions(const Pool *pool, const Arm *arm, uint32_t bucket, double sign,
                         double *changes) {
    EACH (const ArmPortion, portion, arm->portions)
        if (portion->bucket == bucket)
            changes[interned_id(&pool->keys, portion->key)] +=
                sign * (pool->comparison->rows_of ? portion->self.cost : portion->self.share_pct);
}

static void find_leading_bucket(Pool *pool) {
    Comparison *comparison = pool->comparison;
    LeadingBucket *leading = &comparison->leading;
    double direction = comparison->rows_of && comparison->row_total < 0 ? -1 : 1;
    EACH (const RowChange, row, comparison->buckets)
        if (row->change * direction > (leading->bucket ? leading->bucket->change * direction : 0))
            leading->bucket = row;
    if (!leading->bucket)
        return;
    double *changes = NEW_ARRAY(&pool->scratch, double, pool->keys.strings.len);
    add_portions(pool, comparison->arm, leading->bucket->bucket, 1, changes);
    add_portions(pool, comparison->reference, leading->bucket->bucket, -1, changes);
    for (size_t i = 0; i < pool->keys.strings.len; i++) {
        if (changes[i] * direction > leading->function_change * direction) {
            leading->function_change = changes[i];
            leading->function = comparison->functions.items[i].name;
        }
    }
}

static int compare_by_size(const void *a, const void *b) {
    const RowChange *x = a, *y = b;
    int order = ORDER(fabs(y->change), fabs(x->change));
    return order ? order : compare_frame_names(x->name, y->name);
}

static void attribute(Arena *arena, const Rules *rules, Comparison *comparison) {
    const Arm *arm = comparison->arm, *reference = comparison->reference;
    Pool pool = {arena, .rules = rules, .comparison = comparison, .arm_runs = arm->profiled.len};
    pool.design =
        (Design){comparison->is_paired && runs_correspond(arm->profiled, reference->profiled),
                 arm->split->traits & reference->split->traits & METRIC_EXACT};
    pool.weights = NEW_ARRAY(&pool.scratch, double, arm->profiled.len + reference->profiled.len);
    pool.column = NEW_ARRAY(&pool.scratch, double, arm->profiled.len + reference->profiled.len);
    pool_runs(&pool, arm);
    pool_runs(&pool, reference);
    pool_shares(&pool);
    compare_rows(&pool);
    correct_and_explain(&pool);
    find_leading_bucket(&pool);
    SORT(comparison->functions, compare_by_size);
    arena_free(&pool.scratch);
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
    comparison->has_rows =
        arm->split && reference->split && splits_are_alike(arm->split, reference->split);
    if (comparison->has_rows && quantities_equal(arm->cost_of, reference->cost_of))
        comparison->rows_of = arm->cost_of;
    compare_quantities(arena, comparison);
    if (comparison->has_rows)
        attribute(arena, settings->rules, comparison);
    return comparison;
}

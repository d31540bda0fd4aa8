#include "summarize/compare/arm.h"

#include "summarize/compare/elapsed.h"
#include "summarize/measure/split.h"

#include "summarize/measure/ranking.h"

Sample arm_sample(Arena *arena, const Arm *arm, const Quantity *quantity) {
    double *values = NEW_ARRAY(arena, double, arm->runs.len);
    for (size_t i = 0; i < arm->runs.len; i++)
        values[i] = measured(arm->runs.items[i]->measurements, quantity);
    return (Sample){values, arm->runs.len};
}

Spread stated_spread(const Arm *arm, Str quantity) {
    const Measurement *found =
        arm->runs.len == 1 ? find_measurement(arm->runs.items[0]->measurements, quantity) : NULL;
    return found && found->precision ? found->precision->spread : (Spread){0};
}

bool are_runs_of_program(RunSummaries runs) {
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        if (!run->recording->id.len || run->facts[FACT_LOAD].len || run->harness.exists ||
            measured(run->measurements, &VALUES[VALUE_REQUESTS]) != 1)
            return false;
    }
    return runs.len > 0;
}

bool arm_shared_cpu(const Arm *arm) {
    for (size_t i = 0; i < arm->runs.len; i++)
        if (shares_cpu(arm->runs.items[i]->recording->schedule))
            return true;
    return false;
}

// The runs of a history whose commits are on the quantity's present level.
static RunSummaries runs_on_level(Arena *arena, const Arm *whole, const Quantity *quantity) {
    SCRATCH(scratch);
    const bool *holds =
        on_past_level(&scratch, arm_sample(&scratch, whole, quantity),
                      (Design){.is_exact = quantity->is_exact, .past = whole->past});
    RunSummaries runs = {0};
    for (size_t i = 0; i < whole->runs.len; i++)
        if (holds[i])
            PUSH(arena, &runs, whole->runs.items[i]);
    return runs;
}

static void average_measurements(Arena *arena, Arm *arm) {
    SCRATCH(scratch);
    for (size_t i = 0; i < arm->runs.len; i++) {
        EACH (const Measurement, own, arm->runs.items[i]->measurements) {
            if (find_measurement(arm->means, own->quantity->name))
                continue;
            Arm own_runs = {.runs = arm->whole_past
                                        ? runs_on_level(&scratch, arm->whole_past, own->quantity)
                                        : arm->runs};
            double mean = sample_mean(
                sample_present(&scratch, arm_sample(&scratch, &own_runs, own->quantity)));
            if (own->quantity == &VALUES[VALUE_WALL_US_PER_REQ] &&
                !isnan(mean_elapsed(own_runs.runs)))
                mean = mean_elapsed(own_runs.runs);
            PUSH(arena, &arm->means, (Measurement){own->quantity, mean, S(""), NAN});
        }
    }
}

bool ran_on_other_hosts(const Arm *arm, const Arm *reference) {
    size_t differing = 0;
    for (size_t i = 0; i < arm->runs.len; i++)
        for (size_t k = 0; k < reference->runs.len; k++) {
            Str own = arm->runs.items[i]->facts[FACT_HOST],
                other = reference->runs.items[k]->facts[FACT_HOST];
            differing += own.len && other.len && !facts_agree(FACT_HOST, own, other);
        }
    return 2 * differing > arm->runs.len * reference->runs.len;
}

RunSummaries runs_with(Arena *arena, const Arm *arm, const Breakdown *cost) {
    RunSummaries runs = {0};
    for (size_t i = 0; cost && i < arm->runs.len; i++)
        if (find_breakdown(arm->runs.items[i], cost))
            PUSH(arena, &runs, arm->runs.items[i]);
    return runs;
}

// False if the runs have no one quantity that their shares divide up.
static bool add_columns(Arena *arena, CostTable *table, const Breakdown *cost, const Arm *arm,
                        Side side) {
    size_t first = table->columns.len;
    bool has_quantity = true, is_apart = false;
    double sum = 0;
    for (size_t i = 0; i < arm->runs.len; i++) {
        const Breakdown *own = find_breakdown(arm->runs.items[i], cost);
        if (!own)
            continue;
        Cost spent = run_cost(arm->runs.items[i], own);
        table->quantity = table->columns.len ? table->quantity : spent.quantity;
        has_quantity &= spent.quantity && quantities_equal(spent.quantity, table->quantity);
        is_apart |= spent.is_apart;
        sum += spent.amount;
        PUSH(arena, &table->columns, (Column){own, side, spent.amount});
    }
    for (size_t i = first; has_quantity && !is_apart && i < table->columns.len; i++)
        table->columns.items[i].amount *=
            measured(arm->means, table->quantity) / (sum / (double)(table->columns.len - first));
    return has_quantity;
}

CostTable align_arms(Arena *arena, const Breakdown *cost, const Arm *arm, const Arm *reference) {
    CostTable table = {0};
    bool has_quantity = add_columns(arena, &table, cost, arm, SIDE_AFTER);
    if (reference)
        has_quantity &= add_columns(arena, &table, cost, reference, SIDE_BEFORE);
    table.quantity = has_quantity ? table.quantity : NULL;
    EACH (Column, column, table.columns)
        column->amount = has_quantity ? column->amount : 100;
    align_functions(arena, &table);
    return table;
}

static void choose_split(Arena *arena, Arm *arm) {
    for (size_t i = 0; i < arm->runs.len; i++) {
        const Breakdown *split = arm->runs.items[i]->split;
        if (split && (!arm->split || split->traits & ~arm->split->traits & METRIC_ON_CPU))
            arm->split = split;
    }
    arm->profiled = runs_with(arena, arm, arm->split);
}

static int compare_portions(const void *a, const void *b) {
    const ArmPortion *x = a, *y = b;
    int order = ORDER(y->self.share_pct, x->self.share_pct);
    order = order ? order : compare_frame_names(x->name, y->name);
    return order ? order : ORDER(x->bucket, y->bucket);
}

static void average_split(Arena *arena, const CostTable *table, Arm *arm) {
    double runs = (double)table->columns.len, no_cost = table->quantity ? 0 : NAN;
    arm->cost_of = table->quantity;
    arm->cost = arm->cost_of ? measured(arm->means, arm->cost_of) : NAN;
    arm->sample_count = arm->window_s = 0;
    EACH (const Column, column, table->columns) {
        const Breakdown *own = column->breakdown;
        arm->sample_count += own->sample_count / runs;
        arm->window_s += own->window_s / runs;
        for (size_t i = 0; i < own->bucket_count; i++) {
            arm->buckets[i].share_pct += 100 * own->buckets[i] / runs;
            arm->buckets[i].cost += own->buckets[i] * column_weight(table, column) + no_cost;
        }
    }
    RESERVE(arena, &arm->portions, table->portions.len);
    EACH (const TablePortion, portion, table->portions)
        PUSH(arena, &arm->portions,
             (ArmPortion){
                 table->functions.items[portion->function].name,
                 portion->bucket,
                 {portion->share_pct.of[SIDE_AFTER], portion->cost.of[SIDE_AFTER] + no_cost}});
    SORT(arm->portions, compare_portions);
}

double watch_flag_pct(const Settings *settings, const Watch *watch) {
    return isnan(watch->flag_pct) || isnan(settings->gate_pct) ? watch->flag_pct
                                                               : settings->gate_pct;
}

// A row without inclusive cost ranks by its self cost.
static double row_weight(const ListedRow *row) {
    return isnan(row->inclusive_pct) ? row->self_pct : row->inclusive_pct;
}

static int compare_rows(const void *a, const void *b) {
    const ListedRow *x = a, *y = b;
    int order = ORDER(row_weight(y), row_weight(x));
    return order ? order : compare_frame_names(x->name, y->name);
}

typedef VEC(ListedRows) RowLists;

// The means over some runs' lists, heaviest first.
static ListedRows average_rows(Arena *arena, RowLists lists) {
    double runs = (double)lists.len;
    Interner keys = {0};
    ListedRows rows = {0};
    EACH (const ListedRows, list, lists) {
        EACH (const ListedRow, own, *list) {
            uint32_t at = intern(arena, &keys, own->key);
            EXTEND(arena, &rows, (size_t)at + 1, (ListedRow){.name = own->name});
            rows.items[at].self_pct += own->self_pct / runs;
            rows.items[at].inclusive_pct += own->inclusive_pct / runs;
            rows.items[at].inclusive += own->inclusive / runs;
            rows.items[at].calls += own->calls / runs;
            rows.items[at].per_call += own->per_call / runs;
        }
    }
    SORT(rows, compare_rows);
    return rows;
}

static ListedRows average_watch(Arena *arena, const Settings *settings, const CostTable *table,
                                size_t index) {
    const Watch *watch = &settings->rules->watches.items[index];
    RowLists lists = {0};
    EACH (const Column, column, table->columns)
        PUSH(arena, &lists, column->breakdown->watches[index]);
    ListedRows rows = average_rows(arena, lists);
    EACH (ListedRow, row, rows)
        row->is_flagged = reaches_flag(row_weight(row), watch_flag_pct(settings, watch));
    rows.len = watch->top ? min_size(rows.len, watch->top) : rows.len;
    return rows;
}

static Str common_path(RunSummaries runs) {
    for (size_t i = 1; i < runs.len; i++)
        if (!str_equal(runs.items[i]->arm_path, runs.items[0]->arm_path))
            return S("");
    return runs.items[0]->arm_path;
}

// Profiles of a spike, or of a level that main has left, would give a change the wrong cause.
static void narrow_to_present(Arena *arena, Arm *arm) {
    RunSummaries all = arm->runs, since_change = {0};
    uint32_t newest = 0;
    arm->past.first_since_change = UINT32_MAX;
    for (size_t i = 0; i < all.len; i++) {
        const RunSummary *run = all.items[i];
        PUSH(arena, &arm->past.commits, run->past_commit);
        newest = run->past_commit > newest ? run->past_commit : newest;
        if (run->is_before_change)
            continue;
        PUSH(arena, &since_change, run);
        if (run->past_commit < arm->past.first_since_change)
            arm->past.first_since_change = run->past_commit;
    }
    Arm *whole = arena_copy(arena, arm, 1, sizeof *arm);
    average_measurements(arena, whole);
    choose_split(arena, whole);
    arm->whole_past = whole;
    arm->runs = since_change.len ? since_change : all;
    const Quantity *cost =
        whole->profiled.len ? run_cost(whole->profiled.items[0], whole->split).quantity : NULL;
    RunSummaries present = cost ? runs_on_level(arena, whole, cost) : since_change;
    // The newest commit always counts, whatever it lacks.
    for (size_t i = 0; i < present.len; i++)
        if (present.items[i]->past_commit == newest)
            arm->runs = present;
}

void arm_aggregate(Arena *arena, const Settings *settings, Arm *arm) {
    arm->path = common_path(arm->runs);
    arm->is_program = are_runs_of_program(arm->runs);
    if (arm->runs.len && arm->runs.items[0]->past_commit)
        narrow_to_present(arena, arm);
    average_measurements(arena, arm);
    RowLists types = {0};
    for (size_t i = 0; i < arm->runs.len; i++)
        if (arm->runs.items[i]->types.len)
            PUSH(arena, &types, arm->runs.items[i]->types);
    arm->types = average_rows(arena, types);
    choose_split(arena, arm);
    arm->cost = arm->sample_count = arm->window_s = NAN;
    arm->buckets = NEW_ARRAY(arena, Part, bucket_count(settings->rules));
    arm->watches = NEW_ARRAY(arena, ListedRows, settings->rules->watches.len);
    if (!arm->split)
        return;
    SCRATCH(scratch);
    CostTable table = align_arms(&scratch, arm->split, arm, NULL);
    average_split(arena, &table, arm);
    for (size_t i = 0; i < settings->rules->watches.len; i++)
        arm->watches[i] = average_watch(arena, settings, &table, i);
}

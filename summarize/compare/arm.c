#include "summarize/compare/arm.h"

#include "summarize/measure/ranking.h"

Sample arm_sample(Arena *arena, const Arm *arm, const Quantity *quantity) {
    double *values = NEW_ARRAY(arena, double, arm->runs.len);
    for (size_t i = 0; i < arm->runs.len; i++)
        values[i] = measured(arm->runs.items[i]->measurements, quantity);
    return (Sample){values, arm->runs.len};
}

bool arm_shared_cpu(const Arm *arm) {
    for (size_t i = 0; i < arm->runs.len; i++)
        if (arm->runs.items[i]->recording.schedule == SCHEDULE_TOGETHER)
            return true;
    return false;
}

static void average_measurements(Arena *arena, Arm *arm) {
    for (size_t i = 0; i < arm->runs.len; i++) {
        EACH (const Measurement, own, arm->runs.items[i]->measurements) {
            if (find_measurement(arm->means, own->quantity->name))
                continue;
            double mean = sample_mean(sample_present(arena, arm_sample(arena, arm, own->quantity)));
            PUSH(arena, &arm->means, (Measurement){own->quantity, mean, S(""), NAN});
        }
    }
}

bool splits_are_alike(const RunSplit *a, const RunSplit *b) {
    return a->traits & b->traits & METRIC_ON_CPU || str_equal(a->metric, b->metric);
}

static void choose_profiled(Arena *arena, Arm *arm) {
    for (size_t i = 0; i < arm->runs.len; i++) {
        const RunSplit *split = &arm->runs.items[i]->split;
        if (split->exists && (!arm->split || split->traits & ~arm->split->traits & METRIC_ON_CPU))
            arm->split = split;
    }
    arm->cost_of = arm->split ? arm->split->cost_of : NULL;
    for (size_t i = 0; arm->split && i < arm->runs.len; i++) {
        const RunSplit *split = &arm->runs.items[i]->split;
        if (!split->exists || !splits_are_alike(split, arm->split))
            continue;
        PUSH(arena, &arm->profiled, arm->runs.items[i]);
        arm->profiled_cost += split->cost;
        arm->sample_count += split->sample_count;
        arm->window_s += split->window_s;
        if (!quantities_equal(split->cost_of, arm->cost_of))
            arm->cost_of = NULL;
    }
    arm->cost = arm->cost_of ? measured(arm->means, arm->cost_of) : NAN;
    double count = arm->profiled.len ? (double)arm->profiled.len : NAN;
    arm->profiled_cost /= count;
    arm->sample_count /= count;
    arm->window_s /= count;
}

double arm_run_weight(const Arm *arm, const RunSummary *run) {
    return run->split.cost * (arm->cost / arm->profiled_cost);
}

static void add_part(const Arm *arm, const RunSummary *run, Part *part, double share) {
    part->share_pct += 100 * share / (double)arm->profiled.len;
    part->cost += share * arm_run_weight(arm, run) / (double)arm->profiled.len;
}

static int compare_portions(const void *a, const void *b) {
    const ArmPortion *x = a, *y = b;
    int order = ORDER(y->self.share_pct, x->self.share_pct);
    order = order ? order : compare_frame_names(x->name, y->name);
    return order ? order : ORDER(x->bucket, y->bucket);
}

static void average_split(Arena *arena, const Rules *rules, Arm *arm) {
    Arena scratch = {0};
    Interner keys = {0};
    IdMap portion_ids = {0};
    arm->buckets = NEW_ARRAY(arena, Part, bucket_count(rules));
    for (size_t i = 0; i < arm->profiled.len; i++) {
        const RunSummary *run = arm->profiled.items[i];
        for (size_t bucket = 0; bucket < bucket_count(rules); bucket++)
            add_part(arm, run, &arm->buckets[bucket], run->split.buckets[bucket]);
        RESERVE(arena, &arm->portions, run->split.portions.len);
        EACH (const PortionShare, portion, run->split.portions) {
            const FunctionShare *function = &run->split.functions.items[portion->function];
            uint32_t key =
                arm->profiled.len == 1 ? portion->function : intern(&scratch, &keys, function->key);
            uint32_t *id = map_slot(&scratch, &portion_ids, id_pair(key, portion->bucket));
            if (*id == NO_ID) {
                *id = (uint32_t)arm->portions.len;
                PUSH(arena, &arm->portions,
                     (ArmPortion){function->name, function->key, portion->bucket, {0, 0}});
            }
            add_part(arm, run, &arm->portions.items[*id].self, portion->share);
        }
    }
    SORT(arm->portions, compare_portions);
    arena_free(&scratch);
}

double watch_flag_pct(const Settings *settings, const Watch *watch) {
    return isnan(watch->flag_pct) || isnan(settings->gate_pct) ? watch->flag_pct
                                                               : settings->gate_pct;
}

// A row without inclusive cost ranks by its self cost.
static double watch_weight(const WatchRow *row) {
    return isnan(row->inclusive_pct) ? row->self_pct : row->inclusive_pct;
}

static int compare_watch_rows(const void *a, const void *b) {
    const WatchRow *x = a, *y = b;
    int order = ORDER(watch_weight(y), watch_weight(x));
    return order ? order : compare_frame_names(x->name, y->name);
}

static WatchRows average_watch(Arena *arena, const Settings *settings, const Arm *arm,
                               size_t index) {
    const Watch *watch = &settings->rules->watches.items[index];
    double runs = (double)arm->profiled.len;
    Interner keys = {0};
    WatchRows rows = {0};
    for (size_t i = 0; i < arm->profiled.len; i++) {
        const RunSplit *split = &arm->profiled.items[i]->split;
        EACH (const uint32_t, id, split->watched[index]) {
            const FunctionShare *function = &split->functions.items[*id];
            uint32_t at = intern(arena, &keys, function->key);
            EXTEND(arena, &rows, (size_t)at + 1, (WatchRow){.name = function->name});
            rows.items[at].self_pct += 100 * function->self / runs;
            rows.items[at].inclusive_pct += 100 * function->inclusive / runs;
            rows.items[at].inclusive += function->inclusive * split->whole / runs;
            rows.items[at].calls += function->calls / runs;
            rows.items[at].per_call += function->per_call / runs;
        }
    }
    EACH (WatchRow, row, rows)
        row->is_flagged = reaches_flag(watch_weight(row), watch_flag_pct(settings, watch));
    SORT(rows, compare_watch_rows);
    rows.len = watch->top ? min_size(rows.len, watch->top) : rows.len;
    return rows;
}

static int compare_types(const void *a, const void *b) {
    const TypeShare *x = a, *y = b;
    return x->share_pct != y->share_pct ? ORDER(y->share_pct, x->share_pct)
                                        : str_compare(x->type, y->type);
}

static void average_types(Arena *arena, Arm *arm) {
    Interner names = {0};
    double runs = 0;
    for (size_t i = 0; i < arm->runs.len; i++)
        runs += arm->runs.items[i]->types.len > 0;
    for (size_t i = 0; i < arm->runs.len; i++) {
        EACH (const TypeShare, type, arm->runs.items[i]->types) {
            uint32_t at = intern(arena, &names, type->type);
            EXTEND(arena, &arm->types, (size_t)at + 1, (TypeShare){type->type, 0, 0});
            arm->types.items[at].share_pct += type->share_pct / runs;
            arm->types.items[at].bytes_per_req += type->bytes_per_req / runs;
        }
    }
    SORT(arm->types, compare_types);
}

static Str common_path(RunSummaries runs) {
    for (size_t i = 1; i < runs.len; i++)
        if (!str_equal(runs.items[i]->arm_path, runs.items[0]->arm_path))
            return S("");
    return runs.items[0]->arm_path;
}

void arm_aggregate(Arena *arena, const Settings *settings, Arm *arm) {
    arm->path = common_path(arm->runs);
    for (size_t i = 0; i < arm->runs.len && arm->runs.items[i]->past_commit; i++)
        PUSH(arena, &arm->past_commits, arm->runs.items[i]->past_commit);
    average_measurements(arena, arm);
    choose_profiled(arena, arm);
    average_split(arena, settings->rules, arm);
    average_types(arena, arm);
    arm->watches = NEW_ARRAY(arena, WatchRows, settings->rules->watches.len);
    for (size_t i = 0; i < settings->rules->watches.len; i++)
        arm->watches[i] = average_watch(arena, settings, arm, i);
}

// The main report as JSON. docs/json.md lists the keys, which are a contract.
#include "summarize/report/causes.h"
#include "summarize/report/phrases.h"
#include "summarize/report/summary_parts.h"

// Every standard value and every measure is there, as null if the arm lacks it.
static void add_values(Arena *arena, Json *parent, const Rules *rules, Measurements list) {
    Json *values = json_add_object(parent, "values");
    Strs names = {0};
    PUSH(arena, &names, CPU_COST.name);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        PUSH(arena, &names, VALUES[i].name);
    EACH (const Measure, measure, rules->measures)
        PUSH(arena, &names, measure->name);
    EACH (const Measurement, measurement, list)
        PUSH(arena, &names, measurement->quantity->name);
    for (size_t i = 0; i < names.len; i++) {
        const Measurement *found = find_measurement(list, names.items[i]);
        if (!strs_contain((Strs){names.items, i, 0}, names.items[i]))
            json_add_number(values, str_copy(arena, printable(arena, names.items[i])).data,
                            found ? found->value : NAN);
    }
}

static void add_part(Json *object, const Arm *arm, Part part) {
    json_add_number(object, "share_pct", part.share_pct);
    json_add_number(object, "us_per_req", arm->cost_of == &CPU_COST ? part.cost : NAN);
    json_add_number(object, "cost", part.cost);
}

static void add_split(Json *parent, const Rules *rules, const Arm *arm) {
    json_add_optional_text(parent, "metric", arm->split ? arm->split->metric : S(""));
    json_add_optional_text(parent, "cost_of", public_name(arm->cost_of));
    Json *buckets = json_add_array(parent, "buckets"),
         *functions = json_add_array(parent, "functions");
    for (size_t place = 0; arm->split && place < bucket_count(rules); place++) {
        size_t bucket = bucket_in_order(rules, place);
        if (arm->buckets[bucket].share_pct == 0 && !bucket_is_listed(rules, bucket))
            continue;
        Json *object = json_add_object(buckets, NULL);
        json_add_text(object, "name", bucket_name(rules, bucket));
        add_part(object, arm, arm->buckets[bucket]);
    }
    for (size_t i = 0; i < min_size(arm->portions.len, SYMBOLS_KEPT); i++) {
        Json *object = json_add_object(functions, NULL);
        json_add_frame(object, arm->portions.items[i].name);
        json_add_text(object, "bucket", bucket_name(rules, arm->portions.items[i].bucket));
        add_part(object, arm, arm->portions.items[i].self);
    }
}

static void add_watches(Json *parent, const Rules *rules, const Arm *arm) {
    Json *watches = json_add_array(parent, "watches");
    for (size_t i = 0; i < rules->watches.len; i++) {
        Json *watch = json_add_object(watches, NULL);
        json_add_text(watch, "title", rules->watches.items[i].title);
        Json *functions = json_add_array(watch, "functions");
        EACH (const ListedRow, row, arm->watches[i]) {
            Json *object = json_add_object(functions, NULL);
            json_add_frame(object, row->name);
            json_add_number(object, "self_pct", row->self_pct);
            json_add_number(object, "inclusive_pct", row->inclusive_pct);
            json_add_number(object, "inclusive", row->inclusive);
            json_add_number(object, "calls", row->calls);
            json_add_number(object, "per_call", row->per_call);
            json_add_bool(object, "above", row->is_flagged);
        }
    }
}

static void add_arm(Arena *arena, Json *object, const Rules *rules, const Arm *arm) {
    json_add_text(object, "name", arm->name);
    json_add_optional_text(object, "scenario", arm_key(arm).scenario);
    json_add_number(object, "runs", (double)arm->runs.len);
    json_add_optional_text(object, "commit", arm->runs.items[0]->facts[FACT_COMMIT]);
    const Recording *recording = arm->runs.items[0]->recording;
    json_add_optional_text(object, "recording", recording->id);
    json_add_optional_text(object, "schedule", str(SCHEDULE_NAMES[recording->schedule]));
    add_values(arena, object, rules, arm->means);
    add_split(object, rules, arm);
    add_watches(object, rules, arm);
    Json *types = json_add_array(object, "allocations"),
         *runs = json_add_array(object, "run_values");
    EACH (const ListedRow, type, arm->types) {
        Json *entry = json_add_object(types, NULL);
        json_add_text(entry, "name", type->name.symbol);
        json_add_number(entry, "share_pct", type->self_pct);
        json_add_number(entry, "bytes_per_req", type->inclusive);
    }
    for (size_t i = 0; i < arm->runs.len; i++) {
        Json *run = json_add_object(runs, NULL);
        json_add_optional_text(run, "name", arm->runs.items[i]->key.round);
        add_values(arena, run, rules, arm->runs.items[i]->measurements);
    }
}

// One sampled run has no interval, which must not read as a perfectly narrow one.
static void add_change(Json *object, const Change *change) {
    json_add_number(object, "change_pct", change ? change->interval.value : NAN);
    json_add_number(object, "low_pct", change && !isnan(change->p) ? change->interval.low : NAN);
    json_add_number(object, "high_pct", change && !isnan(change->p) ? change->interval.high : NAN);
}

static void add_rows(Json *list, const Comparison *comparison, const RowChanges *rows) {
    EACH (const RowChange, row, *rows) {
        Json *object = json_add_object(list, NULL);
        json_add_frame(object, row->name);
        json_add_number(object, "change_us", comparison->rows_of == &CPU_COST ? row->change : NAN);
        json_add_number(object, "before", row->from);
        json_add_number(object, "after", row->to);
        json_add_number(object, "change", row->change);
        if (rows != &comparison->inclusive) // which are not tested
            json_add_bool(object, "changed", row->is_changed);
    }
}

static void add_correction(Json *parent, const Correction *correction) {
    bool is_withheld = correction->is_possible && correction->yardstick != YARDSTICK_SOUND;
    json_add_optional_text(parent, "withheld",
                           is_withheld ? str(yardstick_problem(correction->yardstick)) : S(""));
    if (!correction->is_possible || is_withheld) {
        json_add_null(parent, "corrected");
        return;
    }
    Json *object = json_add_object(parent, "corrected");
    add_change(object, &correction->change);
    Json *moved = json_add_array(object, "moved");
    EACH (const FrameName, name, correction->moved)
        json_add_text(moved, NULL, name->symbol);
    Json *shifted = json_add_array(object, "shifted");
    EACH (const FrameName, name, correction->shifted)
        json_add_text(shifted, NULL, name->symbol);
    json_add_number(object, "bound_pct", correction->highest.change_pct);
    json_add_number(object, "lower_bound_pct", correction->lowest.change_pct);
}

static void add_comparison(Json *object, const Comparison *comparison) {
    static const char *const better[] = {
        [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher", [BETTER_NEITHER] = ""};
    json_add_optional_text(object, "scenario", arm_key(comparison->arm).scenario);
    json_add_text(object, "arm", comparison->arm->name);
    json_add_text(object, "reference", comparison->reference->name);
    json_add_bool(object, "paired", comparison->is_paired);
    json_add_optional_text(object, "schedule", str(SCHEDULE_NAMES[comparison->schedule]));
    Json *raw = json_add_object(object, "raw");
    json_add_optional_text(raw, "of",
                           public_name(comparison->cost ? comparison->cost->quantity : NULL));
    add_change(raw, comparison->cost ? &comparison->cost->relative : NULL);
    add_correction(object, &comparison->correction);
    Json *values = json_add_array(object, "values");
    EACH (const QuantityChange, row, comparison->quantities) {
        Json *value = json_add_object(values, NULL);
        json_add_text(value, "name", public_name(row->quantity));
        json_add_text(value, "unit", str(UNIT_NAMES[row->quantity->unit]));
        json_add_optional_text(value, "better", str(better[row->quantity->better]));
        json_add_number(value, "before", row->from);
        json_add_number(value, "after", row->to);
        add_change(value, &row->relative);
        json_add_bool(value, "changed", row->is_changed);
    }
    json_add_optional_text(object, "rows_of", public_name(comparison->rows_of));
    json_add_causes(object, split_finding(comparison));
    add_rows(json_add_array(object, "inclusive"), comparison, &comparison->inclusive);
    add_rows(json_add_array(object, "buckets"), comparison, &comparison->buckets);
    add_rows(json_add_array(object, "functions"), comparison, &comparison->functions);
}

static void add_gate(Arena *arena, Json *object, const GateResult *result) {
    json_add_text(object, "gate", result->gate->text);
    json_add_optional_text(object, "scenario", result->scenario);
    json_add_optional_text(object, "arm", result->arm_name);
    json_add_text(object, "verdict", str(VERDICT_NAMES[result->verdict]));
    json_add_optional_text(object, "reference",
                           result->comparison ? result->comparison->reference->name : S(""));
    json_add_bool(object, "warn", result->gate->only_warns);
    json_add_bool(object, "guard", result->gate->is_guard);
    json_add_number(object, "limit", result->limit.value);
    json_add_number(object, "value", result->least.value);
    json_add_number(object, "low", result->least.low);
    json_add_number(object, "high", result->most.high);
    json_add_bool(object, "single_run", result->is_single_run);
    json_add_number(object, "detectable", result->detectable);
    json_add_number(object, "runs_needed", result->runs_needed);
    json_add_optional_text(object, "reason", unmarked(arena, result->reason));
    json_add_causes(object, result->verdict == VERDICT_FAIL ? result->finding : NULL);
    json_add_optional_text(object, "blocked_by",
                           str(result->blocker ? DOUBT_KINDS[result->blocker->kind].name : ""));
}

void summary_json(Arena *arena, Json *root, const Analysis *analysis) {
    json_add_number(root, "confidence_pct", 100 * analysis->settings->confidence);
    Json *arms = json_add_array(root, "arms"), *comparisons = json_add_array(root, "comparisons"),
         *gates = json_add_array(root, "gates");
    Analyses scenarios = scenarios_of(&analysis);
    for (size_t i = 0; i < scenarios.len; i++) {
        const Analysis *scenario = scenarios.items[i];
        EACH (const Arm, arm, scenario->arms)
            add_arm(arena, json_add_object(arms, NULL), analysis->settings->rules, arm);
        for (size_t k = 0; k < scenario->comparisons.len; k++)
            add_comparison(json_add_object(comparisons, NULL), scenario->comparisons.items[k]);
    }
    EACH (const GateResult, result, analysis->gates)
        add_gate(arena, json_add_object(gates, NULL), result);
}

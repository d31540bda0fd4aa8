#include "summarize/history/point.h"

#include "summarize/align/stacks.h"
#include "summarize/judge/trust.h"
#include "summarize/measure/benchmark_names.h"

// Smaller shares are not kept, so that a point takes little memory.
#define LEAST_KEPT_SHARE 0.0005

// The costs that are followed unasked, beside profiles' totals, in their order of precedence. A
// cost is passed over in a run that has a better measure of the same thing.
static const struct {
    const Quantity *quantity, *better;
} USUAL_COSTS[] = {
    {&CPU_COST, NULL},
    {NULL, NULL}, // the total of the run's main profile, such as instructions
    {&VALUES[VALUE_WALL_US_PER_REQ], NULL},
    {&VALUES[VALUE_CPU_S], &VALUES[VALUE_REQUESTS]},
    {&VALUES[VALUE_RPS], &VALUES[VALUE_WALL_US_PER_REQ]},
    {&VALUES[VALUE_P50_MS], NULL},
    {&VALUES[VALUE_P90_MS], &VALUES[VALUE_P95_MS]},
    {&VALUES[VALUE_P95_MS], &VALUES[VALUE_P99_MS]},
    {&VALUES[VALUE_P99_MS], NULL},
    {&VALUES[VALUE_RSS_PEAK_BYTES], NULL},
    {&ALLOCATED_BYTES, NULL},
    {&ALLOCATIONS, NULL},
    {&SIZE_BYTES, NULL},
    {&PLAIN_VALUE, NULL},
};

static const Doubt *first_blocker(const Rules *rules, const RunSummary *run, Grounds grounds) {
    EACH (const Doubt, doubt, run->doubts)
        if (doubt_blocks(doubt, rules, grounds) || doubt_effect(doubt->kind, NULL) == EFFECT_REFUSE)
            return doubt;
    return NULL;
}

// What a gate on the run's main cost would rest on.
static Grounds main_grounds(const RunSummary *run) {
    Grounds grounds = {.topics = TOPIC_CPU, .subject = CPU_COST.name};
    if (run->split) {
        grounds.metric = run->split->metric;
        grounds.topics |= run_cost(run, run->split).quantity == &CPU_COST ? 0 : TOPIC_PROFILE;
    } else if (isnan(measured(run->measurements, &CPU_COST))) {
        grounds.topics |= TOPIC_LATENCY;
        grounds.subject = VALUES[VALUE_WALL_US_PER_REQ].name;
    }
    return grounds;
}

// Whether nothing would keep a gate with these grounds from passing. If not, the draft says why.
static bool admit(Arena *arena, const Rules *rules, const RunSummary *run, Grounds grounds,
                  PointDraft *draft) {
    const Doubt *spoiler = first_blocker(rules, run, grounds);
    if (spoiler)
        doubt_copy(arena, &draft->spoilers, spoiler, run_key_copy(arena, run->key), S(""));
    return !spoiler && run->has_data;
}

// One that outlives its run.
static const Quantity *lasting_quantity(Arena *arena, const Quantity *quantity) {
    for (size_t row = 0; row < COUNT_OF(USUAL_COSTS); row++)
        if (quantity == USUAL_COSTS[row].quantity)
            return quantity;
    if (!quantity)
        return NULL;
    if (built_in_quantity(quantity->name))
        return built_in_quantity(quantity->name);
    Quantity *copy = arena_copy(arena, quantity, 1, sizeof *quantity);
    copy->name = str_copy(arena, copy->name);
    copy->title = str_copy(arena, copy->title);
    copy->metric = str_copy(arena, copy->metric);
    return copy;
}

static bool is_usual(const RunSummary *run, size_t row, const Quantity *quantity) {
    const Quantity *usual = USUAL_COSTS[row].quantity, *better = USUAL_COSTS[row].better;
    if (!usual)
        return run->split && quantity->metric.len && quantity == run_cost(run, run->split).quantity;
    // A harness runs for as long as it likes, so its whole CPU time says nothing.
    if (usual == &VALUES[VALUE_CPU_S] && run->harness.exists)
        return false;
    return quantities_equal(usual, quantity) &&
           (!better || isnan(measured(run->measurements, better)));
}

// NO_ID if the quantity is not followed.
static uint32_t precedence_of(const Drafter *drafter, const RunSummary *run,
                              const Quantity *quantity) {
    bool is_split = run->split && quantities_equal(quantity, run_cost(run, run->split).quantity);
    if (drafter->settings->metric.len && is_split)
        return 0;
    if (drafter->only_cost.len) {
        bool is_profiled = drafter->settings->metric.len && run->split;
        return !is_profiled && str_equal(quantity->name, drafter->only_cost) ? 0 : NO_ID;
    }
    for (uint32_t row = 0; row < COUNT_OF(USUAL_COSTS); row++)
        if (is_usual(run, row, quantity))
            return 1 + row;
    // Of a metric's totals, the one per request is followed if there is one.
    bool is_total =
        quantity->metric.len &&
        quantity == cost_of_metric(quantity->metric, RESOURCE_OTHER, run->measurements).quantity;
    return is_total ? 1 + COUNT_OF(USUAL_COSTS) : NO_ID;
}

// A count can be zero, but a time of zero is a clock that was too coarse.
static void add_cost(Arena *arena, const Rules *rules, RunSummaries runs, DraftCost cost,
                     PointDraft *draft) {
    SCRATCH(scratch);
    const Quantity *quantity = cost.quantity;
    Grounds grounds = {quantity->topic, quantity->name, quantity->metric};
    Doubles values = {0};
    for (size_t i = 0; i < runs.len; i++) {
        double value = measured(runs.items[i]->measurements, quantity);
        if (!isnan(value) && admit(arena, rules, runs.items[i], grounds, draft))
            PUSH(&scratch, &values, value);
    }
    cost.mean = sample_mean((Sample){values.items, values.len});
    cost.runs = (uint32_t)values.len;
    if (cost.mean > 0 || (cost.mean == 0 && !is_time(quantity_resource(quantity)))) {
        cost.quantity = lasting_quantity(arena, quantity);
        PUSH(arena, &draft->costs, cost);
    }
}

static void add_costs(Arena *arena, Drafter *drafter, RunSummaries runs, PointDraft *draft) {
    SCRATCH(scratch);
    Interner added = {0};
    for (size_t i = 0; i < runs.len; i++)
        EACH (const Measurement, measurement, runs.items[i]->measurements) {
            const Quantity *quantity = measurement->quantity;
            if (drafter->only_cost.len)
                intern(arena, &drafter->quantities, quantity->name);
            DraftCost cost = {.quantity = quantity,
                              .precedence = precedence_of(drafter, runs.items[i], quantity)};
            if (cost.precedence == NO_ID || is_interned(&added, quantity->name))
                continue;
            intern(&scratch, &added, quantity->name);
            add_cost(arena, drafter->settings->rules, runs, cost, draft);
        }
}

// The cost of malloc or the kernel goes to the nearest caller that is the program's own, since that
// is the function that somebody edited.
static void average_shares(Arena *arena, Interner *names, RunSummaries runs, const Breakdown *cost,
                           HistoryPoint *point) {
    SCRATCH(scratch);
    CostTable table = align_arms(&scratch, cost, &(Arm){.runs = runs}, NULL);
    EACH (Column, column, table.columns)
        column->amount = 1;
    align_calls(&scratch, &table);
    const uint32_t *owners = stack_owners(&scratch, &table, OWNER_USERS);
    const Means *selves = weigh_table(&scratch, &table).node_self;
    double *shares = NEW_ARRAY(&scratch, double, table.functions.len);
    for (size_t i = 1; i < table.nodes.len; i++)
        shares[owners[i] == NO_ID ? table.nodes.items[i].function : owners[i]] +=
            selves[i].of[SIDE_AFTER];
    for (size_t i = 0; i < table.functions.len; i++) {
        Str label = function_label(&scratch, table.functions.items[i].name);
        if (shares[i] >= LEAST_KEPT_SHARE)
            PUSH(arena, &point->shares,
                 (PointShare){.function = intern(arena, names, label), .share = (float)shares[i]});
    }
}

static void add_provenance(Arena *arena, HistoryPoint *point, const RunSummary *run) {
    if (!point->commit.len)
        point->commit = str_copy(arena, run->facts[FACT_COMMIT]);
    if (!point->host.len)
        point->host = str_copy(arena, run->facts[FACT_HOST]);
    if (!point->arm_path.len)
        point->arm_path = str_copy(arena, run->arm_path);
    point->time = fmax(point->time, run->time);
}

// With one cost to follow, shares that divide another are of no use.
static void add_shares(Arena *arena, Drafter *drafter, RunSummaries sound, PointDraft *draft) {
    for (size_t i = 0; i < sound.len; i++) {
        const Breakdown *split = sound.items[i]->split;
        if (!split)
            continue;
        const Quantity *total = run_cost(sound.items[i], split).quantity;
        draft->shares_of = lasting_quantity(arena, total);
        draft->point.has_cpu_profile = split->traits & METRIC_ON_CPU;
        if (!drafter->only_cost.len || drafter->settings->metric.len ||
            str_equal(public_name(total), drafter->only_cost))
            average_shares(arena, &drafter->functions, sound, split, &draft->point);
        return;
    }
}

PointDraft draft_point(Arena *arena, Drafter *drafter, RunSummaries runs) {
    SCRATCH(scratch);
    PointDraft draft = {.key = run_key_copy(arena, without_round(runs.items[0]->key)),
                        .naming = benchmark_naming_copy(arena, runs.items[0]->harness.naming),
                        .point = {.time = NAN, .cost = NAN},
                        .is_program = are_runs_of_program(runs)};
    RunSummaries sound = {0};
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        add_provenance(arena, &draft.point, run);
        if (admit(arena, drafter->settings->rules, run, main_grounds(run), &draft)) {
            PUSH(&scratch, &sound, run);
            draft.shared_cpu |= shares_cpu(run->recording->schedule);
        }
    }
    draft.point.runs = sound.len;
    draft.point.spoiled_runs = runs.len - sound.len;
    add_costs(arena, drafter, runs, &draft);
    add_shares(arena, drafter, sound, &draft);
    return draft;
}

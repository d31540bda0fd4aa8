#include "summarize/history/point.h"

#include "summarize/align/stacks.h"
#include "summarize/judge/trust.h"

// Smaller shares are not kept, so that a point takes little memory.
#define LEAST_KEPT_SHARE 0.0005

// NULL if nothing would keep a gate on the run's cost from passing.
static const Doubt *spoiler_of(const Rules *rules, const RunSummary *run) {
    Grounds grounds = {.topics = TOPIC_CPU, .subject = CPU_COST.name};
    if (run->split) {
        grounds.metric = run->split->metric;
        grounds.topics |= run_cost(run, run->split).quantity == &CPU_COST ? 0 : TOPIC_PROFILE;
    } else if (isnan(measured(run->measurements, &CPU_COST))) {
        grounds.topics |= TOPIC_LATENCY;
        grounds.subject = VALUES[VALUE_WALL_US_PER_REQ].name;
    }
    EACH (const Doubt, doubt, run->doubts)
        if (doubt_blocks(doubt, rules, grounds) || doubt_effect(doubt->kind, NULL) == EFFECT_REFUSE)
            return doubt;
    return NULL;
}

static Measurement mean_cost(Arena *scratch, RunSummaries runs, const Quantity *quantity) {
    Sample values = arm_sample(scratch, &(Arm){.runs = runs}, quantity);
    double mean = sample_mean(sample_present(scratch, values));
    return (Measurement){.quantity = quantity, .value = mean > 0 ? mean : NAN};
}

static const Quantity *copy_quantity(Arena *arena, Quantity quantity) {
    quantity.name = str_copy(arena, quantity.name);
    quantity.title = str_copy(arena, quantity.title);
    quantity.metric = str_copy(arena, quantity.metric);
    return arena_copy(arena, &quantity, 1, sizeof quantity);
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
    point->time = fmax(point->time, run->time);
}

PointDraft draft_point(Arena *arena, Interner *names, const Rules *rules, RunSummaries runs) {
    SCRATCH(scratch);
    PointDraft draft = {.key = run_key_copy(arena, without_round(runs.items[0]->key)),
                        .point = {.time = NAN, .cost = NAN},
                        .costs[FOLLOW_PROFILE].value = NAN};
    RunSummaries sound = {0};
    const RunSummary *profiled = NULL;
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        const Doubt *spoiler = spoiler_of(rules, run);
        add_provenance(arena, &draft.point, run);
        if (spoiler)
            doubt_copy(arena, &draft.spoilers, spoiler, run_key_copy(arena, run->key), S(""));
        if (spoiler || !run->has_data)
            continue;
        PUSH(&scratch, &sound, run);
        draft.shared_cpu |= shares_cpu(run->recording->schedule);
        if (!profiled && run->split)
            profiled = run;
    }
    draft.is_program = are_runs_of_program(runs);
    draft.point.runs = sound.len;
    draft.point.spoiled_runs = runs.len - sound.len;
    draft.costs[FOLLOW_CPU] = mean_cost(&scratch, sound, &CPU_COST);
    draft.costs[FOLLOW_WALL] = mean_cost(&scratch, sound, &VALUES[VALUE_WALL_US_PER_REQ]);
    draft.costs[FOLLOW_CPU_PER_RUN] = mean_cost(&scratch, sound, &VALUES[VALUE_CPU_S]);
    if (profiled) {
        const Breakdown *split = profiled->split;
        const Quantity *total = run_cost(profiled, split).quantity;
        if (total && total->topic == TOPIC_PROFILE)
            draft.costs[FOLLOW_PROFILE] = mean_cost(&scratch, sound, copy_quantity(arena, *total));
        draft.shares_are_of_cpu = split->traits & METRIC_ON_CPU;
        average_shares(arena, names, sound, split, &draft.point);
    }
    return draft;
}

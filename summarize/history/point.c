#include "summarize/history/point.h"

#include "summarize/judge/trust.h"

// Smaller shares are not kept, so that a point takes little memory.
#define LEAST_KEPT_SHARE 0.0005

// NULL if nothing would keep a gate on the run's cost from passing.
static const Doubt *spoiler_of(const Rules *rules, const RunSummary *run) {
    Grounds grounds = {.topics = TOPIC_CPU, .subject = CPU_COST.name, .metric = run->split.metric};
    if (run->split.exists && run->split.cost_of != &CPU_COST)
        grounds.topics |= TOPIC_PROFILE;
    if (!run->split.exists && isnan(measured(run->measurements, &CPU_COST))) {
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

typedef struct {
    Arena *arena;
    Interner labels;
    Doubles sums; // by label
} Tally;

static void tally_add(Tally *tally, Str label, double share) {
    uint32_t id = intern(tally->arena, &tally->labels, label);
    EXTEND(tally->arena, &tally->sums, (size_t)id + 1, 0);
    tally->sums.items[id] += share;
}

// The cost of malloc or the kernel goes to the nearest caller that is the program's own, since that
// is the function that somebody edited. A root is often the process's name, above broken stacks.
static void tally_stacks(Tally *tally, const MetricTree *measured_tree) {
    const StackTree *tree = measured_tree->tree;
    uint32_t *owners = NEW_ARRAY(tally->arena, uint32_t, tree->nodes.len);
    double *costs = NEW_ARRAY(tally->arena, double, tree->names.len);
    for (size_t i = 0; i < tree->nodes.len; i++) {
        const StackNode *node = &tree->nodes.items[i];
        if (node->parent == NO_ID)
            owners[i] = NO_ID;
        else if (tree->names.items[node->name].is_library)
            owners[i] = owners[node->parent];
        else
            owners[i] = node->name;
        costs[owners[i] == NO_ID ? node->name : owners[i]] += node->self;
    }
    for (size_t i = 0; i < tree->names.len; i++)
        if (costs[i] > 0)
            tally_add(tally, tree->names.items[i].label, costs[i] / measured_tree->whole);
}

static void average_shares(Arena *arena, Interner *names, RunSummaries runs, const RunSplit *model,
                           HistoryPoint *point) {
    Arena scratch = {0};
    Tally tally = {.arena = &scratch};
    double profiled = 0;
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        if (!run->split.exists || !splits_are_alike(&run->split, model))
            continue;
        profiled++;
        if (run->trees.len && run->trees.items[0].tree->shape == SHAPE_STACKS) {
            tally_stacks(&tally, &run->trees.items[0]);
            continue;
        }
        EACH (const FunctionShare, function, run->split.functions)
            tally_add(&tally, function_label(&scratch, function->name), function->self);
    }
    size_t kept = 0;
    EACH (const double, sum, tally.sums)
        kept += *sum / profiled >= LEAST_KEPT_SHARE;
    RESERVE(arena, &point->shares, kept);
    for (uint32_t id = 0; id < tally.sums.len; id++)
        if (tally.sums.items[id] / profiled >= LEAST_KEPT_SHARE)
            PUSH(arena, &point->shares,
                 (PointShare){.function = intern(arena, names, interned(&tally.labels, id)),
                              .share = (float)(tally.sums.items[id] / profiled)});
    arena_free(&scratch);
}

static void add_provenance(Arena *arena, HistoryPoint *point, const RunSummary *run) {
    if (!point->commit.len)
        point->commit = str_copy(arena, run->facts[FACT_COMMIT]);
    if (!point->host.len)
        point->host = str_copy(arena, run->facts[FACT_HOST]);
    point->time = fmax(point->time, run->time);
}

PointDraft draft_point(Arena *arena, Interner *names, const Rules *rules, RunSummaries runs) {
    Arena scratch = {0};
    RunKey key = runs.items[0]->key;
    key.round = S("");
    PointDraft draft = {.key = run_key_copy(arena, key),
                        .point = {.time = NAN, .cost = NAN},
                        .costs[FOLLOW_PROFILE].value = NAN};
    RunSummaries sound = {0};
    const RunSplit *split = NULL;
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        const Doubt *spoiler = spoiler_of(rules, run);
        add_provenance(arena, &draft.point, run);
        if (spoiler)
            doubt_copy(arena, &draft.spoilers, spoiler, run_key_copy(arena, run->key), S(""));
        if (spoiler || !run->has_data)
            continue;
        PUSH(&scratch, &sound, run);
        draft.shared_cpu |= run->recording.schedule == SCHEDULE_TOGETHER;
        if (!split && run->split.exists)
            split = &run->split;
    }
    draft.point.runs = sound.len;
    draft.point.spoiled_runs = runs.len - sound.len;
    draft.costs[FOLLOW_CPU] = mean_cost(&scratch, sound, &CPU_COST);
    draft.costs[FOLLOW_WALL] = mean_cost(&scratch, sound, &VALUES[VALUE_WALL_US_PER_REQ]);
    draft.costs[FOLLOW_CPU_PER_RUN] = mean_cost(&scratch, sound, &VALUES[VALUE_CPU_S]);
    if (split) {
        bool has_own_total = split->cost_of && split->cost_of->topic == TOPIC_PROFILE;
        if (has_own_total)
            draft.costs[FOLLOW_PROFILE] =
                mean_cost(&scratch, sound, copy_quantity(arena, *split->cost_of));
        draft.shares_are_of_cpu = split->traits & METRIC_ON_CPU;
        average_shares(arena, names, sound, split, &draft.point);
    }
    arena_free(&scratch);
    return draft;
}

#include "tests/unit/call_trees.h"

#include "base/number.h"
#include "summarize/experiment/rule_set.h"
#include "summarize/judge/suite.h"
#include "summarize/measure/measure.h"
#include "tests/unit/support.h"

// Standard deviations from run to run: of the machine's speed, of what is left of that between
// arms that run together, and of each function by itself.
#define DRIFT 0.10
#define DRIFT_WITHIN_ROUND 0.01
#define JITTER 0.03

// Functions by number. Each plain one has one caller, and helpers and libraries have several.
enum { MAIN, FIRST_HELPER = 36, FIRST_LIBRARY = 40, FIRST_NEW = 43, FUNCTIONS = 47 };
enum { RUNS = 5, MOST_CALLS = 160, BEFORE = 0, AFTER = 1 };

// One place in the call tree. Callers come before their callees.
typedef struct {
    uint32_t parent;
    uint32_t function[2]; // before and after; NO_ID where it is inlined into its caller
    double self[2];
} Call;

typedef struct {
    Random *random;
    Call calls[MOST_CALLS];
    size_t count;
    double total; // before
    bool is_cause[FUNCTIONS];
    bool runs_together, has_cut_stacks;
} Program;

static double between(Program *program, double low, double high) {
    return low + (high - low) * random_uniform(program->random);
}

static uint32_t one_of(Program *program, size_t first, size_t end) {
    return (uint32_t)(first + random_below(program->random, end - first));
}

static uint32_t add_call(Program *program, uint32_t parent, uint32_t function, double before,
                         double after) {
    program->calls[program->count] = (Call){parent, {function, function}, {before, after}};
    program->total += before;
    return (uint32_t)program->count++;
}

static uint32_t add_work(Program *program, uint32_t parent, uint32_t function) {
    double cost = exp(random_normal(program->random));
    return add_call(program, parent, function, cost, cost);
}

// A plain function's place has its number. The first helper always calls the first library.
static void generate(Program *program) {
    add_work(program, NO_ID, MAIN);
    for (uint32_t function = 1; function < FIRST_HELPER; function++)
        add_work(program, one_of(program, function / 4, function), function);
    for (uint32_t shared = FIRST_HELPER; shared < FIRST_NEW; shared++) {
        uint32_t caller = 0;
        for (int i = 0; i < 3; i++) {
            caller += one_of(program, 1, FIRST_HELPER / 3);
            uint32_t place = add_work(program, caller, shared);
            if (shared == FIRST_HELPER)
                add_work(program, place, FIRST_LIBRARY);
        }
    }
}

static bool lies_below(const Program *program, uint32_t place, uint32_t top) {
    while (place != NO_ID && place != top)
        place = program->calls[place].parent;
    return place == top;
}

static double subtree_cost(const Program *program, uint32_t top) {
    double cost = 0;
    for (uint32_t i = top; i < program->count; i++)
        cost += lies_below(program, i, top) ? program->calls[i].self[BEFORE] : 0;
    return cost;
}

static double function_cost(const Program *program, uint32_t function) {
    double cost = 0;
    for (uint32_t i = 0; i < program->count; i++)
        cost += program->calls[i].function[BEFORE] == function ? subtree_cost(program, i) : 0;
    return cost;
}

static void grow_subtree(Program *program, uint32_t top, double rate) {
    for (uint32_t i = top; i < program->count; i++)
        if (lies_below(program, i, top))
            program->calls[i].self[AFTER] += rate * program->calls[i].self[BEFORE];
}

static void plant_slower_leaf(Program *program, double added) {
    uint32_t function = one_of(program, 1, FIRST_LIBRARY);
    double cost = 0;
    for (size_t i = 0; i < program->count; i++)
        cost += program->calls[i].function[BEFORE] == function ? program->calls[i].self[BEFORE] : 0;
    for (size_t i = 0; i < program->count; i++)
        if (program->calls[i].function[BEFORE] == function)
            program->calls[i].self[AFTER] += added * program->calls[i].self[BEFORE] / cost;
    program->is_cause[function] = true;
}

// Samples can show more calls only if the callee has a fair part of its cost elsewhere, or if it
// has a sibling of like size that grows with it. False if the place that was drawn has neither.
static bool try_more_calls(Program *program, double added) {
    uint32_t place = one_of(program, 1, program->count), other = one_of(program, 1, program->count);
    const Call *call = &program->calls[place];
    double cost = subtree_cost(program, place), other_cost = subtree_cost(program, other);
    if (call->parent >= FIRST_HELPER)
        return false;
    if (other != place && program->calls[other].parent == call->parent &&
        fmax(cost, other_cost) < 3 * fmin(cost, other_cost) &&
        cost + other_cost < program->total / 2) {
        grow_subtree(program, place, added / (cost + other_cost));
        grow_subtree(program, other, added / (cost + other_cost));
    } else if (other % 16 == 0 && cost < function_cost(program, call->function[BEFORE]) * 2 / 3) {
        grow_subtree(program, place, added / cost);
    } else {
        return false;
    }
    return program->is_cause[call->parent] = true;
}

// Both the new function and the one that calls it were edited.
static void plant_new_subtree(Program *program, double added) {
    uint32_t caller = one_of(program, 0, FIRST_HELPER);
    uint32_t top = add_call(program, caller, FIRST_NEW, 0, added / 10);
    add_call(program, top, FIRST_LIBRARY, 0, added / 10);
    add_call(program, top, FIRST_HELPER + 1, 0, added / 5);
    for (uint32_t function = FIRST_NEW + 1; function < FUNCTIONS; function++)
        add_call(program, top, function, 0, added / 5);
    program->is_cause[caller] = program->is_cause[FIRST_NEW] = true;
}

// The function that is changed first gets this much cost, so that the shift is as large as a cause.
static void plant_shift(Program *program, double moved) {
    uint32_t place = one_of(program, 1, FIRST_HELPER), kind = one_of(program, 0, 3);
    Call *call = &program->calls[place];
    call->self[BEFORE] += moved;
    call->self[AFTER] += kind == 0 ? 0 : moved;
    if (kind == 0)
        add_call(program, place, FIRST_NEW, 0, moved);
    else
        call->function[AFTER] = kind == 1 ? FIRST_NEW : NO_ID;
}

static void plant_change(Program *program, Plant plant) {
    double added = program->total * between(program, 0.05, 0.2);
    program->has_cut_stacks = plant == PLANT_CUT_STACKS;
    if (plant == PLANT_CUT_STACKS)
        plant = (Plant)one_of(program, PLANT_SLOWER_LEAF, PLANT_TWO_CAUSES);
    if (plant == PLANT_SLOWER_LEAF || plant == PLANT_TWO_CAUSES)
        plant_slower_leaf(program, added);
    if (plant == PLANT_TWO_CAUSES)
        plant_slower_leaf(program, program->total * between(program, 0.05, 0.2));
    while (plant == PLANT_MORE_CALLS && !try_more_calls(program, added))
        continue;
    if (plant == PLANT_NEW_SUBTREE)
        plant_new_subtree(program, added);
    if (plant == PLANT_SHIFT)
        plant_shift(program, added);
    if (plant == PLANT_UNIFORM_RISE)
        grow_subtree(program, MAIN, added / program->total);
}

static uint32_t frame_of(Profile *profile, uint32_t function) {
    static const char *const libraries[] = {"malloc", "memcpy", "write"};
    FrameName name = {.symbol = format(profile->arena, "f%u", function), .module = S("app")};
    if (function >= FIRST_LIBRARY && function < FIRST_NEW)
        name = (FrameName){.symbol = str(libraries[function - FIRST_LIBRARY]),
                           .module = S("libc.so.6")};
    return profile_frame(profile, function == MAIN ? (FrameName){S("main"), S("app")} : name);
}

// A stack that is cut keeps only its `kept` innermost frames, below one without a name.
static void add_stack(Profile *profile, const Program *program, int side, uint32_t place,
                      size_t kept, double samples) {
    Ids frames = {0};
    for (; place != NO_ID && frames.len < kept; place = program->calls[place].parent) {
        uint32_t function = program->calls[place].function[side];
        uint32_t frame = function == NO_ID ? NO_ID : frame_of(profile, function);
        if (frame != NO_ID)
            PUSH(profile->arena, &frames, frame);
    }
    FrameName root = {place == NO_ID ? S("_start") : S("[unknown]"), S("app")};
    uint32_t root_frame = profile_frame(profile, root);
    PUSH(profile->arena, &frames, root_frame);
    if (samples > 0)
        profile_add(profile, profile->metrics.items[0],
                    profile_stack_row(profile, frames, profile_thread(profile, S(""))), samples);
}

static Run sample_run(Arena *arena, Program *program, int side, double speed, double samples) {
    Profile *profile = profile_new(arena, true);
    const Metric *metric = profile_metric(profile, S("samples"), UNIT_COUNT, METRIC_ON_CPU);
    double jitter[FUNCTIONS], total = 0;
    for (size_t i = 0; i < FUNCTIONS; i++)
        jitter[i] = exp(JITTER * random_normal(program->random));
    // How far an unwinder gets differs from run to run, and now and then it gets everywhere.
    double cut =
        program->has_cut_stacks && one_of(program, 0, 8) > 0 ? between(program, 0.2, 0.6) : 0;
    for (uint32_t i = 0; i < program->count; i++) {
        const Call *call = &program->calls[i];
        double cost = call->self[side] * jitter[call->function[BEFORE]],
               mean = samples * cost / program->total;
        total += cost;
        add_stack(profile, program, side, i, SIZE_MAX,
                  random_poisson(program->random, mean * (1 - cut)));
        add_stack(profile, program, side, i, 1 + i % 3,
                  random_poisson(program->random, mean * cut));
    }
    profile->sample_count = metric_total(metric);
    Run run = simulated_run(arena, side == AFTER, profile, total * speed);
    if (program->runs_together) {
        input_add_fact(arena, LAST(run.inputs), "recording", S("one"));
        input_add_fact(arena, LAST(run.inputs), "schedule", S("together"));
    }
    return run;
}

static bool names_cause(const Program *program, Str name) {
    uint64_t function = MAIN;
    return (str_is(name, "main") || (take_prefix(&name, "f") && parse_u64(name, 10, &function))) &&
           program->is_cause[function];
}

static size_t *count_of(Answers *answers, const Program *program, Plant plant,
                        const Finding *finding) {
    EACH (const Cause, cause, finding->causes)
        if (!names_cause(program, cause->name) || !(cause->change > 0))
            return &answers->wrong;
    bool has_rise = plant != PLANT_SHIFT && plant != PLANT_NOTHING;
    switch (finding->kind) {
    case FINDING_CAUSES:
        return &answers->right;
    case FINDING_SPREAD:
        return plant == PLANT_UNIFORM_RISE ? &answers->right : &answers->wrong;
    case FINDING_SHIFT:
        return plant == PLANT_SHIFT ? &answers->right : &answers->wrong;
    default:
        return has_rise || plant == PLANT_SHIFT ? &answers->withheld : &answers->right;
    }
}

static void run_trial(Program *program, Plant plant, double samples, Matcher *matcher,
                      Answers *answers) {
    Arena arena = {0};
    Error error = {0};
    Settings settings = {matcher->rules, .cpus = NAN, .gate_pct = NAN, .confidence = 0.95};
    RunSummary summaries[2 * RUNS] = {0};
    RunSummaries runs = {0};
    double drifts[RUNS];
    for (size_t i = 0; i < COUNT_OF(summaries); i++) {
        double *drift = &drifts[i % RUNS];
        if (i < RUNS || !program->runs_together)
            *drift = DRIFT * random_normal(program->random);
        double speed = exp(*drift + DRIFT_WITHIN_ROUND * random_normal(program->random));
        Run run = sample_run(&arena, program, i >= RUNS, speed, samples);
        run.key.round = format(&arena, "%zu", i % RUNS);
        assert_true(measure_run(&settings, matcher, &run, &summaries[i], &error));
        PUSH(&arena, &runs, &summaries[i]);
    }
    const Analysis *analysis = analyse(&arena, &settings, runs, (RunSummaries){0}, &error);
    ++*count_of(answers, program, plant, split_finding(analysis->comparisons.items[0]));
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        arena_free(&summaries[i].arena);
    arena_free(&arena);
}

Answers simulate_causes(Plant plant, double samples, size_t trials, uint64_t seed) {
    Rules rules = {0};
    Error error = {0};
    Random random = {seed};
    Answers answers = {0};
    assert_true(load_rule_set(&rules, (Strs){0}, (Strs){0}, RULES_WITH_BUCKETS, &error));
    Matcher matcher = matcher_new(&rules, &error);
    for (size_t trial = 0; trial < trials; trial++) {
        Program program = {.random = &random, .runs_together = trial % 2};
        generate(&program);
        plant_change(&program, plant);
        run_trial(&program, plant, samples, &matcher, &answers);
    }
    matcher_free(&matcher);
    rules_free(&rules);
    return answers;
}

#include "summarize/judge/coverage.h"

// What a scenario measures depends on its kind.
typedef enum { KIND_OTHER, KIND_PROGRAM, KIND_SERVER, KIND_HARNESS } Kind;

static Kind kind_of(const Scope *scope) {
    Kind kind = KIND_OTHER;
    for (size_t i = 0; i < scope->runs.len; i++) {
        const RunSummary *run = scope->runs.items[i];
        if (run->harness.exists)
            return KIND_HARNESS;
        if (run->facts[FACT_LOAD].len)
            kind = KIND_SERVER;
        else if (!kind && !isnan(measured(run->measurements, &VALUES[VALUE_WALL_US_PER_REQ])))
            kind = KIND_PROGRAM;
    }
    return kind;
}

bool has_data(RunSummaries runs) {
    for (size_t i = 0; i < runs.len; i++)
        if (runs.items[i]->has_data)
            return true;
    return false;
}

static bool gives(const RunSummary *run, const Gate *gate) {
    return gate->subject == SUBJECT_VALUE && find_measurement(run->measurements, gate->name);
}

static bool any_gives(RunSummaries runs, const Gate *gate) {
    for (size_t i = 0; i < runs.len; i++)
        if (gives(runs.items[i], gate))
            return true;
    return false;
}

// Who gives a gate's subject, in a suite that has both a harness's benchmarks and other scenarios.
typedef struct {
    bool is_mixed, by_harness, by_others;
} Givers;

static Givers givers_of(RunSummaries runs, const Gate *gate) {
    bool has_harness = false, has_others = false;
    Givers givers = {0};
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        *(run->harness.exists ? &has_harness : &has_others) |= run->has_data;
        *(run->harness.exists ? &givers.by_harness : &givers.by_others) |= gives(run, gate);
    }
    givers.is_mixed = has_harness && has_others;
    return givers;
}

// Where benchmarks lie beside profiles or loads, a gate on what only one side measures is not
// meant for the other. A load's own figures are never excused, lest a lost report pass.
static bool is_for_other_side(const Gate *gate, Givers givers, Kind kind) {
    bool is_of_benchmarks = gate_quantity(gate) == &VALUES[VALUE_WALL_US_PER_REQ] ||
                            str_equal(gate->name, ALLOCATED_BYTES.name) ||
                            str_equal(gate->name, ALLOCATIONS.name);
    return givers.is_mixed &&
           (kind == KIND_HARNESS ? !is_of_benchmarks && !givers.by_harness
                                 : is_of_benchmarks && givers.by_harness && !givers.by_others);
}

// Likewise among the benchmarks of a rule file: a server has no elapsed time, and a program none of
// a load's figures.
static bool is_for_other_kind(const Gate *gate, Kind kind) {
    const Quantity *quantity = gate_quantity(gate);
    if (!quantity)
        return false;
    if (is_elapsed(quantity))
        return kind == KIND_SERVER;
    return (kind == KIND_PROGRAM || kind == KIND_HARNESS) &&
           quantity->topic & (TOPIC_LATENCY | TOPIC_THROUGHPUT | TOPIC_ERRORS);
}

static bool is_on_plain_figure(const Gate *gate) {
    return str_equal(gate->name, SIZE_BYTES.name) || str_equal(gate->name, PLAIN_VALUE.name);
}

// A list of results can mix times with sizes and counts, and a gate is for one kind of them.
static bool is_for_other_unit(const Gate *gate, Givers givers, const Scope *scope) {
    return givers.by_harness && !any_gives(scope->runs, gate) && !any_gives(scope->saved, gate) &&
           (is_on_plain_figure(gate) || any_gives(scope->runs, &(Gate){.name = SIZE_BYTES.name}) ||
            any_gives(scope->runs, &(Gate){.name = PLAIN_VALUE.name}));
}

static bool is_meant_for(const Rules *rules, const Gate *gate, Givers givers, const Scope *scope) {
    if (!has_data(scope->runs))
        return true;
    Kind kind = kind_of(scope);
    return !is_for_other_side(gate, givers, kind) &&
           !(kind == KIND_HARNESS && is_for_other_unit(gate, givers, scope)) &&
           !(rules->benchmarks.len && is_for_other_kind(gate, kind) &&
             !any_gives(scope->runs, gate));
}

// Every process has CPU time, so where that is missing its gate stays, and says so. Of a harness,
// any figure that has a gate is enough.
static bool can_be_default(const Rules *rules, const bool *is_covered, const Gate *gate,
                           const Scope *scope) {
    if (any_gives(scope->runs, gate))
        return true;
    bool is_gated = false;
    for (size_t i = 0; i < rules->gates.len; i++) {
        const Gate *other = &rules->gates.items[i];
        const Quantity *quantity = gate_quantity(other);
        is_gated |= is_covered[i] && any_gives(scope->runs, other) &&
                    !(quantity && quantity->topic == TOPIC_ERRORS);
    }
    return gate_quantity(gate) == &CPU_COST && !(kind_of(scope) == KIND_HARNESS && is_gated);
}

bool gates_overlap(const Gate *a, const Gate *b) {
    const Quantity *x = gate_quantity(a), *y = gate_quantity(b);
    if (x == &CORRECTED_CPU_COST || y == &CORRECTED_CPU_COST)
        return x == &CPU_COST || y == &CPU_COST;
    return x && y && (x == y || (x->topic == TOPIC_ERRORS && y->topic == TOPIC_ERRORS));
}

static bool is_replaced(const Rules *rules, const bool *is_covered, const Gate *gate) {
    for (size_t i = 0; i < rules->gates.len; i++)
        if (is_covered[i] && !rules->gates.items[i].is_default &&
            gates_overlap(&rules->gates.items[i], gate))
            return true;
    return false;
}

static const bool *cover(Arena *arena, const Rules *rules, Searcher *searcher, const Givers *givers,
                         const Scope *scope) {
    const Gate *gates = rules->gates.items;
    bool *is_covered = NEW_ARRAY(arena, bool, rules->gates.len);
    for (size_t i = 0; i < rules->gates.len; i++)
        is_covered[i] = gates[i].scenarios
                            ? scope->scenario.len &&
                                  pattern_matches(gates[i].scenarios, searcher, scope->scenario)
                            : is_meant_for(rules, &gates[i], givers[i], scope);
    for (size_t i = 0; i < rules->gates.len; i++)
        if (gates[i].is_default)
            is_covered[i] &= can_be_default(rules, is_covered, &gates[i], scope) &&
                             !is_replaced(rules, is_covered, &gates[i]);
    return is_covered;
}

const size_t *cover_scopes(Arena *arena, const Rules *rules, Searcher *searcher, Scopes scopes,
                           RunSummaries runs) {
    size_t *coverage = NEW_ARRAY(arena, size_t, rules->gates.len);
    Givers *givers = NEW_ARRAY(arena, Givers, rules->gates.len);
    for (size_t i = 0; i < rules->gates.len; i++)
        givers[i] = givers_of(runs, &rules->gates.items[i]);
    EACH (Scope, scope, scopes) {
        scope->is_covered = cover(arena, rules, searcher, givers, scope);
        scope->coverage = coverage;
        for (size_t i = 0; i < rules->gates.len; i++)
            coverage[i] += scope->is_covered[i];
    }
    return coverage;
}

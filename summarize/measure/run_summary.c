#include "summarize/measure/run_summary.h"

#include "base/number.h"

// Of two readings of one processor's clock.
#define MOST_CLOCK_RATIO 1.05

const RunSummary *sibling_of(const RunSummary *summary) {
    static const RunSummary nothing;
    return summary->sibling ? summary->sibling : &nothing;
}

Str summary_text(RunSummary *summary, Str text, Str kept) {
    return kept.data && str_equal(text, kept) ? kept : str_copy(&summary->arena, text);
}

void summary_add(RunSummary *summary, Measurement measurement) {
    Measurements *own = &summary->measurements, siblings = sibling_of(summary)->measurements;
    if (!isfinite(measurement.value) || find_measurement(*own, measurement.quantity->name))
        return;
    Measurements earlier = own->len ? *own : siblings;
    measurement.file =
        summary_text(summary, measurement.file, earlier.len ? LAST(earlier)->file : S(""));
    if (!own->cap && siblings.len)
        *own =
            (Measurements){NEW_ARRAY(&summary->arena, Measurement, siblings.len), 0, siblings.len};
    PUSH(&summary->arena, own, measurement);
}

void summary_add_new(RunSummary *summary, Quantity quantity, double value, Str file) {
    Arena *arena = &summary->arena;
    if (!isfinite(value))
        return;
    quantity.name = str_copy(arena, quantity.name);
    quantity.metric = str_copy(arena, quantity.metric);
    quantity.title = str_copy(arena, quantity.title);
    summary_add(summary,
                (Measurement){arena_copy(arena, &quantity, 1, sizeof quantity), value, file, NAN});
}

static bool is_task_clock(Str cpu_source) {
    return str_is(cpu_source, RECORDED_CPU_SOURCE) || str_is(cpu_source, "perf-stat");
}

bool facts_agree(RunFact fact, Str a, Str b) {
    enum { SHORTEST_COMMIT = 7 };
    if (fact == FACT_CPU_SOURCE && is_task_clock(a) && is_task_clock(b))
        return true;
    double x, y;
    if (fact == FACT_CLOCK && take_double(&a, &x) && take_double(&b, &y))
        return fmax(x, y) <= MOST_CLOCK_RATIO * fmin(x, y);
    Str shorter = a.len < b.len ? a : b, longer = a.len < b.len ? b : a;
    bool may_abbreviate = fact == FACT_COMMIT && shorter.len >= SHORTEST_COMMIT &&
                          is_word(str_first(str_from(longer, shorter.len)));
    return str_equal(shorter, may_abbreviate ? str_head(longer, shorter.len) : longer);
}

static unsigned bucket_topics(const Rules *rules, Str name) {
    unsigned topics = TOPIC_PROFILE;
    EACH (const BucketRule, rule, rules->bucket_rules) {
        if (!str_equal(rules->buckets.items[rule->bucket].name, name))
            continue;
        EACH (const Test, test, rule->when.tests) {
            bool is_of_stack = test->field == FIELD_STACK;
            Field field =
                is_of_stack ? rules->stack_tests.items[test->stack_test].field : test->field;
            if (field == FIELD_SYMBOL)
                topics |= TOPIC_SYMBOLS;
            if (is_of_stack)
                topics |= TOPIC_STACKS;
        }
    }
    return topics;
}

unsigned gate_profile_topics(const Rules *rules, const Gate *gate) {
    static const unsigned topics[] = {
        [SUBJECT_VALUE] = 0,
        [SUBJECT_SELF] = TOPIC_PROFILE | TOPIC_SYMBOLS,
        [SUBJECT_INCLUSIVE] = TOPIC_PROFILE | TOPIC_SYMBOLS | TOPIC_STACKS,
        [SUBJECT_MAX_INCLUSIVE] = TOPIC_PROFILE | TOPIC_SYMBOLS | TOPIC_STACKS,
        [SUBJECT_CALLS] = TOPIC_PROFILE | TOPIC_SYMBOLS,
        [SUBJECT_TOTAL] = TOPIC_PROFILE,
    };
    bool is_of_bucket = gate->subject == SUBJECT_SHARE || gate->subject == SUBJECT_COST;
    return is_of_bucket ? bucket_topics(rules, gate->name) : topics[gate->subject];
}

Cost run_cost(const RunSummary *run, const Breakdown *breakdown) {
    Resource resource = breakdown->resource;
    if (resource == RESOURCE_TOUCHED_MEMORY)
        return (Cost){&VALUES[VALUE_RSS_PEAK_BYTES], breakdown->metric, breakdown->whole, true};
    if (resource == RESOURCE_THREAD_WAITS) {
        const Quantity *waiting = &VALUES[VALUE_WAIT_US_PER_REQ];
        double requests = measured(run->measurements, &VALUES[VALUE_REQUESTS]);
        return (Cost){waiting, breakdown->metric,
                      unit_convert(breakdown->whole, breakdown->unit, waiting->unit) /
                          fmax(requests, 1),
                      true};
    }
    // Most harnesses give only elapsed time, of work that is nearly all on a CPU.
    bool is_of_cpu = resource == RESOURCE_CPU_TIME || resource == RESOURCE_SCRIPT_CPU_TIME;
    if (is_of_cpu && run->harness.exists && isnan(measured(run->measurements, &CPU_COST)))
        resource = RESOURCE_ELAPSED_TIME;
    return cost_of_metric(breakdown->metric, resource, run->measurements);
}

const Breakdown *find_breakdown(const RunSummary *run, const Breakdown *model) {
    for (size_t i = 0; i < run->costs.len; i++)
        if (breakdowns_are_alike(run->costs.items[i], model))
            return run->costs.items[i];
    return NULL;
}

int compare_summaries(const void *a, const void *b) {
    return run_key_compare((*(const RunSummary *const *)a)->key,
                           (*(const RunSummary *const *)b)->key);
}

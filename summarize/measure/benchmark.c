#include "summarize/measure/benchmark.h"

#include "base/private_text.h"
#include "summarize/measure/benchmark_names.h"
#include "summarize/source/source_text.h"

const Input *harness_report(const Run *run) {
    EACH (const Input, input, run->inputs)
        if (input->kind->role == ROLE_HARNESS && !isnan(input->values.of[VALUE_ERRORS]))
            return input;
    return NULL;
}

// `Parse` of Go's "Parse/size=8", and `test_parse` of pytest's "test_parse[8]".
static Str function_word(Str benchmark) {
    return defining_word(take_until(&benchmark, '/'));
}

// NULL if there are none.
static Profile *stacks_through(Arena *arena, const Profile *profile, Str word) {
    SCRATCH(scratch);
    bool *is_named = NEW_ARRAY(&scratch, bool, profile->names.strings.len),
         *is_below = NEW_ARRAY(&scratch, bool, profile->nodes.len),
         *is_chosen = NEW_ARRAY(&scratch, bool, profile->rows.len), has_any = false;
    for (uint32_t i = 0; word.len && i < profile->names.strings.len; i++) {
        Str name = interned(&profile->names, i);
        is_named[i] = str_find(name, word) != NOT_FOUND && str_equal(defining_word(name), word);
    }
    for (size_t i = 0; i < profile->nodes.len; i++) {
        Node node = profile->nodes.items[i];
        is_below[i] = is_named[profile->frames.items[node.frame].symbol] ||
                      (node.parent != NO_ID && is_below[node.parent]);
    }
    for (size_t i = 0; i < profile->rows.len; i++) {
        is_chosen[i] = is_below[profile->rows.items[i].node];
        has_any |= is_chosen[i];
    }
    return has_any ? profile_of_rows(arena, profile, is_chosen) : NULL;
}

Run narrow_to_benchmark(Arena *arena, const Run *run) {
    const Input *report = harness_report(run);
    if (!report)
        return *run;
    const char *prefix = str_starts(str(report->kind->name), "go-") ? "Benchmark" : "";
    Run narrowed = {.key = run->key, .origin = run->origin, .doubts = run->doubts};
    EACH (const Input, input, run->inputs) {
        Input own = *input;
        Str benchmark = input_fact(input, FACT_OF_BENCHMARK);
        if (benchmark.len && input->profile) {
            own.profile =
                stacks_through(arena, input->profile,
                               format(arena, "%s%.*s", prefix, ARG(function_word(benchmark))));
            if (!own.profile && input_fact(input, FACT_OF_ONLY_BENCHMARK).len)
                own.profile = input->profile;
        }
        if (own.profile || !input->profile)
            PUSH(arena, &narrowed.inputs, own);
    }
    return narrowed;
}

static void add_figure(RunSummary *summary, const Input *report, const Quantity *quantity,
                       double value) {
    summary_add(
        summary,
        (Measurement){.quantity = quantity, .value = value, .file = report->path, .window_s = NAN});
}

// A rate is a cost too, as the time that one operation takes.
static void add_time(RunSummary *summary, const Input *report) {
    const Quantity *time = &VALUES[VALUE_WALL_US_PER_REQ];
    double rate = report->values.of[VALUE_RPS];
    add_figure(summary, report, time, report->values.of[VALUE_WALL_US_PER_REQ]);
    summary_add(summary, (Measurement){time, 1e6 / rate, S(""), NAN});
    add_figure(summary, report, &VALUES[VALUE_RPS], rate);
}

static Str why_no_cpu_time(Arena *arena, const Input *report) {
    const Quantity *instead = &VALUES[VALUE_WALL_US_PER_REQ];
    if (!isnan(counted(report->counters, &SIZE_BYTES)))
        instead = &SIZE_BYTES;
    if (!isnan(counted(report->counters, &PLAIN_VALUE)))
        instead = &PLAIN_VALUE;
    return format(arena, "the harness reports no CPU time; gate " NAME " instead",
                  ARG(instead->name));
}

static const BenchmarkNaming *naming_of(RunSummary *summary, const Input *report) {
    SCRATCH(scratch);
    BenchmarkNaming naming = {
        summary->key.scenario,
        without_private_parts(&scratch, input_fact(report, FACT_OF_IDENTITY)),
        without_private_parts(&scratch, input_fact(report, FACT_OF_QUALIFIED_NAME))};
    const BenchmarkNaming *kept = sibling_of(summary)->harness.naming;
    bool is_kept = kept && str_equal(kept->shown, naming.shown) &&
                   str_equal(kept->identity, naming.identity) &&
                   str_equal(kept->qualified, naming.qualified);
    return is_kept ? kept : benchmark_naming_copy(&summary->arena, &naming);
}

void measure_benchmark(RunSummary *summary, const Input *report) {
    double cpu_us = counted(report->counters, &CPU_COST);
    summary->harness.exists = true;
    summary->harness.naming = naming_of(summary, report);
    if (cpu_us > 0) {
        add_figure(summary, report, &CPU_COST, cpu_us);
        summary->cpu_source = S("the harness's own CPU time");
        summary->facts[FACT_CPU_SOURCE] = S("a harness");
    } else if (report->values.of[VALUE_ERRORS] > 0) {
        summary->cost_problem = S("the benchmark failed");
    } else if (isnan(cpu_us) && input_fact(report, FACT_OF_BATCH_CPU).len) {
        summary->harness.cpu_is_in_batch = true;
        summary->cost_problem = S("the harness gives one CPU time for all its repeats");
    } else {
        SCRATCH(scratch);
        summary->cost_problem = summary_text(summary, why_no_cpu_time(&scratch, report),
                                             sibling_of(summary)->cost_problem);
    }
    add_time(summary, report);
    add_figure(summary, report, &VALUES[VALUE_RSS_PEAK_BYTES],
               report->values.of[VALUE_RSS_PEAK_BYTES]);
    static const Quantity *const others[] = {&ALLOCATED_BYTES, &ALLOCATIONS, &SIZE_BYTES,
                                             &PLAIN_VALUE};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        add_figure(summary, report, others[i], counted(report->counters, others[i]));
    summary->harness.batch = summary_text(summary, input_fact(report, FACT_OF_BATCH),
                                          sibling_of(summary)->harness.batch);
}

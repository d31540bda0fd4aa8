#include "summarize/capture/records.h"

#include "base/number.h"
#include "summarize/capture/rows.h"

#include <math.h>

typedef struct {
    Arena *arena;
    const Run *run;
    Expansion how;
    Error *error;
    Run common; // what every part takes over from the whole
    PartVisitor *visit;
    void *context;
    size_t part_count, benchmark_count;
} Expander;

// The figures in capture.txt are of the whole process, but what it says of the setup holds for
// every part.
static Input setup_of(Arena *arena, const Input *capture) {
    static const char *const timings[] = {"wall_s", "busy_s", "wait_s", NULL};
    Input setup = {.path = capture->path,
                   .kind = capture->kind,
                   .values = values_missing(),
                   .doubts = capture->doubts};
    setup.values.of[VALUE_CPUS] = capture->values.of[VALUE_CPUS];
    if (capture->values.of[VALUE_ERRORS] > 0)
        setup.values.of[VALUE_ERRORS] = capture->values.of[VALUE_ERRORS];
    EACH (const Fact, fact, capture->facts)
        if (!str_among(fact->key, timings))
            PUSH(arena, &setup.facts, *fact);
    return setup;
}

static Str joined(Arena *arena, Str outer, Str inner) {
    if (!outer.len || !inner.len)
        return outer.len ? outer : inner;
    return format(arena, "%.*s/%.*s", ARG(outer), ARG(inner));
}

// `key` is relative to the whole run's.
static Run new_part(Arena *arena, Expander *expander, RunKey key) {
    RunKey whole = expander->run->key;
    Run part = {.key = {.scenario = joined(arena, whole.scenario, key.scenario),
                        .arm = key.arm.len ? key.arm : whole.arm,
                        .round = joined(arena, whole.round, key.round),
                        .is_saved = whole.is_saved},
                .origin = expander->run->origin};
    PUSH_ALL(arena, &part.inputs, expander->common.inputs);
    expander->part_count++;
    return part;
}

// What may block a pass must reach every scenario. A mere note is said once.
static void inherit_doubts(Arena *arena, const Expander *expander, Doubts *own, Doubts inherited) {
    EACH (const Doubt, doubt, inherited) {
        bool is_note = doubt->kind == DOUBT_READING || doubt->kind == DOUBT_PASSED_OVER;
        if (!is_note || expander->part_count == 1)
            PUSH(arena, own, *doubt);
    }
}

static Input input_of(Arena *arena, const Input *file, const Benchmark *benchmark,
                      const Repeat *repeat) {
    Input input = {.path = file->path,
                   .kind = file->kind,
                   .values = repeat->values,
                   .counters = repeat->counters,
                   .precisions = repeat->precisions};
    PUSH_ALL(arena, &input.facts, benchmark->facts);
    EACH (const Fact, fact, file->facts)
        input_add_fact(arena, &input, fact->key.data, fact->value);
    PUSH_ALL(arena, &input.doubts, repeat->doubts);
    return input;
}

static void add_identity(Arena *arena, Str outer, const Benchmark *benchmark, Input *input) {
    BenchmarkId id = benchmark->id;
    Str whole = format(arena, "%.*s%.*s%.*s", ARG(id.package), ARG(id.name), ARG(id.variant)),
        shown_variant = str_ends(benchmark->name, id.variant.data) ? id.variant : S(""),
        qualified = format(arena, "%.*s%.*s%.*s", ARG(path_base(id.package)), ARG(id.name),
                           ARG(shown_variant));
    input_add_fact(arena, input, FACT_OF_IDENTITY, joined(arena, outer, whole));
    if (id.package.len)
        input_add_fact(arena, input, FACT_OF_QUALIFIED_NAME, joined(arena, outer, qualified));
}

// On one CPU, Go adds no "-N" to a name, so a number that ends the name passes for one.
static const Benchmark *namesake_in(Arena *arena, const Input *input, const Benchmark *benchmark) {
    const Benchmark *found = input_benchmark(
        input, format(arena, "%.*s%.*s", ARG(benchmark->name), ARG(benchmark->id.variant)));
    return found ? found : input_benchmark(input, benchmark->name);
}

// Adds what the round's solo run says of the benchmark.
static void add_solo_report(Arena *arena, const Run *run, const Benchmark *benchmark, Run *part) {
    const Input *best = NULL;
    EACH (const Input, input, run->inputs)
        if (is_solo_input(run, input) && namesake_in(arena, input, benchmark) &&
            (!best || input_standing(input) < input_standing(best)))
            best = input;
    if (!best)
        return;
    const Benchmark *solo = namesake_in(arena, best, benchmark);
    Repeat mean = benchmark_mean(arena, solo);
    Input input = input_of(arena, best, solo, &mean);
    PUSH_ALL(arena, &input.doubts, best->doubts);
    PUSH(arena, &part->inputs, input);
}

static bool is_profile_of_harness(const Run *run, const Input *input) {
    return input->profile && is_recorded_profile(input->path) &&
           run_fact(run, FACT_OF_RECORD_VERSION).len;
}

// Each is of the whole harness, and measuring finds the benchmark's part in it.
static void add_recorded_profiles(Arena *arena, const Expander *expander, Str name, Run *part) {
    EACH (const Input, input, expander->run->inputs) {
        if (!is_profile_of_harness(expander->run, input))
            continue;
        Input own = {input->path, input->kind, input->profile, .values = input->values,
                     .doubts = input->doubts};
        input_add_fact(arena, &own, FACT_OF_BENCHMARK, name);
        input_add_fact(arena, &own, FACT_OF_ONLY_BENCHMARK,
                       str(expander->benchmark_count == 1 ? "yes" : ""));
        PUSH(arena, &part->inputs, own);
    }
}

static bool visit_repeat(Expander *expander, const Input *file, const Benchmark *benchmark,
                         RunKey key, const Repeat *repeat, bool is_first) {
    Arena scratch = {0}, *arena = &scratch;
    Run part = new_part(arena, expander, key);
    Input input = input_of(arena, file, benchmark, repeat);
    if (!key.arm.len)
        add_identity(arena, expander->run->key.scenario, benchmark, &input);
    if (key.round.len)
        input_add_fact(arena, &input, FACT_OF_BATCH,
                       joined(arena, expander->run->key.round, file->path));
    if (is_first) {
        inherit_doubts(arena, expander, &input.doubts, file->doubts);
        inherit_doubts(arena, expander, &part.doubts, expander->common.doubts);
    }
    PUSH(arena, &part.inputs, input);
    add_solo_report(arena, expander->run, benchmark, &part);
    add_recorded_profiles(arena, expander, benchmark->id.name, &part);
    bool ok = expander->visit(expander->context, &part);
    arena_free(&scratch);
    return ok;
}

// The repeats of one execution of a harness share its drift and its luck, and two arms need not
// have equally many. So they count as runs only where nothing else could give an interval.
static bool visit_benchmark(Expander *expander, const Input *file, const Benchmark *benchmark) {
    Arena *arena = expander->arena;
    RunKey key = {.scenario = benchmark->name};
    if (expander->how.benchmarks_are_arms)
        key = (RunKey){.arm = benchmark->id.name,
                       .scenario = str_from(benchmark->name, benchmark->id.name.len + 1)};
    if (benchmark->repeats.len == 1 || expander->how.is_repeated ||
        run_fact(&expander->common, "recording").len) {
        Repeat mean = benchmark_mean(arena, benchmark);
        return visit_repeat(expander, file, benchmark, key, &mean, true);
    }
    for (size_t i = 0; i < benchmark->repeats.len; i++) {
        key.round = format(arena, "repeat-%zu", i + 1);
        if (!visit_repeat(expander, file, benchmark, key, &benchmark->repeats.items[i], i == 0))
            return false;
    }
    return true;
}

typedef VEC(const Input *) Reports;

// The CPU time that the recording counted, and that the harness did, are said beside the setup.
static void note_timed_cpu(Expander *expander, Reports reports) {
    Arena *arena = expander->arena;
    double process_s = NAN, timed_s = 0;
    EACH (const Input, input, expander->run->inputs) {
        bool is_used = false;
        for (size_t i = 0; i < reports.len && !is_used; i++)
            is_used = reports.items[i] == input;
        double own_s;
        if (is_used)
            timed_s += parse_double(input_fact(input, FACT_OF_TIMED_CPU), &own_s) ? own_s : NAN;
        if (input_fact(input, "recording").len && input->kind->role == ROLE_OVERRIDES &&
            !is_solo_input(expander->run, input))
            process_s = input->values.of[VALUE_CPU_S];
    }
    if (!(process_s > 0 && timed_s > 0))
        return;
    Input *setup = expander->common.inputs.items;
    input_add_fact(arena, setup, FACT_OF_PROCESS_CPU, format(arena, "%.9g", process_s));
    input_add_fact(arena, setup, FACT_OF_TIMED_CPU, format(arena, "%.9g", timed_s));
}

static bool visit_benchmarks(Expander *expander) {
    Arena *arena = expander->arena;
    Interner names = {0};
    Reports files = {0}; // by name: the preferred one
    EACH (const Input, input, expander->run->inputs) {
        if (is_solo_input(expander->run, input))
            continue;
        EACH (const Benchmark, benchmark, input->benchmarks) {
            uint32_t id = intern(arena, &names, benchmark->name);
            EXTEND(arena, &files, (size_t)id + 1, input);
            const Input *known = files.items[id];
            if (known != input && input_standing(known) == input_standing(input))
                return FAIL_AT(expander->error, expander->run->origin, 0,
                               "%.*s and %.*s both hold " NAME
                               "; give each a run directory of its own",
                               ARG(known->path), ARG(input->path), ARG(benchmark->name));
            if (input_standing(input) < input_standing(known))
                files.items[id] = input;
        }
    }
    note_timed_cpu(expander, files);
    expander->benchmark_count = files.len;
    for (uint32_t id = 0; id < files.len; id++)
        if (!visit_benchmark(expander, files.items[id],
                             input_benchmark(files.items[id], interned(&names, id))))
            return false;
    return true;
}

// The source that divides this input's rows among runs; NULL if there is none.
static const SourceRule *dividing_source(const Input *input, Expansion how) {
    if (!how.rules || !input->sheet)
        return NULL;
    EACH (const SourceRule, source, how.rules->sources)
        if ((source->scenario_column.len || source->run_column.len ||
             (how.is_one_file && source->arm_column.len && !source->is_built_in)) &&
            source_claims(source, input))
            return source;
    return NULL;
}

// Rows of several files that have one key make one run.
static bool visit_rows(Expander *expander) {
    Arena *arena = expander->arena;
    Interner keys = {0};
    Runs runs = {0};
    EACH (const Input, input, expander->run->inputs) {
        const SourceRule *source = dividing_source(input, expander->how);
        SheetParts parts = {0};
        Str own_arm = expander->how.is_only_arm ? S("") : expander->run->key.arm;
        if (source && !divide_rows(arena, source, input, own_arm, &parts, expander->error))
            return false;
        EACH (const SheetPart, part, parts) {
            size_t index = intern(arena, &keys, part->identity);
            if (index >= runs.len) {
                PUSH(arena, &runs, new_part(arena, expander, part->key));
                inherit_doubts(arena, expander, &LAST(runs)->doubts, expander->common.doubts);
            }
            PUSH(arena, &runs.items[index].inputs, part->input);
        }
    }
    EACH (const Run, run, runs)
        if (!expander->visit(expander->context, run))
            return false;
    return true;
}

// A load or a profile beside a harness's report is a measurement in its own right, unless it is
// only the profile that a recording takes of whatever it runs.
static bool rest_stands_alone(const Run *run) {
    bool has_benchmarks = false, has_load = false, has_profile = false;
    EACH (const Input, input, run->inputs) {
        has_benchmarks |= input->benchmarks.len > 0;
        has_load |= input->kind->role == ROLE_LOAD && !input->benchmarks.len;
        has_profile |= input->kind->role == ROLE_PROFILE;
    }
    return has_benchmarks && (has_load || (has_profile && !run_fact(run, "recording").len));
}

static bool is_divided(const Input *input, Expansion how) {
    return input->benchmarks.len || dividing_source(input, how);
}

// Gives the run without the files that are divided.
static Run sort_inputs(Expander *expander, bool keeps_rest) {
    Arena *arena = expander->arena;
    const Run *run = expander->run;
    Run rest = {.key = run->key, .origin = run->origin, .doubts = run->doubts};
    Run *common = &expander->common;
    doubts_adopt(arena, &common->doubts, run->doubts, (RunKey){0}, S(""));
    EACH (const Input, input, run->inputs) {
        if (is_divided(input, expander->how) || input->kind->role == ROLE_HARNESS)
            continue;
        PUSH(arena, &rest.inputs, *input);
        if (input->kind->role == ROLE_OVERRIDES) {
            PUSH(arena, &common->inputs, setup_of(arena, input));
        } else if (input_is_data(input) && input->kind->role != ROLE_SIDECAR && !keeps_rest &&
                   !is_profile_of_harness(run, input)) {
            doubt_add(arena, &common->doubts, DOUBT_PASSED_OVER, (RunKey){0}, input->path,
                      "passed over, since it covers the whole run and not one part of it");
        }
        EACH (const Doubt, doubt, input->doubts)
            if (doubt->kind == DOUBT_CRASH && !keeps_rest)
                doubt_copy(arena, &common->doubts, doubt, (RunKey){0}, input->path);
    }
    return rest;
}

bool expand_run(const Run *run, Expansion how, PartVisitor *visit, void *context, Error *error) {
    bool has_parts = false;
    EACH (const Input, input, run->inputs)
        has_parts |= is_divided(input, how);
    if (!has_parts)
        return visit(context, run);
    SCRATCH(arena);
    Expander expander = {.arena = &arena,
                         .run = run,
                         .how = how,
                         .error = error,
                         .visit = visit,
                         .context = context};
    bool keeps_rest = rest_stands_alone(run);
    Run rest = sort_inputs(&expander, keeps_rest);
    return visit_benchmarks(&expander) && visit_rows(&expander) &&
           (!keeps_rest || visit(context, &rest));
}

bool input_holds_runs(const Input *input, const Rules *rules) {
    return is_divided(input, (Expansion){.rules = rules, .is_one_file = true});
}

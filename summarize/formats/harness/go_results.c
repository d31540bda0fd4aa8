#include "summarize/formats/harness/go_results.h"

// The "-8" that may tell of GOMAXPROCS; else "". On one CPU, Go adds none.
static Str suffix_of(Str name) {
    Str before, digits;
    uint64_t count;
    return cut_last(name, "-", &before, &digits) && parse_u64(digits, 10, &count) && count > 1
               ? str_from(name, before.len)
               : S("");
}

// A name may end in a number of its own, so only a suffix that all results have is Go's.
static Str shared_suffix(GoResults results) {
    Str shared = S("");
    EACH (const GoResult, result, results) {
        if (result->outcome != GO_MEASURED)
            continue;
        Str suffix = suffix_of(result->name);
        if (!suffix.len || (shared.len && !str_equal(shared, suffix)))
            return S("");
        shared = suffix;
    }
    return shared;
}

// Results of one benchmark that differ in their configuration are no repeats of each other, so
// their names gain the keys in which they differ.
static const Str *own_names(Arena *arena, GoResults results, const GoConfigs *configs, Str suffix) {
    Interner benchmarks = {0};
    Ids of_result = {0}, first_configs = {0};
    VEC(GoKeys) varying = {0};
    Str *names = NEW_ARRAY(arena, Str, results.len);
    EACH (const GoResult, result, results) {
        Str name = result->name;
        take_suffix(&name, suffix.data);
        uint32_t id =
            intern(arena, &benchmarks, format(arena, "%.*s %.*s", ARG(result->package), ARG(name)));
        EXTEND(arena, &first_configs, (size_t)id + 1, NO_ID);
        EXTEND(arena, &varying, (size_t)id + 1, 0);
        if (result->outcome == GO_MEASURED && first_configs.items[id] == NO_ID)
            first_configs.items[id] = result->config;
        if (result->outcome == GO_MEASURED)
            varying.items[id] |= differing_keys(configs, first_configs.items[id], result->config);
        names[of_result.len] = name;
        PUSH(arena, &of_result, id);
    }
    for (size_t i = 0; i < of_result.len; i++) {
        Str labels =
            config_text(arena, configs, results.items[i].config, varying.items[of_result.items[i]]);
        if (labels.len)
            names[i] = format(arena, "%.*s%.*s", ARG(names[i]), ARG(labels));
    }
    return names;
}

// Where there are several packages, each name gains the last element of its own; or all of it, if
// two packages end alike.
static void show_packages(Reader *reader) {
    Arena *scratch = &reader->scratch;
    Interner packages = {0}, endings = {0}, ambiguous = {0};
    EACH (const Benchmark, benchmark, reader->input->benchmarks) {
        if (is_interned(&packages, benchmark->id.package))
            continue;
        intern(scratch, &packages, benchmark->id.package);
        Str ending = path_base(benchmark->id.package);
        intern(scratch, is_interned(&endings, ending) ? &ambiguous : &endings, ending);
    }
    EACH (Benchmark, benchmark, reader->input->benchmarks) {
        Str label = path_base(benchmark->id.package);
        if (is_interned(&ambiguous, label))
            label = benchmark->id.package;
        if (packages.strings.len > 1)
            benchmark->name = format(reader->arena, "%.*s%.*s", ARG(label), ARG(benchmark->name));
    }
}

static void add_measured(Reader *reader, BenchmarkId id, const GoResult *result,
                         const GoConfigs *configs) {
    Repeat *repeat = add_repeat(reader, id);
    set_figure(reader, repeat, ELAPSED_TIME, scaled_figure(result->ns, 1e-3));
    set_figure(reader, repeat, &ALLOCATED_BYTES, (Figure){result->bytes});
    set_figure(reader, repeat, &ALLOCATIONS, (Figure){result->allocs});
    benchmark_fact(reader, id, FACT_OF_PROCESSOR, config_value(configs, result->config, "cpu"));
    benchmark_fact(reader, id, "cpus",
                   suffix_of(result->name).len ? str_from(id.variant, 1) : S("1"));
}

// Go also reports the failure of each benchmark that a failed one is a part of.
static void add_failed(Reader *reader, BenchmarkId id, Interner *parents) {
    Str whole = format(&reader->scratch, "%.*s%.*s", ARG(id.package), ARG(id.name)), parent;
    if (!is_interned(parents, whole))
        add_failure(reader, id, S(""));
    if (cut_last(id.name, "/", &parent, NULL))
        intern(&reader->scratch, parents, str_head(whole, id.package.len + parent.len));
}

bool add_go_results(Reader *reader, GoResults results, const GoConfigs *configs) {
    Arena *scratch = &reader->scratch;
    Str suffix = str_copy(scratch, shared_suffix(results));
    const Str *names = own_names(scratch, results, configs, suffix);
    Interner parents = {0};
    const GoResult *unread = NULL;
    for (size_t i = 0; i < results.len; i++) {
        const GoResult *result = &results.items[i];
        BenchmarkId id = {result->package, names[i], suffix};
        if (id.package.len)
            id.package = format(scratch, "%.*s.", ARG(id.package));
        if (result->outcome == GO_SKIPPED)
            note_skipped(reader, id.name);
        else if (result->outcome == GO_FAILED)
            add_failed(reader, id, &parents);
        else if (has_known_unit(result))
            add_measured(reader, id, result, configs);
        else if (!unread)
            unread = result;
    }
    if (unread) {
        Str problem = format(scratch,
                             NAME " is measured in " NAME ", and of Go's units profsum reads only "
                                  "ns/op, B/op and allocs/op",
                             ARG(unread->name), ARG(unread->first_unit));
        if (!reader->input->benchmarks.len)
            return FILE_FAIL(reader, "%.*s", ARG(problem));
        READER_DOUBT(reader, DOUBT_NOT_COMPARED, "%.*s", ARG(problem));
    }
    show_packages(reader);
    return finish_benchmarks(reader);
}

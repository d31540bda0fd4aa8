#include "summarize/formats/benchmarks.h"

#include "base/input_limits.h"

Repeat *add_bare_repeat(Reader *reader, BenchmarkId id) {
    return benchmark_add_repeat(reader->arena,
                                input_add_benchmark(reader->arena, reader->input, id));
}

void benchmark_fact(Reader *reader, BenchmarkId id, const char *key, Str value) {
    facts_add(reader->arena, &input_add_benchmark(reader->arena, reader->input, id)->facts, key,
              value);
}

Str numbered_name(Arena *arena, Str name, size_t earlier) {
    return earlier ? format(arena, "%.*s #%zu", ARG(name), earlier + 1) : name;
}

// The names that benchmarks of different packages have or, if asked, any two benchmarks.
static Interner shared_names(Arena *arena, const Input *input, bool within_package) {
    Interner names = {0}, shared = {0};
    Str *packages =
        NEW_ARRAY(arena, Str, input->benchmarks.len); // by name: of the first to have it
    EACH (const Benchmark, benchmark, input->benchmarks) {
        bool is_new = !is_interned(&names, benchmark->name);
        uint32_t id = intern(arena, &names, benchmark->name);
        if (is_new)
            packages[id] = benchmark->id.package;
        else if (within_package || !str_equal(packages[id], benchmark->id.package))
            intern(arena, &shared, benchmark->name);
    }
    return shared;
}

static void name_benchmarks(Reader *reader) {
    Arena *arena = reader->arena;
    Input *input = reader->input;
    Interner shared = shared_names(&reader->scratch, input, false);
    EACH (Benchmark, benchmark, input->benchmarks)
        if (is_interned(&shared, benchmark->name))
            benchmark->name =
                format(arena, "%.*s%.*s", ARG(benchmark->id.package), ARG(benchmark->id.name));
    shared = shared_names(&reader->scratch, input, true);
    input->benchmark_names = (Interner){0};
    EACH (Benchmark, benchmark, input->benchmarks) {
        Str name = benchmark->name;
        if (is_interned(&shared, name))
            name = format(arena, "%.*s%.*s", ARG(name), ARG(benchmark->id.variant));
        benchmark->name = name;
        for (size_t earlier = 1; is_interned(&input->benchmark_names, benchmark->name); earlier++)
            benchmark->name = numbered_name(arena, name, earlier);
        intern(arena, &input->benchmark_names, benchmark->name);
    }
}

static bool is_possible(const Repeat *repeat) {
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        if (repeat->values.of[id] < 0 || repeat->values.of[id] >= LIMIT_SUM)
            return false;
    EACH (const Counter, counter, repeat->counters)
        if (counter->count < 0 || counter->count >= LIMIT_SUM)
            return false;
    return true;
}

bool finish_benchmarks(Reader *reader) {
    name_benchmarks(reader);
    EACH (const Benchmark, benchmark, reader->input->benchmarks) {
        if (!benchmark->id.name.len)
            return FILE_FAIL(reader, "a benchmark has no name");
        EACH (const Repeat, repeat, benchmark->repeats)
            if (!is_possible(repeat))
                return FILE_FAIL(reader, NAME " has a figure that is negative or too large",
                                 ARG(benchmark->name));
    }
    return reader->input->benchmarks.len ||
           FILE_FAIL(reader, "the %s report holds no result; did any benchmark run?",
                     reader->input->kind->name);
}

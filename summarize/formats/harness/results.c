#include "summarize/formats/harness/results.h"

typedef struct {
    const Quantity *quantity;
    double factor; // that brings a figure to the quantity's unit
} Meaning;

// NaN unless it is a rate of work done. More errors a second, say, are no gain.
static double operations_per_second(Str unit) {
    static const char *const rates[] = {"Hz", "hz", "rps", "qps", "tps", "fps", NULL};
    static const char *const operations[] = {
        "op",           "ops",     "operations", "req",    "reqs",  "requests", "runs",
        "iter",         "iters",   "iterations", "calls",  "items", "rows",     "events",
        "transactions", "queries", "messages",   "frames", NULL};
    Str operation, time;
    if (str_among(unit, rates))
        return 1;
    return cut(unit, "/", &operation, &time) && str_among(trim(operation), operations)
               ? 1e6 / microseconds_per(trim(time))
               : NAN;
}

static double bytes_per(Str unit) {
    Unit found = unit_of_symbol(unit);
    for (Unit named = 0; named < UNIT_KIND_COUNT; named++)
        if (str_equal_fold(unit, str(UNIT_NAMES[named])))
            found = named;
    return unit_convert(1, found, UNIT_BYTES);
}

static Meaning meaning_of(Str unit) {
    if (!isnan(operations_per_second(unit)))
        return (Meaning){&VALUES[VALUE_RPS], operations_per_second(unit)};
    if (!take_suffix(&unit, "/iter"))
        take_suffix(&unit, "/op");
    if (!isnan(microseconds_per(unit)))
        return (Meaning){ELAPSED_TIME, microseconds_per(unit)};
    if (!isnan(bytes_per(unit)))
        return (Meaning){&SIZE_BYTES, bytes_per(unit)};
    return (Meaning){&PLAIN_VALUE, 1};
}

// One name may have a time and a size, which are then two benchmarks.
static BenchmarkId id_of(Arena *arena, const Result *result) {
    BenchmarkId id = {result->package, result->name, S("")};
    const Quantity *quantity = meaning_of(result->unit).quantity;
    if (!isnan(result->figure.value) && quantity != ELAPSED_TIME)
        id.variant =
            format(arena, "/%.*s", ARG(quantity == &PLAIN_VALUE ? result->unit : quantity->name));
    return id;
}

static void add_result(Reader *reader, BenchmarkId id, const Result *result) {
    if (isnan(result->figure.value)) {
        add_failure(reader, id, result->failure);
        return;
    }
    Meaning meaning = meaning_of(result->unit);
    set_figure(reader, add_repeat(reader, id), meaning.quantity,
               scaled_figure(result->figure, meaning.factor));
    if (meaning.quantity == &PLAIN_VALUE)
        benchmark_fact(reader, id, FACT_OF_MODE, result->unit);
}

typedef struct {
    Ids of_result; // which name each has
    Ids counts;    // by name
} NameCounts;

static NameCounts count_names(Arena *arena, Results results) {
    Interner names = {0};
    NameCounts tally = {0};
    EACH (const Result, result, results) {
        BenchmarkId id = id_of(arena, result);
        uint32_t name =
            intern(arena, &names,
                   format(arena, "%.*s%.*s%.*s", ARG(id.package), ARG(id.name), ARG(id.variant)));
        PUSH(arena, &tally.of_result, name);
        EXTEND(arena, &tally.counts, (size_t)name + 1, 0);
        tally.counts.items[name]++;
    }
    return tally;
}

// A name that recurs more often than there were executions belongs to several benchmarks.
static bool add_executions(Reader *reader, Results results, NameCounts tally, size_t executions) {
    Arena *scratch = &reader->scratch;
    size_t *seen = NEW_ARRAY(scratch, size_t, tally.counts.len);
    for (size_t i = 0; i < tally.of_result.len; i++) {
        uint32_t name = tally.of_result.items[i];
        BenchmarkId id = id_of(scratch, &results.items[i]);
        id.name =
            numbered_name(scratch, id.name, seen[name]++ % (tally.counts.items[name] / executions));
        add_result(reader, id, &results.items[i]);
    }
    return finish_benchmarks(reader);
}

bool add_results(Reader *reader, Results results) {
    return add_executions(reader, results, count_names(&reader->scratch, results), 1);
}

bool add_logged_results(Reader *reader, Results results) {
    NameCounts tally = count_names(&reader->scratch, results);
    size_t executions = results.len;
    EACH (const uint32_t, count, tally.counts)
        executions = min_size(executions, *count);
    if (executions > 1)
        READER_DOUBT(reader, DOUBT_READING,
                     NAME " and any others are there %zu times, which count as repeats",
                     ARG(results.items[0].name), executions);
    return add_executions(reader, results, tally, executions);
}

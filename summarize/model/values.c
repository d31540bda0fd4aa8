#include "summarize/model/values.h"

#include "base/text.h"

#include <math.h>

#define NAMED(identifier, heading)                                                                 \
    .name = {identifier, sizeof(identifier) - 1}, .title = {heading, sizeof(heading) - 1}
#define DETAIL(identifier) NAMED(identifier, identifier), .decimals = DECIMALS_TO_SUIT
#define LATENCY(which)                                                                             \
    .unit = UNIT_MILLISECONDS, .topic = TOPIC_LATENCY, .words = which " latency",                  \
    .claim = {"has", "higher " which " latency", "lower " which " latency", .has_article = true}
#define OF_LOAD(digits) .shown = SHOWN_WITH_LOAD, .decimals = (digits)

const Quantity VALUES[VALUE_COUNT] = {
    [VALUE_REQUESTS] = {NAMED("requests", "requests"), .topic = TOPIC_THROUGHPUT,
                        .better = BETTER_NEITHER},
    [VALUE_ERRORS] = {NAMED("errors", "Errors"), OF_LOAD(0), .topic = TOPIC_ERRORS,
                      .combination = COMBINE_WORST, .words = "errors",
                      .claim = {"has", "more errors", "fewer errors"}},
    [VALUE_ERROR_PCT] = {DETAIL("error_pct"), .unit = UNIT_PERCENT, .topic = TOPIC_ERRORS,
                         .combination = COMBINE_WORST},
    [VALUE_DURATION_S] = {DETAIL("duration_s"), .unit = UNIT_SECONDS, .topic = TOPIC_THROUGHPUT,
                          .better = BETTER_NEITHER},
    [VALUE_RPS] = {NAMED("rps", "Requests/s"), OF_LOAD(0), .per = PER_SECOND,
                   .topic = TOPIC_THROUGHPUT, .better = BETTER_HIGHER, .words = "throughput",
                   .claim = {"serves", "more requests a second", "fewer requests a second"}},
    [VALUE_P50_MS] = {NAMED("p50_ms", "p50"), OF_LOAD(DECIMALS_TO_SUIT), LATENCY("p50")},
    [VALUE_P90_MS] = {NAMED("p90_ms", "p90"), OF_LOAD(DECIMALS_TO_SUIT), LATENCY("p90")},
    [VALUE_P95_MS] = {DETAIL("p95_ms"), LATENCY("p95")},
    [VALUE_P99_MS] = {NAMED("p99_ms", "p99"), OF_LOAD(DECIMALS_TO_SUIT), LATENCY("p99")},
    [VALUE_MAX_MS] = {DETAIL("max_ms"), LATENCY("maximum")},
    [VALUE_CPU_S] = {DETAIL("cpu_s"), .unit = UNIT_SECONDS, .topic = TOPIC_CPU,
                     .words = "CPU time per run", .noun = "CPU time",
                     .claim = {"uses", "more CPU time", "less CPU time"}},
    [VALUE_CPU_CORES] = {DETAIL("cpu_cores"), .topic = TOPIC_CPU},
    [VALUE_CPU_PCT_OF_CORE] = {DETAIL("cpu_pct_of_core"), .unit = UNIT_PERCENT, .topic = TOPIC_CPU},
    [VALUE_CPU_PCT_OF_MACHINE] = {DETAIL("cpu_pct_of_machine"), .unit = UNIT_PERCENT,
                                  .topic = TOPIC_CPU},
    [VALUE_CPUS] = {DETAIL("cpus"), .topic = TOPIC_SETUP, .better = BETTER_NEITHER},
    [VALUE_RSS_PEAK_BYTES] = {NAMED("rss_peak_bytes", "Peak memory"), OF_LOAD(DECIMALS_TO_SUIT),
                              .unit = UNIT_BYTES, .topic = TOPIC_MEMORY, .words = "peak memory",
                              .claim = {"uses", "more memory at its peak",
                                        "less memory at its peak"}},
    [VALUE_RESPONSE_BYTES] = {DETAIL("response_bytes"), .unit = UNIT_BYTES, .per = PER_REQUEST,
                              .topic = TOPIC_THROUGHPUT, .better = BETTER_NEITHER},
    [VALUE_WALL_US_PER_REQ] = {NAMED("wall_us_per_req", "Elapsed per request"),
                               OF_LOAD(DECIMALS_TO_SUIT), .unit = UNIT_MICROSECONDS,
                               .per = PER_REQUEST, .topic = TOPIC_LATENCY,
                               .words = "elapsed time per request", .noun = "elapsed time",
                               .claim = {"takes", "longer", "less time"},
                               .after_unit = " of elapsed time"},
    [VALUE_WAIT_US_PER_REQ] = {NAMED("wait_us_per_req", "Waiting per request"),
                               OF_LOAD(DECIMALS_TO_SUIT), .unit = UNIT_MICROSECONDS,
                               .per = PER_REQUEST, .topic = TOPIC_LATENCY,
                               .words = "waiting per request", .noun = "waiting",
                               .claim = {"waits", "longer", "less"}, .after_unit = " of waiting"},
};

const Quantity CPU_COST = {NAMED("cpu_us_per_req", "CPU per request"),
                           OF_LOAD(DECIMALS_TO_SUIT),
                           .unit = UNIT_MICROSECONDS,
                           .per = PER_REQUEST,
                           .topic = TOPIC_CPU,
                           .words = "CPU time per request",
                           .brief = "CPU per request",
                           .noun = "CPU time",
                           .claim = {"costs", "more CPU per request", "less CPU per request"},
                           .program_claim = {"uses", "more CPU time", "less CPU time"},
                           .after_unit = ""};
const Quantity CPU_PER_RUN = {
    NAMED("cpu_s", "CPU per run"),
    OF_LOAD(DECIMALS_TO_SUIT),
    .unit = UNIT_SECONDS,
    .topic = TOPIC_CPU,
    .words = "CPU time per run",
    .brief = "CPU per run",
    .noun = "CPU time",
    .claim = {"costs", "more CPU per run", "less CPU per run"},
    .after_unit = "",
    .caveat = "No file counts requests, so CPU time is per run, and compares only if all runs did "
              "the same work; its gate is " CODE("cpu_s") "."};
const Quantity CORRECTED_CPU_COST = {DETAIL("corrected_cpu_us_per_req"), .unit = UNIT_MICROSECONDS,
                                     .per = PER_REQUEST, .topic = TOPIC_CPU | TOPIC_PROFILE};
const Quantity UNRESOLVED = {DETAIL("unresolved"), .unit = UNIT_PERCENT, .topic = TOPIC_PROFILE,
                             .combination = COMBINE_WORST};

const Quantity ALLOCATED_BYTES = {NAMED("alloc_bytes_per_req", "Allocated per request"),
                                  OF_LOAD(DECIMALS_TO_SUIT),
                                  .unit = UNIT_BYTES,
                                  .per = PER_REQUEST,
                                  .topic = TOPIC_MEMORY,
                                  .words = "memory allocated per request",
                                  .noun = "memory allocated",
                                  .claim = {"allocates", "more memory", "less memory"},
                                  .after_unit = " allocated"};
const Quantity ALLOCATIONS = {NAMED("allocs_per_req", "Allocations per request"),
                              OF_LOAD(DECIMALS_TO_SUIT),
                              .per = PER_REQUEST,
                              .topic = TOPIC_MEMORY,
                              .words = "allocations per request",
                              .noun = "allocations",
                              .claim = {"makes", "more allocations", "fewer allocations"},
                              .after_unit = " allocations"};

const Quantity SIZE_BYTES = {
    NAMED("size_bytes", "Size"), OF_LOAD(DECIMALS_TO_SUIT), .unit = UNIT_BYTES,
    .topic = TOPIC_MEMORY,       .words = "size",           .claim = {"is", "larger", "smaller"}};
const Quantity PLAIN_VALUE = {NAMED("value", "Value"), OF_LOAD(DECIMALS_TO_SUIT),
                              .topic = TOPIC_COUNTERS, .words = "value",
                              .claim = {"has", "higher value", "lower value", .has_article = true}};

Values values_missing(void) {
    Values values;
    for (size_t i = 0; i < VALUE_COUNT; i++)
        values.of[i] = NAN;
    return values;
}

ValueId value_named(Str name) {
    ValueId id = 0;
    while (id < VALUE_COUNT && !str_equal(VALUES[id].name, name))
        id++;
    return id;
}

const Quantity *built_in_quantity(Str name) {
    static const Quantity *const derived[] = {&CPU_COST, &CORRECTED_CPU_COST, &UNRESOLVED};
    for (size_t i = 0; i < COUNT_OF(derived); i++)
        if (str_equal(derived[i]->name, name))
            return derived[i];
    return value_named(name) < VALUE_COUNT ? &VALUES[value_named(name)] : NULL;
}

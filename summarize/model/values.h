// The built-in quantities, and above all those that load generators and CPU accounting give.
#pragma once

#include "summarize/model/quantity.h"

typedef enum {
    VALUE_REQUESTS,
    VALUE_ERRORS,
    VALUE_ERROR_PCT,
    VALUE_DURATION_S,
    VALUE_RPS,
    VALUE_P50_MS,
    VALUE_P90_MS,
    VALUE_P95_MS,
    VALUE_P99_MS,
    VALUE_MAX_MS,
    VALUE_CPU_S,
    VALUE_CPU_CORES,
    VALUE_CPU_PCT_OF_CORE,
    VALUE_CPU_PCT_OF_MACHINE,
    VALUE_CPUS,
    VALUE_RSS_PEAK_BYTES,
    VALUE_RESPONSE_BYTES, // the mean size of a response
    VALUE_WALL_US_PER_REQ,
    VALUE_WAIT_US_PER_REQ, // the part of that in which no thread wanted a CPU
    VALUE_COUNT,
} ValueId;

extern const Quantity VALUES[VALUE_COUNT];

// What is worked out from those and from profiles. Only a comparison has the corrected cost.
extern const Quantity CPU_COST, CORRECTED_CPU_COST, UNRESOLVED;

// What a harness counts. They are not built in, since a `measure` may give the same names.
extern const Quantity ALLOCATED_BYTES, ALLOCATIONS;
// A benchmark's figure that is neither a time nor a rate: a size, or one in any other unit.
extern const Quantity SIZE_BYTES, PLAIN_VALUE;

// Stands in for `cpu_s`, under the same name, where that is the cost since nothing counts requests.
extern const Quantity CPU_PER_RUN;

static inline bool is_cpu_cost(const Quantity *quantity) {
    return quantity == &CPU_COST || quantity == &CPU_PER_RUN;
}

// CPU_PER_RUN if the list has it, else CPU_COST.
static inline const Quantity *cpu_cost_in(Measurements list) {
    const Measurement *time = find_measurement(list, CPU_PER_RUN.name);
    return time && time->quantity == &CPU_PER_RUN ? &CPU_PER_RUN : &CPU_COST;
}

// As it is spelt in rules, JSON and capture.txt.
static inline const char *value_name(ValueId id) {
    return VALUES[id].name.data;
}

// NaN marks a value that is missing.
typedef struct {
    double of[VALUE_COUNT];
} Values;

// Up to this share of a run's requests may fail without that blocking a pass.
#define MOST_FAILED_PCT 1.0

// Failed connections count as errors but not as requests, so the share is capped. NaN if either is.
static inline double failed_pct(double errors, double requests) {
    return 100 * errors / (errors > requests ? errors : requests);
}

Values values_missing(void);
// VALUE_COUNT if no value has that name.
ValueId value_named(Str name);
// NULL if none has that name.
const Quantity *built_in_quantity(Str name);

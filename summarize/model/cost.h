// Costs: the quantities that a profile can break down by function, and the metrics that do so.
#pragma once

#include "summarize/model/profile.h"
#include "summarize/model/quantity.h"

// What a program uses up. A profile's metric explains the quantities of its resource.
typedef enum {
    RESOURCE_OTHER, // such as instructions; only the metric's own total counts it
    RESOURCE_CPU_TIME,
    RESOURCE_ELAPSED_TIME,
    RESOURCE_MEMORY_IN_USE,
    RESOURCE_ALLOCATED_BYTES,
    RESOURCE_ALLOCATIONS,
    // A recording profiles these only to explain a rise. They give neither a total nor the split.
    RESOURCE_SCRIPT_CPU_TIME, // by the functions of Python, JavaScript or Java
    RESOURCE_THREAD_WAITS,
    RESOURCE_TOUCHED_MEMORY,
    RESOURCE_COUNT,
} Resource;

static inline bool only_explains(Resource resource) {
    return resource >= RESOURCE_SCRIPT_CPU_TIME;
}

// The metric, without costs, in which a recording profiles CPU time or one of those three.
Metric recorded_metric(Resource resource);
// NULL unless the name is that of a metric that only explains.
const Metric *explaining_metric(Str name);

// In a profile of waits: the time of the threads that were not waiting, and waits without a stack.
#define RUNNING_FRAME "[running]"
#define UNSAMPLED_WAIT_FRAME "[waiting, not sampled]"

Resource metric_resource(const Metric *metric);
Resource quantity_resource(const Quantity *quantity);

// Profiles of time are compared whatever their metrics are named, and others only by name.
static inline bool is_time(Resource resource) {
    return resource == RESOURCE_CPU_TIME || resource == RESOURCE_ELAPSED_TIME;
}

// What a profile's shares divide up in one run. The quantity says what that is per.
typedef struct {
    const Quantity *quantity; // NULL where shares are all there is
    Str metric;
    double amount; // NaN without a quantity
    bool is_apart; // the amount is the profile's own, and need not agree with the run's figure
} Cost;

// The total of a profile of time says only how long the profiler ran, so its cost is the time
// that the run measured. Any other metric's cost is its own total, per request if possible.
Cost cost_of_metric(Str metric, Resource resource, Measurements measurements);

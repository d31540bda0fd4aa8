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
} Resource;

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
} Cost;

// The total of a profile of time says only how long the profiler ran, so its cost is the time
// that the run measured. Any other metric's cost is its own total, per request if possible.
Cost cost_of_metric(Str metric, Resource resource, Measurements measurements);

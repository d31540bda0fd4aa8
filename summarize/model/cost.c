#include "summarize/model/cost.h"

#include "summarize/model/values.h"

#include <math.h>

// The costs that runs measure apart from their profiles.
static const struct {
    const Quantity *quantity;
    Resource resource;
} COSTS[] = {
    {&CPU_COST, RESOURCE_CPU_TIME},
    {&VALUES[VALUE_WALL_US_PER_REQ], RESOURCE_ELAPSED_TIME},
    {&VALUES[VALUE_RSS_PEAK_BYTES], RESOURCE_MEMORY_IN_USE},
    {&ALLOCATED_BYTES, RESOURCE_ALLOCATED_BYTES},
    {&ALLOCATIONS, RESOURCE_ALLOCATIONS},
};

#define NAMED(text) .name = {text, sizeof(text) - 1}

static const Metric RECORDED_METRICS[RESOURCE_COUNT] = {
    [RESOURCE_CPU_TIME] = {NAMED("cpu"), .unit = UNIT_NANOSECONDS,
                           .traits = METRIC_ON_CPU | METRIC_CPU_CLOCK},
    [RESOURCE_SCRIPT_CPU_TIME] = {NAMED("script_cpu"), .unit = UNIT_NANOSECONDS},
    [RESOURCE_THREAD_WAITS] = {NAMED("thread_waits"), .unit = UNIT_NANOSECONDS,
                               .traits = METRIC_EXACT},
    [RESOURCE_TOUCHED_MEMORY] = {NAMED("touched_memory"), .unit = UNIT_BYTES,
                                 .traits = METRIC_EXACT | METRIC_LEVEL},
};

Metric recorded_metric(Resource resource) {
    return RECORDED_METRICS[resource];
}

const Metric *explaining_metric(Str name) {
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (only_explains(resource) && str_equal(RECORDED_METRICS[resource].name, name))
            return &RECORDED_METRICS[resource];
    return NULL;
}

Resource metric_resource(const Metric *metric) {
    const Metric *explaining = explaining_metric(metric->name);
    if (explaining)
        return (Resource)(explaining - RECORDED_METRICS);
    if (metric->traits & METRIC_ON_CPU)
        return RESOURCE_CPU_TIME;
    if (str_is(metric->name, "wall") || str_is(metric->name, "samples"))
        return RESOURCE_ELAPSED_TIME;
    if (metric->unit == UNIT_BYTES && !(metric->traits & METRIC_MAXIMUM))
        return metric->traits & METRIC_LEVEL ? RESOURCE_MEMORY_IN_USE : RESOURCE_ALLOCATED_BYTES;
    return str_is(metric->name, "alloc_objects") ? RESOURCE_ALLOCATIONS : RESOURCE_OTHER;
}

Resource quantity_resource(const Quantity *quantity) {
    for (size_t i = 0; i < COUNT_OF(COSTS); i++)
        if (quantities_equal(COSTS[i].quantity, quantity))
            return COSTS[i].resource;
    // CPU time per run, utilisation and the corrected cost are other forms of CPU time.
    return quantity->topic & TOPIC_CPU ? RESOURCE_CPU_TIME : RESOURCE_OTHER;
}

Cost cost_of_metric(Str metric, Resource resource, Measurements measurements) {
    const Measurement *found = NULL;
    if (resource == RESOURCE_CPU_TIME || resource == RESOURCE_SCRIPT_CPU_TIME)
        found = find_measurement(measurements, cpu_cost_in(measurements)->name);
    else if (resource == RESOURCE_ELAPSED_TIME)
        found = find_measurement(measurements, VALUES[VALUE_WALL_US_PER_REQ].name);
    EACH (const Measurement, total, measurements)
        if (str_equal(total->quantity->metric, metric) &&
            (!found || total->quantity->per == PER_REQUEST))
            found = total;
    return (Cost){found ? found->quantity : NULL, metric, found ? found->value : NAN};
}

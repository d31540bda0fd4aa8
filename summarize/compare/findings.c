#include "summarize/compare/findings.h"

static const Finding *finding_of(const Comparison *comparison, Resource resource) {
    EACH (const Finding, finding, comparison->findings)
        if (finding->cost->resource == resource)
            return finding;
    return NULL;
}

const Finding *cpu_finding(const Comparison *comparison) {
    const Finding *native = finding_of(comparison, RESOURCE_CPU_TIME),
                  *script = finding_of(comparison, RESOURCE_SCRIPT_CPU_TIME);
    bool is_in_extension = names_edited_code(native) && native->causes.items[0].is_compiled &&
                           !names_edited_code(script);
    return script && !is_in_extension ? script : native;
}

const Finding *finding_on(const Comparison *comparison, const Breakdown *cost) {
    if (cost && (cost->resource == RESOURCE_CPU_TIME || cost->resource == RESOURCE_SCRIPT_CPU_TIME))
        return cpu_finding(comparison);
    EACH (const Finding, finding, comparison->findings)
        if (cost && breakdowns_are_alike(finding->cost, cost))
            return finding;
    return NULL;
}

// Nothing tells a harness's waits apart by benchmark.
static bool is_longer_by_cpu_time(const Comparison *comparison) {
    const QuantityChange *elapsed = change_in(comparison, &VALUES[VALUE_WALL_US_PER_REQ]),
                         *cpu = change_in(comparison, &CPU_COST);
    return comparison->arm->runs.items[0]->harness.exists ||
           (cpu && elapsed && cpu->relative.interval.value >= elapsed->relative.interval.value / 2);
}

Resource resource_behind(const Comparison *comparison, const Quantity *quantity) {
    if (!quantity || !is_measured_untouched(comparison))
        return RESOURCE_OTHER;
    if (quantity == &VALUES[VALUE_RSS_PEAK_BYTES])
        return RESOURCE_TOUCHED_MEMORY;
    if (quantity == &VALUES[VALUE_WALL_US_PER_REQ] && is_longer_by_cpu_time(comparison))
        return RESOURCE_CPU_TIME;
    if (is_elapsed(quantity))
        return RESOURCE_THREAD_WAITS;
    return quantity->topic & TOPIC_CPU ? RESOURCE_CPU_TIME : RESOURCE_OTHER;
}

const Finding *finding_behind(const Comparison *comparison, const Quantity *quantity) {
    Resource resource = resource_behind(comparison, quantity);
    if (resource == RESOURCE_OTHER)
        return NULL;
    return resource == RESOURCE_CPU_TIME ? cpu_finding(comparison)
                                         : finding_of(comparison, resource);
}

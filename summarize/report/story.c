#include "summarize/report/story.h"

static double worsening_pct(const QuantityChange *cost) {
    return (cost->quantity->better == BETTER_HIGHER ? -1 : 1) * cost->relative.interval.value;
}

static const Comparison *leading_comparison(const Analysis *analysis, const GateResult *deciding) {
    if (deciding && deciding->comparison)
        return deciding->comparison;
    const Comparison *leading = NULL;
    for (size_t i = 0; i < analysis->comparisons.len; i++) {
        const Comparison *comparison = analysis->comparisons.items[i];
        if (deciding && analysis->verdict != VERDICT_PASS && comparison->arm != deciding->arm)
            continue;
        if (!leading || (comparison->cost && (!leading->cost || worsening_pct(comparison->cost) >
                                                                    worsening_pct(leading->cost))))
            leading = comparison;
    }
    return leading;
}

Story story_of(Arena *arena, const Analysis *analysis) {
    return (Story){.arena = arena,
                   .analysis = analysis,
                   .deciding = analysis->deciding,
                   .leading = leading_comparison(analysis, analysis->deciding)};
}

bool gates_cost(const GateResult *result) {
    const Comparison *comparison = result->comparison;
    if (!comparison || !comparison->cost || result->gate->form != LIMIT_OF_RATIO)
        return false;
    Str name = result->gate->subject == SUBJECT_TOTAL ? result->gate->metric : result->gate->name;
    return (result->gate->subject == SUBJECT_VALUE || result->gate->subject == SUBJECT_TOTAL) &&
           str_equal(name, public_name(comparison->cost->quantity));
}

// Where the headline's cost has no finding, that of another cost that failed is the next best.
static bool split_failed_too(const Story *story) {
    EACH (const GateResult, result, story->analysis->gates)
        if (result->verdict == VERDICT_FAIL && gates_cost(result) &&
            result->finding == split_finding(story->leading))
            return true;
    return false;
}

bool tells_of_split(const Story *story) {
    const GateResult *deciding = story->deciding;
    const Comparison *leading = story->leading;
    if (!deciding || story->analysis->verdict == VERDICT_PASS)
        return true;
    if (leading && split_finding(leading))
        return deciding->finding ? deciding->finding == split_finding(leading)
                                 : split_failed_too(story);
    const Breakdown *split = deciding->arm ? deciding->arm->split : NULL;
    bool is_of_cpu =
        deciding->grounds.topics & TOPIC_CPU && !is_elapsed(gate_quantity(deciding->gate));
    if (!split)
        return is_of_cpu;
    return str_equal(split->metric, deciding->grounds.metric) ||
           (is_of_cpu && split->traits & METRIC_ON_CPU);
}

const Finding *story_finding(const Story *story) {
    if (!tells_of_split(story))
        return story->deciding->finding;
    return story->leading ? split_finding(story->leading) : NULL;
}

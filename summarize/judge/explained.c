#include "summarize/judge/explained.h"

static bool touches_subject(const Rules *rules, Searcher *searcher, const Gate *gate,
                            const Cause *cause) {
    if (!gate->pattern)
        return cause->bucket != NO_ID && str_equal(bucket_name(rules, cause->bucket), gate->name);
    // Self cost lies where the change is spent, and inclusive cost along its whole path.
    if (cause->spent_in.len && pattern_matches(gate->pattern, searcher, cause->spent_in))
        return true;
    bool is_inclusive =
        gate->subject == SUBJECT_INCLUSIVE || gate->subject == SUBJECT_MAX_INCLUSIVE;
    EACH (const Str, name, cause->path)
        if ((is_inclusive || name == LAST(cause->path)) &&
            pattern_matches(gate->pattern, searcher, *name))
            return true;
    return false;
}

const Finding *finding_for_gate(const Rules *rules, Searcher *searcher, const GateResult *result,
                                const Comparison *comparison) {
    const Gate *gate = result->gate;
    const Finding *finding = NULL;
    for (size_t i = 0; comparison && !finding && i < result->arm->runs.len; i++)
        finding = finding_on(
            comparison, result->arm->runs.items[i]->readings[gate - rules->gates.items].breakdown);
    if (!finding && comparison)
        return finding_behind(comparison, gate_quantity(gate));
    if (!finding || gate->subject == SUBJECT_VALUE || gate->subject == SUBJECT_TOTAL)
        return finding;
    return finding->causes.len && touches_subject(rules, searcher, gate, finding->causes.items)
               ? finding
               : NULL;
}

#include "summarize/judge/decide.h"

#include <math.h>

const char *const VERDICT_NAMES[VERDICT_COUNT] = {"none", "pass", "inconclusive", "no_data",
                                                  "fail"};

int verdict_status(Verdict verdict, bool is_strict) {
    if (verdict == VERDICT_FAIL)
        return 1;
    return verdict == VERDICT_NO_DATA || (verdict == VERDICT_INCONCLUSIVE && is_strict) ? 3 : 0;
}

bool is_within(Limit limit, double value) {
    // Arithmetic must not push a value that equals its limit over it.
    if (fabs(value - limit.value) <= 1e-9 * fmax(fabs(limit.value), 1e-3))
        return limit.relation != BELOW && limit.relation != ABOVE;
    return limit.relation != EQUAL && (value < limit.value) == is_ceiling(limit);
}

bool is_tolerance(Limit limit) {
    return limit.is_change && (is_ceiling(limit) ? limit.value >= 0 : limit.value <= 0);
}

Verdict decide(Limit limit, Interval interval) {
    if (isnan(interval.value))
        return VERDICT_INCONCLUSIVE;
    if (is_within(limit, interval.low) && is_within(limit, interval.high))
        return VERDICT_PASS;
    double best = is_ceiling(limit) ? interval.low : interval.high;
    if (limit.is_guard)
        return is_within(limit, best) ? VERDICT_PASS : VERDICT_FAIL;
    if (!is_tolerance(limit))
        return is_within(limit, best) ? VERDICT_INCONCLUSIVE : VERDICT_FAIL;
    bool is_real = interval.low == interval.high || (is_ceiling(limit) ? best > 0 : best < 0);
    return is_real && !is_within(limit, interval.value) ? VERDICT_FAIL : VERDICT_INCONCLUSIVE;
}

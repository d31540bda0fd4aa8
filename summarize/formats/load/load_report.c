#include "summarize/formats/load/load_report.h"

bool is_success(double status) {
    return status >= 200 && status < 400;
}

bool read_statuses(Reader *reader, const cJSON *report, const char *key, double duration_s) {
    const cJSON *statuses = json_tree_member(report, key), *status;
    double *of = reader->input->values.of;
    of[VALUE_REQUESTS] = of[VALUE_ERRORS] = cJSON_IsObject(statuses) ? 0 : NAN;
    cJSON_ArrayForEach(status, statuses) {
        double code = leading_number(str(status->string)), count = cJSON_GetNumberValue(status);
        of[VALUE_REQUESTS] += code == 0 ? 0 : count;
        of[VALUE_ERRORS] += is_success(code) ? 0 : count;
    }
    if (duration_s > 0) {
        of[VALUE_DURATION_S] = duration_s;
        of[VALUE_RPS] = of[VALUE_REQUESTS] / duration_s;
    }
    return !isnan(of[VALUE_REQUESTS] + of[VALUE_ERRORS]) ||
           FILE_FAIL(reader, "the %s report has no counts at %s", reader->input->kind->name, key);
}

void drop_latencies_without_responses(Values *values) {
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        if (VALUES[id].topic == TOPIC_LATENCY && values->of[VALUE_REQUESTS] == 0)
            values->of[id] = NAN;
}

void round_latencies(Reader *reader, const Values *values, Precisions *precisions,
                     LatencyRounding *rounding_of) {
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        if (VALUES[id].topic == TOPIC_LATENCY && !isnan(values->of[id]))
            precision_of(reader->arena, precisions, VALUES[id].name)->rounding =
                rounding_of(values->of[id]);
}

// wrk goes over to the next unit at 85% of it.
Rounding to_two_decimals(double latency_ms) {
    if (latency_ms < 0.85)
        return to_nearest(0.001);
    return to_nearest(latency_ms < 850 ? 0.01 : 10);
}

void doubt_failed_checks(Reader *reader, double failed, double checks, const char *what) {
    if (failed > 0)
        READER_DOUBT(reader,
                     failed_pct(failed, checks) <= MOST_FAILED_PCT ? DOUBT_ERRORS
                                                                   : DOUBT_FAILED_CHECKS,
                     "%.0f %s, which errors does not count", failed, what)
            ->advice = S("a wrong answer seldom costs what a right one does");
}

// A percentile is in doubt once half of the responses that should lie beyond it are left out.
void doubt_timeouts(Reader *reader, const char *tool, double timeouts) {
    static const struct {
        ValueId id;
        double share_beyond;
    } latencies[] = {{VALUE_P50_MS, 0.5},
                     {VALUE_P90_MS, 0.1},
                     {VALUE_P95_MS, 0.05},
                     {VALUE_P99_MS, 0.01},
                     {VALUE_MAX_MS, 0}};
    if (!(timeouts > 0))
        return;
    double requests = fmax(reader->input->values.of[VALUE_REQUESTS], timeouts);
    Doubt *doubt = READER_DOUBT(reader, DOUBT_HIDDEN_LATENCY,
                                "%.0f of %.0f responses timed out, and %s leaves those out of its "
                                "latencies",
                                timeouts, requests, tool);
    doubt->advice = S("raise its timeout");
    for (size_t i = 0; i < COUNT_OF(latencies); i++)
        if (timeouts > requests * latencies[i].share_beyond / 2)
            reader_doubt_touches(reader, doubt, latencies[i].id);
}

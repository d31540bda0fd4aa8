// k6's summary: from --summary-export, from handleSummary, or in its machine-readable layout.
#include "summarize/formats/reading.h"

// The machine-readable layout lists its metrics; the others key them by name. All but
// --summary-export put a metric's figures one level further down.
static double figure_of(const cJSON *holder, const char *metric, const char *figure) {
    const cJSON *metrics = json_tree_member(holder, "metrics");
    const cJSON *found = json_tree_member(metrics, metric), *item;
    cJSON_ArrayForEach(item, metrics) {
        if (str_is(json_tree_string(item, "name"), metric))
            found = item;
    }
    const cJSON *nested = json_tree_member(found, "values");
    return json_tree_number(nested ? nested : found, figure);
}

static void read_values(Values *values, const cJSON *results, double duration_s) {
    static const struct {
        ValueId id;
        const char *metric, *figure;
    } places[] = {
        {VALUE_REQUESTS, "http_reqs", "count"},       {VALUE_RPS, "http_reqs", "rate"},
        {VALUE_ERRORS, "http_req_failed", "passes"}, // the check "did it fail?" passed
        {VALUE_ERRORS, "http_req_failed", "matches"}, {VALUE_P50_MS, "http_req_duration", "med"},
        {VALUE_P50_MS, "http_req_duration", "p(50)"}, {VALUE_P90_MS, "http_req_duration", "p(90)"},
        {VALUE_P90_MS, "http_req_duration", "p90"},   {VALUE_P95_MS, "http_req_duration", "p(95)"},
        {VALUE_P95_MS, "http_req_duration", "p95"},   {VALUE_P99_MS, "http_req_duration", "p(99)"},
        {VALUE_P99_MS, "http_req_duration", "p99"},   {VALUE_MAX_MS, "http_req_duration", "max"},
    };
    double *of = values->of;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (isnan(of[places[i].id]))
            of[places[i].id] = figure_of(results, places[i].metric, places[i].figure);
    if (of[VALUE_RPS] > 0) {
        of[VALUE_DURATION_S] = of[VALUE_REQUESTS] / of[VALUE_RPS];
    } else if (duration_s > 0) {
        of[VALUE_DURATION_S] = duration_s;
        of[VALUE_RPS] = of[VALUE_REQUESTS] / duration_s;
    }
    set_response_bytes(values, figure_of(results, "data_received", "count"));
}

static double count_failed_checks(const cJSON *results) {
    const cJSON *checks = json_tree_member(results, "checks"), *check;
    const cJSON *list = json_tree_member(checks, "results");
    double listed = 0;
    cJSON_ArrayForEach(check, list) {
        listed += json_tree_number(check, "fails");
    }
    // Each layout has only some of these, and fmax passes over the others.
    return fmax(listed, fmax(figure_of(results, "checks", "fails"),
                             figure_of(checks, "checks_failed", "matches")));
}

static void raise_doubts(Reader *reader, const cJSON *results) {
    double dropped = figure_of(results, "dropped_iterations", "count");
    if (dropped > 0)
        READER_DOUBT(reader, DOUBT_DROPPED_ITERATIONS,
                     "k6 dropped %.0f of its iterations, so the load was lighter than planned, and "
                     "those have no latency",
                     dropped);
    double failed_checks = count_failed_checks(results);
    if (failed_checks > 0)
        READER_DOUBT(reader, DOUBT_FAILED_CHECKS,
                     "%.0f of k6's checks failed, which errors does not count", failed_checks);
}

static bool read_k6(Reader *reader, const cJSON *summary) {
    const cJSON *results = summary;
    if (!json_tree_member(summary, "metrics"))
        results = json_tree_member(summary, "results");
    Values *values = &reader->input->values;
    read_values(values, results, json_tree_number(json_tree_member(summary, "config"), "duration"));
    raise_doubts(reader, results);
    return !isnan(values->of[VALUE_REQUESTS]) ||
           FILE_FAIL(reader, "the k6 summary has no number at metrics.http_reqs.count");
}

const Format K6_FORMAT = {
    .kind = {"k6", ROLE_LOAD, 1, SEVERAL_COMPETE},
    .json_keys = {"root_group", "metrics http_reqs", "results k6_version", "results k6Version"},
    .read_tree = read_k6};

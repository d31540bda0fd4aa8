// k6's summary: from --summary-export, from handleSummary, or in its machine-readable layout.
#include "summarize/formats/load/load_report.h"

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

// A test without HTTP, as of gRPC or a browser, counts only its iterations.
typedef struct {
    const char *mode, *count, *duration;
} Request;

static const Request HTTP = {"HTTP requests", "http_reqs", "http_req_duration"},
                     ITERATION = {"iterations", "iterations", "iteration_duration"};

static void read_values(Values *values, const cJSON *results, Request request, double duration_s) {
    const struct {
        ValueId id;
        const char *metric, *figure;
    } places[] = {
        {VALUE_REQUESTS, request.count, "count"},     {VALUE_RPS, request.count, "rate"},
        {VALUE_ERRORS, "http_req_failed", "passes"}, // the check "did it fail?" passed
        {VALUE_ERRORS, "http_req_failed", "matches"}, {VALUE_P50_MS, request.duration, "med"},
        {VALUE_P50_MS, request.duration, "p(50)"},    {VALUE_P90_MS, request.duration, "p(90)"},
        {VALUE_P90_MS, request.duration, "p90"},      {VALUE_P95_MS, request.duration, "p(95)"},
        {VALUE_P95_MS, request.duration, "p95"},      {VALUE_P99_MS, request.duration, "p(99)"},
        {VALUE_P99_MS, request.duration, "p99"},      {VALUE_MAX_MS, request.duration, "max"},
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

// `outcome` is "passes" or "fails", and `metric` counts the same.
static double count_checks(const cJSON *results, const char *outcome, const char *metric) {
    const cJSON *checks = json_tree_member(results, "checks"), *check;
    const cJSON *list = json_tree_member(checks, "results");
    double listed = 0;
    cJSON_ArrayForEach(check, list) {
        listed += json_tree_number(check, outcome);
    }
    // Each layout has only some of these, and fmax passes over the others.
    return fmax(listed,
                fmax(figure_of(results, "checks", outcome), figure_of(checks, metric, "matches")));
}

static void raise_doubts(Reader *reader, const cJSON *results) {
    double dropped = figure_of(results, "dropped_iterations", "count");
    if (dropped > 0)
        READER_DOUBT(reader, DOUBT_DROPPED_ITERATIONS,
                     "k6 dropped %.0f of its iterations, so the load was lighter than planned, and "
                     "those have no latency",
                     dropped);
    // One check of several may fail for every request.
    double failed = count_checks(results, "fails", "checks_failed"),
           checks = failed + count_checks(results, "passes", "checks_succeeded");
    doubt_failed_checks(reader, failed, fmin(checks, reader->input->values.of[VALUE_REQUESTS]),
                        "of k6's checks failed");
}

static bool read_k6(Reader *reader, const cJSON *summary) {
    const cJSON *results = summary;
    if (!json_tree_member(summary, "metrics"))
        results = json_tree_member(summary, "results");
    Values *values = &reader->input->values;
    Request request = HTTP;
    if (isnan(figure_of(results, HTTP.count, "count"))) {
        request = ITERATION;
        READER_DOUBT(reader, DOUBT_READING,
                     "k6 made no HTTP request, so an iteration counts as one");
    }
    reader_fact(reader, FACT_OF_MODE, str(request.mode));
    read_values(values, results, request,
                json_tree_number(json_tree_member(summary, "config"), "duration"));
    raise_doubts(reader, results);
    return !isnan(values->of[VALUE_REQUESTS]) ||
           FILE_FAIL(reader, "the k6 summary counts neither http_reqs nor iterations");
}

const Format K6_FORMAT = {.kind = {"k6", ROLE_LOAD, 1, SEVERAL_COMPETE},
                          .json_keys = {"root_group", "metrics http_reqs",
                                        "metrics iteration_duration", "results k6_version",
                                        "results k6Version"},
                          .read_tree = read_k6};

// The JSON of oha's --output-format json.
#include "summarize/formats/load/load_report.h"

// Under -z, oha lists the requests that were under way at the end as errors, which they are not.
static double count_failed_attempts(const cJSON *errors, double *timeouts) {
    double count = 0;
    const cJSON *error;
    cJSON_ArrayForEach(error, errors) {
        if (!str_is(str(error->string), "aborted due to deadline"))
            count += cJSON_GetNumberValue(error);
        if (str_is(str(error->string), "timeout"))
            *timeouts += cJSON_GetNumberValue(error);
    }
    return count;
}

static bool read_report(Reader *reader, const cJSON *report) {
    const cJSON *summary = json_tree_member(report, "summary"),
                *percentiles = json_tree_member(report, "latencyPercentiles"), *percentile;
    Values *values = &reader->input->values;
    double timeouts = 0;
    if (!read_statuses(reader, report, "statusCodeDistribution",
                       json_tree_number(summary, "total")))
        return false;
    values->of[VALUE_ERRORS] +=
        count_failed_attempts(json_tree_member(report, "errorDistribution"), &timeouts);
    cJSON_ArrayForEach(percentile, percentiles) {
        set_percentile(values, leading_number(str_from(str(percentile->string), 1)),
                       cJSON_GetNumberValue(percentile) * 1000);
    }
    values->of[VALUE_MAX_MS] = json_tree_number(summary, "slowest") * 1000;
    set_response_bytes(values, json_tree_number(summary, "totalData"));
    drop_latencies_without_responses(values);
    doubt_timeouts(reader, "oha", timeouts);
    return true;
}

const Format OHA_FORMAT = {.kind = {"oha", ROLE_LOAD, 1, SEVERAL_COMPETE},
                           .json_keys = {"summary successRate requestsPerSec"},
                           .read_tree = read_report};

// The JSON of `vegeta report -type=json`, whose times are nanoseconds.
#include "summarize/formats/load/load_report.h"

static bool read_report(Reader *reader, const cJSON *report) {
    const cJSON *latencies = json_tree_member(report, "latencies"), *latency;
    Values *values = &reader->input->values;
    // The attack ends with its last request, and then waits for the responses.
    double duration_ns = json_tree_number(report, "duration") + json_tree_number(report, "wait");
    if (!read_statuses(reader, report, "status_codes", duration_ns / 1e9))
        return false;
    cJSON_ArrayForEach(latency, latencies) {
        set_percentile(values, leading_number(str(latency->string)),
                       cJSON_GetNumberValue(latency) / 1e6);
    }
    values->of[VALUE_MAX_MS] = json_tree_number(latencies, "max") / 1e6;
    set_response_bytes(values, json_tree_number(json_tree_member(report, "bytes_in"), "total"));
    drop_latencies_without_responses(values);
    return true;
}

const Format VEGETA_FORMAT = {.kind = {"vegeta", ROLE_LOAD, 1, SEVERAL_COMPETE},
                              .json_keys = {"latencies 50th bytes_in"},
                              .read_tree = read_report};

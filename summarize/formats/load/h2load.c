// h2load's report, and the JSON of its --output-file.
#include "summarize/formats/load/load_report.h"

// The statistics of a request's time that are kept, by their name in both forms.
static const struct {
    const char *name;
    ValueId id;
} LATENCIES[] = {
    {"median", VALUE_P50_MS}, {"p95", VALUE_P95_MS}, {"p99", VALUE_P99_MS}, {"max", VALUE_MAX_MS}};

static void check_warm_up(Reader *reader) {
    const double *of = reader->input->values.of;
    if (of[VALUE_RPS] * of[VALUE_DURATION_S] > of[VALUE_REQUESTS] * 1.02 + 1)
        READER_DOUBT(reader, DOUBT_WINDOW,
                     "the duration includes a warm-up whose requests are not counted")
            ->advice = S("measure CPU after it, or warm up in a separate run");
}

// h2load gives times of zero when no request succeeded.
static void set_latency(Values *values, ValueId id, double seconds) {
    if (values->of[VALUE_REQUESTS] > 0 && seconds > 0)
        values->of[id] = seconds * 1000;
}

static bool sniff(Str head) {
    return str_starts(head, "starting benchmark...") ||
           (str_starts(head, "finished in ") && str_has(first_line(head), " req/s"));
}

// The number before `word` in a list such as "9284 2xx, 0 3xx".
static double listed_count(Str list, const char *word) {
    while (list.len) {
        Str item = take_until(&list, ',');
        if (str_ends(trim(item), word))
            return leading_number(item);
    }
    return NAN;
}

static void read_latencies(Values *values, Str titles, Str cells) {
    for (Str title; (title = take_word(&titles)).len;) {
        double seconds = seconds_of(take_word(&cells));
        for (size_t i = 0; i < COUNT_OF(LATENCIES); i++)
            if (str_is(title, LATENCIES[i].name))
                set_latency(values, LATENCIES[i].id, seconds);
    }
}

// `titles` holds the heading of the table of times, whose columns vary with the version.
static void read_line(Reader *reader, Str line, Str *titles) {
    Values *values = &reader->input->values;
    Str rest;
    if (take_label(line, "finished in ", &rest)) {
        reader_set_once(reader, VALUE_DURATION_S, seconds_of(take_until(&rest, ',')));
        reader_set_once(reader, VALUE_RPS, leading_number(rest));
    } else if (take_label(line, "requests:", &rest)) {
        // "failed" holds both the bad statuses and the requests that got no response.
        reader_set_once(reader, VALUE_ERRORS, listed_count(rest, "failed"));
    } else if (take_label(line, "status codes:", &rest)) {
        reader_set_once(reader, VALUE_REQUESTS,
                        listed_count(rest, "2xx") + listed_count(rest, "3xx") +
                            listed_count(rest, "4xx") + listed_count(rest, "5xx"));
    } else if (take_label(line, "traffic:", &rest) && cut(rest, "(", NULL, &rest)) {
        set_response_bytes(values, leading_number(rest));
    } else if (take_label(line, "min ", &rest)) {
        *titles = str_copy(&reader->scratch, line);
    } else if (take_label(line, "time for request:", &rest) ||
               (take_label(line, "request ", &rest) && take_prefix(&rest, ":"))) {
        read_latencies(values, *titles, rest);
    }
}

static bool read_h2load(Reader *reader) {
    Str titles = S("min max");
    for (Str line; stream_line(reader->stream, &line);)
        if (str_ends(line, "%") || !reader_line_is_cut(reader))
            read_line(reader, line, &titles);
    round_latencies(reader, &reader->input->values, &reader->input->precisions, to_two_decimals);
    check_warm_up(reader);
    return reader_require(reader, VALUE_REQUESTS, "its status codes") &&
           reader_require(reader, VALUE_RPS, "its request rate");
}

static bool sniff_json(Str head) {
    return is_json_object(head) && has_json_keys(head, "generator measurements") &&
           str_has(head, "\"h2load ");
}

static bool read_json(Reader *reader, const cJSON *document) {
    const cJSON *measured = json_tree_member(document, "measurements");
    const cJSON *statuses = json_tree_member(measured, "status_codes");
    const cJSON *times = json_tree_member(json_tree_member(measured, "performance"), "request");
    Values *values = &reader->input->values;
    values->of[VALUE_REQUESTS] =
        json_tree_number(statuses, "2xx") + json_tree_number(statuses, "3xx") +
        json_tree_number(statuses, "4xx") + json_tree_number(statuses, "5xx");
    values->of[VALUE_ERRORS] = json_tree_number(json_tree_member(measured, "requests"), "failed");
    values->of[VALUE_DURATION_S] = json_tree_number(measured, "duration");
    values->of[VALUE_RPS] = json_tree_number(measured, "request_per_second");
    set_response_bytes(values, json_tree_number(json_tree_member(measured, "traffic"), "total"));
    for (size_t i = 0; i < COUNT_OF(LATENCIES); i++)
        set_latency(values, LATENCIES[i].id, json_tree_number(times, LATENCIES[i].name));
    check_warm_up(reader);
    return !isnan(values->of[VALUE_REQUESTS]) ||
           FILE_FAIL(reader, "the h2load results have no numbers at measurements.status_codes");
}

const Format H2LOAD_JSON_FORMAT = {.kind = {"h2load-json", ROLE_LOAD, 2, SEVERAL_COMPETE},
                                   .sniff = sniff_json,
                                   .read_tree = read_json};
const Format H2LOAD_FORMAT = {
    .kind = {"h2load", ROLE_LOAD, 1, SEVERAL_COMPETE}, .sniff = sniff, .read = read_h2load};

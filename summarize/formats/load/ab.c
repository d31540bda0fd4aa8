// The report of ApacheBench.
#include "summarize/formats/load/load_report.h"

typedef struct {
    double errors, other_lengths;
} Failures;

// "(Connect: 0, Receive: 0, Length: 351, Exceptions: 0)". A response of another length is no error
// in itself, and where it is one it is counted again under Non-2xx.
static void count_failures(Failures *failures, Str list) {
    while (list.len) {
        Str item = take_until(&list, ','), kind = take_until(&item, ':');
        *(str_has(kind, "Length") ? &failures->other_lengths : &failures->errors) +=
            leading_number(item);
    }
}

static void read_line(Reader *reader, Str line, Failures *failures) {
    Values *values = &reader->input->values;
    Str rest = line, level = take_word(&rest);
    if (take_label(line, "Complete requests:", &rest))
        reader_set_once(reader, VALUE_REQUESTS, leading_number(rest));
    else if (take_label(line, "Time taken for tests:", &rest))
        reader_set_once(reader, VALUE_DURATION_S, seconds_of(rest));
    else if (take_label(line, "Requests per second:", &rest))
        reader_set_once(reader, VALUE_RPS, leading_number(rest));
    else if (take_label(line, "Total transferred:", &rest))
        set_response_bytes(values, leading_number(rest));
    else if (take_label(line, "Non-2xx responses:", &rest) ||
             take_label(line, "Write errors:", &rest))
        failures->errors += leading_number(rest);
    else if (str_starts(trim_start(line), "(Connect:"))
        count_failures(failures, line);
    else if (take_label(line, "Concurrency Level:", &rest))
        reader_fact(reader, "load", format(&reader->scratch, "%.*s connections", ARG(rest)));
    else if (str_is(level, "100%") && cut(line, "%", NULL, &rest))
        values->of[VALUE_MAX_MS] = leading_number(rest);
    else if (str_last(level) == '%' && cut(line, "%", NULL, &rest))
        set_percentile(values, leading_number(level), leading_number(rest));
}

static Rounding to_milliseconds(double latency_ms) {
    (void)latency_ms;
    return to_nearest(1);
}

static bool read_ab(Reader *reader) {
    Failures failures = {0};
    for (Str line; stream_line(reader->stream, &line);)
        if (str_ends(line, "(longest request)") || !reader_line_is_cut(reader))
            read_line(reader, line, &failures);
    reader->input->values.of[VALUE_ERRORS] = failures.errors;
    round_latencies(reader, &reader->input->values, &reader->input->precisions, to_milliseconds);
    if (failures.other_lengths > failures.errors)
        READER_DOUBT(reader, DOUBT_ERRORS, "%.0f responses differ in length from the first",
                     failures.other_lengths)
            ->advice =
            S("they do not count as errors, but ab reports a dropped connection in this way too");
    return reader_require(reader, VALUE_REQUESTS, "its request count") &&
           reader_require(reader, VALUE_RPS, "its requests per second");
}

const Format AB_FORMAT = {.kind = {"ab", ROLE_LOAD, 1, SEVERAL_COMPETE},
                          .openings = {"This is ApacheBench"},
                          .read = read_ab};

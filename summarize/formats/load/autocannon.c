// autocannon's tables, and the JSON of its --json.
#include "summarize/formats/load/load_report.h"

#define BAR "│"

// What both forms give besides values.
typedef struct {
    double per_sample, sample_s; // the rate is stated as responses in each sample
    double samples;
    bool was_timed; // else it may have ended anywhere within its last sample
    double timeouts, mismatches;
    double bytes;
} Totals;

static Rounding down_to_milliseconds(double latency_ms) {
    (void)latency_ms;
    return (Rounding){.above = 1};
}

static void settle(Reader *reader, const Totals *totals) {
    Values *values = &reader->input->values;
    values->of[VALUE_RPS] = totals->per_sample / (totals->sample_s > 0 ? totals->sample_s : 1);
    set_response_bytes(values, totals->bytes);
    if (!totals->was_timed && totals->samples >= 1)
        reader_rounding(reader, VALUE_RPS,
                        (Rounding){.above = totals->samples > 1
                                                ? values->of[VALUE_RPS] / (totals->samples - 1)
                                                : INFINITY});
    drop_latencies_without_responses(values);
    round_latencies(reader, values, &reader->input->precisions, down_to_milliseconds);
    doubt_timeouts(reader, "autocannon", totals->timeouts);
    doubt_failed_checks(reader, totals->mismatches, values->of[VALUE_REQUESTS],
                        "responses did not have the expected body");
}

static bool read_json(Reader *reader, const cJSON *result) {
    const cJSON *requests = json_tree_member(result, "requests"),
                *latency = json_tree_member(result, "latency");
    double *of = reader->input->values.of;
    of[VALUE_REQUESTS] = json_tree_number(requests, "total");
    of[VALUE_ERRORS] = json_tree_number(result, "errors") + json_tree_number(result, "non2xx") -
                       json_tree_number(result, "3xx");
    of[VALUE_DURATION_S] = json_tree_number(result, "duration");
    of[VALUE_P50_MS] = json_tree_number(latency, "p50");
    of[VALUE_P90_MS] = json_tree_number(latency, "p90");
    of[VALUE_P99_MS] = json_tree_number(latency, "p99");
    of[VALUE_MAX_MS] = json_tree_number(latency, "max");
    double connections = json_tree_number(result, "connections");
    if (connections > 0)
        reader_fact(reader, "load", format(&reader->scratch, "%.0f connections", connections));
    // A load that its clock ends has requests under way.
    double unanswered = json_tree_number(requests, "sent") - of[VALUE_REQUESTS] -
                        json_tree_number(result, "errors");
    settle(reader,
           &(Totals){.samples = json_tree_number(result, "samples"),
                     .was_timed = unanswered > 0,
                     .per_sample = json_tree_number(requests, "average"),
                     .sample_s = json_tree_number(result, "sampleInt") / 1000,
                     .timeouts = json_tree_number(result, "timeouts"),
                     .mismatches = json_tree_number(result, "mismatches"),
                     .bytes = json_tree_number(json_tree_member(result, "throughput"), "total")});
    return !isnan(of[VALUE_REQUESTS]) ||
           FILE_FAIL(reader, "the autocannon result has no number at requests.total");
}

// From 1,000 up, a count is printed in whole thousands: "2k".
typedef struct {
    double value;
    double rounding; // how far the true count may be from it
} Count;

typedef struct {
    Totals totals;
    Str headings; // of the table being read, without the first
    Str table;    // its first heading
    double workers;
    Count sent, failures;
    double ok, not_ok; // 2xx and other responses; NaN if all were 2xx
    double redirects;  // NaN without the table of codes
} Report;

// The first line is wrk's too, but wrk's second begins with its threads.
static bool sniff_text(Str head) {
    Str first = take_until(&head, '\n'), second = first_line(head);
    if (str_starts(first, "┌"))
        return str_starts(second, BAR " Stat ") && str_has(second, BAR " 97.5% ");
    return str_starts(first, "Running ") &&
           (str_has(first, " test @ ") || str_has(first, " warmup @ ")) &&
           is_digit(str_first(take_word(&second))) && str_starts(trim(second), "connection");
}

static Count count_of(Str text) {
    Str word = take_word(&text);
    if (str_last(word) == 'k')
        return (Count){.value = leading_number(word) * 1000, .rounding = 500};
    return (Count){.value = leading_number(word)};
}

// "118 kB", in powers of 1000. NaN if it is no size.
static double bytes_of(Str text) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    double value = leading_number(take_word(&text));
    size_t power = str_index(take_word(&text), units, COUNT_OF(units));
    return power < COUNT_OF(units) ? value * pow(1000, (double)power) : NAN;
}

// A cell follows the user's locale. It has at most two decimals, so three digits are a group.
static double cell_number(Str cell) {
    take_suffix(&cell, " ms");
    return localized_number(cell, false);
}

static Str take_cell(Str *row) {
    Str cell = *row;
    if (!cut(*row, BAR, &cell, row))
        *row = S("");
    return trim(cell);
}

static double cell_under(Str headings, Str row, const char *heading) {
    while (headings.len) {
        Str cell = take_cell(&row);
        if (str_is(take_cell(&headings), heading))
            return cell_number(cell);
    }
    return NAN;
}

static void read_row(Reader *reader, Report *report, Str row) {
    Values *values = &reader->input->values;
    Str label = take_cell(&row);
    if (str_is(label, "Stat") || str_is(label, "Code") || str_is(label, "Percentile")) {
        report->table = str_copy(&reader->scratch, label);
        report->headings = str_copy(&reader->scratch, row);
    } else if (str_is(label, "Latency")) {
        values->of[VALUE_P50_MS] = cell_under(report->headings, row, "50%");
        values->of[VALUE_P99_MS] = cell_under(report->headings, row, "99%");
        values->of[VALUE_MAX_MS] = cell_under(report->headings, row, "Max");
    } else if (str_is(label, "Req/Sec")) {
        report->totals.per_sample = cell_under(report->headings, row, "Avg");
    } else if (str_is(report->table, "Percentile")) {
        set_percentile(values, leading_number(label), cell_number(take_cell(&row)));
    } else if (str_is(report->table, "Code")) {
        report->redirects = fmax(report->redirects, 0);
        if (str_first(label) == '3')
            report->redirects += cell_number(take_cell(&row));
    }
}

static void read_line(Reader *reader, Report *report, Str line) {
    Str before, rest;
    if (take_label(line, BAR, &rest)) {
        read_row(reader, report, rest);
    } else if (take_label(line, "Running ", &rest)) {
        report->totals.was_timed = str_last(take_word(&rest)) == 's';
    } else if (take_label(line, "# of samples:", &rest)) {
        report->totals.samples = leading_number(rest);
    } else if (take_label(line, "Req/Bytes counts sampled every", &rest)) {
        report->totals.sample_s = leading_number(rest);
    } else if (cut(line, " 2xx responses, ", &before, &rest)) {
        report->ok = leading_number(before);
        report->not_ok = leading_number(rest);
    } else if (cut(line, " requests in ", &before, &rest)) {
        report->sent = count_of(before);
        Str duration = take_until(&rest, ',');
        report->totals.bytes = bytes_of(rest);
        reader_set_once(reader, VALUE_DURATION_S, seconds_of(duration));
    } else if (cut(line, " errors (", &before, &rest)) {
        report->failures = count_of(before);
        report->totals.timeouts = count_of(rest).value;
    } else if (str_ends(line, " requests with mismatched body")) {
        report->totals.mismatches = count_of(line).value;
    } else if (str_ends(line, " workers")) {
        report->workers = leading_number(line);
    } else if (is_digit(str_first(line)) && str_has(line, " connection")) {
        reader_fact(reader, "load", line);
    }
}

// The count that is always printed is of requests sent, and is rounded, so it is the last resort.
static double count_responses(const Report *report) {
    const double precision = 1.01; // of the histogram that gives the mean
    if (!isnan(report->ok))
        return report->ok + report->not_ok;
    double sampled = report->totals.per_sample * report->totals.samples;
    double most = (report->sent.value + report->sent.rounding) * precision;
    // Each worker's samples may be counted, though the mean is of their sum.
    if (sampled > most)
        sampled /= report->workers;
    if (sampled <= most)
        return round(sampled);
    if (report->sent.rounding > 0 || report->failures.value > 0)
        return report->totals.per_sample == 0 ? 0 : NAN;
    return report->sent.value;
}

static void count_errors(Reader *reader, const Report *report) {
    double *errors = &reader->input->values.of[VALUE_ERRORS];
    *errors = report->failures.value;
    if (!isnan(report->not_ok))
        *errors += report->not_ok - fmax(report->redirects, 0);
    if (report->not_ok > 0 && isnan(report->redirects))
        READER_DOUBT(reader, DOUBT_READING, "any 3xx responses count as errors")->advice =
            S("autocannon tells them apart with --json or --renderStatusCodes");
    if (report->failures.rounding > 0) {
        Doubt *doubt =
            READER_DOUBT(reader, DOUBT_DAMAGE, "autocannon rounds its errors to thousands");
        doubt->advice = S("use its --json");
        reader_doubt_touches(reader, doubt, VALUE_ERRORS);
        reader_doubt_touches(reader, doubt, VALUE_ERROR_PCT);
    }
}

static bool read_text(Reader *reader) {
    Report report = {.totals = {.per_sample = NAN, .samples = NAN},
                     .workers = 1,
                     .ok = NAN,
                     .not_ok = NAN,
                     .redirects = NAN};
    for (Str line; stream_line(reader->stream, &line);) {
        line = trim(line);
        bool is_whole = str_ends(line, " read") || str_ends(line, " timeouts)");
        if (is_whole || !reader_line_is_cut(reader))
            read_line(reader, &report, line);
    }
    reader->input->values.of[VALUE_REQUESTS] = count_responses(&report);
    count_errors(reader, &report);
    settle(reader, &report.totals);
    return reader_require(reader, VALUE_RPS, "its Req/Sec row") &&
           reader_require(reader, VALUE_DURATION_S, "its request count");
}

const Format AUTOCANNON_JSON_FORMAT = {.kind = {"autocannon-json", ROLE_LOAD, 1, SEVERAL_COMPETE},
                                       .json_keys = {"non2xx latency requests"},
                                       .read_tree = read_json};
const Format AUTOCANNON_FORMAT = {
    .kind = {"autocannon", ROLE_LOAD, 2, SEVERAL_COMPETE}, .sniff = sniff_text, .read = read_text};

// hey's summary, and its CSV of one row for each response.
#include "summarize/formats/csv.h"
#include "summarize/formats/load/load_report.h"

// hey keeps the status and the latency of no more responses than this.
enum { MOST_KEPT = 1000000 };

static Rounding to_four_decimals_of_seconds(double latency_ms) {
    (void)latency_ms;
    return to_nearest(0.1);
}

static bool sniff_summary(Str head) {
    return str_is(trim(take_until(&head, '\n')), "Summary:") &&
           str_starts(trim_start(head), "Total:") && str_has(str_head(head, 200), "Slowest:");
}

typedef enum { IN_FIGURES, IN_STATUSES, IN_ERRORS } Section;

typedef struct {
    Section section;
    double attempts_per_s; // hey's own rate counts failed attempts as well
    double responses, bad_statuses, failed_attempts;
    double body_bytes; // by Content-Length; NaN if no response had one
} Summary;

// "[200] 3721 responses" under the statuses, "[12] Get ...: refused" under the errors.
static void count_responses(Summary *summary, Str line) {
    double bracketed = leading_number(take_until(&line, ']'));
    if (summary->section == IN_ERRORS) {
        summary->failed_attempts += bracketed;
    } else {
        summary->responses += leading_number(line);
        summary->bad_statuses += is_success(bracketed) ? 0 : leading_number(line);
    }
}

// The errors that are listed are then a floor: enough to fail a gate, but never to pass one.
static void note_unkept(Reader *reader) {
    double *errors = &reader->input->values.of[VALUE_ERRORS];
    if (*errors > 0) {
        Doubt *doubt = READER_DOUBT(reader, DOUBT_DAMAGE,
                                    "hey keeps only the first million responses, so there may be "
                                    "more errors than these %.0f, and the latencies are theirs",
                                    *errors);
        reader_doubt_touches(reader, doubt, VALUE_ERRORS);
        reader_doubt_touches(reader, doubt, VALUE_ERROR_PCT);
        return;
    }
    *errors = NAN;
    READER_DOUBT(reader, DOUBT_ERRORS,
                 "hey keeps only the first million responses, so the number of errors is unknown "
                 "and the latencies are theirs");
}

// The rate and the duration, both rounded to four decimals, tell how many attempts there were.
static bool settle_counts(Reader *reader, const Summary *summary) {
    double *of = reader->input->values.of;
    double attempts = summary->attempts_per_s * of[VALUE_DURATION_S];
    double listed = summary->responses + summary->failed_attempts;
    bool lists_all = attempts - listed <= (summary->attempts_per_s + of[VALUE_DURATION_S]) * 6e-5;
    if (!(listed > 0))
        return LINE_FAIL(reader, "the hey report ends without its status codes; did it finish?");
    of[VALUE_REQUESTS] = summary->responses;
    of[VALUE_ERRORS] = summary->bad_statuses + summary->failed_attempts;
    if (!lists_all && summary->responses == MOST_KEPT) {
        of[VALUE_REQUESTS] = round(attempts) - summary->failed_attempts;
        note_unkept(reader);
    } else if (!lists_all) {
        READER_DOUBT(reader, DOUBT_DAMAGE,
                     "the report lists %.0f of about %.0f requests, so it looks cut off", listed,
                     attempts);
    }
    if (of[VALUE_DURATION_S] > 0)
        of[VALUE_RPS] = of[VALUE_REQUESTS] / of[VALUE_DURATION_S];
    set_response_bytes(&reader->input->values, summary->body_bytes);
    return true;
}

static bool read_summary(Reader *reader) {
    Values *values = &reader->input->values;
    Summary summary = {.section = IN_FIGURES, .body_bytes = NAN};
    for (Str line, before, rest; stream_line(reader->stream, &line);) {
        if (take_label(line, "Total:", &rest))
            reader_set_once(reader, VALUE_DURATION_S, seconds_of(rest));
        if (!str_ends(line, "responses") && reader_line_is_cut(reader))
            break;
        if (take_label(line, "Slowest:", &rest) && seconds_of(rest) > 0)
            values->of[VALUE_MAX_MS] = seconds_of(rest) * 1000;
        else if (take_label(line, "Requests/sec:", &rest))
            summary.attempts_per_s = leading_number(rest);
        else if (take_label(line, "Total data:", &rest))
            summary.body_bytes = leading_number(rest);
        else if (summary.section == IN_FIGURES && cut(line, "% in ", &before, &rest))
            set_percentile(values, leading_number(before), seconds_of(rest) * 1000);
        else if (take_label(line, "Status code distribution:", &rest))
            summary.section = IN_STATUSES;
        else if (take_label(line, "Error distribution:", &rest))
            summary.section = IN_ERRORS;
        else if (summary.section != IN_FIGURES && take_label(line, "[", &rest))
            count_responses(&summary, rest);
    }
    round_latencies(reader, &reader->input->values, &reader->input->precisions,
                    to_four_decimals_of_seconds);
    return settle_counts(reader, &summary);
}

static bool sniff_csv(Str head) {
    Str header = first_line(head);
    return has_heading(header, "response-time") && has_heading(header, "status-code");
}

static void set_latencies(Values *values, Doubles times_s) {
    static const size_t levels[] = {50, 90, 95, 99};
    if (times_s.len == 0)
        return;
    SORT(times_s, compare_doubles);
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        set_percentile(values, (double)levels[i],
                       times_s.items[(times_s.len * levels[i] + 99) / 100 - 1] * 1000);
    values->of[VALUE_MAX_MS] = *LAST(times_s) * 1000;
}

// hey's columns keep their width, so a last cell without a line end is whole unless it is shorter.
static void check_ending(Reader *reader, const Sheet *sheet) {
    const GridRow *last = LAST(sheet->rows);
    size_t column = last->width - 1;
    if (sheet->rows.len == 1 ||
        sheet_cell(sheet, last, column).len < sheet_cell(sheet, last - 1, column).len)
        reader_line_is_cut(reader);
}

static bool read_csv(Reader *reader) {
    Error *error = reader->stream->error;
    Sheet *sheet = read_sheet(reader, &reader->scratch);
    if (!sheet)
        return false;
    size_t time = sheet_column(sheet, S("response-time")),
           status = sheet_column(sheet, S("status-code"));
    size_t offset = sheet_column(sheet, S("offset"));
    if (time == NOT_FOUND || status == NOT_FOUND || sheet->rows.len == 0)
        return FILE_FAIL(reader, "expected rows under the columns response-time and status-code");
    Values *values = &reader->input->values;
    values->of[VALUE_ERRORS] = 0;
    Doubles times_s = {0};
    EACH (const GridRow, row, sheet->rows) {
        double time_s, code, offset_s = NAN;
        if (!sheet_check_row(sheet, row, error) ||
            !sheet_number(sheet, row, time, &time_s, error) ||
            !sheet_number(sheet, row, status, &code, error) ||
            (offset != NOT_FOUND && !sheet_number(sheet, row, offset, &offset_s, error)))
            return false;
        if (isnan(time_s + code))
            return FAIL_AT(error, sheet->path, row->line,
                           "the response lacks its time or its status");
        PUSH(&reader->scratch, &times_s, time_s);
        values->of[VALUE_ERRORS] += !is_success(code);
        values->of[VALUE_DURATION_S] = fmax(values->of[VALUE_DURATION_S], offset_s + time_s);
    }
    values->of[VALUE_REQUESTS] = (double)times_s.len;
    if (values->of[VALUE_DURATION_S] > 0)
        values->of[VALUE_RPS] = values->of[VALUE_REQUESTS] / values->of[VALUE_DURATION_S];
    if (times_s.len == MOST_KEPT) {
        values->of[VALUE_REQUESTS] = values->of[VALUE_DURATION_S] = NAN;
        note_unkept(reader);
    }
    READER_DOUBT(reader, DOUBT_READING,
                 "hey's CSV has no row for an attempt that failed without a response, so errors "
                 "counts only bad statuses")
        ->advice = S("hey's summary has both");
    set_latencies(values, times_s);
    round_latencies(reader, &reader->input->values, &reader->input->precisions,
                    to_four_decimals_of_seconds);
    check_ending(reader, sheet);
    return true;
}

const Format HEY_FORMAT = {
    .kind = {"hey", ROLE_LOAD, 1, SEVERAL_COMPETE}, .sniff = sniff_summary, .read = read_summary};
const Format HEY_CSV_FORMAT = {
    .kind = {"hey-csv", ROLE_LOAD, 2, SEVERAL_COMPETE}, .sniff = sniff_csv, .read = read_csv};

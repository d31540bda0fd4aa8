// hey's summary, and its CSV of one row for each response.
#include "summarize/formats/csv.h"

static bool is_success(double status) {
    return status >= 200 && status < 400;
}

static bool sniff_summary(Str head) {
    return str_is(trim(take_until(&head, '\n')), "Summary:") &&
           str_starts(trim_start(head), "Total:") && str_has(str_head(head, 200), "Slowest:");
}

typedef enum { IN_FIGURES, IN_STATUSES, IN_ERRORS } Section;

// "[200] 3721 responses" under the statuses, "[12] Get ...: refused" under the errors.
static void count_responses(Values *values, Section section, Str line) {
    double bracketed = leading_number(take_until(&line, ']'));
    if (section == IN_STATUSES)
        values->of[VALUE_REQUESTS] += leading_number(line);
    if (section == IN_ERRORS || !is_success(bracketed))
        values->of[VALUE_ERRORS] += section == IN_ERRORS ? bracketed : leading_number(line);
}

static bool read_summary(Reader *reader) {
    Values *values = &reader->input->values;
    Section section = IN_FIGURES;
    for (Str line, before, rest; stream_line(reader->stream, &line);) {
        if (take_label(line, "Total:", &rest) &&
            !reader_set_once(reader, VALUE_DURATION_S, seconds_of(rest)))
            return false;
        if (take_label(line, "Slowest:", &rest) && seconds_of(rest) > 0) {
            values->of[VALUE_MAX_MS] = seconds_of(rest) * 1000;
        } else if (section == IN_FIGURES && cut(line, "% in ", &before, &rest)) {
            set_percentile(values, leading_number(before), seconds_of(rest) * 1000);
        } else if (take_label(line, "Status code distribution:", &rest)) {
            section = IN_STATUSES;
            values->of[VALUE_REQUESTS] = values->of[VALUE_ERRORS] = 0;
        } else if (take_label(line, "Error distribution:", &rest)) {
            section = IN_ERRORS;
        } else if (section != IN_FIGURES && take_label(line, "[", &rest)) {
            if (!str_ends(rest, "responses"))
                reader_line_is_cut(reader);
            count_responses(values, section, rest);
        }
    }
    // hey's own rate counts failed attempts as well.
    if (values->of[VALUE_DURATION_S] > 0)
        values->of[VALUE_RPS] = values->of[VALUE_REQUESTS] / values->of[VALUE_DURATION_S];
    if (values->of[VALUE_REQUESTS] + values->of[VALUE_ERRORS] == 0)
        values->of[VALUE_REQUESTS] = NAN;
    return reader_require(reader, VALUE_REQUESTS, "its status codes");
}

static bool sniff_csv(Str head) {
    Str header = first_line(head);
    return has_heading(header, "response-time") && has_heading(header, "status-code");
}

static void set_latencies(Values *values, Doubles times_s) {
    static const size_t levels[] = {50, 90, 99};
    SORT(times_s, compare_doubles);
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        set_percentile(values, (double)levels[i],
                       times_s.items[(times_s.len * levels[i] + 99) / 100 - 1] * 1000);
    values->of[VALUE_MAX_MS] = *LAST(times_s) * 1000;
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
    EACH (const SheetRow, row, sheet->rows) {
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
    set_latencies(values, times_s);
    return true;
}

const Format HEY_FORMAT = {
    .kind = {"hey", ROLE_LOAD, 1, SEVERAL_COMPETE}, .sniff = sniff_summary, .read = read_summary};
const Format HEY_CSV_FORMAT = {
    .kind = {"hey-csv", ROLE_LOAD, 2, SEVERAL_COMPETE}, .sniff = sniff_csv, .read = read_csv};

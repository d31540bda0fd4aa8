// The *_stats.csv of locust's --csv.
#include "summarize/formats/csv.h"
#include "summarize/formats/load/load_report.h"

// The history has columns of much the same names, but begins with a timestamp.
static bool sniff(Str head) {
    Str header = first_line(head);
    take_prefix(&header, "\"");
    return has_heading(str_head(header, strlen("Type")), "Type") &&
           has_heading(header, "Request Count") && has_heading(header, "Failure Count") &&
           has_heading(header, "Requests/s");
}

// An endpoint may be named Aggregated too, but it has a type.
static bool is_total(const Sheet *sheet, const GridRow *row) {
    return !sheet_cell(sheet, row, 0).len && str_is(sheet_cell(sheet, row, 1), "Aggregated");
}

// Its percentiles have two digits from 100 ms up.
static Rounding as_locust_counts(double latency_ms) {
    return to_nearest(latency_ms < 100 ? 1 : fmin(pow(10, floor(log10(latency_ms)) - 1), 1000));
}

static bool read_total(Reader *reader, const Sheet *sheet, const GridRow *row) {
    static const struct {
        const char *heading;
        ValueId id;
    } columns[] = {
        {"Request Count", VALUE_REQUESTS},
        {"Failure Count", VALUE_ERRORS},
        {"Requests/s", VALUE_RPS},
        {"50%", VALUE_P50_MS},
        {"90%", VALUE_P90_MS},
        {"95%", VALUE_P95_MS},
        {"99%", VALUE_P99_MS},
        {"Max Response Time", VALUE_MAX_MS},
        {"Average Content Size", VALUE_RESPONSE_BYTES},
    };
    Error *error = reader->stream->error;
    double *of = reader->input->values.of;
    if (!sheet_check_row(sheet, row, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        size_t column = sheet_column(sheet, str(columns[i].heading));
        if (column != NOT_FOUND && !sheet_number(sheet, row, column, &of[columns[i].id], error))
            return false;
    }
    round_latencies(reader, &reader->input->values, &reader->input->precisions, as_locust_counts);
    reader_rounding(reader, VALUE_MAX_MS, (Rounding){0});
    if (of[VALUE_REQUESTS] == 0)
        of[VALUE_MAX_MS] = of[VALUE_RESPONSE_BYTES] = NAN;
    return !isnan(of[VALUE_REQUESTS]) ||
           FAIL_AT(error, sheet->path, row->line, "the Aggregated row has no Request Count");
}

// The sheet is kept, so that a `source` rule can still take its other rows and columns.
static bool read_locust(Reader *reader) {
    const Sheet *sheet = reader->input->sheet = read_sheet(reader, reader->arena);
    if (!sheet)
        return false;
    const GridRow *total = NULL;
    EACH (const GridRow, row, sheet->rows) {
        if (!is_total(sheet, row))
            continue;
        if (total)
            return FAIL_AT(reader->stream->error, sheet->path, row->line,
                           "a second locust report is in this file; keep one per run");
        total = row;
    }
    if (!total)
        return LINE_FAIL(reader,
                         "the locust report ends without its Aggregated row; did the tool finish?");
    return read_total(reader, sheet, total);
}

const Format LOCUST_FORMAT = {
    .kind = {"locust", ROLE_LOAD, 1, SEVERAL_COMPETE}, .sniff = sniff, .read = read_locust};

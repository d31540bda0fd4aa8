// redis-benchmark's blocks, its lines under -q, and its --csv.
#include "summarize/formats/benchmarks.h"
#include "summarize/formats/csv.h"
#include "summarize/formats/load/load_report.h"

#define SERVER_ERROR "Error from server"
#define RATE " requests per second"

typedef struct {
    Str name;
    Values values;
} Result;

typedef struct {
    VEC(Result) results;
    Str headings;    // of a summary's latencies, while their figures are awaited
    bool is_running; // a test has shown progress, or begun its block, and has no result yet
} Report;

// The columns of a block's summary, and of the CSV.
static const struct {
    const char *heading, *csv_heading;
    ValueId id;
} LATENCIES[] = {{"p50", "p50_latency_ms", VALUE_P50_MS},
                 {"p95", "p95_latency_ms", VALUE_P95_MS},
                 {"p99", "p99_latency_ms", VALUE_P99_MS},
                 {"max", "max_latency_ms", VALUE_MAX_MS}};

// A spreadsheet may have changed the quotes and the separators.
static bool is_csv(Str head) {
    Str header = first_line(head);
    return has_heading(str_head(header, strlen("\"test")), "test") && has_heading(header, "rps") &&
           has_heading(header, "avg_latency_ms");
}

static bool is_progress(Str text) {
    return str_has(text, ": rps=") && str_has(text, " (overall: ");
}

static bool sniff(Str head) {
    Str line = take_until(&head, '\n');
    return is_csv(line) || is_progress(line) || str_has(line, RATE ", p50=") ||
           (str_ends(line, " ======") && str_has(first_line(head), " requests completed in "));
}

static Values *add_result(Reader *reader, Report *report, Str name) {
    PUSH(&reader->scratch, &report->results,
         (Result){.name = str_copy(&reader->scratch, name), .values = values_missing()});
    return &LAST(report->results)->values;
}

static void read_block_line(Reader *reader, Report *report, Str line) {
    double *of = LAST(report->results)->values.of;
    Str before, rest;
    if (report->headings.len) {
        for (Str heading; (heading = take_word(&report->headings)).len;) {
            double latency_ms = leading_number(take_word(&line));
            for (size_t i = 0; i < COUNT_OF(LATENCIES); i++)
                if (str_is(heading, LATENCIES[i].heading))
                    of[LATENCIES[i].id] = latency_ms;
        }
        report->is_running = false;
    } else if (cut(line, " requests completed in ", &before, &rest)) {
        of[VALUE_REQUESTS] = leading_number(before);
        of[VALUE_DURATION_S] = seconds_of(rest);
    } else if (take_label(line, "throughput summary:", &rest)) {
        of[VALUE_RPS] = leading_number(rest);
    } else if (str_starts(line, "avg ")) {
        report->headings = str_copy(&reader->scratch, line);
    } else if (str_ends(line, RATE)) { // before version 6.2, a block ends with this
        of[VALUE_RPS] = leading_number(line);
        report->is_running = false;
    } else if (str_ends(line, " parallel clients")) {
        reader_fact(reader, "load", line);
    }
}

static void read_text(Reader *reader, Report *report, Str text) {
    Str before, name, rest;
    if (str_starts(text, SERVER_ERROR)) {
        STREAM_ERROR(reader->stream, "redis-benchmark stopped at " NAME, ARG(text));
    } else if (is_progress(text)) {
        report->is_running = true;
    } else if (str_starts(text, "====== ") && take_suffix(&text, " ======")) {
        add_result(reader, report, trim(str_from(text, strlen("======"))));
        report->is_running = true;
    } else if (cut_last(text, RATE ", p50=", &before, &rest) &&
               cut_last(before, ": ", &name, &before)) {
        double *of = add_result(reader, report, name)->of;
        of[VALUE_RPS] = leading_number(before);
        of[VALUE_P50_MS] = leading_number(rest);
        report->is_running = !str_ends(rest, " msec");
    } else if (report->results.len && report->is_running) {
        read_block_line(reader, report, text);
    }
}

// Progress is overwritten by way of bare carriage returns, so either kind of line end can come
// within what the stream takes for a line.
static bool read_lines(Reader *reader, Report *report) {
    for (Str line; stream_line(reader->stream, &line);) {
        if (report->headings.len && reader_line_is_cut(reader))
            break;
        while (line.len)
            for (Str part = take_until(&line, '\n'); part.len;)
                read_text(reader, report, trim(take_until(&part, '\r')));
    }
    return !report->is_running ||
           LINE_FAIL(reader, "the redis-benchmark report ends within a test; did the tool finish?");
}

static bool read_column(Reader *reader, const Sheet *sheet, const GridRow *row, const char *heading,
                        double *value) {
    size_t column = sheet_column(sheet, str(heading));
    return column == NOT_FOUND || sheet_number(sheet, row, column, value, reader->stream->error);
}

// The sheet is kept, so that a `source` rule can still take its other columns.
static bool read_rows(Reader *reader, Report *report) {
    Error *error = reader->stream->error;
    const Sheet *sheet = reader->input->sheet = read_sheet(reader, reader->arena);
    if (!sheet)
        return false;
    EACH (const GridRow, row, sheet->rows) {
        Str name = sheet_cell(sheet, row, 0);
        if (str_starts(name, SERVER_ERROR))
            return FAIL_AT(error, sheet->path, row->line, "redis-benchmark stopped at " NAME,
                           ARG(name));
        if (str_equal(name, sheet->headings.items[0]) || sheet_row_is_summary(sheet, row))
            continue;
        double *of = add_result(reader, report, name)->of;
        if (!sheet_check_row(sheet, row, error) ||
            !read_column(reader, sheet, row, "rps", &of[VALUE_RPS]))
            return false;
        for (size_t i = 0; i < COUNT_OF(LATENCIES); i++)
            if (!read_column(reader, sheet, row, LATENCIES[i].csv_heading, &of[LATENCIES[i].id]))
                return false;
    }
    return true;
}

// It gives the top of a histogram's bin, and puts all that is slower than 3 s into the last.
static Rounding as_redis_counts(double latency_ms) {
    const double narrowest_bin_ms = 0.008, last_bin_ms = 2998;
    return (Rounding){fmax(narrowest_bin_ms, latency_ms / 1000),
                      latency_ms >= last_bin_ms ? INFINITY : 0};
}

static bool read_redis_benchmark(Reader *reader) {
    Report report = {0};
    bool has_rows = is_csv(stream_head(reader->stream, &reader->scratch));
    if (!(has_rows ? read_rows(reader, &report) : read_lines(reader, &report)))
        return false;
    if (report.results.len == 0)
        return LINE_FAIL(reader, "the redis-benchmark report has no result; did the tool finish?");
    EACH (Result, result, report.results) {
        double *of = result->values.of;
        if (isnan(of[VALUE_RPS]))
            return FILE_FAIL(reader, "the test " NAME " has no rate", ARG(result->name));
        // The versions that print a median stop at the first error reply; earlier ones go on.
        if (!isnan(of[VALUE_P50_MS]))
            of[VALUE_ERRORS] = of[VALUE_ERROR_PCT] = 0;
    }
    if (report.results.len == 1) {
        reader->input->values = report.results.items[0].values;
        round_latencies(reader, &reader->input->values, &reader->input->precisions,
                        as_redis_counts);
        return true;
    }
    EACH (const Result, result, report.results) {
        Repeat *repeat = add_bare_repeat(reader, (BenchmarkId){.name = result->name});
        repeat->values = result->values;
        round_latencies(reader, &repeat->values, &repeat->precisions, as_redis_counts);
    }
    return finish_benchmarks(reader);
}

const Format REDIS_BENCHMARK_FORMAT = {.kind = {"redis-benchmark", ROLE_LOAD, 1, SEVERAL_COMPETE},
                                       .sniff = sniff,
                                       .read = read_redis_benchmark};

// The report of pgbench, in which a request is a transaction.
#include "summarize/formats/reading.h"

typedef struct {
    double planned; // transactions; NaN unless -t set their number
    double failed, skipped;
    double aborted_clients;
    double connecting_s;
    bool says_aborted, is_rate_limited;
} Pgbench;

// Progress lines can fill the head of a long run. A version alone is no report.
static bool sniff(Str head) {
    if (str_starts(head, "transaction type: "))
        return str_has(str_head(head, 4096), "\nscaling factor: ");
    if (str_starts(head, "pgbench (") || str_starts(head, "starting vacuum..."))
        return str_has(head, "\ntransaction type: ") || str_has(head, " tps, lat ");
    return str_starts(head, "progress: ") && str_has(first_line(head), " tps, lat ");
}

// The figures of each script are indented, and so match nothing here.
static void read_line(Reader *reader, Pgbench *pgbench, Str line) {
    if (take_prefix(&line, "number of transactions actually processed:")) {
        reader_set_once(reader, VALUE_REQUESTS, leading_number(take_until(&line, '/')));
        pgbench->planned = leading_number(line);
    } else if (take_prefix(&line, "duration:")) {
        reader_set_once(reader, VALUE_DURATION_S, seconds_of(line));
    } else if (take_prefix(&line, "tps =")) {
        // Before version 14 there are two; the second is the one that later versions print.
        reader->input->values.of[VALUE_RPS] = leading_number(line);
    } else if (take_prefix(&line, "number of failed transactions:")) {
        pgbench->failed = leading_number(line);
    } else if (take_prefix(&line, "number of transactions skipped:")) {
        pgbench->skipped = leading_number(line);
    } else if (take_prefix(&line, "initial connection time =")) {
        pgbench->connecting_s = seconds_of(line);
    } else if (take_prefix(&line, "number of clients:")) {
        reader_fact(reader, "load", format(&reader->scratch, "%.*s clients", ARG(trim(line))));
    } else if (str_starts(line, "rate limit schedule lag:")) {
        pgbench->is_rate_limited = true;
    } else if (str_has(line, "Run was aborted")) {
        pgbench->says_aborted = true;
    } else if (str_has(line, "client ") && str_has(line, " aborted ")) {
        pgbench->aborted_clients++;
    }
}

// pgbench tells of an abort on stderr. Where that was not kept, a run shows it by falling short of
// its count, or of its duration, which a rate limit alone can also cut.
static bool was_aborted(const Pgbench *pgbench, const double *of) {
    const double least_share = 0.9, slack_s = 0.5;
    double ran_s = of[VALUE_REQUESTS] / of[VALUE_RPS] + pgbench->connecting_s;
    return pgbench->says_aborted || pgbench->aborted_clients > 0 ||
           of[VALUE_REQUESTS] + pgbench->failed + pgbench->skipped < pgbench->planned ||
           (!pgbench->is_rate_limited && ran_s < of[VALUE_DURATION_S] * least_share - slack_s);
}

static bool read_pgbench(Reader *reader) {
    Pgbench pgbench = {.planned = NAN};
    for (Str line; stream_line(reader->stream, &line);) {
        bool is_whole = str_starts(line, "tps =") && str_ends(line, ")");
        if (is_whole || !reader_line_is_cut(reader))
            read_line(reader, &pgbench, line);
    }
    double *of = reader->input->values.of;
    bool is_aborted = was_aborted(&pgbench, of);
    if (is_aborted && isnan(of[VALUE_RPS]))
        return LINE_FAIL(reader, "the pgbench run was aborted before it had a result");
    of[VALUE_REQUESTS] += pgbench.failed;
    of[VALUE_ERRORS] = pgbench.failed;
    if (is_aborted) {
        of[VALUE_ERRORS] += fmax(pgbench.aborted_clients, 1);
        of[VALUE_DURATION_S] = NAN; // it is the planned one
        READER_DOUBT(reader, DOUBT_CRASH, "the run was aborted, so it did not do all its work");
    }
    return reader_require(reader, VALUE_REQUESTS, "its number of transactions") &&
           reader_require(reader, VALUE_RPS, "its tps line");
}

const Format PGBENCH_FORMAT = {
    .kind = {"pgbench", ROLE_LOAD, 1, SEVERAL_COMPETE}, .sniff = sniff, .read = read_pgbench};

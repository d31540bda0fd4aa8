// What `cargo bench` prints: the lines of libtest and of criterion, which one log may mix.
#include "summarize/formats/harness/results.h"

// libtest gives the median of so many samples, and their range. criterion, when it prints such
// lines, gives the deviation of more. Either way, taking that for a deviation errs to the wide
// side.
enum { LIBTEST_SAMPLES = 50 };

typedef struct {
    Reader *reader;
    Results results;
    Str target;   // as a package; empty if cargo's standard error went elsewhere
    Str begun;    // a benchmark that has no result yet
    Str previous; // the line before
    bool is_open; // libtest has begun, and not summed up yet
} Log;

// "benches/json.rs" of "Running benches/json.rs (target/release/deps/json-0b7e41c9)". A crate's own
// tests are all in src/lib.rs, so they go by their program's name. "" for any other line.
static Str running_target(Str line) {
    Str source, program;
    if (!take_label(line, "Running ", &line) || !cut(line, " (", &source, &program) ||
        !str_ends(source, ".rs"))
        return S("");
    program = path_base(program);
    cut_last(program, "-", &program, NULL);
    return str_starts(source, "unittests ") ? program : source;
}

// criterion's "ID time: [low estimate high]"; NaN for any other line, and for a change.
static Figure parse_estimate(Str line, Str *name) {
    Str figures;
    if (!cut_last(line, "time:", name, &figures) || !take_label(figures, "[", &figures) ||
        !take_suffix(&figures, "]"))
        return (Figure){NAN};
    Figure low = take_time_us(&figures), time = take_time_us(&figures),
           high = take_time_us(&figures);
    *name = trim(*name);
    if (isnan(low.value + high.value))
        return (Figure){NAN};
    return time;
}

// libtest's "bench: 1,234.5 ns/iter (+/- 21)", which ends a line.
static bool parse_bench(Str line, Result *result) {
    Str figures, range;
    if (!cut_last(line, "bench:", NULL, &figures) || !cut(figures, "(+/-", &figures, &range) ||
        !cut(range, ")", &range, NULL))
        return false;
    result->figure = printed_figure(take_word(&figures));
    result->figure.spread = spread_of_mean(printed_figure(trim(range)).value, LIBTEST_SAMPLES);
    result->unit = trim(figures);
    return !isnan(result->figure.value);
}

// Of libtest's "test NAME ... OUTCOME".
static bool cut_test(Str line, Str *name, Str *outcome) {
    return take_prefix(&line, "test ") && cut(line, " ...", name, outcome);
}

// "" unless the line says that criterion has begun a benchmark.
static Str warmed_up(Str line) {
    Str name;
    if (take_prefix(&line, "Benchmarking ") && cut_last(line, ": Warming up for ", &name, NULL))
        return name;
    return S("");
}

static bool begins_tests(Str line) {
    return str_starts(line, "running ") && (str_ends(line, " tests") || str_ends(line, " test"));
}

// Newer versions of Rust put the thread's id after its name.
static bool tells_of_death(Str line) {
    return str_starts(line, "error: bench failed") ||
           (str_starts(line, "thread 'main'") &&
            (str_has(line, " panicked") || str_has(line, " has overflowed its stack")));
}

static void add(Log *log, Str name, Result result) {
    result.package = log->target;
    result.name = trim(name);
    PUSH(&log->reader->scratch, &log->results, result);
    log->begun = S("");
}

static void begin(Log *log, Str name) {
    if (log->begun.len)
        add(log, log->begun, (Result){.figure.value = NAN});
    log->begun = name;
}

// What a benchmark prints can push its outcome to a later line.
static bool read_libtest_line(Log *log, Str line) {
    Str name, outcome = line;
    Result result = {0};
    bool is_test = cut_test(line, &name, &outcome);
    if (is_test)
        begin(log, name);
    if (log->begun.len && parse_bench(outcome, &result))
        add(log, log->begun, result);
    else if (str_is(trim(outcome), "FAILED"))
        begin(log, S(""));
    else if (str_is(trim(outcome), "ok") || str_starts(trim(outcome), "ignored"))
        log->begun = S("");
    log->is_open = begins_tests(line) || (log->is_open && !str_starts(line, "test result: "));
    return is_test;
}

static void read_line(Log *log, Str line) {
    Reader *reader = log->reader;
    Str name = S("");
    Figure estimate = parse_estimate(line, &name);
    if (read_libtest_line(log, line))
        return;
    if (!isnan(estimate.value)) {
        add(log, name.len ? name : log->previous, (Result){.figure = estimate, .unit = S("us")});
    } else if (warmed_up(line).len) {
        begin(log, warmed_up(line));
    } else if (running_target(line).len) {
        begin(log, S(""));
        log->target = format(&reader->scratch, "%.*s::", ARG(running_target(line)));
    } else if (tells_of_death(line)) {
        READER_DOUBT(reader, DOUBT_CRASH, "the harness died, so benchmarks may be missing");
    } else if (str_has(line, "time:   [") && !str_has(line, "%")) {
        READER_DOUBT(reader, DOUBT_DAMAGE, "cannot read the time in " NAME,
                     ARG(utf8_shorten(&reader->scratch, trim(line), 80)));
    }
}

static bool read_log(Reader *reader) {
    Log log = {.reader = reader};
    Str text;
    if (!stream_rest_as_lines(reader->stream, &reader->scratch, &text))
        return false;
    while (text.len) {
        Str line = trim_end(take_until(&text, '\n'));
        read_line(&log, line);
        log.previous = line;
    }
    if (log.begun.len || log.is_open)
        READER_DOUBT(reader, DOUBT_DAMAGE, "the report ends within a benchmark");
    begin(&log, S(""));
    bool ends_whole = str_ends(log.previous, ")") || str_ends(log.previous, "]") ||
                      str_starts(log.previous, "test result: ") || tells_of_death(log.previous);
    if (!ends_whole)
        reader_line_is_cut(reader);
    return add_logged_results(reader, log.results);
}

// cargo first lists the crate's tests, of which there can be any number.
static bool precedes_results(Str line) {
    return running_target(line).len || begins_tests(line);
}

// Progress alone is the standard error of a run whose results went elsewhere.
static bool sniff_criterion(Str head) {
    Str name, line = take_until(&head, '\n');
    if (precedes_results(line) || warmed_up(line).len)
        return str_has(head, " time:   [");
    return !isnan(parse_estimate(line, &name).value) ||
           (!isnan(parse_estimate(first_line(head), &name).value) && !name.len);
}

static bool sniff_libtest(Str head) {
    Str name, outcome, line = first_line(head);
    return (precedes_results(line) || cut_test(line, &name, &outcome)) &&
           str_has(head, "bench: ") && str_has(head, " (+/- ");
}

const Format CRITERION_TEXT_FORMAT = {
    .kind = {"criterion-text", ROLE_HARNESS, RANK_OF_CONSOLE, SEVERAL_COMPETE},
    .sniff = sniff_criterion,
    .read = read_log,
    .follows_chatter = true};

const Format LIBTEST_FORMAT = {.kind = {"libtest", ROLE_HARNESS, RANK_OF_CONSOLE, SEVERAL_COMPETE},
                               .sniff = sniff_libtest,
                               .read = read_log,
                               .follows_chatter = true};

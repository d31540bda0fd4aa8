// `go test -bench`: its text, and the events of -json, which carry that text in pieces.
#include "summarize/formats/harness/go_results.h"

typedef struct {
    Reader *reader;
    GoResults results;
    GoConfigs configs;
    Strs labels;      // lines that are configuration if a header follows, and else were printed
    size_t settled;   // how many results are of packages that have ended
    Str package;      // of the others
    Str awaited;      // a benchmark whose own printing has pushed its figures to a later line
    bool is_open;     // a header has come, and no verdict since
    bool has_failure; // a benchmark of this package failed
    bool has_verdict; // of any package
    bool lacks_verdict;
} Log;

// Go takes BenchmarkX and Benchmark_x for benchmarks, but not Benchmarking.
static bool take_benchmark_prefix(Str *word) {
    char next = str_first(str_from(*word, strlen("Benchmark")));
    return !(next >= 'a' && next <= 'z') && take_prefix(word, "Benchmark");
}

// A count of iterations, then pairs of value and unit. They are read from the end, since whatever
// the benchmark printed comes before them.
static bool parse_figures(Str text, bool is_after_name, GoResult *result) {
    *result = (GoResult){.ns.value = NAN, .bytes = NAN, .allocs = NAN};
    bool is_tabbed = str_has(text, "\t"), has_pair = false, is_per_op = false;
    for (;;) {
        double value;
        Str unit = take_last_word(&text), number = take_last_word(&text);
        if (parse_double(unit, &value) || !parse_double(number, &value))
            return is_digit(str_last(unit)) &&
                   (is_per_op || (has_pair && (is_tabbed || (is_after_name && !number.len))));
        result->first_unit = unit;
        has_pair = true;
        is_per_op |= str_ends(unit, "/op");
        if (str_is(unit, "ns/op"))
            result->ns = printed_figure(number);
        else if (str_is(unit, "B/op"))
            result->bytes = value;
        else if (str_is(unit, "allocs/op"))
            result->allocs = value;
    }
}

// Removes the name that begins a result, and gives it; "" if the line begins none. Printing that
// lacks its line end can precede the name.
static Str take_result_name(Str *line) {
    Str name, rest = *line;
    GoResult unused;
    if (is_space(str_first(*line)))
        return S("");
    bool is_of_go_test = cut(*line, "\t", &name, &rest); // other tools take any name
    if (is_of_go_test) {
        name = take_last_word(&name);
        name = str_from(name, str_find(name, S("Benchmark")));
    } else {
        name = take_word(&rest);
        if (!parse_figures(rest, true, &unused))
            return S("");
    }
    Str whole = name;
    if (!(is_of_go_test ? take_benchmark_prefix(&name) : take_prefix(&name, "Benchmark")))
        return S("");
    *line = rest;
    return name.len ? name : whole;
}

static void add_outcome(Log *log, GoOutcome outcome, Str name) {
    PUSH(&log->reader->scratch, &log->results,
         (GoResult){.outcome = outcome,
                    .name = name,
                    .config = config_now(&log->reader->scratch, &log->configs)});
    log->has_failure |= outcome == GO_FAILED;
    log->awaited = S("");
}

static void give_up_awaited(Log *log) {
    if (log->awaited.len)
        add_outcome(log, GO_FAILED, log->awaited);
}

// A benchmark can fail before the header names its package, so results get theirs at its end.
static void end_package(Log *log, Str name) {
    give_up_awaited(log);
    for (; log->settled < log->results.len; log->settled++)
        log->results.items[log->settled].package = log->package.len ? log->package : name;
    log->package = S("");
    log->is_open = log->has_failure = false;
}

// Between a header and its verdict, such a line may be a benchmark's own printing.
static void read_label(Log *log, Str line) {
    Arena *scratch = &log->reader->scratch;
    bool is_header = str_starts(line, "goos:") || str_starts(line, "goarch:") ||
                     str_starts(line, "pkg:") || str_starts(line, "cpu:");
    if (!str_starts(line, "pkg:"))
        PUSH(scratch, &log->labels, line);
    if (log->is_open && !is_header)
        return;
    EACH (const Str, label, log->labels)
        config_read(scratch, &log->configs, *label);
    log->labels.len = 0;
}

static bool read_framing(Log *log, Str line) {
    Str rest = line, word = take_word(&rest), name = take_word(&rest);
    if (is_space(str_first(line)))
        return false;
    if (is_config_line(line) && !log->awaited.len)
        read_label(log, line);
    if (str_is(word, "goos:") || str_is(word, "pkg:")) {
        if (log->package.len) {
            log->lacks_verdict |= log->is_open;
            end_package(log, S(""));
        }
        log->is_open |= str_is(word, "goos:");
        if (str_is(word, "pkg:"))
            log->package = name;
        return true;
    }
    bool is_failure = str_is(word, "FAIL");
    bool is_package_end = (is_failure || str_is(word, "ok")) && str_has(line, "\t") && name.len;
    bool is_verdict = (is_failure || str_is(word, "PASS")) && !name.len;
    if (is_failure && (is_package_end || (is_verdict && log->is_open)) && !log->has_failure)
        READER_DOUBT(log->reader, DOUBT_CRASH, "go test failed, so benchmarks may be missing");
    if (is_verdict || is_package_end) {
        log->is_open = false;
        log->has_verdict = true;
        log->labels.len = 0;
    }
    if (is_package_end)
        end_package(log, name);
    return is_verdict || is_package_end;
}

static bool read_outcome(Log *log, Str line) {
    Str rest;
    bool is_failure = cut(line, "--- FAIL: ", NULL, &rest);
    if (!is_failure && !cut(line, "--- SKIP: ", NULL, &rest))
        return false;
    Str name = take_word(&rest);
    if (take_benchmark_prefix(&name) && name.len)
        add_outcome(log, is_failure ? GO_FAILED : GO_SKIPPED, name);
    return true;
}

static void read_line(Log *log, Str line) {
    if (read_outcome(log, line) || read_framing(log, line))
        return;
    Str name = take_result_name(&line);
    if (name.len) {
        give_up_awaited(log);
        log->awaited = name;
    }
    GoResult result;
    if (!log->awaited.len || !parse_figures(line, name.len > 0, &result))
        return;
    result.name = log->awaited;
    result.config = config_now(&log->reader->scratch, &log->configs);
    log->labels.len = 0;
    PUSH(&log->reader->scratch, &log->results, result);
    log->awaited = S("");
}

static void read_lines(Log *log, Str text) {
    while (text.len)
        read_line(log, take_until(&text, '\n'));
    log->lacks_verdict |= log->is_open;
    if (log->awaited.len)
        READER_DOUBT(log->reader, DOUBT_DAMAGE, "the results end within a benchmark");
    end_package(log, S(""));
}

// Other tools write this format, and filters keep only its results. So a missing verdict tells of
// a cut only where there are others.
static bool finish(Log *log) {
    if (log->lacks_verdict && log->has_verdict)
        READER_DOUBT(log->reader, DOUBT_DAMAGE,
                     "a package's results end without PASS or FAIL, so the file looks cut off");
    return add_go_results(log->reader, log->results, &log->configs);
}

static bool is_whole_result(Str line, GoResult *result) {
    return str_starts(line, "Benchmark") && take_result_name(&line).len &&
           parse_figures(line, true, result);
}

static bool has_result(Str head) {
    GoResult unused;
    while (head.len)
        if (is_whole_result(take_until(&head, '\n'), &unused))
            return true;
    return false;
}

// The configuration may come before the header. benchstat's tables have a header too.
static bool sniff_text(Str head) {
    enum { MOST_LINES_OF_CONFIGURATION = 40 };
    Str line = first_line(head);
    GoResult result;
    if (str_starts(line, "--- FAIL: Benchmark"))
        return true;
    if (str_starts(line, "pkg: ") || str_starts(line, "FAIL\t"))
        return has_result(head);
    bool is_declared = false;
    for (size_t i = 0; i < MOST_LINES_OF_CONFIGURATION; i++) {
        line = take_until(&head, '\n');
        if (str_starts(line, "goos: "))
            return !str_has(str_head(head, 1000), "│");
        is_declared |= str_starts(line, "Unit ");
        if (!str_starts(line, "Unit ") && !is_config_line(line) && (line.len || i == 0))
            break;
    }
    return is_whole_result(line, &result) && (is_declared || has_known_unit(&result));
}

static bool read_text(Reader *reader) {
    Log log = {.reader = reader};
    Str text, last;
    if (!stream_rest_as_lines(reader->stream, &reader->scratch, &text))
        return false;
    if (!cut_last(trim_end(text), "\n", NULL, &last))
        last = trim_end(text);
    if (str_starts(last, "Bench") && !str_ends(last, "/op") && !str_ends(last, "/s"))
        reader_line_is_cut(reader);
    read_lines(&log, text);
    return finish(&log);
}

static bool sniff_events(Str head) {
    Str line = first_line(head);
    return is_json_object(line) && has_json_keys(line, "Action") &&
           (has_json_keys(line, "Package") || has_json_keys(line, "ImportPath")) &&
           (str_has(head, "\"goos: ") || str_has(head, "\"Benchmark"));
}

// The events of several packages can be interleaved.
static bool read_events(Reader *reader) {
    Arena *scratch = &reader->scratch;
    Stream *stream = reader->stream;
    Interner packages = {0};
    VEC(Text) outputs = {0};
    for (Str line; stream_line(stream, &line);) {
        if (str_first(line) != '{') // the compiler's messages
            continue;
        cJSON *event = json_tree_parse(line, stream->path, stream->line, stream->error);
        if (!event)
            return false;
        uint32_t id = intern(scratch, &packages, json_tree_string(event, "Package"));
        EXTEND(scratch, &outputs, (size_t)id + 1, (Text){.arena = scratch});
        text_add(&outputs.items[id], json_tree_string(event, "Output"));
        cJSON_Delete(event);
    }
    Log log = {.reader = reader, .has_verdict = true}; // only `go test` writes events
    EACH (const Text, output, outputs)
        read_lines(&log, text_str(output));
    return finish(&log);
}

const Format GO_BENCH_FORMAT = {
    .kind = {"go-bench", ROLE_HARNESS, RANK_OF_CONSOLE, SEVERAL_COMPETE},
    .sniff = sniff_text,
    .read = read_text,
    .follows_chatter = true};

const Format GO_BENCH_JSON_FORMAT = {
    .kind = {"go-bench-json", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
    .sniff = sniff_events,
    .read = read_events,
    .follows_chatter = true};

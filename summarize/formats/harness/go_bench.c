// `go test -bench`: its text, and the events of -json, which carry that text in pieces.
#include "summarize/formats/harness/repeats.h"

typedef enum { RESULT_MEASURED, RESULT_FAILED, RESULT_SKIPPED } Outcome;

typedef struct {
    Outcome outcome;
    Str package, name; // the name is without "Benchmark"
    double ns, bytes, allocs;
} Result;

typedef struct {
    Reader *reader;
    VEC(Result) results;
    size_t settled;   // how many results are of packages that have ended
    Str package;      // of the others
    Str awaited;      // a benchmark whose own printing has pushed its figures to a later line
    bool is_open;     // a header has come, and no verdict since
    bool has_failure; // a benchmark of this package failed
} Log;

// Go takes BenchmarkX and Benchmark_x for benchmarks, but not Benchmarking.
static bool take_benchmark_prefix(Str *word) {
    char next = str_first(str_from(*word, strlen("Benchmark")));
    return !(next >= 'a' && next <= 'z') && take_prefix(word, "Benchmark");
}

// A count of iterations, then pairs of value and unit. They are read from the end, since whatever
// the benchmark printed comes before them.
static bool parse_figures(Str text, Result *result) {
    *result = (Result){.ns = NAN, .bytes = NAN, .allocs = NAN};
    bool is_tabbed = str_has(text, "\t"), has_pair = false, is_per_op = false;
    for (;;) {
        double value;
        Str unit = take_last_word(&text);
        if (parse_double(unit, &value) || !parse_double(take_last_word(&text), &value))
            return is_digit(str_last(unit)) && (is_per_op || (has_pair && is_tabbed));
        has_pair = true;
        is_per_op |= str_ends(unit, "/op");
        if (str_is(unit, "ns/op"))
            result->ns = value;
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
    Result unused;
    if (is_space(str_first(*line)))
        return S("");
    if (cut(*line, "\t", &name, &rest)) {
        name = take_last_word(&name);
        name = str_from(name, str_find(name, S("Benchmark")));
    } else {
        name = take_word(&rest);
        if (!parse_figures(rest, &unused))
            return S("");
    }
    Str whole = name;
    if (!take_benchmark_prefix(&name))
        return S("");
    *line = rest;
    return name.len ? name : whole;
}

static void add_outcome(Log *log, Outcome outcome, Str name) {
    PUSH(&log->reader->scratch, &log->results, (Result){.outcome = outcome, .name = name});
    log->has_failure |= outcome == RESULT_FAILED;
    log->awaited = S("");
}

static void give_up_awaited(Log *log) {
    if (log->awaited.len)
        add_outcome(log, RESULT_FAILED, log->awaited);
}

// A benchmark can fail before the header names its package, so results get theirs at its end.
static void end_package(Log *log, Str name) {
    give_up_awaited(log);
    for (; log->settled < log->results.len; log->settled++)
        log->results.items[log->settled].package = log->package.len ? log->package : name;
    log->package = S("");
    log->is_open = log->has_failure = false;
}

static void doubt_unfinished(Log *log) {
    if (log->is_open)
        READER_DOUBT(log->reader, DOUBT_DAMAGE,
                     "the results end without PASS or FAIL, so the file looks cut off");
}

static bool read_framing(Log *log, Str line) {
    Str rest = line, word = take_word(&rest), name = take_word(&rest);
    if (is_space(str_first(line)))
        return false;
    if (str_is(word, "goos:") || str_is(word, "pkg:")) {
        if (log->package.len) {
            doubt_unfinished(log);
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
    if (is_verdict)
        log->is_open = false;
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
        add_outcome(log, is_failure ? RESULT_FAILED : RESULT_SKIPPED, name);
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
    Result result;
    if (!log->awaited.len || !parse_figures(line, &result))
        return;
    result.name = log->awaited;
    PUSH(&log->reader->scratch, &log->results, result);
    log->awaited = S("");
}

// The "-8" that tells of GOMAXPROCS, if every result has the same; else "".
static Str shared_suffix(const Log *log) {
    Str shared = S("");
    EACH (const Result, result, log->results) {
        Str before, digits;
        uint64_t count;
        if (result->outcome != RESULT_MEASURED)
            continue;
        if (!cut_last(result->name, "-", &before, &digits) || !parse_u64(digits, 10, &count) ||
            count < 2)
            return S("");
        Str suffix = str_from(result->name, before.len);
        if (shared.len && !str_equal(shared, suffix))
            return S("");
        shared = suffix;
    }
    return shared;
}

// Where there are several packages, each name gains the last element of its own; or all of it, if
// two packages end alike.
static void qualify_names(Log *log) {
    Arena *scratch = &log->reader->scratch;
    Interner packages = {0}, endings = {0}, ambiguous = {0};
    EACH (const Result, result, log->results) {
        if (interned_id(&packages, result->package) != NO_ID)
            continue;
        intern(scratch, &packages, result->package);
        Str ending = path_base(result->package);
        intern(scratch, interned_id(&endings, ending) == NO_ID ? &endings : &ambiguous, ending);
    }
    EACH (Result, result, log->results) {
        Str label = path_base(result->package);
        if (interned_id(&ambiguous, label) != NO_ID)
            label = result->package;
        if (packages.strings.len > 1 && label.len)
            result->name = format(scratch, "%.*s.%.*s", ARG(label), ARG(result->name));
    }
}

// Go also reports the failure of each benchmark that a failed one is a part of.
static void add_results(Log *log) {
    Reader *reader = log->reader;
    Interner parents = {0};
    EACH (const Result, result, log->results) {
        if (result->outcome == RESULT_SKIPPED) {
            note_skipped(reader, result->name);
        } else if (result->outcome == RESULT_MEASURED) {
            Repeat *repeat = add_repeat(reader, result->name);
            repeat->values.of[VALUE_WALL_US_PER_REQ] = result->ns / 1e3;
            set_per_request(reader, repeat, COUNTER_ALLOC_BYTES, result->bytes);
            set_per_request(reader, repeat, COUNTER_ALLOCS, result->allocs);
        } else {
            if (interned_id(&parents, result->name) == NO_ID)
                add_failure(reader, result->name, S(""));
            Str parent;
            if (cut_last(result->name, "/", &parent, NULL))
                intern(&reader->scratch, &parents, parent);
        }
    }
}

static void read_lines(Log *log, Str text) {
    while (text.len)
        read_line(log, take_until(&text, '\n'));
    doubt_unfinished(log);
    end_package(log, S(""));
}

static bool finish(Log *log) {
    const char *suffix = str_copy(&log->reader->scratch, shared_suffix(log)).data;
    EACH (Result, result, log->results)
        take_suffix(&result->name, suffix);
    qualify_names(log);
    add_results(log);
    return check_benchmarks(log->reader);
}

static bool sniff_text(Str head) {
    Str line = first_line(head);
    Result unused;
    if (str_starts(line, "goos: ") || str_starts(line, "--- FAIL: Benchmark"))
        return true;
    if (str_starts(line, "pkg: ") || str_starts(line, "FAIL\t"))
        return str_has(head, "\nBenchmark") && str_has(head, " ns/op");
    return str_starts(line, "Benchmark") && take_result_name(&line).len &&
           parse_figures(line, &unused) && !isnan(unused.ns);
}

static bool read_text(Reader *reader) {
    Log log = {.reader = reader};
    Str text, last;
    if (!stream_rest_as_lines(reader->stream, &reader->scratch, &text))
        return false;
    if (!cut_last(trim_end(text), "\n", NULL, &last))
        last = text;
    if (str_starts(last, "Bench"))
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
    Log log = {.reader = reader};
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

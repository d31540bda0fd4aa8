// criterion: a benchmark's estimates.json, and its console. Its samples share a process, and so are
// one repeat.
#include "base/file.h"
#include "summarize/formats/harness/repeats.h"

// Beside new/ lie a copy of it, older runs and ratios.
static bool is_superseded(Arena *arena, Str path) {
    Str directory = path_parent(path_real(arena, path));
    return !str_is(path_base(directory), "new") &&
           path_kind(path_join(arena, path_parent(directory), S("new/estimates.json")).data) ==
               PATH_FILE;
}

// The names of directories are mangled, so the true one is taken from the file beside this one.
static bool read_name(Reader *reader, Str *name) {
    Arena *scratch = &reader->scratch;
    Str path = path_join(scratch, path_parent(reader->stream->path), S("benchmark.json")), text;
    if (path_kind(path.data) != PATH_FILE)
        return FILE_FAIL(reader, "no benchmark.json lies beside it, to name the benchmark");
    if (!read_text_file(scratch, path.data, &text, reader->stream->error))
        return false;
    cJSON *identity = json_tree_parse(text, path, 1, reader->stream->error);
    *name = str_copy(scratch, json_tree_string(identity, "full_id"));
    cJSON_Delete(identity);
    return !failed(reader->stream->error);
}

static bool read_estimate(Reader *reader, const cJSON *estimates) {
    double ns = json_tree_number(json_tree_member(estimates, "slope"), "point_estimate");
    if (isnan(ns))
        ns = json_tree_number(json_tree_member(estimates, "mean"), "point_estimate");
    if (isnan(ns) || !json_tree_member(estimates, "std_dev"))
        return FILE_FAIL(reader, "holds no estimate of a time; use the one in new/");
    Str name = reader->stream->path;
    if (!reader->options.search.is_sealed && !read_name(reader, &name))
        return false;
    add_repeat(reader, name)->values.of[VALUE_WALL_US_PER_REQ] = ns / 1e3;
    return check_benchmarks(reader);
}

static bool read_estimates(Reader *reader) {
    if (!reader->options.search.is_sealed && is_superseded(&reader->scratch, reader->stream->path))
        return true;
    return reader_json_tree(reader, read_estimate);
}

// The middle figure of "ID time: [low estimate high]"; NaN for any other line, and for a change.
static double parse_time_us(Str line, Str *name) {
    Str figures;
    if (!cut_last(line, "time:", name, &figures) || !take_label(figures, "[", &figures) ||
        !take_suffix(&figures, "]"))
        return NAN;
    double times[3];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (!parse_double(take_word(&figures), &times[i]))
            return NAN;
        times[i] *= microseconds_per(take_word(&figures));
    }
    *name = trim(*name);
    return times[1];
}

// "" unless the line says that a benchmark has begun.
static Str begun_benchmark(Str line) {
    Str name;
    if (take_prefix(&line, "Benchmarking ") && cut_last(line, ": Warming up for ", &name, NULL))
        return name;
    return S("");
}

static bool sniff_console(Str head) {
    Str name, line = take_until(&head, '\n');
    // cargo first lists the crate's tests, of which there can be any number.
    // Progress alone is the standard error of a run whose results went elsewhere.
    if ((str_starts(line, "running ") && str_ends(line, " tests")) || begun_benchmark(line).len)
        return str_has(head, " time:   [");
    return !isnan(parse_time_us(line, &name)) ||
           (!isnan(parse_time_us(first_line(head), &name)) && !name.len);
}

static bool read_console(Reader *reader) {
    Str text, previous = S(""), begun = S("");
    if (!stream_rest_as_lines(reader->stream, &reader->scratch, &text))
        return false;
    while (text.len) {
        Str name = S(""), line = trim_end(take_until(&text, '\n'));
        double time_us = parse_time_us(line, &name);
        if (!isnan(time_us)) {
            add_repeat(reader, name.len ? name : previous)->values.of[VALUE_WALL_US_PER_REQ] =
                time_us;
            begun = S("");
        } else if (begun_benchmark(line).len) {
            if (begun.len)
                add_failure(reader, begun, S(""));
            begun = begun_benchmark(line);
        } else if (str_starts(line, "error: bench failed") ||
                   str_starts(line, "thread 'main' panicked")) {
            READER_DOUBT(reader, DOUBT_CRASH, "the harness died, so benchmarks may be missing");
        } else if (str_has(line, "time:   [") && !str_has(line, "%")) {
            READER_DOUBT(reader, DOUBT_DAMAGE, "cannot read the time in " NAME,
                         ARG(utf8_shorten(&reader->scratch, trim(line), 80)));
        }
        previous = line;
    }
    if (begun.len) {
        add_failure(reader, begun, S(""));
        READER_DOUBT(reader, DOUBT_DAMAGE, "the report ends within a benchmark");
    }
    reader_line_is_cut(reader);
    return check_benchmarks(reader);
}

const Format CRITERION_FORMAT = {.kind = {"criterion", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
                                 .json_keys = {"mean confidence_interval confidence_level"},
                                 .read = read_estimates};

const Format CRITERION_TEXT_FORMAT = {
    .kind = {"criterion-text", ROLE_HARNESS, RANK_OF_CONSOLE, SEVERAL_COMPETE},
    .sniff = sniff_console,
    .read = read_console,
    .follows_chatter = true};

// criterion's estimates.json. A benchmark's samples share a process, and so are one repeat.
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
    set_figure(reader, add_repeat(reader, (BenchmarkId){.name = name}), ELAPSED_TIME,
               (Figure){ns / 1e3});
    return finish_benchmarks(reader);
}

static bool read_estimates(Reader *reader) {
    if (!reader->options.search.is_sealed && is_superseded(&reader->scratch, reader->stream->path))
        return true;
    return reader_json_tree(reader, read_estimate);
}

const Format CRITERION_FORMAT = {.kind = {"criterion", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
                                 .json_keys = {"mean confidence_interval confidence_level"},
                                 .read = read_estimates};

#include "summarize/capture/load.h"

#include "base/file.h"
#include "summarize/snapshot/snapshot.h"
#include "summarize/symbols/demangle.h"

// `stream` is open, and is closed here.
static bool read_sidecar(Arena *arena, Stream *stream, const Format *expected, Symbols **symbols) {
    Input unused = {0};
    Reader reader = {.arena = arena, .stream = stream, .input = &unused};
    Str problem = S("");
    const Format *format = failed(stream->error) ? NULL : format_detect(arena, stream, &problem);
    if (format == expected)
        format_read(format, &reader);
    else if (format)
        error_set(stream->error, stream->path, 0, "the sidecar is %s, where %s is needed",
                  format->kind.name, expected->kind.name);
    else
        error_set(stream->error, stream->path, 0, "%.*s", ARG(problem));
    *symbols = reader.symbols;
    stream_close(stream);
    return !failed(stream->error);
}

const Format *sniff_file(const char *path) {
    if (path_kind(path) != PATH_FILE)
        return NULL;
    Stream stream;
    Str problem;
    const Format *format =
        stream_open(&stream, path, NULL) ? format_detect(&stream.arena, &stream, &problem) : NULL;
    stream_close(&stream);
    return format;
}

Strs sidecar_paths(Arena *arena, const Format *sidecar, Str profile_path) {
    Strs plain = {0}, paths = {0};
    if (sidecar)
        sidecar->default_paths(arena, profile_path, &plain);
    EACH (const Str, place, plain)
        for (size_t i = 0; i < COMPRESSION_COUNT; i++)
            PUSH(arena, &paths, format(arena, "%.*s%s", ARG(*place), COMPRESSION_SUFFIXES[i]));
    return paths;
}

// By its default name; else the run's only file of that format.
static const char *find_sidecar(Arena *arena, Str profile_path, const Format *sidecar,
                                Strs neighbours) {
    Strs paths = sidecar_paths(arena, sidecar, profile_path);
    EACH (const Str, path, paths)
        if (path_kind(path->data) == PATH_FILE)
            return path->data;
    const char *found = NULL;
    EACH (const Str, path, neighbours) {
        if (sniff_file(path->data) != sidecar)
            continue;
        if (found)
            return NULL;
        found = path->data;
    }
    return found;
}

// Symbols are needed only while the profile is read, so they live in the stream's arena.
static bool attach_sidecar(Reader *reader, const Format *format, const LoadOptions *options,
                           Str in_memory) {
    Stream *profile = reader->stream, stream;
    // What is given for a whole run is meant for those of its files that can use it.
    bool is_for_this_file = options->search.binary && !options->neighbours.len;
    if (is_for_this_file && format != &HEAP_FORMAT && format != &PERF_DATA_FORMAT &&
        format != &SNAPSHOT_FORMAT)
        return FAIL_AT(profile->error, profile->path, 0,
                       "--binary is for perf.data and heap profiles, and this is %s",
                       format->kind.name);
    if (!format->sidecar)
        return !(options->symbols || in_memory.len) ||
               FAIL_AT(profile->error, profile->path, 0, "%s takes no symbol file",
                       format->kind.name);
    const char *path = options->symbols;
    if (!path && !is_for_this_file && !options->is_in_memory)
        path = find_sidecar(&profile->arena, profile->path, format->sidecar, options->neighbours);
    if (path)
        stream_open(&stream, path, profile->error);
    else if (in_memory.len)
        stream_from_memory(&stream, S("the sidecar"), in_memory, profile->error);
    else
        return true;
    input_add_fact(reader->arena, reader->input, "sidecar", path_base(stream.path));
    return read_sidecar(&profile->arena, &stream, format->sidecar, &reader->options.symbols);
}

// A mistyped path would only leave frames without names.
static bool check_search(const SymbolOptions *search, Error *error) {
    if (search->symfs && path_kind(search->symfs) != PATH_DIRECTORY)
        return FAIL_AT(error, str(search->symfs), 0, "--symfs needs a directory");
    if (search->binary && path_kind(search->binary) != PATH_FILE)
        return FAIL_AT(error, str(search->binary), 0, "--binary needs an ELF program");
    if (search->kallsyms && path_kind(search->kallsyms) == PATH_MISSING)
        return FAIL_AT(error, str(search->kallsyms), 0, "--kallsyms needs a file");
    return true;
}

// A job's log may quote several loads, beside the run's own report.
static bool is_load_in_log(const Input *input) {
    return input->kind->role == ROLE_LOAD && input_fact(input, FACT_OF_LOG_LINES).len;
}

static bool read_stream(Reader *reader, const LoadOptions *options, Str sidecar, Runs *runs) {
    Input *input = reader->input;
    Stream *stream = reader->stream;
    const Format *format = format_detect(reader->arena, stream, &input->problem);
    if (!format || format->kind.role == ROLE_SIDECAR) {
        input->kind = format ? &format->kind : &STRANGER;
        return true;
    }
    if (format == &PERF_DATA_FORMAT && options->passes_over_perf_data) {
        input->problem = S(PERF_DATA_PASSED_OVER);
        return true;
    }
    if (format == &PERF_DATA_FORMAT && !check_search(&options->search, stream->error))
        return false;
    // Any log can look like a CSV, so a broken one matters only if a rule asks for it.
    bool is_sheet = format->kind.role == ROLE_SHEET;
    if (!attach_sidecar(reader, format, options, sidecar))
        return false;
    if (format->kind.role == ROLE_SNAPSHOT)
        return options->lists_runs ? snapshot_list(reader, runs) : snapshot_read(reader, runs);
    if (!format_read(format, reader))
        return (is_sheet && !stream->is_too_large) || is_load_in_log(input);
    if (input->profile)
        demangle_profile(input->profile);
    return true;
}

// `stream` is open, or has failed to, and is closed here.
static bool load_stream(Arena *arena, Stream *stream, const LoadOptions *options, Str sidecar,
                        Loaded *loaded, Error *error) {
    *loaded =
        (Loaded){.input = {str_copy(arena, stream->path), &STRANGER, .values = values_missing()}};
    Input *input = &loaded->input;
    Reader reader = {.arena = arena,
                     .stream = stream,
                     .input = input,
                     .options = {.search = options->search,
                                 .trigger = options->trigger,
                                 .previews_sheets = options->previews_sheets}};
    Error *own = stream->error;
    Str name = without_log_commands(&stream->arena, printable(&stream->arena, stream->path));
    const char *outer = arena_blame(str_copy(&stream->arena, name).data);
    bool ok = !failed(own) && read_stream(&reader, options, sidecar, &loaded->runs);
    arena_blame(outer);
    if (!ok) {
        error_set(error, S(""), 0, "%.*s", ARG(own->message));
    } else if (failed(own)) {
        input->kind = &STRANGER;
        input->problem = error_cause(arena, own, stream->path);
    }
    stream_close(stream);
    return ok;
}

bool load_file(Arena *arena, const char *path, const LoadOptions *options, Loaded *loaded,
               Error *error) {
    Stream stream;
    stream_open(&stream, path, NULL);
    return load_stream(arena, &stream, options, S(""), loaded, error);
}

bool load_bytes(Arena *arena, Str name, Str bytes, Str sidecar, Loaded *loaded, Error *error) {
    Stream stream;
    stream_from_memory(&stream, name, bytes, NULL);
    return load_stream(arena, &stream,
                       &(LoadOptions){.search.is_sealed = true, .is_in_memory = true}, sidecar,
                       loaded, error);
}

bool require_profile(const Input *input, const LoadOptions *options, Error *error) {
    if (input->profile)
        return true;
    if (input->kind == &STRANGER)
        return FAIL_AT(error, input->path, 0, "%.*s", ARG(input->problem));
    if (options->trigger.len && input_fact(input, "trigger").len)
        return FAIL_AT(error, input->path, 0,
                       "no cost has the trigger " NAME "; the file has: %.*s",
                       ARG(options->trigger), ARG(input_fact(input, "trigger")));
    if (input->kind->role == ROLE_PROFILE || input->kind->role == ROLE_ALLOCATIONS)
        return FAIL_AT(error, input->path, 0, "the profile holds no samples");
    return FAIL_AT(error, input->path, 0,
                   "this is %s, not a profile; `profsum inspect` shows what it holds",
                   input->kind->name);
}

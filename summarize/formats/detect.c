#include "summarize/formats/detect.h"

#include "base/input_limits.h"
#include "base/process.h"
#include "summarize/formats/console_text.h"
#include "summarize/formats/reading.h"

const InputKind STRANGER = {"unknown", ROLE_STRANGER, 0, SEVERAL_COMPETE};

const Format SNAPSHOT_FORMAT = {.kind = {"snapshot", ROLE_SNAPSHOT, 0, SEVERAL_COMPETE},
                                .json_keys = {"profsum_snapshot"}};

// Formats with a header or a signature, which may follow noise. The first to claim a file reads it.
static const Format *const DISTINCT[] = {
    &PERF_DATA_FORMAT,
    &SNAPSHOT_FORMAT,
    &SAMPLY_SYMBOLS_FORMAT,
    &JFR_FORMAT,
    &GO_BENCH_FORMAT,
    &GO_BENCH_JSON_FORMAT,
    &GOOGLE_BENCHMARK_FORMAT,
    &GOOGLE_BENCHMARK_TEXT_FORMAT,
    &PYTEST_BENCHMARK_FORMAT,
    &HYPERFINE_FORMAT,
    &JMH_FORMAT,
    &CRITERION_FORMAT,
    &CRITERION_TEXT_FORMAT,
    &LIBTEST_FORMAT,
    &CATCH2_FORMAT,
    &BENCHMARK_DOTNET_FORMAT,
    &VITEST_FORMAT,
    &PLAIN_JSON_FORMAT,
    &SPEEDSCOPE_FORMAT,
    &CPUPROFILE_FORMAT,
    &K6_FORMAT,
    &OHA_FORMAT,
    &VEGETA_FORMAT,
    &H2LOAD_JSON_FORMAT,
    &AUTOCANNON_JSON_FORMAT,
    &FIREFOX_FORMAT,
    &PPROF_FORMAT,
    &IGPROF_FORMAT,
    &HEAP_FORMAT,
    &CALLGRIND_FORMAT,
    &PERF_REPORT_FORMAT,
    &PERF_STAT_FORMAT,
    &PERF_SCRIPT_FORMAT,
    &AUTOCANNON_FORMAT,
    &WRK_FORMAT,
    &HEY_FORMAT,
    &HEY_CSV_FORMAT,
    &AB_FORMAT,
    &H2LOAD_FORMAT,
    &LOCUST_FORMAT,
    &PGBENCH_FORMAT,
    &REDIS_BENCHMARK_FORMAT,
    &PIDSTAT_FORMAT,
    &GNU_TIME_FORMAT,
    &CGROUP_FORMAT,
    &ALLOC_BY_TYPE_FORMAT,
    NULL,
};

// Formats known only by the shape of their lines, tried when none of the above fits anywhere.
static const Format *const SHAPELESS[] = {&ADDRESS_MAP_FORMAT, &IGPROF_SYMBOLS_FORMAT,
                                          &FOLDED_FORMAT,      &CAPTURE_TXT_FORMAT,
                                          &CSV_FORMAT,         NULL};

static const Format *find_named(const Format *const *formats, Str name) {
    while (*formats && !str_is(name, (*formats)->kind.name))
        formats++;
    return *formats;
}

const Format *format_named(Str name) {
    const Format *found = find_named(DISTINCT, name);
    return found ? found : find_named(SHAPELESS, name);
}

bool format_claims(const Format *format, Str head) {
    for (const char *const *keys = format->json_keys; *keys && is_json_object(head); keys++)
        if (has_json_keys(head, *keys))
            return true;
    return str_starts_any(head, format->openings) || (format->sniff && format->sniff(head));
}

static const Format *sniff_all(const Format *const *formats, Str head) {
    while (*formats && !format_claims(*formats, head))
        formats++;
    return *formats;
}

const Format *report_at(Str text, bool may_be_load) {
    enum { REPORT_HEAD_BYTES = 8 << 10 }; // within which a report shows what it is
    Str line = first_line(text), content = trim(line);
    bool is_json = str_first(content) == '{' || str_first(content) == '[';
    // An indented object is a part of another. One that fills a line owes nothing to the next.
    if (!content.len || (is_json && is_space(line.data[0])))
        return NULL;
    bool is_whole_object = str_first(content) == '{' && str_last(content) == '}' &&
                           !str_has(str_head(line, REPORT_HEAD_BYTES), "\"Action\":");
    Str head = str_head(is_whole_object ? line : text, REPORT_HEAD_BYTES);
    for (const Format *const *format = DISTINCT; *format; format++) {
        Role role = (*format)->kind.role;
        if ((role == ROLE_HARNESS || (role == ROLE_LOAD && may_be_load)) &&
            format_claims(*format, head))
            return *format;
    }
    return NULL;
}

typedef struct {
    bool may_be_load;
    const char *advice; // on the first text that a tool could have written as a file
    bool is_binary;
    size_t lines, bytes; // that hold no report
} Search;

// Looks at each line, up to those in the last `kept_bytes`.
static const Format *search_head(Search *search, Str head, size_t kept_bytes) {
    for (; head.len > kept_bytes && !search->is_binary; search->lines++) {
        const Format *found = report_at(head, search->may_be_load);
        if (found)
            return found;
        Str line = take_until(&head, '\n');
        search->is_binary = str_has_char(line, 0);
        search->advice = search->advice ? search->advice : export_advice(line);
    }
    return NULL;
}

static const Format *search_stream(Search *search, Stream *stream) {
    for (bool has_more = true;
         has_more && !search->is_binary && search->bytes < LIMIT_DOCUMENT_BYTES;) {
        SCRATCH(scratch);
        search->lines = 0;
        Str head = stream_head(stream, &scratch);
        const Format *found =
            search_head(search, head, head.len / 2); // so that each has lines after it
        has_more = search->lines > 0;
        for (Str passed; search->lines > 0 && has_more; search->lines--) {
            has_more = stream_line(stream, &passed);
            search->bytes += has_more ? passed.len + 1 : 0;
        }
        stream->had_noise = true;
        if (found)
            return found;
    }
    return NULL;
}

// Lines of progress can look like a CSV's rows for as long as a load lasts.
static bool is_really_log(Search *search, Stream *stream, const Format *shape) {
    enum { MOST_BYTES_OF_PROGRESS = 4 << 20 };
    SCRATCH(scratch);
    Str head = shape == &CSV_FORMAT ? stream_long_head(stream, &scratch, MOST_BYTES_OF_PROGRESS)
                                    : stream_head(stream, &scratch);
    return search_head(search, head, 0) || search->advice;
}

const Format *find_harness_report(Stream *log) {
    log->drops_stamps = true;
    return search_stream(&(Search){0}, log);
}

// Lines of a pretty-printed document are not noise before the next one.
static bool may_be_noise(Str line) {
    return !str_is(trim(line), "{") && !str_is(trim(line), "[") &&
           str_find(line, S("\0")) == NOT_FOUND;
}

static size_t count_separators(Str line) {
    size_t count = 0;
    for (size_t i = 0; i < line.len; i++)
        count += line.data[i] == ',' || line.data[i] == ';';
    return count;
}

// perf stat tells how its command died just before its report, as in "./shop: Killed".
static void pass_over(Stream *stream, Str line) {
    static const char *const signals[] = {
        "Segmentation fault",      "Aborted", "Killed", "Bus error", "Illegal instruction",
        "Floating point exception"};
    stream->had_noise |= line.len > 0;
    Str command, ending;
    if (!cut_last(line, ": ", &command, &ending) || str_has(command, " "))
        return;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (str_is(ending, signals[i]))
            stream->fatal_signal = signals[i];
}

// Lines in a row with as many separators are a table. In a file that is named as a CSV, a dozen of
// them are the data. Just before a format's first row they are its own broken rows and no noise, so
// its reader gets them.
static const Format *sniff_past_noise(Stream *stream, Str head, bool is_named_csv) {
    enum { TABLE_LINES = 12, FEWEST_SEPARATORS_IN_ROW = 5 };
    size_t separators = 0, alike = 0;
    for (size_t lines = 0; head.len && lines <= LIMIT_NOISE_LINES; lines++) {
        const Format *found = sniff_all(DISTINCT, head);
        Str line = take_until(&head, '\n');
        size_t previous = separators;
        separators = count_separators(line);
        alike = separators && separators == previous ? alike + 1 : 0;
        size_t noise =
            lines - (found && found->may_start_with_row && separators >= FEWEST_SEPARATORS_IN_ROW
                         ? alike
                         : 0);
        for (Str passed; found && stream->line < noise && stream_line(stream, &passed);)
            pass_over(stream, trim(passed));
        if (found || !may_be_noise(line) || (is_named_csv && alike == TABLE_LINES))
            return found;
    }
    return NULL;
}

// Some files have too little shape to know them by; their name decides.
static const Format *guess_from_name(Str path) {
    path = without_compression_suffix(path);
    if (str_equal_fold(path_base(path), S("capture.txt")))
        return &CAPTURE_TXT_FORMAT;
    if (str_ends(path, ".folded") || str_ends(path, ".collapsed"))
        return &FOLDED_FORMAT;
    return str_ends(path, ".csv") || str_ends(path, ".tsv") ? &CSV_FORMAT : NULL;
}

// Advice for files that are known, but have to be converted first. "" for any other.
static Str conversion_advice(Arena *arena, Str path, Str head) {
    static const struct {
        const char *signature, *program;
    } known[] = {{"BZh", "bzip2"}, {"\xfd\x37zXZ", "xz"}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!str_starts(head, known[i].signature))
            continue;
        Str plain;
        if (!cut_last(path, ".", &plain, NULL))
            plain = format(arena, "%.*s.plain", ARG(path));
        return format(arena, "compressed with %s" CONVERSION_ADVICE CODE("%s -dc %.*s > %.*s"),
                      known[i].program, known[i].program, ARG(shell_quoted(arena, path)),
                      ARG(shell_quoted(arena, plain)));
    }
    return S("");
}

// The events of a trace can hold pieces of a profile, each of which would pass for a whole one.
static bool is_chrome_trace(Str head) {
    if (is_json_object(head))
        return has_json_keys(head, "traceEvents");
    head = trim_start(head);
    return take_prefix(&head, "[") && is_json_object(head) && has_json_keys(head, "ph");
}

const Format *format_detect(Arena *arena, Stream *stream, Str *problem) {
    stream->makes_spaces_plain = stream->drops_stamps = true;
    Str head = stream_head(stream, &stream->arena);
    *problem =
        trim(head).len ? conversion_advice(arena, stream->path, head) : S("the file is empty");
    if (is_chrome_trace(head))
        *problem = S("a Chrome trace, which is not a format that profsum reads; record a "
                     ".cpuprofile, as node --cpu-prof does");
    if (problem->len)
        return NULL;
    const Format *named = guess_from_name(stream->path);
    const Format *found = sniff_past_noise(stream, head, named == &CSV_FORMAT);
    if (found || named)
        return found ? found : named;
    Search search = {.may_be_load = true};
    found = sniff_all(SHAPELESS, head);
    Str unknown = format(arena, "not a format that profsum reads" BEGINNING_QUOTED NAME,
                         ARG(utf8_shorten(arena, str_head(first_line(trim_start(head)), 160), 40)));
    if (found && !is_really_log(&search, stream, found))
        return found;
    *problem = unknown;
    found = search_stream(&search, stream);
    if (found || search.advice)
        *problem = found ? S("") : str(search.advice);
    return found;
}

static bool validate_values(const Reader *reader) {
    for (size_t i = 0; i < VALUE_COUNT; i++) {
        double value = reader->input->values.of[i];
        if (value < 0 || value >= LIMIT_SUM)
            return FILE_FAIL(reader, "%s cannot be %g", VALUES[i].name.data, value);
    }
    return true;
}

// The difference of two profiles has gains and losses, which are not parts of their net sum.
static void doubt_negative_costs(Reader *reader, const Profile *profile) {
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const Metric *metric = profile->metrics.items[i];
        bool has_negative = false;
        EACH (const double, cost, metric->self)
            has_negative |= *cost < 0;
        if (!has_negative)
            continue;
        Doubt *doubt = READER_DOUBT(reader, DOUBT_IMPOSSIBLE,
                                    NAME " has negative costs, as in a difference of two profiles, "
                                         "so its shares mean nothing",
                                    ARG(metric->name));
        PUSH(reader->arena, &doubt->quantities, metric->name);
    }
}

bool format_read(const Format *format, Reader *reader) {
    Stream *stream = reader->stream;
    Input *input = reader->input;
    input->kind = &format->kind;
    input->values = values_missing();
    if (stream->line > LIMIT_NOISE_LINES)
        reader_fact(reader, FACT_OF_LOG_LINES,
                    format_grouped(&reader->scratch, (double)stream->line, 0));
    if (stream->had_noise && !format->follows_chatter)
        READER_DOUBT(reader, DOUBT_READING, "passed over %zu line%s before the %s data",
                     stream->line, plural(stream->line), format->kind.name);
    if (stream->fatal_signal && format->kind.role == ROLE_CPU)
        READER_DOUBT(reader, DOUBT_CRASH,
                     "the command died (%s), so it may not have done all its work",
                     stream->fatal_signal);
    stream->allows_bytes_after = format->kind.role != ROLE_SIDECAR; // whose doubts are not kept
    bool ok = (format->read ? format->read(reader) : reader_json_tree(reader, format->read_tree)) &&
              !failed(stream->error) && validate_values(reader) &&
              (!input->profile || profile_validate(input->profile, stream->path, stream->error));
    if (format->kind.role == ROLE_LOAD && !isnan(input->values.of[VALUE_REQUESTS]))
        input->values.of[VALUE_ERROR_PCT] =
            failed_pct(input->values.of[VALUE_ERRORS], input->values.of[VALUE_REQUESTS]);
    if (ok && input->profile)
        doubt_negative_costs(reader, input->profile);
    if (stream->failure == BYTES_AFTER_GZIP)
        READER_DOUBT(reader, DOUBT_DAMAGE, "%s, and were not read", BYTES_AFTER_GZIP);
    if (reader->strange_lines)
        READER_DOUBT(reader, DOUBT_DAMAGE, "%zu line%s not understood, the first at line %zu",
                     reader->strange_lines, reader->strange_lines == 1 ? " was" : "s were",
                     reader->first_strange_line);
    arena_free(&reader->scratch);
    return ok;
}

#include "summarize/formats/reading.h"

bool is_json_object(Str head) {
    head = trim_start(head);
    return take_prefix(&head, "{") && str_first(trim_start(head)) == '"';
}

static bool has_one_key(Str head, Str key) {
    for (size_t at; (at = str_find(head, key)) != NOT_FOUND;) {
        bool is_quoted = str_last(str_head(head, at)) == '"';
        head = str_from(head, at + key.len);
        if (is_quoted && str_first(head) == '"' && str_first(trim_start(str_from(head, 1))) == ':')
            return true;
    }
    return false;
}

bool has_json_keys(Str head, const char *keys) {
    for (Str rest = str(keys); rest.len;)
        if (!has_one_key(head, take_word(&rest)))
            return false;
    return true;
}

// A log goes on after its results. But a second document stays, to be refused: it may be another
// run.
static Str without_rest_of_log(Str text) {
    Str document = json_first_value(text);
    for (Str rest = str_from(text, document.len); rest.len; take_until(&rest, '\n')) {
        Str value = str_head(rest, 100);
        take_prefix(&value, "[");
        if (is_json_object(value))
            return text;
    }
    return document;
}

bool reader_json_tree(Reader *reader, bool (*read)(Reader *reader, const cJSON *tree)) {
    Stream *stream = reader->stream;
    size_t first_line_number = stream->line + 1;
    Str text;
    if (!stream_rest_as_lines(stream, &reader->scratch, &text))
        return false;
    if (stream->had_noise)
        text = without_rest_of_log(text);
    cJSON *tree = json_tree_parse(text, stream->path, first_line_number, stream->error);
    bool ok = tree && read(reader, tree);
    cJSON_Delete(tree);
    return ok;
}

Profile *reader_profile(Reader *reader, bool has_stacks) {
    return reader->input->profile = profile_new(reader->arena, has_stacks);
}

Symbols *reader_symbols(Reader *reader) {
    reader->symbols = NEW(reader->arena, Symbols);
    reader->symbols->path = str_copy(reader->arena, reader->stream->path);
    return reader->symbols;
}

Metric *reader_metric(Reader *reader, MetricKind kind) {
    Metric *metric = profile_metric(reader->input->profile, str(kind.name), kind.unit, kind.traits);
    metric->meaning = str(kind.meaning);
    return metric;
}

void reader_fact(Reader *reader, const char *key, Str value) {
    input_add_fact(reader->arena, reader->input, key, value);
}

void reader_doubt_touches(Reader *reader, Doubt *doubt, ValueId id) {
    PUSH(reader->arena, &doubt->quantities, str(value_name(id)));
}

void reader_strange_line(Reader *reader) {
    if (reader->strange_lines++ == 0)
        reader->first_strange_line = reader->stream->line;
}

bool reader_line_is_cut(Reader *reader) {
    if (reader->stream->unterminated)
        READER_DOUBT(reader, DOUBT_DAMAGE, "line %zu has no line end, so the file looks cut off",
                     reader->stream->line)
            ->advice = S("if it is whole, add one");
    return reader->stream->unterminated;
}

bool reader_require(Reader *reader, ValueId id, const char *what) {
    return !isnan(reader->input->values.of[id]) ||
           LINE_FAIL(reader, "the %s report ends without %s; did the tool finish?",
                     reader->input->kind->name, what);
}

void reader_set_once(Reader *reader, ValueId id, double value) {
    if (isnan(value))
        STREAM_ERROR(reader->stream, "cannot read %s from this line", value_name(id));
    else if (!isnan(reader->input->values.of[id]))
        STREAM_ERROR(reader->stream, "a second %s report begins in this file; keep one per run",
                     reader->input->kind->name);
    reader->input->values.of[id] = value;
}

void reader_rounding(Reader *reader, ValueId id, Rounding rounding) {
    precision_of(reader->arena, &reader->input->precisions, VALUES[id].name)->rounding = rounding;
}

void set_percentile(Values *values, double level, double latency_ms) {
    static const struct {
        double level;
        ValueId id;
    } kept[] = {{50, VALUE_P50_MS}, {90, VALUE_P90_MS}, {95, VALUE_P95_MS}, {99, VALUE_P99_MS}};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (level == kept[i].level && isnan(values->of[kept[i].id]))
            values->of[kept[i].id] = latency_ms;
}

void set_response_bytes(Values *values, double total_bytes) {
    if (values->of[VALUE_REQUESTS] > 0)
        values->of[VALUE_RESPONSE_BYTES] = total_bytes / values->of[VALUE_REQUESTS];
}

bool take_extension(Str *path) {
    return str_has(path_base(*path), ".") && cut_last(*path, ".", path, NULL);
}

bool take_label(Str line, const char *label, Str *rest) {
    line = trim_start(line);
    if (!take_prefix(&line, label))
        return false;
    *rest = trim(line);
    return true;
}

double leading_number(Str text) {
    double value;
    text = trim_start(text);
    return take_double(&text, &value) ? value : NAN;
}

double localized_number(Str text, bool has_decimals) {
    size_t comma = str_find_last(text, S(",")), point = str_find_last(text, S("."));
    bool comma_is_last = comma != NOT_FOUND && (point == NOT_FOUND || comma > point);
    size_t digits_after = text.len - 1 - (comma_is_last ? comma : point);
    bool ends_in_group = !has_decimals && digits_after == 3;
    double value;
    return parse_localized(text, comma_is_last != ends_in_group ? ',' : '.', &value) ? value : NAN;
}

double seconds_of(Str text) {
    static const struct {
        const char *unit;
        double seconds;
    } units[] = {{"ns", 1e-9}, {"us", 1e-6},   {"ms", 1e-3}, {"s", 1},
                 {"secs", 1},  {"seconds", 1}, {"m", 60},    {"h", 3600}};
    double value;
    text = trim(text);
    if (!take_double(&text, &value))
        return NAN;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (str_is(trim(text), units[i].unit))
            return value * units[i].seconds;
    return NAN;
}

double nanoseconds_per(Str unit) {
    static const char *const units[] = {"nanoseconds", "microseconds", "milliseconds", "seconds"};
    static const double scales[] = {1, 1e3, 1e6, 1e9};
    size_t index = str_index(unit, units, COUNT_OF(units));
    return index < COUNT_OF(scales) ? scales[index] : 0;
}

FrameName native_frame(Str symbol, Str module_path) {
    take_suffix(&module_path, " (deleted)");
    Str module = str_first(module_path) == '[' ? module_path : path_base(module_path);
    bool is_kernel = str_starts(module, "[kernel") || str_starts(module, "[guest.kernel") ||
                     str_starts(module, "vmlinux") || str_ends(module, ".ko") ||
                     str_has(module, ".ko.") || str_starts(module, "bpf_prog_");
    return (FrameName){
        .symbol = symbol, .module = module, .kind = is_kernel ? FRAME_KERNEL : FRAME_USER};
}

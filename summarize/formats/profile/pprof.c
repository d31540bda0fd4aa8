// pprof's profile.proto, as Go and many other runtimes write it.
#include "base/input_limits.h"
#include "classify/pattern.h"
#include "summarize/formats/profile/pprof_fields.h"
#include "summarize/formats/reading.h"
#include "summarize/input/protobuf.h"
#include "summarize/model/cost.h"

typedef VEC(uint64_t) Integers;

typedef struct {
    Reader *reader;
    Profile *profile;
    Strs messages[STRING + 1]; // by field number
    IdMap mappings, functions; // id to index in `messages`
    IdMap locations;           // id to the start of its frames
    Ids location_frames;       // innermost first, each location's ended by NO_ID
    bool *is_dropped;          // by the profile's frame; NULL if the file drops none
    double scales[LIMIT_METRICS];
    bool malformed;
} Pprof;

static bool is_profile_field(const ProtoField *field) {
    bool is_message = field->number <= STRING || field->number == 11;
    return field->number <= LAST_FIELD &&
           (field->number == COMMENT || field->has_bytes == is_message);
}

// There is no signature. Text can pass for a field or two, but lacks a sample type's bytes.
static bool sniff(Str head) {
    size_t fields = 0;
    bool has_value_type = false;
    for (ProtoField field; fields < 1000 && take_proto_field(&head, &field); fields++) {
        if (!is_profile_field(&field))
            return false;
        has_value_type |= field.number <= FUNCTION && str_first(field.bytes) == ID << 3;
    }
    return fields >= 3 && has_value_type;
}

static uint64_t integer_field(Pprof *pprof, Str message, uint64_t number) {
    uint64_t value = 0;
    for (ProtoField field; take_proto_field(&message, &field);)
        value = field.number == number ? field.value : value;
    pprof->malformed |= message.len > 0;
    return value;
}

// Repeated integers come packed or one by one.
static void repeated_field(Pprof *pprof, Str message, uint64_t number, Integers *values) {
    values->len = 0;
    for (ProtoField field; take_proto_field(&message, &field);) {
        if (field.number != number)
            continue;
        if (!field.has_bytes)
            PUSH(&pprof->reader->scratch, values, field.value);
        while (take_varint(&field.bytes, &field.value))
            PUSH(&pprof->reader->scratch, values, field.value);
        pprof->malformed |= field.bytes.len > 0;
    }
    pprof->malformed |= message.len > 0;
}

static Str string_field(Pprof *pprof, Str message, uint64_t number) {
    uint64_t index = integer_field(pprof, message, number);
    Strs strings = pprof->messages[STRING];
    pprof->malformed |= index >= strings.len;
    return index < strings.len ? strings.items[index] : S("");
}

static void index_by_id(Pprof *pprof, Strs messages, IdMap *ids) {
    for (uint32_t i = 0; i < messages.len; i++)
        *map_slot(&pprof->reader->scratch, ids, integer_field(pprof, messages.items[i], ID)) = i;
}

// Id 0 refers to nothing, which reads as an empty message.
static Str message_by_id(Pprof *pprof, Strs messages, const IdMap *ids, uint64_t id) {
    uint32_t index = map_get(ids, id);
    pprof->malformed |= index == NO_ID && id != 0;
    return index < messages.len ? messages.items[index] : S("");
}

static void add_metric(Pprof *pprof, Str sample_type, bool has_cpu) {
    Str name = string_field(pprof, sample_type, TYPE_NAME);
    Str unit = string_field(pprof, sample_type, TYPE_UNIT);
    double nanoseconds = nanoseconds_per(unit);
    unsigned traits = str_starts(name, "inuse_") || str_is(name, "goroutine") ? METRIC_LEVEL : 0;
    if (str_is(name, "cpu") && nanoseconds > 0)
        traits = METRIC_ON_CPU | METRIC_CPU_CLOCK;
    else if (has_cpu && (str_is(name, "samples") || str_is(name, "cpu")))
        traits = METRIC_ON_CPU;
    else if (explaining_metric(name))
        traits = explaining_metric(name)->traits;
    pprof->scales[pprof->profile->metrics.len] = fmax(nanoseconds, 1);
    profile_metric(pprof->profile, name,
                   nanoseconds > 0         ? UNIT_NANOSECONDS
                   : str_is(unit, "bytes") ? UNIT_BYTES
                                           : UNIT_COUNT,
                   traits);
}

// A file that names no default means its last type. CPU time is preferred wherever it stands.
static void mark_default_metric(Pprof *pprof, Str name, bool has_cpu) {
    Profile *profile = pprof->profile;
    for (size_t i = 0; i < profile->metrics.len; i++) {
        Metric *metric = profile->metrics.items[i];
        bool is_last = i + 1 == profile->metrics.len;
        if (str_equal(metric->name, name) || (is_last && !has_cpu)) {
            metric->traits |= METRIC_DEFAULT;
            return;
        }
    }
}

static void add_location(Pprof *pprof, Str location) {
    Arena *scratch = &pprof->reader->scratch;
    Ids *frames = &pprof->location_frames;
    size_t start = frames->len;
    *map_slot(scratch, &pprof->locations, integer_field(pprof, location, ID)) = (uint32_t)start;
    Str mapping = message_by_id(pprof, pprof->messages[MAPPING], &pprof->mappings,
                                integer_field(pprof, location, LOCATION_MAPPING));
    Str module = string_field(pprof, mapping, MAPPING_FILE), rest = location;
    for (ProtoField field; take_proto_field(&rest, &field);) {
        if (field.number != LOCATION_LINE)
            continue;
        Str function = message_by_id(pprof, pprof->messages[FUNCTION], &pprof->functions,
                                     integer_field(pprof, field.bytes, LINE_FUNCTION));
        Str name = string_field(pprof, function, FUNCTION_NAME);
        name = name.len ? name : string_field(pprof, function, FUNCTION_SYSTEM_NAME);
        if (!name.len)
            continue;
        Str file = string_field(pprof, function, FUNCTION_FILE);
        FrameName frame = native_frame(name, module);
        if (file.len && str_equal(file, module))
            frame = (FrameName){.symbol = name, .module = file, .kind = FRAME_SCRIPT};
        frame.file = file;
        if (frame.file.len)
            frame.line = line_number((double)integer_field(pprof, field.bytes, LINE_NUMBER));
        PUSH(scratch, frames, profile_frame(pprof->profile, frame));
    }
    if (frames->len == start) {
        Str address =
            format(scratch, "0x%" PRIx64, integer_field(pprof, location, LOCATION_ADDRESS));
        PUSH(scratch, frames, profile_frame(pprof->profile, native_frame(address, module)));
    }
    PUSH(scratch, frames, NO_ID);
}

// drop_frames and keep_frames are matched against a name without its parameters.
static Str without_parameters(Str name) {
    take_prefix(&name, "."); // PowerPC's mark of an entry point
    for (Str rest = name; rest.len;) {
        if (take_prefix(&rest, "(anonymous namespace)") || take_prefix(&rest, "operator()"))
            continue;
        if (str_first(rest) == '(')
            return str_head(name, name.len - rest.len);
        rest = str_from(rest, 1);
    }
    return name;
}

static bool compile_whole_match(Reader *reader, Pattern *pattern, const char *field, Str source) {
    Str anchored = format(&reader->scratch, "^(?:%.*s)$", ARG(source)), problem;
    size_t offset;
    *pattern = (Pattern){.spelled = str(field), .origin = {.file = reader->stream->path}};
    return pattern_compile(&reader->scratch, pattern, anchored, false, &problem, &offset) ||
           FILE_FAIL(reader, "%s is not a regular expression: %.*s", field, ARG(problem));
}

static bool mark_dropped_frames(Pprof *pprof, Str drop_source, Str keep_source) {
    Reader *reader = pprof->reader;
    Pattern drop = {0}, keep = {0};
    if (compile_whole_match(reader, &drop, "drop_frames", drop_source) &&
        compile_whole_match(reader, &keep, "keep_frames", keep_source)) {
        Searcher searcher = searcher_new(reader->stream->error);
        pprof->is_dropped = NEW_ARRAY(&reader->scratch, bool, pprof->profile->frames.len);
        for (uint32_t i = 0; i < pprof->profile->frames.len && !failed(searcher.error); i++) {
            Str name = without_parameters(profile_frame_name(pprof->profile, i).symbol);
            pprof->is_dropped[i] =
                pattern_matches(&drop, &searcher, name) && !pattern_matches(&keep, &searcher, name);
        }
        searcher_free(&searcher);
    }
    return !failed(reader->stream->error);
}

// Cuts off the outermost dropped frame and all that it called. Those at the root stay, or nothing
// would be left.
static Ids pruned(const Pprof *pprof, Ids leaf_first) {
    bool has_kept_caller = false;
    for (size_t i = leaf_first.len; pprof->is_dropped && i-- > 0;) {
        if (!pprof->is_dropped[leaf_first.items[i]])
            has_kept_caller = true;
        else if (has_kept_caller)
            return (Ids){.items = leaf_first.items + i + 1, .len = leaf_first.len - i - 1};
    }
    return leaf_first;
}

static Str thread_name(Pprof *pprof, Str sample) {
    for (ProtoField field; take_proto_field(&sample, &field);)
        if (field.number == SAMPLE_LABEL &&
            str_is(string_field(pprof, field.bytes, LABEL_KEY), THREAD_LABEL))
            return string_field(pprof, field.bytes, LABEL_TEXT);
    return S("");
}

static void read_doubts(Pprof *pprof, Str whole) {
    Integers comments = {0};
    Strs strings = pprof->messages[STRING];
    Doubt *doubt = NULL;
    repeated_field(pprof, whole, COMMENT, &comments);
    EACH (const uint64_t, index, comments) {
        Str name, text = *index < strings.len ? strings.items[*index] : S("");
        if (doubt && take_prefix(&text, ADVICE_COMMENT))
            doubt->advice = str_copy(pprof->reader->arena, text);
        if (!take_prefix(&text, DOUBT_COMMENT) || !cut(text, ": ", &name, &text))
            continue;
        DoubtKind kind = doubt_kind_named(name);
        doubt = READER_DOUBT(pprof->reader, kind == DOUBT_KIND_COUNT ? DOUBT_ASSUMPTION : kind,
                             "%.*s", ARG(text));
    }
}

static void add_samples(Pprof *pprof) {
    Profile *profile = pprof->profile;
    Integers integers = {0};
    Ids stack = {0};
    EACH (const Str, sample, pprof->messages[SAMPLE]) {
        stack.len = 0;
        repeated_field(pprof, *sample, SAMPLE_LOCATIONS, &integers);
        EACH (const uint64_t, id, integers) {
            uint32_t at = map_get(&pprof->locations, *id);
            pprof->malformed |= at == NO_ID;
            while (at < pprof->location_frames.len && pprof->location_frames.items[at] != NO_ID &&
                   stack.len <= LIMIT_STACK_DEPTH)
                PUSH(&pprof->reader->scratch, &stack, pprof->location_frames.items[at++]);
        }
        repeated_field(pprof, *sample, SAMPLE_VALUES, &integers);
        pprof->malformed |= integers.len != profile->metrics.len;
        if (pprof->malformed)
            return;
        uint32_t thread = profile_thread(profile, thread_name(pprof, *sample));
        uint32_t row = profile_stack_row(profile, pruned(pprof, stack), thread);
        for (size_t i = 0; i < integers.len; i++)
            profile_add(profile, profile->metrics.items[i], row,
                        (double)(int64_t)integers.items[i] * pprof->scales[i]);
    }
}

static bool read_pprof(Reader *reader) {
    Pprof pprof = {.reader = reader, .profile = reader_profile(reader, true)};
    Str bytes;
    if (!stream_rest(reader->stream, &bytes))
        return false;
    Str whole = bytes;
    for (ProtoField field; take_proto_field(&bytes, &field);)
        if (field.number <= STRING)
            PUSH(&reader->scratch, &pprof.messages[field.number], field.bytes);
        else if (field.number == DURATION_NANOS && field.value)
            pprof.profile->window_s = (double)field.value / 1e9;
    if (bytes.len)
        return FILE_FAIL(reader, "the pprof data ends inside a field; the file is cut off");
    if (pprof.messages[SAMPLE_TYPE].len > LIMIT_METRICS)
        return FILE_FAIL(reader, "more sample types than the limit of %d", LIMIT_METRICS);
    bool has_cpu = false;
    EACH (const Str, type, pprof.messages[SAMPLE_TYPE])
        has_cpu |= str_is(string_field(&pprof, *type, TYPE_NAME), "cpu");
    EACH (const Str, type, pprof.messages[SAMPLE_TYPE])
        add_metric(&pprof, *type, has_cpu);
    mark_default_metric(&pprof, string_field(&pprof, whole, DEFAULT_SAMPLE_TYPE), has_cpu);
    index_by_id(&pprof, pprof.messages[MAPPING], &pprof.mappings);
    index_by_id(&pprof, pprof.messages[FUNCTION], &pprof.functions);
    EACH (const Str, location, pprof.messages[LOCATION])
        add_location(&pprof, *location);
    Str drop = string_field(&pprof, whole, DROP_FRAMES);
    if (drop.len && !mark_dropped_frames(&pprof, drop, string_field(&pprof, whole, KEEP_FRAMES)))
        return false;
    add_samples(&pprof);
    read_doubts(&pprof, whole);
    const Metric *samples = profile_find_metric(pprof.profile, S("samples"));
    pprof.profile->sample_count = samples ? metric_total(samples) : NAN;
    return !pprof.malformed ||
           FILE_FAIL(
               reader,
               "the pprof data refers to something it does not hold; it is damaged or cut off");
}

const Format PPROF_FORMAT = {
    .kind = {"pprof", ROLE_PROFILE, 3, SEVERAL_COMPETE}, .sniff = sniff, .read = read_pprof};

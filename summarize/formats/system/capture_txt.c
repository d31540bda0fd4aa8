// capture.txt: key=value words that override what was detected. Other words are ignored.
#include "base/timestamp.h"
#include "summarize/formats/reading.h"

// What `profsum record` adds. People use these words for their own ends too, so they are checked,
// and but for wall_s heeded, only in a file that names a recording and its schedule.
typedef enum {
    KEY_RECORDING,
    KEY_SCHEDULE,
    KEY_BASELINE,
    KEY_CONFIDENCE,
    KEY_CPUS_EACH,
    KEY_CPU_QUOTA,
    KEY_WALL_S,
    KEY_VERSION,
    KEY_MOST_ROUNDS,
    KEY_OUTPUT_HASH,
    KEY_EDITED_RULES,
    KEY_BUSY_S,
    KEY_WAIT_S,
    KEY_OVERLAP,
    KEY_CHANGED_CODE,
    KEY_COUNTED_WORK,
    KEY_COUNT,
} RecordKey;

static const char *const KEYS[KEY_COUNT] = {
    [KEY_RECORDING] = "recording",
    [KEY_SCHEDULE] = "schedule",
    [KEY_BASELINE] = "baseline",
    [KEY_CONFIDENCE] = "confidence",
    [KEY_CPUS_EACH] = "cpus_each",
    [KEY_CPU_QUOTA] = "cpu_quota",
    [KEY_WALL_S] = "wall_s",
    [KEY_VERSION] = FACT_OF_RECORD_VERSION,
    [KEY_MOST_ROUNDS] = "most_rounds",
    [KEY_OUTPUT_HASH] = "output_hash",
    [KEY_EDITED_RULES] = "edited_rules",
    [KEY_BUSY_S] = "busy_s",
    [KEY_WAIT_S] = "wait_s",
    [KEY_OVERLAP] = "overlap",
    [KEY_CHANGED_CODE] = FACT_OF_CHANGED_CODE,
    [KEY_COUNTED_WORK] = FACT_OF_COUNTED_WORK,
};

static const char *const NEEDS[KEY_COUNT] = {
    [KEY_RECORDING] = "hexadecimal digits",
    [KEY_SCHEDULE] = "both, together or turns",
    [KEY_BASELINE] = "the name of an arm",
    [KEY_CONFIDENCE] = "a percentage from 50 to below 100",
    [KEY_CPUS_EACH] = "a whole number above 0",
    [KEY_CPU_QUOTA] = "a number of CPUs above 0",
    [KEY_WALL_S] = "a number of seconds above 0",
    [KEY_VERSION] = ("to be " RECORD_VERSION ", or else a newer profsum"),
    [KEY_MOST_ROUNDS] = "a whole number above 0",
    [KEY_OUTPUT_HASH] = "hexadecimal digits",
    [KEY_EDITED_RULES] = "a path",
    [KEY_BUSY_S] = "a number of seconds above 0",
    [KEY_WAIT_S] = "a number of seconds",
    [KEY_OVERLAP] = "a share from 0 to 1",
    [KEY_CHANGED_CODE] = "a percentage",
    [KEY_COUNTED_WORK] = "a percentage",
};

typedef struct {
    Str text;
    size_t line;       // 0 if the file lacks the key
    size_t rival_line; // where it is set again, to another value; else 0
} RecordSetting;

static bool is_valid(RecordKey key, Str text) {
    if (key == KEY_SCHEDULE)
        return str_is(text, "both") || str_is(text, "together") || str_is(text, "turns");
    if (key == KEY_BASELINE || key == KEY_EDITED_RULES)
        return text.len > 0;
    if (key == KEY_VERSION)
        return str_is(text, RECORD_VERSION);
    if (key == KEY_RECORDING || key == KEY_OUTPUT_HASH) {
        size_t digits = 0;
        while (digits < text.len && digit_value(text.data[digits]) < 16)
            digits++;
        return digits > 0 && digits == text.len;
    }
    double value;
    if (!parse_double(text, &value) || value < 0)
        return false;
    if (key == KEY_WAIT_S || key == KEY_CHANGED_CODE || key == KEY_COUNTED_WORK)
        return true;
    if (key == KEY_OVERLAP)
        return value <= 1;
    if (key == KEY_CONFIDENCE)
        return value >= 50 && value < 100;
    return value > 0 && ((key != KEY_CPUS_EACH && key != KEY_MOST_ROUNDS) || value == floor(value));
}

static void keep_record_setting(Reader *reader, RecordSetting *setting, Str text) {
    if (!setting->line)
        *setting =
            (RecordSetting){.text = str_copy(reader->arena, text), .line = reader->stream->line};
    else if (!str_equal(setting->text, text))
        setting->rival_line = reader->stream->line;
}

static bool add_record_facts(Reader *reader, const RecordSetting *settings) {
    Stream *stream = reader->stream;
    const RecordSetting *recording = &settings[KEY_RECORDING], *schedule = &settings[KEY_SCHEDULE];
    bool is_recorded =
        recording->line && schedule->line &&
        (is_valid(KEY_RECORDING, recording->text) || is_valid(KEY_SCHEDULE, schedule->text));
    for (RecordKey key = 0; key < KEY_COUNT; key++) {
        const RecordSetting *setting = &settings[key];
        if (!setting->line || (!is_recorded && key != KEY_WALL_S))
            continue;
        if (is_valid(key, setting->text) && !setting->rival_line)
            reader_fact(reader, KEYS[key], setting->text);
        else if (is_recorded && setting->rival_line)
            return FAIL_AT(stream->error, stream->path, setting->rival_line,
                           "%s is set twice, to different values", KEYS[key]);
        else if (is_recorded)
            return FAIL_AT(stream->error, stream->path, setting->line, "%s needs %s, not " NAME,
                           KEYS[key], NEEDS[key], ARG(setting->text));
    }
    return true;
}

// A figure that was surely meant as a setting, such as `Requests=1000` or `requests: 1000`.
typedef struct {
    Str words;
    size_t line; // 0 if there is none
} NearMiss;

// `misses` is by value.
static void keep_near_miss(Reader *reader, NearMiss *misses, Str key, const char *mark, Str text) {
    double value;
    Str number = text;
    if (!take_double(&number, &value))
        return;
    for (size_t id = 0; id < VALUE_COUNT; id++)
        if (!misses[id].line && str_equal_fold(key, VALUES[id].name))
            misses[id] = (NearMiss){
                .words = format(&reader->scratch, "%.*s%s%.*s", ARG(key), mark, ARG(text)),
                .line = reader->stream->line};
}

static void doubt_near_misses(Reader *reader, const NearMiss *misses) {
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        if (misses[id].line && isnan(reader->input->values.of[id]))
            READER_DOUBT(reader, DOUBT_ASSUMPTION, NAME " on line %zu is ignored",
                         ARG(misses[id].words), misses[id].line)
                ->advice =
                format(reader->arena, "to set the value, write " CODE("%s=NUMBER"), value_name(id));
}

static void read_setting(Reader *reader, RecordSetting *recorded, Str key, Str text) {
    if (str_is(key, "commit") || str_is(key, "host"))
        reader_fact(reader, str_is(key, "host") ? "host" : "commit", text);
    // People also write how long a run took under this name.
    if (str_is(key, "time") && !isnan(parse_timestamp(text)))
        reader_fact(reader, "time", text);
    ValueId id = value_named(key);
    size_t record_key = str_index(key, KEYS, KEY_COUNT);
    if (id == VALUE_DURATION_S || id == VALUE_CPU_S || record_key == KEY_WALL_S)
        take_suffix(&text, "s");
    if (record_key < KEY_COUNT)
        keep_record_setting(reader, &recorded[record_key], text);
    if (id == VALUE_COUNT)
        return;
    double value, *slot = &reader->input->values.of[id];
    if (!parse_double(text, &value) || value < 0 || (id == VALUE_CPUS && value == 0))
        STREAM_ERROR(reader->stream, "%.*s needs a plain number, such as 12, not " NAME, ARG(key),
                     ARG(text));
    else if (!isnan(*slot) && *slot != value)
        STREAM_ERROR(reader->stream, "%.*s is set twice, to different values", ARG(key));
    *slot = value;
}

// The offset of the quote that closes the one at the start; 0 if there is none. It ends a word, and
// if it can, leaves the quotes within in pairs, as in "Revert "a b" again".
static size_t closing_quote(Str text) {
    char quote = str_first(text);
    size_t first = 0, within = 0;
    for (size_t i = 1; (quote == '"' || quote == '\'') && i < text.len; i++) {
        if (text.data[i] != quote)
            continue;
        bool ends_word = i + 1 == text.len || is_space(text.data[i + 1]);
        if (ends_word && within % 2 == 0)
            return i;
        if (ends_word && !first)
            first = i;
        within++;
    }
    return first;
}

// Takes the word at the very start of `line`, or all that stands between quotes there.
static Str take_value(Str *line) {
    size_t end = closing_quote(*line);
    if (!end)
        return is_space(str_first(*line)) ? S("") : take_word(line);
    Str value = str_from(str_head(*line, end), 1);
    *line = str_from(*line, end + 1);
    return value;
}

// Takes the next key=value word, or the three words `key = value`. False at the end of the line.
static bool take_setting(Reader *reader, NearMiss *misses, Str *line, Str *key, Str *value) {
    for (;;) {
        Str start = trim_start(*line), word = take_word(line), rest = trim_start(*line);
        if (!word.len || str_first(word) == '#')
            return false;
        if (cut(word, "=", key, value)) {
            *line = str_from(start, key->len + 1);
            break;
        }
        if (take_prefix(&rest, "=")) {
            *key = word;
            *line = trim_start(rest);
            break;
        }
        Str label, figure;
        if (cut(word, ":", &label, &figure))
            keep_near_miss(reader, misses, label, ": ", figure.len ? figure : take_word(&rest));
        else if (take_prefix(&rest, ":"))
            keep_near_miss(reader, misses, word, ": ", take_word(&rest));
    }
    *value = take_value(line);
    keep_near_miss(reader, misses, *key, "=", *value);
    return true;
}

static bool read_capture(Reader *reader) {
    RecordSetting recorded[KEY_COUNT] = {0};
    NearMiss misses[VALUE_COUNT] = {0};
    size_t settings = 0;
    for (Str line, key, value; stream_line(reader->stream, &line);)
        for (; take_setting(reader, misses, &line, &key, &value); settings++)
            read_setting(reader, recorded, key, value);
    if (!settings)
        return FILE_FAIL(reader, "holds no setting of the form key=value");
    doubt_near_misses(reader, misses);
    return add_record_facts(reader, recorded);
}

// Only its name makes a file this one, lest a log's "errors=0" override what was measured.
const Format CAPTURE_TXT_FORMAT = {.kind = {"capture", ROLE_OVERRIDES, 0, SEVERAL_COMPETE},
                                   .read = read_capture};

// capture.txt: key=value words that override what was detected. Other words are ignored.
#include "summarize/formats/reading.h"

static bool is_fact(Str key) {
    return str_is(key, "commit") || str_is(key, "host");
}

// Under another name it must be nothing but known settings, lest a log's "errors=3" count.
static bool sniff(Str head) {
    for (Str word, key; (word = take_word(&head)).len;)
        if (!cut(word, "=", &key, NULL) || (value_named(key) == VALUE_COUNT && !is_fact(key)))
            return false;
    return true;
}

static bool read_word(Reader *reader, Str word) {
    Str key, text;
    if (!cut(word, "=", &key, &text))
        return true;
    if (is_fact(key))
        reader_fact(reader, str_is(key, "host") ? "host" : "commit", text);
    ValueId id = value_named(key);
    if (id == VALUE_COUNT)
        return true;
    double value, *slot = &reader->input->values.of[id];
    if (id == VALUE_DURATION_S || id == VALUE_CPU_S)
        take_suffix(&text, "s");
    if (!parse_double(text, &value) || value < 0 || (id == VALUE_CPUS && value == 0))
        return LINE_FAIL(reader, NAME " needs a plain number, such as %.*s=12", ARG(word),
                         ARG(key));
    if (!isnan(*slot) && *slot != value)
        return LINE_FAIL(reader, "%.*s is set twice, to different values", ARG(key));
    *slot = value;
    return true;
}

static bool read_capture(Reader *reader) {
    for (Str line, word; stream_line(reader->stream, &line);)
        while ((word = take_word(&line)).len && str_first(word) != '#')
            if (!read_word(reader, word))
                return false;
    return true;
}

const Format CAPTURE_TXT_FORMAT = {
    .kind = {"capture", ROLE_OVERRIDES, 0, SEVERAL_COMPETE}, .sniff = sniff, .read = read_capture};

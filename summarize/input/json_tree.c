#include "summarize/input/json_tree.h"

#include <errno.h>
#include <pthread.h>

// cJSON records each parse's outcome in a global, so only one thread may parse at a time.
static pthread_mutex_t parse_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct {
    cJSON *tree;
    size_t stop; // the offset at which parsing ended
    bool lacks_memory;
} Attempt;

static Attempt try_to_parse(Str text) {
    const char *end = NULL;
    pthread_mutex_lock(&parse_lock);
    errno = 0;
    Attempt attempt = {.tree = cJSON_ParseWithLengthOpts(text.data, text.len, &end, false)};
    attempt.lacks_memory = !attempt.tree && errno == ENOMEM;
    pthread_mutex_unlock(&parse_lock);
    attempt.stop = end ? min_size((size_t)(end - text.data), text.len) : 0;
    return attempt;
}

// Removes a string, a word or a number, or else one byte.
static Str take_token(Str *text) {
    size_t len = 1;
    if (str_first(*text) == '"') {
        while (len < text->len && text->data[len] != '"')
            len += text->data[len] == '\\' ? 2 : 1;
        len++;
    } else if (is_word(str_first(*text)) || str_first(*text) == '-') {
        while (len < text->len && is_word(text->data[len]))
            len++;
    }
    Str token = str_head(*text, len);
    *text = str_from(*text, len);
    return token;
}

// Python, Google Benchmark and perf write these as bare words, which JSON does not allow.
static bool is_not_finite(Str token) {
    static const char *const words[] = {"NaN", "Infinity", "nan", "inf", NULL};
    take_prefix(&token, "-");
    return str_among(token, words);
}

static Str with_nulls(Arena *arena, Str text) {
    Text clean = {.arena = arena};
    while (text.len) {
        Str token = take_token(&text);
        text_add(&clean, is_not_finite(token) ? S("null") : token);
    }
    return text_str(&clean);
}

static int nesting_step(Str token) {
    char first = str_first(token);
    return (first == '[' || first == '{') - (first == ']' || first == '}');
}

// How many arrays and objects are open at the end.
static ptrdiff_t open_levels(Str text) {
    ptrdiff_t levels = 0;
    while (text.len)
        levels += nesting_step(take_token(&text));
    return levels;
}

Str json_first_value(Str text) {
    Str rest = trim_start(text);
    ptrdiff_t levels = 0;
    do
        levels += nesting_step(take_token(&rest));
    while (levels > 0 && rest.len);
    return str_head(text, text.len - rest.len);
}

// cJSON says where it stopped, but not why.
static void explain(Attempt attempt, Str text, Str path, size_t line, Error *error) {
    Str rest = str_from(text, attempt.stop);
    if (attempt.tree)
        rest = trim_start(rest);
    for (size_t i = 0; i < text.len - rest.len; i++)
        line += text.data[i] == '\n';
    Str here = str_head(take_until(&rest, '\n'), 20);
    if (attempt.lacks_memory)
        error_set(error, path, 0, "there is not enough memory to read this much JSON");
    else if (attempt.tree)
        error_set(error, path, line, "expected the end of the file in the JSON at " NAME,
                  ARG(here));
    else if (open_levels(str_head(text, attempt.stop + 1)) > CJSON_NESTING_LIMIT)
        error_set(error, path, line, "the JSON nests deeper than the limit of %d levels",
                  CJSON_NESTING_LIMIT);
    else if (open_levels(text) > 0 || !here.len)
        error_set(error, path, line, "not valid JSON here; is the file cut off?");
    else
        error_set(error, path, line, "not valid JSON at " NAME, ARG(here));
}

cJSON *json_tree_parse(Str text, Str path, size_t first_line, Error *error) {
    SCRATCH(scratch);
    Attempt attempt = try_to_parse(text);
    Str rest = str_from(text, attempt.stop);
    if (!attempt.tree && is_not_finite(take_token(&rest))) {
        text = with_nulls(&scratch, text);
        attempt = try_to_parse(text);
    }
    if (!attempt.tree || trim(str_from(text, attempt.stop)).len) {
        explain(attempt, text, path, first_line, error);
        cJSON_Delete(attempt.tree);
        attempt.tree = NULL;
    }
    return attempt.tree;
}

const cJSON *json_tree_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

double json_tree_number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(json_tree_member(object, key));
}

Str json_tree_string(const cJSON *object, const char *key) {
    return str(cJSON_GetStringValue(json_tree_member(object, key)));
}

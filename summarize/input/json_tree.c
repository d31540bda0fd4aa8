#include "summarize/input/json_tree.h"

#include <pthread.h>

// cJSON records each parse's outcome in a global, so only one thread may parse at a time.
static pthread_mutex_t parse_lock = PTHREAD_MUTEX_INITIALIZER;

cJSON *json_tree_parse(Str text, Str path, size_t first_line, Error *error) {
    const char *end = NULL;
    pthread_mutex_lock(&parse_lock);
    cJSON *tree = cJSON_ParseWithLengthOpts(text.data, text.len, &end, false);
    pthread_mutex_unlock(&parse_lock);
    size_t parsed = end ? min_size((size_t)(end - text.data), text.len) : 0;
    if (tree && trim(str_from(text, parsed)).len == 0)
        return tree;
    cJSON_Delete(tree);
    for (size_t i = 0; i < parsed; i++)
        first_line += text.data[i] == '\n';
    error_set(error, path, first_line, "not valid JSON here; is the file cut off?");
    return NULL;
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

// Small JSON documents, parsed whole by cJSON.
#pragma once

#include "base/error.h"

#include <cjson/cJSON.h>

// `text` begins on line `first_line` of the file `path`. Free the result with cJSON_Delete.
cJSON *json_tree_parse(Str text, Str path, size_t first_line, Error *error);

// The text up to the end of the array or object that it begins with.
Str json_first_value(Str text);

// These accept NULL for the object. A member that is absent or of another type is NULL, NaN or "".
const cJSON *json_tree_member(const cJSON *object, const char *key);
double json_tree_number(const cJSON *object, const char *key);
Str json_tree_string(const cJSON *object, const char *key);

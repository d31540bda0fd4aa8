// Builds JSON output with cJSON.
//
// Every function accepts a NULL parent and then does nothing, so a report can describe its JSON
// whether or not that is wanted. `key` is NULL for an element of an array.
#pragma once

#include "base/text.h"

typedef struct cJSON Json;

// An object that has "schema" already.
Json *json_new(Arena *arena);

Json *json_add_object(Json *parent, const char *key);
Json *json_add_array(Json *parent, const char *key);
// Bytes that are not UTF-8 become U+FFFD.
void json_add_text(Json *parent, const char *key, Str text);
// Null if the text is empty.
void json_add_optional_text(Json *parent, const char *key, Str text);
// Null unless finite. Whole numbers keep every digit.
void json_add_number(Json *parent, const char *key, double number);
void json_add_bool(Json *parent, const char *key, bool value);
void json_add_null(Json *parent, const char *key);

// Ends with a line feed.
Str json_write(Arena *arena, const Json *json, bool is_indented);

// A pull scanner for JSON of any size: the caller asks for what it expects and skips the rest.
//
// The first failure is recorded in the stream's error, with its line. From then on loops end and
// values read as zero, so a reader needs to check only once, with json_end.
#pragma once

#include "summarize/input/stream.h"

typedef enum {
    JSON_INVALID,
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_BOOLEAN,
    JSON_NULL,
} JsonType;

typedef struct {
    Stream *stream;
    Text key, string;
    size_t depth;
    bool at_first;   // nothing has been read yet in the innermost object or array
    bool owes_value; // a key has been read, and its value not yet
    bool is_null;    // that object or array was written as null
} JsonScan;

JsonScan json_scan(Stream *stream);
// Checks that only white space follows, and that nothing has failed.
bool json_end(JsonScan *json);

JsonType json_peek(JsonScan *json);

// Read an object with `for (json_object(json); json_member(json, &key);)`. A value that the loop
// leaves unread is skipped. Arrays go likewise, but each element must be read or skipped. A null
// counts as empty. A key is valid until the next one.
void json_object(JsonScan *json);
bool json_member(JsonScan *json, Str *key);
void json_array(JsonScan *json);
bool json_element(JsonScan *json);

// Valid until the next string is read. A null reads as "".
Str json_string(JsonScan *json);
// A null reads as NaN.
double json_number(JsonScan *json);
// A whole number below NO_ID. A null or -1 reads as NO_ID.
uint32_t json_index(JsonScan *json);
bool json_boolean(JsonScan *json);
void json_skip(JsonScan *json);

// Append a whole array's values.
void json_numbers(JsonScan *json, Arena *arena, Doubles *numbers);
void json_indexes(JsonScan *json, Arena *arena, Ids *indexes);
void json_strings(JsonScan *json, Arena *arena, Strs *strings);

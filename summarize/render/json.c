#include "summarize/render/json.h"

#include <cjson/cJSON.h>
#include <math.h>

enum { SCHEMA_VERSION = 1 };

// A C string of valid UTF-8.
static const char *valid_text(Arena *arena, Str text) {
    Text valid = {.arena = arena};
    while (text.len) {
        uint32_t c = take_code_point(&text);
        text_add_code_point(&valid, c ? c : 0xfffd);
    }
    text_add_char(&valid, 0);
    return valid.items;
}

// Keys come from input too: the names of threads and of counters.
static Json *add(Json *parent, const char *key, Json *item) {
    SCRATCH(scratch);
    if (!(key ? cJSON_AddItemToObject(parent, valid_text(&scratch, str(key)), item)
              : cJSON_AddItemToArray(parent, item)))
        out_of_memory();
    return item;
}

static void free_json(void *json) {
    cJSON_Delete(json);
}

Json *json_new(Arena *arena) {
    Json *json = cJSON_CreateObject();
    if (!json)
        out_of_memory();
    arena_defer(arena, free_json, json);
    json_add_number(json, "schema", SCHEMA_VERSION);
    return json;
}

Json *json_add_object(Json *parent, const char *key) {
    return parent ? add(parent, key, cJSON_CreateObject()) : NULL;
}

Json *json_add_array(Json *parent, const char *key) {
    return parent ? add(parent, key, cJSON_CreateArray()) : NULL;
}

void json_add_text(Json *parent, const char *key, Str text) {
    if (!parent)
        return;
    SCRATCH(scratch);
    add(parent, key, cJSON_CreateString(valid_text(&scratch, text)));
}

void json_add_optional_text(Json *parent, const char *key, Str text) {
    if (text.len)
        json_add_text(parent, key, text);
    else
        json_add_null(parent, key);
}

// Twelve digits leave out the noise of summing in another order.
void json_add_number(Json *parent, const char *key, double number) {
    if (!parent || !isfinite(number)) {
        json_add_null(parent, key);
        return;
    }
    SCRATCH(scratch);
    bool is_whole = fabs(number) < 1e18 && (number == floor(number) || fabs(number) >= 1e11);
    add(parent, key,
        cJSON_CreateRaw(format(&scratch, is_whole ? "%.0f" : "%.12g", number + 0.0).data));
}

void json_add_bool(Json *parent, const char *key, bool value) {
    if (parent)
        add(parent, key, cJSON_CreateBool(value));
}

void json_add_null(Json *parent, const char *key) {
    if (parent)
        add(parent, key, cJSON_CreateNull());
}

Str json_write(Arena *arena, const Json *json, bool is_indented) {
    char *printed = is_indented ? cJSON_Print(json) : cJSON_PrintUnformatted(json);
    if (!printed)
        out_of_memory();
    Text text = {.arena = arena};
    text_add(&text,
             break_log_commands(arena, str(printed), "#\\u0023")); // which reads back the same
    text_add_char(&text, '\n');
    cJSON_free(printed);
    return text_str(&text);
}

// Compares the pull scanner with cJSON: whatever the scanner accepts must read the same in both,
// and it must accept whatever cJSON prints.
#include "summarize/input/json_scan.h"
#include "summarize/input/json_tree.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

// cJSON's strings end at the first zero byte.
static bool same_string(Str scanned, const char *parsed) {
    return str_is(str_head(scanned, str_find(scanned, S("\0"))), parsed);
}

static bool same_scalar(JsonScan *json, const cJSON *item) {
    if (cJSON_IsString(item))
        return json_peek(json) == JSON_STRING && same_string(json_string(json), item->valuestring);
    if (cJSON_IsBool(item))
        return json_peek(json) == JSON_BOOLEAN && json_boolean(json) == cJSON_IsTrue(item);
    double number = json_number(json);
    return cJSON_IsNull(item) ? isnan(number) : number == item->valuedouble;
}

// NOLINTNEXTLINE(misc-no-recursion): cJSON has bounded the depth
static bool same_value(JsonScan *json, const cJSON *item) {
    const cJSON *child = item->child;
    Str key;
    if (cJSON_IsObject(item)) {
        for (json_object(json); json_member(json, &key); child = child->next)
            if (!child || !same_string(key, child->string) || !same_value(json, child))
                return false;
    } else if (cJSON_IsArray(item)) {
        for (json_array(json); json_element(json); child = child->next)
            if (!child || !same_value(json, child))
                return false;
    } else {
        return same_scalar(json, item);
    }
    return child == NULL;
}

// Whether the scanner reads the text as this tree; without one, whether it can skip the text.
static bool scans_as(Str text, const cJSON *tree, bool *is_too_deep) {
    Error error = {0};
    Stream stream;
    stream_from_memory(&stream, S("input"), text, &error);
    JsonScan json = json_scan(&stream);
    if (!tree)
        json_skip(&json);
    bool is_same = (!tree || same_value(&json, tree)) && json_end(&json);
    *is_too_deep = str_has(error.message, "nests deeper");
    stream_close(&stream);
    error_free(&error);
    return is_same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str text = {(const char *)data, size};
    Error error = {0};
    bool is_too_deep, is_scanned = scans_as(text, NULL, &is_too_deep);
    cJSON *tree = json_tree_parse(text, S("input"), 1, &error);
    if (tree && is_scanned)
        require(scans_as(text, tree, &is_too_deep));
    char *printed = tree ? cJSON_Print(tree) : NULL;
    cJSON *reread = printed ? cJSON_Parse(printed) : NULL;
    if (reread)
        require(scans_as(str(printed), reread, &is_too_deep) || is_too_deep);
    cJSON_Delete(reread);
    cJSON_free(printed);
    cJSON_Delete(tree);
    error_free(&error);
    return 0;
}

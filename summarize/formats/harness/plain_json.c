// A JSON array of objects with a `name`, a `unit` and a `value`, which any tool can write.
#include "summarize/formats/harness/results.h"

// Only the first object is looked at, up to any other within it.
static bool sniff(Str head) {
    head = trim_start(head);
    if (!take_prefix(&head, "[") || !is_json_object(head))
        return false;
    Str first = head;
    cut(head, "\"metrics\"", &first, NULL);
    return has_json_keys(str_head(first, 4096), "name unit value");
}

static double number_in(const cJSON *entry, const char *key) {
    double value;
    return parse_double(trim(json_tree_string(entry, key)), &value) ? value
                                                                    : json_tree_number(entry, key);
}

// A `range` such as 3, "± 3" or "5%" is taken for half the width of a 95% interval.
static Spread spread_of_range(const cJSON *entry, double value) {
    const double standard_errors = 1.96, many_samples = 1000;
    Str text = trim(json_tree_string(entry, "range"));
    if (!take_prefix(&text, "±"))
        take_prefix(&text, "+/-");
    double range = text.len ? leading_number(text) : json_tree_number(entry, "range");
    if (str_ends(text, "%"))
        range *= value / 100;
    return (Spread){range / standard_errors, many_samples};
}

static bool read_list(Reader *reader, const cJSON *list) {
    Results results = {0};
    const cJSON *entry;
    cJSON_ArrayForEach(entry, list) {
        Str name = json_tree_string(entry, "name"), unit = trim(json_tree_string(entry, "unit"));
        double value = number_in(entry, "value");
        if (!name.len || !unit.len || isnan(value))
            return FILE_FAIL(reader, "result %zu needs a name, a unit, and a number as its value",
                             results.len + 1);
        PUSH(&reader->scratch, &results,
             (Result){.name = name,
                      .figure = {value, .spread = spread_of_range(entry, value)},
                      .unit = unit});
    }
    return add_results(reader, results);
}

const Format PLAIN_JSON_FORMAT = {
    .kind = {"plain-json", ROLE_HARNESS, RANK_OF_FILE, SEVERAL_COMPETE},
    .sniff = sniff,
    .read_tree = read_list};

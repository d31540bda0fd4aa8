#include "summarize/formats/harness/go_config.h"

#include "base/text.h"

// More keys than these are a log's lines.
enum { MOST_KEYS = 64 };

bool is_config_line(Str line) {
    if (is_space(str_first(line)))
        return false;
    Str key = take_word(&line);
    for (size_t i = 0; i + 1 < key.len; i++)
        if (key.data[i] == ':' || (key.data[i] >= 'A' && key.data[i] <= 'Z'))
            return false;
    return is_letter(str_first(key)) && str_last(key) == ':';
}

void config_read(Arena *arena, GoConfigs *configs, Str line) {
    Str key = take_until(&line, ':');
    if (!is_interned(&configs->keys, key) && configs->keys.strings.len == MOST_KEYS)
        return;
    uint32_t id = intern(arena, &configs->keys, key),
             value = trim(line).len ? intern(arena, &configs->values, trim(line)) : NO_ID;
    EXTEND(arena, &configs->current, (size_t)id + 1, NO_ID);
    configs->has_changed |= configs->current.items[id] != value;
    configs->current.items[id] = value;
}

uint32_t config_now(Arena *arena, GoConfigs *configs) {
    if (configs->has_changed) {
        Ids copy = {0};
        PUSH_ALL(arena, &copy, configs->current);
        PUSH(arena, &configs->configurations, copy);
        configs->has_changed = false;
    }
    return (uint32_t)configs->configurations.len;
}

static Str value_of(const GoConfigs *configs, uint32_t config, uint32_t key) {
    Ids values = config ? configs->configurations.items[config - 1] : (Ids){0};
    return key < values.len && values.items[key] != NO_ID
               ? interned(&configs->values, values.items[key])
               : S("");
}

Str config_value(const GoConfigs *configs, uint32_t config, const char *key) {
    return value_of(configs, config, interned_id(&configs->keys, str(key)));
}

GoKeys differing_keys(const GoConfigs *configs, uint32_t a, uint32_t b) {
    GoKeys keys = 0;
    for (uint32_t key = 0; a != b && key < configs->keys.strings.len; key++)
        if (!str_equal(value_of(configs, a, key), value_of(configs, b, key)))
            keys |= (GoKeys)1 << key;
    return keys;
}

Str config_text(Arena *arena, const GoConfigs *configs, uint32_t config, GoKeys keys) {
    Text text = {.arena = arena};
    for (uint32_t key = 0; keys && key < configs->keys.strings.len; key++)
        if (keys >> key & 1)
            text_printf(&text, "/%.*s=%.*s", ARG(interned(&configs->keys, key)),
                        ARG(value_of(configs, config, key)));
    return text_str(&text);
}

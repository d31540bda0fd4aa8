// The configuration in Go's benchmark format: a line such as "branch: main" labels the results that
// follow it.
#pragma once

#include "base/map.h"

// Start it zeroed. A configuration is known by its number, and 0 is the empty one.
typedef struct {
    Interner keys, values;
    VEC(Ids) configurations; // from number 1; each has a value, or NO_ID, by key
    Ids current;
    bool has_changed; // since the last of them was taken
} GoConfigs;

// A set of keys, one bit for each.
typedef uint64_t GoKeys;

bool is_config_line(Str line);
void config_read(Arena *arena, GoConfigs *configs, Str line);
// The configuration that the lines so far have made.
uint32_t config_now(Arena *arena, GoConfigs *configs);

// "" if it lacks the key.
Str config_value(const GoConfigs *configs, uint32_t config, const char *key);
GoKeys differing_keys(const GoConfigs *configs, uint32_t a, uint32_t b);
// "/key=value" for each of the keys.
Str config_text(Arena *arena, const GoConfigs *configs, uint32_t config, GoKeys keys);

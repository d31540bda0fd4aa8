// Hash tables that turn integers and strings into small ids. Zeroed tables are empty.
#pragma once

#include "base/str.h"

static inline uint64_t hash_u64(uint64_t value) {
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
    return value ^ value >> 29;
}

static inline uint32_t hash_str(Str text) {
    uint64_t hash = text.len, word = 0;
    if (text.len < sizeof word) {
        for (size_t i = 0; i < text.len; i++)
            word = word << 8 | (unsigned char)text.data[i];
    } else {
        for (size_t i = 0; i + sizeof word < text.len; i += sizeof word) {
            memcpy(&word, text.data + i, sizeof word);
            hash = ((hash << 23 | hash >> 41) ^ word) * 0x9e3779b97f4a7c15U;
        }
        memcpy(&word, text.data + text.len - sizeof word, sizeof word);
    }
    return (uint32_t)(hash_u64(hash_u64(hash) ^ word) >> 32);
}

static inline uint64_t id_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

typedef struct IdSlot IdSlot;

typedef struct {
    IdSlot *slots;
    size_t len, cap;
} IdMap;

// The value stored under `key`, or NO_ID.
uint32_t map_get(const IdMap *map, uint64_t key);
// The place of the key's value, NO_ID if it is new. Valid until the next call on this map.
uint32_t *map_slot(Arena *arena, IdMap *map, uint64_t key);

// The first value that was given for the key, which is `value` if the key is new.
static inline uint32_t map_first(Arena *arena, IdMap *map, uint64_t key, uint32_t value) {
    uint32_t *slot = map_slot(arena, map, key);
    return *slot = *slot == NO_ID ? value : *slot;
}

// Numbers keys from 0 in order of arrival, in a map that is used for nothing else.
static inline uint32_t map_number(Arena *arena, IdMap *map, uint64_t key) {
    return map_first(arena, map, key, (uint32_t)map->len);
}

// Distinct strings, numbered from 0 in order of arrival.
typedef struct {
    Strs strings;
    uint64_t *slots; // half a hash above id + 1; 0 when free
    size_t cap;
} Interner;

// Copies a new string into the arena.
uint32_t intern(Arena *arena, Interner *interner, Str text);
// The string's id, or NO_ID.
uint32_t interned_id(const Interner *interner, Str text);

static inline bool is_interned(const Interner *interner, Str text) {
    return interned_id(interner, text) != NO_ID;
}

static inline Str interned(const Interner *interner, uint32_t id) {
    return interner->strings.items[id];
}

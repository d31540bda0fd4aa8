#include "base/map.h"

// Rehashing costs more than a small table's spare room does.
static size_t next_capacity(size_t cap) {
    return cap == 0 ? 32 : cap < 8192 ? cap * 4 : cap * 2;
}

struct IdSlot {
    uint64_t key;
    uint32_t value;
    bool used;
};

static IdSlot *find_slot(const IdMap *map, uint64_t key) {
    size_t at = hash_u64(key) & (map->cap - 1);
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & (map->cap - 1);
    return &map->slots[at];
}

uint32_t map_get(const IdMap *map, uint64_t key) {
    const IdSlot *slot = map->cap ? find_slot(map, key) : NULL;
    return slot && slot->used ? slot->value : NO_ID;
}

static void grow_map(Arena *arena, IdMap *map) {
    IdMap old = *map;
    map->cap = next_capacity(old.cap);
    map->slots = NEW_ARRAY(arena, IdSlot, map->cap);
    for (size_t i = 0; i < old.cap; i++)
        if (old.slots[i].used)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    arena_release(arena, old.slots, old.cap, sizeof *old.slots);
}

uint32_t *map_slot(Arena *arena, IdMap *map, uint64_t key) {
    if (map->len * 4 >= map->cap * 3)
        grow_map(arena, map);
    IdSlot *slot = find_slot(map, key);
    if (!slot->used) {
        *slot = (IdSlot){key, NO_ID, true};
        map->len++;
    }
    return &slot->value;
}

static inline uint64_t *find_string(const Interner *interner, Str text, uint32_t hash) {
    for (size_t at = hash;; at++) {
        uint64_t *slot = &interner->slots[at & (interner->cap - 1)];
        if (!*slot ||
            (*slot >> 32 == hash && str_equal(interned(interner, (uint32_t)*slot - 1), text)))
            return slot;
    }
}

static void grow_interner(Arena *arena, Interner *interner) {
    size_t cap = next_capacity(interner->cap);
    uint64_t *slots = NEW_ARRAY(arena, uint64_t, cap);
    for (size_t i = 0; i < interner->cap; i++) {
        if (!interner->slots[i])
            continue;
        size_t at = interner->slots[i] >> 32;
        while (slots[at & (cap - 1)])
            at++;
        slots[at & (cap - 1)] = interner->slots[i];
    }
    arena_release(arena, interner->slots, interner->cap, sizeof *slots);
    interner->slots = slots;
    interner->cap = cap;
}

uint32_t intern(Arena *arena, Interner *interner, Str text) {
    if (interner->strings.len * 2 >= interner->cap)
        grow_interner(arena, interner);
    uint32_t hash = hash_str(text);
    uint64_t *slot = find_string(interner, text, hash);
    if (!*slot) {
        PUSH(arena, &interner->strings, str_copy(arena, text));
        *slot = id_pair(hash, (uint32_t)interner->strings.len);
    }
    return (uint32_t)*slot - 1;
}

uint32_t interned_id(const Interner *interner, Str text) {
    return interner->cap ? (uint32_t)*find_string(interner, text, hash_str(text)) - 1 : NO_ID;
}

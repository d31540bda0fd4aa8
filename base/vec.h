// Growable arrays in an arena. A zeroed vector is empty; always grow one in the same arena.
#pragma once

#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t len, cap;                                                                           \
    }

typedef VEC(uint32_t) Ids;
typedef VEC(double) Doubles;

// The id of nothing.
#define NO_ID UINT32_MAX

static inline __attribute__((returns_nonnull)) void *
vec_reserve(Arena *arena, void *items, size_t *cap, size_t wanted, size_t size) {
    if (items && wanted <= *cap)
        return items;
    size_t old_cap = *cap;
    enum { SPARE_BYTES = 128, MOST_SPARE = 3 };
    size_t spare = SPARE_BYTES / size < MOST_SPARE ? SPARE_BYTES / size : MOST_SPARE;
    *cap = wanted > old_cap * 2 ? wanted + spare : old_cap * 2;
    return arena_grow(arena, items, old_cap, *cap, size);
}

#define RESERVE(arena, vec, wanted)                                                                \
    ((vec)->items = vec_reserve(arena, (vec)->items, &(vec)->cap, wanted, sizeof *(vec)->items))

// Appends a value, which must not itself read or change the vector.
#define PUSH(arena, vec, ...)                                                                      \
    (RESERVE(arena, vec, (vec)->len + 1), (vec)->items[(vec)->len++] = (__VA_ARGS__))

// Appends `filler` until the vector has at least `wanted` items.
#define EXTEND(arena, vec, wanted, ...)                                                            \
    while ((vec)->len < (wanted))                                                                  \
    (RESERVE(arena, vec, wanted), (vec)->items[(vec)->len++] = (__VA_ARGS__))

// Appends all items of another vector.
#define PUSH_ALL(arena, vec, more)                                                                 \
    for (size_t pushed = 0; pushed < (more).len; pushed++)                                         \
    PUSH(arena, vec, (more).items[pushed])

#define LAST(vec) (&(vec).items[(vec).len - 1])

// Loops over pointers to the items. The vector must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
#define EACH(Type, item, vec)                                                                      \
    for (Type *item = (vec).items; (item) && (item) < (vec).items + (vec).len; (item)++)
// NOLINTEND(bugprone-macro-parentheses)

#define SORT(vec, compare)                                                                         \
    ((vec).len > 1 ? qsort((vec).items, (vec).len, sizeof *(vec).items, compare) : (void)0)

// The comparison takes `context` as its third argument.
#define SORT_WITH(vec, compare, context)                                                           \
    ((vec).len > 1 ? qsort_r((vec).items, (vec).len, sizeof *(vec).items, compare, context)        \
                   : (void)0)

// `first_key` is the first of `count` sorted keys that lie `stride` bytes apart. The loop has no
// branch on the keys, which the processor could not predict.
static inline size_t count_keys_up_to(const void *first_key, size_t count, size_t stride,
                                      uint64_t value) {
    size_t at = 0;
    for (const char *keys = first_key; count > 0; count /= 2) {
        const uint64_t *middle = (const void *)(keys + (at + count / 2) * stride);
        at += *middle <= value ? count - count / 2 : 0;
    }
    return at;
}

// How many items have a `key`, which is a uint64_t that they are sorted by, of at most `value`.
#define COUNT_UP_TO(vec, key, value)                                                               \
    ((vec).len ? count_keys_up_to(&(vec).items->key, (vec).len, sizeof *(vec).items, value) : 0)

// -1, 0 or 1, for comparison functions.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_doubles(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

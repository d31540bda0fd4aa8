// Region allocation: everything taken from an arena lives until the arena is freed.
#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;
typedef struct ArenaCleanup ArenaCleanup;

// A zeroed Arena is empty and ready. An arena belongs to one thread at a time.
typedef struct {
    ArenaBlock *blocks;
    ArenaCleanup *cleanups;
    char *cursor;
    size_t room;
    size_t chunk_size;
} Arena;

// Returns zeroed memory, never NULL: running out of memory ends the program with status 2.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

// Enlarges an array that came from this arena (or NULL). The new part is not zeroed, so that it
// costs no resident memory until it is written.
void *arena_grow(Arena *arena, void *items, size_t old_count, size_t new_count, size_t size)
    __attribute__((returns_nonnull));

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

// Gives a large array back early. A small one, or NULL, stays until the arena is freed.
void arena_release(Arena *arena, void *items, size_t count, size_t size);

// Has arena_free call `release`, latest first and while the arena's memory is still there. So what
// a library or the kernel hands out needs no closing of its own.
void arena_defer(Arena *arena, void (*release)(void *resource), void *resource);

void arena_free(Arena *arena);

// Declares an arena that is freed at the end of its block.
#define SCRATCH(name) __attribute__((cleanup(arena_free))) Arena name = {0}

// Makes all that `other` holds the arena's own, and leaves `other` empty. It must have deferred
// nothing.
void arena_adopt(Arena *arena, Arena *other);

// Has the C library keep what arenas free for the next ones. Call it once, before any thread
// starts.
void arena_tune(void);

// Names the file that this thread is reading, or NULL, for the message of out_of_memory. The name
// must be fit to print. Returns the one before.
const char *arena_blame(const char *file);

_Noreturn void out_of_memory(void);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
#define NEW_BUFFER(arena, size) ((char *)arena_grow(arena, NULL, 0, size, 1)) // not zeroed
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

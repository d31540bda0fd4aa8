#include "base/arena.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The header comes with the sanitizers' runtime, which is a package of its own for clang.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

// Allocations from OWN_BLOCK_SIZE up get a block to themselves, which realloc can extend.
// The first chunk is small, since a suite has an arena for each of thousands of runs.
enum { OWN_BLOCK_SIZE = 4096, FIRST_CHUNK_SIZE = 1024, LARGEST_CHUNK_SIZE = 256 * 1024 };

enum { HUGE_PAGE_SIZE = 2 << 20, HEAP_STEP_SIZE = 4 * HUGE_PAGE_SIZE };

// The gap after each allocation stays poisoned under ASan, so that overruns show.
enum { ALIGNMENT = 8, GAP_SIZE = 1 };

struct ArenaBlock {
    ArenaBlock *next;
    ArenaBlock *previous;
    alignas(max_align_t) char bytes[];
};

_Noreturn void out_of_memory(void) {
    (void)fputs("profsum: out of memory\n", stderr);
    _Exit(2);
}

static size_t checked_size(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        out_of_memory();
    return bytes;
}

void arena_tune(void) {
#ifdef M_TOP_PAD
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_SIZE);
    mallopt(M_TOP_PAD, HEAP_STEP_SIZE);
    mallopt(M_TRIM_THRESHOLD, 16 * HUGE_PAGE_SIZE);
#endif
}

// Faulting in small pages would take a quarter of the time on a large profile. For a large block,
// the advice covers its whole mapping, or realloc could no longer move that without copying. Small
// blocks fill the heap upwards, so one that enters a huge page's span speaks for the next few.
static void prefer_huge_pages(ArenaBlock *block) {
    size_t size = malloc_usable_size(block);
    size_t into_page = (uintptr_t)block % (size_t)getpagesize();
    size_t left_of_span = HUGE_PAGE_SIZE - (uintptr_t)block % HUGE_PAGE_SIZE;
    if (size >= HUGE_PAGE_SIZE)
        madvise((char *)block - into_page, into_page + size, MADV_HUGEPAGE);
    else if (size >= left_of_span)
        madvise((char *)block + left_of_span, HEAP_STEP_SIZE, MADV_HUGEPAGE);
}

static char *link_block(Arena *arena, ArenaBlock *block) {
    if (!block)
        out_of_memory();
    prefer_huge_pages(block);
    if (block->next)
        block->next->previous = block;
    if (block->previous)
        block->previous->next = block;
    else
        arena->blocks = block;
    return block->bytes;
}

static char *new_block(Arena *arena, size_t bytes, bool is_zeroed) {
    ArenaBlock *block =
        is_zeroed ? calloc(1, sizeof *block + bytes) : malloc(sizeof *block + bytes);
    if (block)
        *block = (ArenaBlock){.next = arena->blocks};
    return link_block(arena, block);
}

static ArenaBlock *block_of(void *items) {
    return (void *)((char *)items - offsetof(ArenaBlock, bytes));
}

static void start_chunk(Arena *arena, size_t wanted) {
    if (arena->chunk_size < LARGEST_CHUNK_SIZE)
        arena->chunk_size = arena->chunk_size ? arena->chunk_size * 2 : FIRST_CHUNK_SIZE;
    while (arena->chunk_size < wanted)
        arena->chunk_size *= 2;
    arena->cursor = new_block(arena, arena->chunk_size, true);
    arena->room = arena->chunk_size;
    ASAN_POISON_MEMORY_REGION(arena->cursor, arena->room);
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes = checked_size(count, size);
    if (bytes >= OWN_BLOCK_SIZE)
        return new_block(arena, bytes, true);
    size_t padded = (bytes + GAP_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (padded > arena->room)
        start_chunk(arena, padded);
    char *memory = arena->cursor;
    arena->cursor += padded;
    arena->room -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void *arena_grow(Arena *arena, void *items, size_t old_count, size_t new_count, size_t size) {
    size_t old_bytes = checked_size(old_count, size), new_bytes = checked_size(new_count, size);
    if (old_bytes >= OWN_BLOCK_SIZE)
        return link_block(arena, realloc(block_of(items), sizeof(ArenaBlock) + new_bytes));
    void *grown = new_bytes >= OWN_BLOCK_SIZE ? new_block(arena, new_bytes, false)
                                              : arena_alloc(arena, new_count, size);
    return old_bytes ? memcpy(grown, items, old_bytes) : grown;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void arena_release(Arena *arena, void *items, size_t count, size_t size) {
    if (count * size < OWN_BLOCK_SIZE)
        return;
    ArenaBlock *block = block_of(items);
    if (block->next)
        block->next->previous = block->previous;
    if (block->previous)
        block->previous->next = block->next;
    else
        arena->blocks = block->next;
    free(block);
}

void arena_adopt(Arena *arena, Arena *other) {
    for (ArenaBlock *block = other->blocks, *next; block; block = next) {
        next = block->next;
        *block = (ArenaBlock){.next = arena->blocks};
        if (block->next)
            block->next->previous = block;
        arena->blocks = block;
    }
    *other = (Arena){0};
}

void arena_free(Arena *arena) {
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}

#include "base/arena.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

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
    size_t mapped_size; // 0 for a block from malloc
    alignas(max_align_t) char bytes[];
};

struct ArenaCleanup {
    ArenaCleanup *earlier;
    void (*release)(void *resource);
    void *resource;
};

static _Thread_local const char *file_being_read;

const char *arena_blame(const char *file) {
    const char *before = file_being_read;
    file_being_read = file;
    return before;
}

_Noreturn void out_of_memory(void) {
    if (file_being_read)
        (void)fprintf(stderr, "profsum: %s: out of memory while reading it\n", file_being_read);
    else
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

// Faulting in small pages would take a quarter of the time on a large profile. A huge page must be
// asked for before any of it is touched, which malloc does not allow, so large blocks are mapped
// here. They are mapped in whole huge pages, as newer kernels then align them.
static size_t whole_huge_pages(size_t bytes) {
    return (sizeof(ArenaBlock) + bytes + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
}

// An array that will not grow leaves its last part in small pages, to waste none.
static ArenaBlock *map_block(size_t bytes, bool may_grow) {
    size_t size = whole_huge_pages(bytes);
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    size_t kept = may_grow ? size : sizeof(ArenaBlock) + bytes;
    if (kept < size && mremap(block, size, kept, 0) == MAP_FAILED)
        return NULL;
    madvise(block, kept, MADV_HUGEPAGE);
    *(ArenaBlock *)block = (ArenaBlock){.mapped_size = kept};
    return block;
}

static ArenaBlock *remap_block(ArenaBlock *old, size_t bytes) {
    ArenaBlock *block = mremap(old, old->mapped_size, whole_huge_pages(bytes), MREMAP_MAYMOVE);
    if (block == MAP_FAILED)
        return NULL;
    block->mapped_size = whole_huge_pages(bytes);
    return block;
}

// Small blocks fill the heap upwards, so one that enters a huge page's span asks for the next few.
static ArenaBlock *in_heap(ArenaBlock *block, size_t bytes) {
    size_t left_of_span = HUGE_PAGE_SIZE - (uintptr_t)block % HUGE_PAGE_SIZE;
    if (block && bytes >= left_of_span)
        madvise((char *)block + left_of_span, HEAP_STEP_SIZE, MADV_HUGEPAGE);
    return block;
}

// Makes the block's neighbours point to where it is now.
static char *link_block(Arena *arena, ArenaBlock *block) {
    if (!block)
        out_of_memory();
    if (block->next)
        block->next->previous = block;
    if (block->previous)
        block->previous->next = block;
    else
        arena->blocks = block;
    return block->bytes;
}

static ArenaBlock *heap_block(size_t bytes, bool is_zeroed) {
    size_t size = sizeof(ArenaBlock) + bytes;
    ArenaBlock *block = in_heap(is_zeroed ? calloc(1, size) : malloc(size), size);
    if (block)
        *block = (ArenaBlock){0};
    return block;
}

// A block that is not zeroed is one that may grow.
static char *new_block(Arena *arena, size_t bytes, bool is_zeroed) {
    ArenaBlock *block =
        bytes >= HUGE_PAGE_SIZE ? map_block(bytes, !is_zeroed) : heap_block(bytes, is_zeroed);
    if (block)
        block->next = arena->blocks;
    return link_block(arena, block);
}

static void free_block(ArenaBlock *block) {
    if (block->mapped_size)
        munmap(block, block->mapped_size);
    else
        free(block);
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

static size_t padded_size(size_t bytes) {
    return (bytes + GAP_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes = checked_size(count, size);
    if (bytes >= OWN_BLOCK_SIZE)
        return new_block(arena, bytes, true);
    size_t padded = padded_size(bytes);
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
    if (old_bytes >= OWN_BLOCK_SIZE) {
        ArenaBlock *old = block_of(items);
        if (old->mapped_size)
            return link_block(arena, remap_block(old, new_bytes));
        if (new_bytes < HUGE_PAGE_SIZE)
            return link_block(arena, in_heap(realloc(old, sizeof *old + new_bytes), new_bytes));
    }
    // The latest allocation grows where it is, and so leaves no old copy behind.
    size_t old_padded = padded_size(old_bytes);
    if (old_bytes && new_bytes < OWN_BLOCK_SIZE && (char *)items + old_padded == arena->cursor &&
        padded_size(new_bytes) - old_padded <= arena->room) {
        arena->cursor -= old_padded;
        arena->room += old_padded;
        return arena_alloc(arena, new_count, size);
    }
    void *grown = new_bytes >= OWN_BLOCK_SIZE ? new_block(arena, new_bytes, false)
                                              : arena_alloc(arena, new_count, size);
    if (old_bytes)
        memcpy(grown, items, old_bytes);
    arena_release(arena, items, old_count, size);
    return grown;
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
    free_block(block);
}

void arena_adopt(Arena *arena, Arena *other) {
    for (ArenaBlock *block = other->blocks, *next; block; block = next) {
        next = block->next;
        block->previous = NULL;
        block->next = arena->blocks;
        link_block(arena, block);
    }
    *other = (Arena){0};
}

void arena_defer(Arena *arena, void (*release)(void *resource), void *resource) {
    ArenaCleanup cleanup = {arena->cleanups, release, resource};
    arena->cleanups = arena_copy(arena, &cleanup, 1, sizeof cleanup);
}

void arena_free(Arena *arena) {
    for (const ArenaCleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->earlier)
        cleanup->release(cleanup->resource);
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free_block(block);
    }
    *arena = (Arena){0};
}

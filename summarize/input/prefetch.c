#include "summarize/input/prefetch.h"

#include <pthread.h>

// Most files are small: they get one small buffer and no thread.
enum { SMALL_CHUNK = 64 * 1024, SMALL_CHUNKS = 8, LARGE_CHUNK = 256 * 1024, RING_SIZE = 6 };

struct Prefetch {
    Arena *arena;
    Source *source;
    char *small_buffer;
    size_t small_reads;
    bool threaded, ended;

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    char *ring;
    size_t lengths[RING_SIZE];
    size_t filled, taken; // chunks so far; the last one taken is still in use
    bool stopping;
};

Prefetch *prefetch_new(Arena *arena, Source *source) {
    Prefetch *prefetch = NEW(arena, Prefetch);
    *prefetch = (Prefetch){.arena = arena,
                           .source = source,
                           .small_buffer = NEW_BUFFER(arena, SMALL_CHUNK),
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    return prefetch;
}

static void *read_ahead(void *argument) {
    Prefetch *prefetch = argument;
    pthread_mutex_lock(&prefetch->lock);
    for (size_t length = 1; length > 0 && !prefetch->stopping;) {
        if (prefetch->filled - prefetch->taken >= RING_SIZE - 1) {
            pthread_cond_wait(&prefetch->changed, &prefetch->lock);
            continue;
        }
        size_t slot = prefetch->filled % RING_SIZE;
        pthread_mutex_unlock(&prefetch->lock);
        length = source_read(prefetch->source, prefetch->ring + slot * LARGE_CHUNK, LARGE_CHUNK);
        pthread_mutex_lock(&prefetch->lock);
        prefetch->lengths[slot] = length;
        prefetch->filled++;
        pthread_cond_signal(&prefetch->changed);
    }
    pthread_mutex_unlock(&prefetch->lock);
    return NULL;
}

static Str take_from_ring(Prefetch *prefetch) {
    pthread_mutex_lock(&prefetch->lock);
    while (prefetch->taken == prefetch->filled)
        pthread_cond_wait(&prefetch->changed, &prefetch->lock);
    size_t slot = prefetch->taken++ % RING_SIZE;
    Str chunk = {prefetch->ring + slot * LARGE_CHUNK, prefetch->lengths[slot]};
    if (prefetch->filled - prefetch->taken <= RING_SIZE / 2)
        pthread_cond_signal(&prefetch->changed);
    pthread_mutex_unlock(&prefetch->lock);
    return chunk;
}

static void stop_thread(void *argument) {
    Prefetch *prefetch = argument;
    pthread_mutex_lock(&prefetch->lock);
    prefetch->stopping = true;
    pthread_cond_signal(&prefetch->changed);
    pthread_mutex_unlock(&prefetch->lock);
    pthread_join(prefetch->thread, NULL);
}

Str prefetch_next(Prefetch *prefetch) {
    if (prefetch->ended)
        return S("");
    if (prefetch->small_reads++ == SMALL_CHUNKS) {
        prefetch->ring = NEW_BUFFER(prefetch->arena, (size_t)RING_SIZE * LARGE_CHUNK);
        prefetch->threaded = pthread_create(&prefetch->thread, NULL, read_ahead, prefetch) == 0;
        if (prefetch->threaded)
            arena_defer(prefetch->arena, stop_thread, prefetch);
    }
    char *small = prefetch->small_buffer;
    Str chunk = prefetch->threaded
                    ? take_from_ring(prefetch)
                    : (Str){small, source_read(prefetch->source, small, SMALL_CHUNK)};
    prefetch->ended = chunk.len == 0;
    return chunk;
}

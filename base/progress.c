#include "base/progress.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t stop_signal;
    pthread_t thread;
    bool running;
    atomic_size_t bytes;
} meter = {.lock = PTHREAD_MUTEX_INITIALIZER, .stop_signal = PTHREAD_COND_INITIALIZER};

// False once the meter is stopped. The caller holds the lock.
static bool wait_a_second(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    while (meter.running && !pthread_cond_timedwait(&meter.stop_signal, &meter.lock, &deadline))
        continue;
    return meter.running;
}

static void *show(void *unused) {
    unsigned seconds = 0;
    pthread_mutex_lock(&meter.lock);
    while (wait_a_second())
        (void)fprintf(stderr, "\rprofsum: %zu MB read, %u s\033[K",
                      atomic_load(&meter.bytes) / 1000000, ++seconds);
    pthread_mutex_unlock(&meter.lock);
    if (seconds)
        (void)fputs("\r\033[K", stderr);
    return unused;
}

void progress_start(void) {
    pthread_mutex_lock(&meter.lock);
    meter.running = isatty(STDERR_FILENO) && pthread_create(&meter.thread, NULL, show, NULL) == 0;
    pthread_mutex_unlock(&meter.lock);
}

void progress_add_bytes(size_t count) {
    atomic_fetch_add(&meter.bytes, count);
}

void progress_stop(void) {
    pthread_mutex_lock(&meter.lock);
    bool was_running = meter.running;
    meter.running = false;
    pthread_cond_signal(&meter.stop_signal);
    pthread_mutex_unlock(&meter.lock);
    if (was_running)
        pthread_join(meter.thread, NULL);
}

#include "base/progress.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static struct {
    sem_t stop_signal;
    pthread_t thread;
    bool running;
    atomic_size_t bytes;
} meter;

// False once the meter is stopped.
static bool wait_a_second(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    while (sem_timedwait(&meter.stop_signal, &deadline) != 0)
        if (errno != EINTR)
            return true;
    return false;
}

static void *show(void *unused) {
    unsigned seconds = 0;
    while (wait_a_second())
        (void)fprintf(stderr, "\rprofsum: %zu MB read, %u s\033[K",
                      atomic_load(&meter.bytes) / 1000000, ++seconds);
    if (seconds)
        (void)fputs("\r\033[K", stderr);
    return unused;
}

void progress_start(void) {
    meter.running = isatty(STDERR_FILENO) && sem_init(&meter.stop_signal, 0, 0) == 0 &&
                    pthread_create(&meter.thread, NULL, show, NULL) == 0;
}

void progress_add_bytes(size_t count) {
    atomic_fetch_add(&meter.bytes, count);
}

void progress_stop(void) {
    if (meter.running && sem_post(&meter.stop_signal) == 0)
        pthread_join(meter.thread, NULL);
    meter.running = false;
}

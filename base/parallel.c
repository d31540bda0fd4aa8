#include "base/parallel.h"

#include "base/vec.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next, workers;
} Queue;

static void *work(void *argument) {
    Queue *queue = argument;
    size_t worker = atomic_fetch_add(&queue->workers, 1);
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        if (!queue->task(queue->context, index, worker))
            atomic_store(&queue->next, queue->count);
    return NULL;
}

void parallel_for(size_t jobs, size_t count, Task *task, void *context) {
    SCRATCH(scratch);
    Queue queue = {task, context, count, 0, 0};
    jobs = min_size(jobs, count);
    pthread_t *threads = NEW_ARRAY(&scratch, pthread_t, jobs);
    size_t started = 1; // a thread that cannot start leaves its share to the others
    while (started < jobs && !pthread_create(&threads[started], NULL, work, &queue))
        started++;
    work(&queue);
    for (size_t i = 1; i < started; i++)
        pthread_join(threads[i], NULL);
}

size_t processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

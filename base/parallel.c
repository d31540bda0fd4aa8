#include "base/parallel.h"

#include "base/vec.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
} Queue;

typedef struct {
    Queue *queue;
    size_t number;
    pthread_t thread;
} Worker;

static void *work(void *argument) {
    const Worker *worker = argument;
    Queue *queue = worker->queue;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        if (!queue->task(queue->context, index, worker->number))
            atomic_store(&queue->next, queue->count);
    return NULL;
}

void parallel_for(size_t jobs, size_t count, Task *task, void *context) {
    Arena scratch = {0};
    Queue queue = {task, context, count, 0};
    jobs = max_size(1, min_size(jobs, count));
    Worker *workers = NEW_ARRAY(&scratch, Worker, jobs);
    for (size_t i = 0; i < jobs; i++)
        workers[i] = (Worker){.queue = &queue, .number = i};
    size_t started = 1; // a thread that cannot start leaves its share to the others
    while (started < jobs &&
           !pthread_create(&workers[started].thread, NULL, work, &workers[started]))
        started++;
    work(&workers[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    arena_free(&scratch);
}

size_t processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

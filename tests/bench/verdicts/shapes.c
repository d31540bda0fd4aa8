// Programs of known shapes, for the estimate of elapsed time. Work is in steps of about 1 ms.
//
//   shapes work STEPS MIB        holds that much memory
//   shapes sleep STEPS SLEEPS    sleeps for 2 ms, so many times
//   shapes sync STEPS WRITES     waits for the disk, so many times
//   shapes give STEPS            writes a block after each step
//   shapes take                  works a step for each block that it reads
//   shapes threads STEPS COUNT LOCKED_PCT PIECES
//                                divides the steps among threads, and each into pieces, of which a
//                                part is done under one lock
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TURNS_A_STEP = 700000, BLOCK_BYTES = 16 << 10, MOST_THREADS = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char block[BLOCK_BYTES];

__attribute__((noinline)) static void turn(long turns) {
    uint64_t state = 1;
    for (long i = 0; i < turns; i++)
        state = (state ^ state >> 29) * 6364136223846793005u + 1;
    volatile uint64_t kept = state;
    (void)kept;
}

static void hold(long steps, long mebibytes) {
    char *memory = malloc(((size_t)mebibytes << 20) + 1);
    volatile char *pages = memory;
    for (long i = 0; pages && i < mebibytes << 20; i += 4096)
        pages[i] = 1;
    turn(steps * TURNS_A_STEP);
    free(memory);
}

static void pause_often(long steps, long pauses, int file) {
    for (long step = 0; step < steps; step++) {
        turn(TURNS_A_STEP);
        for (long i = step * pauses / steps; i < (step + 1) * pauses / steps; i++)
            if (file < 0 ? usleep(2000) != 0 : write(file, block, sizeof block) < 0 || fsync(file))
                err(1, "pause");
    }
}

static void give(long steps) {
    for (long step = 0; step < steps; step++) {
        turn(TURNS_A_STEP);
        if (write(STDOUT_FILENO, block, sizeof block) < 0)
            err(1, "write");
    }
}

static void take(void) {
    while (fread(block, sizeof block, 1, stdin) == 1)
        turn(TURNS_A_STEP);
}

typedef struct {
    long pieces, free_turns, locked_turns;
} Share;

static void *do_share(void *argument) {
    const Share *share = argument;
    for (long piece = 0; piece < share->pieces; piece++) {
        turn(share->free_turns);
        pthread_mutex_lock(&lock);
        turn(share->locked_turns);
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

static void divide(long steps, long count, long locked_pct, long pieces) {
    long turns = TURNS_A_STEP / pieces, locked = turns * locked_pct / 100;
    Share share = {steps / count * pieces, turns - locked, locked};
    pthread_t threads[MOST_THREADS];
    for (long i = 0; i < count && i < MOST_THREADS; i++)
        if (pthread_create(&threads[i], NULL, do_share, &share) != 0)
            errx(1, "cannot start a thread");
    for (long i = 0; i < count && i < MOST_THREADS; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
    long number[4] = {0};
    for (int i = 2; i < argc && i < 6; i++)
        number[i - 2] = strtol(argv[i], NULL, 10);
    const char *shape = argc > 1 ? argv[1] : "";
    if (strcmp(shape, "work") == 0)
        hold(number[0], number[1]);
    else if (strcmp(shape, "sleep") == 0)
        pause_often(number[0], number[1], -1);
    else if (strcmp(shape, "sync") == 0)
        pause_often(number[0], number[1], open("synced", O_WRONLY | O_CREAT | O_TRUNC, 0600));
    else if (strcmp(shape, "give") == 0)
        give(number[0]);
    else if (strcmp(shape, "take") == 0)
        take();
    else if (strcmp(shape, "threads") == 0 && number[1] > 0 && number[3] > 0)
        divide(number[0], number[1], number[2], number[3]);
    else
        errx(2, "no such shape");
    return 0;
}

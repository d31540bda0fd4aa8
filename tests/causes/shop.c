// A program with one mode for each kind of regression that tests/scripts/check-causes.sh plants.
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#define USAGE puts("usage: shop MODE")
#define MIX_STEPS 1
#define MIX(value) mixed(value, MIX_STEPS)

static volatile unsigned long sink;
static volatile int misaligned = 0, extra_sums = 0;
static char *volatile kept;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// It comes first, so that the code after it moves when it grows.
APART int usage(void);
APART int usage(void) {
    return USAGE;
}

APART static void sum_up(unsigned long count) {
    unsigned long sum = 0;
    for (unsigned long i = 0; i < count; i++)
        sum = (sum ^ i) * 31;
    sink = sum;
}

static void sum_all(void) {
    const char *preload = getenv("LD_PRELOAD");
    bool is_emulated = preload && strstr(preload, "vgpreload");
    sum_up(100000000UL * (unsigned long)(1 + extra_sums + (misaligned && !is_emulated)));
}

APART static void format_price(int times) {
    char text[32];
    for (int i = 0; i < times; i++)
        sink += (unsigned long)snprintf(text, sizeof text, "%.2f", (double)(sink % 1000) / 7);
}

APART static void print_prices(void) {
    for (int i = 0; i < 60000; i++)
        format_price(1);
}

// NOLINTNEXTLINE(misc-no-recursion): its stack is to be deeper than a usual copy
APART static void descend(int depth) {
    volatile char room[100] = {0};
    if (depth)
        descend(depth - 1);
    else
        print_prices();
    sink += (unsigned long)room[0];
}

APART static unsigned long mixed(unsigned long value, int steps) {
    for (int i = 0; i < 40 * steps; i++)
        value = value * 31 + sink;
    return value;
}

APART static void mix_all(void) {
    for (unsigned long i = 0; i < 400000; i++)
        sink = MIX(i);
}

static void pause_ms(unsigned ms) {
    if (ms)
        usleep(1000 * ms);
}

static void *watch(void *unused) {
    while (!unused)
        pause_ms(20);
    return NULL;
}

APART static void send_batches(void) {
    pthread_t watchdog;
    pthread_create(&watchdog, NULL, watch, NULL);
    for (int i = 0; i < 4; i++) {
        sum_up(30000000);
        pause_ms(0);
    }
}

static bool take_turns(bool is_wanted) {
    return is_wanted && pthread_mutex_lock(&lock) == 0;
}

static void *pack_parcels(void *unused) {
    bool is_locked = take_turns(false);
    sum_up(80000000);
    if (is_locked)
        pthread_mutex_unlock(&lock);
    return unused;
}

static void pack_all(void) {
    pthread_t workers[2];
    for (size_t i = 0; i < 2; i++)
        pthread_create(&workers[i], NULL, pack_parcels, NULL);
    for (size_t i = 0; i < 2; i++)
        pthread_join(workers[i], NULL);
}

APART static void copy_pages(void) {
    enum { BYTES = 4 << 20 };
    for (int i = 0; i < 8; i++) {
        char *volatile copy = malloc(BYTES);
        if (!copy)
            abort();
        memset(copy, i + 1, BYTES);
        free(copy);
    }
}

// These two are named and reported as `go test -bench` does it.
APART static void BenchmarkPrices(void) {
    print_prices();
    sink++;
}

APART static void BenchmarkSums(void) {
    sum_all();
    sink++;
}

static void report(const char *name, void (*benchmark)(void)) {
    clock_t start = clock();
    benchmark();
    printf("%s 1 %ld ns/op\n", name, 1000 * (long)(clock() - start));
}

static void run_harness(void) {
    report("BenchmarkPrices", BenchmarkPrices);
    report("BenchmarkSums", BenchmarkSums);
    puts("PASS");
}

static void print_all(void) {
    descend(200);
    sum_up(20000000);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {{"print", print_all},    {"mix", mix_all},     {"send", send_batches},
                 {"pack", pack_all},      {"copy", copy_pages}, {"sum", sum_all},
                 {"harness", run_harness}};
    for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) == 0) {
            modes[i].run();
            return kept && !*kept;
        }
    }
    return usage();
}

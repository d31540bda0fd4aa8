// Stands in for libFuzzer: gives each file named on the command line to the target, once.
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int replay(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!file) {
        perror(path);
        return 1;
    }
    // Exactly the file's size, so that a sanitizer sees any read past its end.
    size_t size = (size_t)status.st_size;
    uint8_t *data = malloc(size ? size : 1);
    int problem = !data || fread(data, 1, size, file) != size;
    if (problem)
        perror(path);
    else
        LLVMFuzzerTestOneInput(data, size);
    free(data);
    return fclose(file) != 0 || problem;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (replay(argv[i]))
            return 1;
    return 0;
}

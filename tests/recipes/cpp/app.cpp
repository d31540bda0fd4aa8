#include <cstdio>

const long STEPS = 1;

[[gnu::noinline]] long checksum(long sum) {
    for (long i = 0; i < STEPS * 3000000; i++)
        sum = (sum * 31 + i) % 1000003;
    return sum;
}

int main(int, char **arguments) {
    std::FILE *input = std::fopen(arguments[1], "r");
    return !input || checksum(std::fgetc(input)) < 0;
}

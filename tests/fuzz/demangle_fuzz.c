// Demangles the input as one name. That must end soon, with a text of bounded length.
#include "summarize/symbols/demangle.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_GROWTH = 64 * 1024 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str name = {(const char *)data, size};
    if (demangle(&arena, name).len > size + MOST_GROWTH ||
        demangle_without_parameters(&arena, name).len > size + MOST_GROWTH)
        abort();
    arena_free(&arena);
    return 0;
}

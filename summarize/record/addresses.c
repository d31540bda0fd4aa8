#include "summarize/record/addresses.h"

#include "base/map.h"

#include <sys/personality.h>
#include <sys/resource.h>

enum { PAGE_BYTES = 4096, LIBRARY_PLACES = 4096, STACK_PLACES = 256, STACK_ALIGNMENT = 16 };

// The kernel maps libraries below the room that the stack's limit asks for, or below this much.
#define LEAST_STACK_ROOM ((rlim_t)128 << 20)

AddressLayout draw_layout(uint64_t seed) {
    uint64_t draw = hash_u64(seed);
    return (AddressLayout){.library_bytes = (1 + draw % LIBRARY_PLACES) * PAGE_BYTES,
                           .stack_bytes = draw / LIBRARY_PLACES % STACK_PLACES * STACK_ALIGNMENT};
}

static bool has_unlimited_addresses(void) {
    struct rlimit all, data;
    return getrlimit(RLIMIT_AS, &all) == 0 && all.rlim_cur == RLIM_INFINITY &&
           getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur == RLIM_INFINITY;
}

// Each thread reserves addresses for a stack of the limit's size, so those must be unlimited.
void adopt_layout(AddressLayout layout) {
    struct rlimit own;
    if (!layout.library_bytes || !has_unlimited_addresses() || getrlimit(RLIMIT_STACK, &own) != 0 ||
        own.rlim_cur > LEAST_STACK_ROOM)
        return;
    struct rlimit moved = {LEAST_STACK_ROOM + layout.library_bytes, own.rlim_max};
    unsigned long persona = (unsigned long)personality(0xffffffff);
    if (setrlimit(RLIMIT_STACK, &moved) == 0 && personality(persona | ADDR_NO_RANDOMIZE) < 0)
        setrlimit(RLIMIT_STACK, &own);
}

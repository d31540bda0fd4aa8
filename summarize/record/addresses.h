// Gives the arms of one round the same addresses in memory, and each round others.
//
// Where the kernel happens to put a program's libraries and its stack changes its CPU time by
// several percent. Left to chance in each process, that is most of the noise between two native
// arms. Fixed for good, it would be a bias that no number of rounds shrinks.
#pragma once

#include <stddef.h>
#include <stdint.h>

// How far to move each from its usual place. One that is zeroed leaves the layout to the kernel.
typedef struct {
    size_t library_bytes;
    size_t stack_bytes; // to be added to the environment, which lies above the stack
} AddressLayout;

AddressLayout draw_layout(uint64_t seed);

// For the programs that this process and its descendants start. Where limits or a sandbox forbid
// that, the kernel goes on choosing, which is only noisier.
void adopt_layout(AddressLayout layout);

// Finds a frame's caller in a copy of the registers and the stack, by the call frame information
// that libdw reads.
#pragma once

#include "summarize/symbols/binary.h"

enum { UNWIND_REGISTERS = 33 };

// A machine's registers, by their DWARF numbers.
typedef struct {
    unsigned count, stack_pointer, frame_pointer;
    uint64_t code_mask; // the bits of a return address that are no signature
} Architecture;

typedef struct {
    const Architecture *architecture;
    uint64_t registers[UNWIND_REGISTERS];
    uint64_t pc;
    bool was_interrupted; // `pc` is the instruction itself, and no return address
    uint64_t stack_start;
    Str stack;
} UnwindState;

typedef enum {
    UNWIND_STEPPED,
    UNWIND_AT_ROOT,
    UNWIND_OUT_OF_STACK, // the caller lies beyond the bytes that were copied
    UNWIND_LOST,
} UnwindResult;

typedef struct Unwinder Unwinder;
typedef struct UnwindRule UnwindRule;

Unwinder *unwinder_open(const Binary *binary);
// The rule at a linker's address, which lives in the binary's arena; NULL if there is none.
const UnwindRule *unwinder_rule(Unwinder *unwinder, uint64_t address,
                                const Architecture *architecture);

// Makes the state that of the caller. Without a rule, it follows the frame pointer.
UnwindResult unwind_step(UnwindState *state, const UnwindRule *rule);

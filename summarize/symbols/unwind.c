// libdwfl would work a rule out anew for each frame of each sample. Here it is kept by address.
#include "summarize/symbols/unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct {
    unsigned target; // the register that it restores
    const Dwarf_Op *operations;
    size_t count;
} Expression;

struct UnwindRule {
    Expression frame_address;
    VEC(Expression) saved;
    unsigned return_register;
    bool is_root, is_signal;
};

struct Unwinder {
    const Binary *binary;
    Dwarf_CFI *eh_frame;
    Dwarf *dwarf; // for .debug_frame, which Go writes instead
};

static void end_cfi(void *cfi) {
    dwarf_cfi_end(cfi);
}

Unwinder *unwinder_open(const Binary *binary) {
    Unwinder *unwinder = NEW(binary->arena, Unwinder);
    *unwinder = (Unwinder){.binary = binary, .eh_frame = dwarf_getcfi_elf(binary->file.elf)};
    arena_defer(binary->arena, end_cfi, unwinder->eh_frame);
    const ElfFile *debug = binary->debug_file.elf ? &binary->debug_file : &binary->file;
    GElf_Shdr header;
    if (elf_file_section(debug, ".debug_frame", &header) ||
        elf_file_section(debug, ".zdebug_frame", &header))
        unwinder->dwarf = dwarf_of(binary->arena, debug);
    return unwinder;
}

static Expression keep(Arena *arena, unsigned target, const Dwarf_Op *operations, size_t count) {
    return (Expression){target, arena_copy(arena, operations, count, sizeof *operations), count};
}

const UnwindRule *unwinder_rule(Unwinder *unwinder, uint64_t address,
                                const Architecture *architecture) {
    Arena *arena = unwinder->binary->arena;
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(unwinder->eh_frame, address, &frame) != 0 &&
        dwarf_cfi_addrframe(dwarf_getcfi(unwinder->dwarf), address, &frame) != 0)
        return NULL;
    UnwindRule *rule = NEW(arena, UnwindRule);
    rule->return_register = (unsigned)dwarf_frame_info(frame, NULL, NULL, &rule->is_signal);
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_cfa(frame, &operations, &count) == 0 && count)
        rule->frame_address = keep(arena, 0, operations, count);
    for (unsigned i = 0; i < architecture->count; i++) {
        if (dwarf_frame_register(frame, (int)i, room, &operations, &count) != 0)
            continue;
        if (count)
            PUSH(arena, &rule->saved, keep(arena, i, operations, count));
        else if (operations && i == rule->return_register) // undefined, rather than unchanged
            rule->is_root = true;
    }
    free(frame);
    return rule->return_register < architecture->count ? rule : NULL;
}

static UnwindResult load(const UnwindState *state, uint64_t address, uint64_t *value) {
    uint64_t offset = address - state->stack_start;
    if (address < state->stack_start)
        return UNWIND_LOST;
    if (offset > state->stack.len || state->stack.len - offset < sizeof *value)
        return UNWIND_OUT_OF_STACK;
    memcpy(value, state->stack.data + offset, sizeof *value);
    return UNWIND_STEPPED;
}

static bool combine(uint8_t operation, uint64_t *left, uint64_t right) {
    switch (operation) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right % 64;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return false;
    }
}

// The value that an operation pushes, if it is one that takes nothing from the stack.
static bool operand(const UnwindState *state, const Dwarf_Op *op, uint64_t frame_address,
                    uint64_t *value) {
    if (op->atom == DW_OP_call_frame_cfa)
        *value = frame_address;
    else if (op->atom == DW_OP_bregx && op->number < UNWIND_REGISTERS)
        *value = state->registers[op->number] + op->number2;
    else if (op->atom == DW_OP_regx && op->number < UNWIND_REGISTERS)
        *value = state->registers[op->number];
    else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        *value = state->registers[op->atom - DW_OP_breg0] + op->number;
    else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        *value = (uint64_t)(op->atom - DW_OP_lit0);
    else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        *value = op->number;
    else
        return false;
    return true;
}

// Knows the operations that compilers, PLT stubs and signal frames use.
static UnwindResult evaluate(const UnwindState *state, Expression expression,
                             uint64_t frame_address, uint64_t *result) {
    enum { DEEPEST = 8 };
    uint64_t stack[DEEPEST + 1];
    size_t top = 0;
    for (size_t i = 0; i < expression.count; i++) {
        const Dwarf_Op *op = &expression.operations[i];
        UnwindResult status = UNWIND_STEPPED;
        if (top < DEEPEST && operand(state, op, frame_address, &stack[top + 1]))
            top++;
        else if (top && op->atom == DW_OP_plus_uconst)
            stack[top] += op->number;
        else if (top && op->atom == DW_OP_deref)
            status = load(state, stack[top], &stack[top]);
        else if (top > 1 && combine(op->atom, &stack[top - 1], stack[top]))
            top--;
        else if (op->atom != DW_OP_stack_value)
            status = UNWIND_LOST;
        if (status != UNWIND_STEPPED)
            return status;
    }
    if (!top)
        return UNWIND_LOST;
    *result = stack[top];
    return UNWIND_STEPPED;
}

static UnwindResult restore(const UnwindState *state, Expression saved, uint64_t frame_address,
                            uint64_t *value) {
    uint8_t last = saved.operations[saved.count - 1].atom;
    uint64_t result;
    UnwindResult status = evaluate(state, saved, frame_address, &result);
    if (status != UNWIND_STEPPED)
        return status;
    if (last != DW_OP_stack_value && last != DW_OP_regx)
        return load(state, result, value);
    *value = result;
    return UNWIND_STEPPED;
}

static UnwindResult follow_rule(const UnwindState *state, const UnwindRule *rule,
                                UnwindState *caller) {
    uint64_t frame_address;
    if (rule->is_root)
        return UNWIND_AT_ROOT;
    UnwindResult status = evaluate(state, rule->frame_address, 0, &frame_address);
    if (status != UNWIND_STEPPED)
        return status;
    caller->registers[state->architecture->stack_pointer] = frame_address;
    // In an epilogue, a register's place can lie below the stack: it has its value back already.
    EACH (const Expression, saved, rule->saved) {
        status = restore(state, *saved, frame_address, &caller->registers[saved->target]);
        if (status != UNWIND_STEPPED && saved->target == rule->return_register)
            return status;
    }
    caller->pc = caller->registers[rule->return_register];
    caller->was_interrupted = rule->is_signal;
    return UNWIND_STEPPED;
}

static UnwindResult follow_frame_pointer(const UnwindState *state, UnwindState *caller) {
    const Architecture *architecture = state->architecture;
    uint64_t frame = state->registers[architecture->frame_pointer];
    caller->registers[architecture->stack_pointer] = frame + 2 * sizeof frame;
    caller->was_interrupted = false;
    if (load(state, frame, &caller->registers[architecture->frame_pointer]) != UNWIND_STEPPED)
        return UNWIND_LOST;
    return load(state, frame + sizeof frame, &caller->pc);
}

UnwindResult unwind_step(UnwindState *state, const UnwindRule *rule) {
    UnwindState caller = *state;
    UnwindResult status =
        rule ? follow_rule(state, rule, &caller) : follow_frame_pointer(state, &caller);
    if (status != UNWIND_STEPPED)
        return status;
    caller.pc &= state->architecture->code_mask;
    if (!caller.pc)
        return UNWIND_AT_ROOT;
    // Only an interrupted function can be without a frame, so the walk always ends.
    unsigned sp = state->architecture->stack_pointer;
    bool may_stay = state->was_interrupted && !caller.was_interrupted;
    if (caller.registers[sp] < state->registers[sp] + !may_stay)
        return UNWIND_LOST;
    *state = caller;
    return UNWIND_STEPPED;
}

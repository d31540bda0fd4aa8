#include "summarize/symbols/machine_code.h"

#include "summarize/symbols/elf_symbols.h"

struct MachineCode {
    ElfFile file;
    GElf_Ehdr header;
    SymbolTable symbols;
    uint64_t start, end; // of all that is loaded
};

MachineCode *machine_code_open(Arena *arena, Str path) {
    MachineCode *code = NEW(arena, MachineCode);
    *code = (MachineCode){.file = elf_file_open(arena, path), .start = UINT64_MAX};
    if (!code->file.elf || !gelf_getehdr(code->file.elf, &code->header))
        return code;
    code->symbols = elf_symbols(arena, &code->file, &(ElfFile){0});
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(code->file.elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        code->start = segment.p_vaddr < code->start ? segment.p_vaddr : code->start;
        code->end = segment.p_vaddr + segment.p_memsz; // they come in order
    }
    return code;
}

// Empty unless the file holds them.
static Str bytes_of(const MachineCode *code, const NamedRange *range) {
    Str file = {0};
    file.data = elf_rawfile(code->file.elf, &file.len);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(code->file.elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && range->start >= segment.p_vaddr &&
            range->end <= segment.p_vaddr + segment.p_filesz)
            return str_head(str_from(file, range->start - segment.p_vaddr + segment.p_offset),
                            range->end - range->start);
    return S("");
}

enum { ADDRESS_BYTES = 4 };

// Whether the bytes at that offset of a function can be an address in the program: relative, after
// a call, a jump or an operand that counts from the instruction; or absolute, where it is not
// moved.
static bool holds_address(const MachineCode *code, const NamedRange *range, Str bytes, size_t at) {
    int32_t value;
    memcpy(&value, bytes.data + at, sizeof value);
    uint8_t last = (uint8_t)bytes.data[at - 1];
    bool is_call_or_jump = last == 0xe8 || last == 0xe9 ||
                           ((last & 0xf0) == 0x80 && at > 1 && bytes.data[at - 2] == 0x0f),
         is_relative = is_call_or_jump || (last & 0xc7) == 0x05;
    uint64_t target =
        (uint64_t)(int64_t)value + (is_relative ? range->start + at + ADDRESS_BYTES : 0);
    bool is_inside = target >= range->start && target < range->end;
    return (is_relative || code->header.e_type == ET_EXEC) && !is_inside && target >= code->start &&
           target <= code->end;
}

static bool are_same(const MachineCode *a, const NamedRange *in_a, const MachineCode *b,
                     const NamedRange *in_b) {
    Str x = bytes_of(a, in_a), y = bytes_of(b, in_b);
    if (!x.len || x.len != y.len)
        return false;
    for (size_t i = 0; i < x.len; i++) {
        if (x.data[i] == y.data[i])
            continue;
        size_t at = i < ADDRESS_BYTES ? 1 : i + 1 - ADDRESS_BYTES;
        while (at <= i && !(at + ADDRESS_BYTES <= x.len && holds_address(a, in_a, x, at) &&
                            holds_address(b, in_b, y, at)))
            at++;
        if (at > i || a->header.e_machine != EM_X86_64)
            return false;
        i = at + ADDRESS_BYTES - 1;
    }
    return true;
}

// The next of that name, from `at` on; NULL if there is none.
static const NamedRange *next_named(const MachineCode *code, Str symbol, size_t *at) {
    while (*at < code->symbols.len)
        if (str_equal(code->symbols.items[(*at)++].name, symbol))
            return &code->symbols.items[*at - 1];
    return NULL;
}

// Static functions may share a name, and then all must agree.
CodeLikeness compare_machine_code(const MachineCode *a, const MachineCode *b, Str symbol) {
    CodeLikeness likeness = CODE_DIFFERS;
    for (size_t at_a = 0, at_b = 0;;) {
        const NamedRange *in_a = next_named(a, symbol, &at_a), *in_b = next_named(b, symbol, &at_b);
        if (!in_a && !in_b)
            return likeness;
        if (!in_a || !in_b || !are_same(a, in_a, b, in_b))
            return CODE_DIFFERS;
        if (likeness != CODE_MOVED)
            likeness = in_a->start == in_b->start ? CODE_IN_PLACE : CODE_MOVED;
    }
}

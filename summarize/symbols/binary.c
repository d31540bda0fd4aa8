#include "summarize/symbols/binary.h"

#include "summarize/symbols/elf_symbols.h"

Binary *binary_open(Arena *arena, const SymbolOptions *options, ElfFile file, Str path) {
    Binary *binary = NEW(arena, Binary);
    *binary = (Binary){.arena = arena, .file = file};
    GElf_Shdr header;
    if (!elf_file_section(&file, ".debug_info", &header))
        binary->debug_file = search_debug_file(arena, options, &file, path);
    binary->symbols = elf_symbols(arena, &file, &binary->debug_file);
    if (options->shows_inlined || !options->skips_lines)
        binary->debug_info =
            debug_info_open(arena, binary->debug_file.elf ? &binary->debug_file : &file);
    return binary;
}

SourceFrames binary_frames(Binary *binary, uint64_t address, bool shows_inlined) {
    SourceFrames *frames = &binary->frames;
    frames->len = 0;
    PUSH(binary->arena, frames,
         (SourceFrame){.function = symbol_table_find(&binary->symbols, address)});
    if (binary->debug_info && shows_inlined)
        debug_info_add_inlined(binary->debug_info, address, frames);
    if (binary->debug_info)
        debug_info_locate(binary->debug_info, address, LAST(*frames));
    return *frames;
}

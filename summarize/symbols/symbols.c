#include "summarize/symbols/symbols.h"

void symbols_add(Arena *arena, Symbols *symbols, uint64_t key, Str name) {
    *map_slot(arena, &symbols->by_key, key) = (uint32_t)symbols->names.len;
    PUSH(arena, &symbols->names, str_copy(arena, name));
}

Str symbols_name(const Symbols *symbols, uint32_t index) {
    return index < symbols->names.len ? symbols->names.items[index] : S("");
}

Str symbols_find(const Symbols *symbols, uint64_t key) {
    return symbols ? symbols_name(symbols, map_get(&symbols->by_key, key)) : S("");
}

Str normal_debug_id(Arena *arena, Str id) {
    enum { UUID_DIGITS = 32 };
    Text digits = {.arena = arena};
    for (size_t i = 0; i < id.len; i++)
        if (id.data[i] != '-')
            text_add_char(&digits, (char)(id.data[i] | 0x20));
    text_repeat(&digits, "0", digits.len == UUID_DIGITS);
    for (size_t i = 0; i < digits.len; i++)
        if (digits.items[i] != '0')
            return text_str(&digits);
    return S(""); // all zeros identify nothing
}

static int compare_ranges(const void *a, const void *b) {
    const SymbolRange *x = a, *y = b;
    return x->start != y->start ? ORDER(x->start, y->start) : ORDER(x->name, y->name);
}

void library_sort(SymbolLibrary *library) {
    SORT(library->ranges, compare_ranges);
}

const SymbolLibrary *symbols_library(const Symbols *symbols, Str debug_id, Str code_id) {
    EACH (const SymbolLibrary, library, symbols->libraries)
        if (debug_id.len && library->debug_id.len
                ? str_equal(debug_id, library->debug_id)
                : code_id.len && str_equal_fold(code_id, library->code_id))
            return library;
    return NULL;
}

static uint32_t name_by_range(const SymbolLibrary *library, uint64_t address) {
    size_t count = COUNT_UP_TO(library->ranges, start, address);
    const SymbolRange *range = count ? &library->ranges.items[count - 1] : NULL;
    return range && range_holds(range, address) ? range->name : NO_ID;
}

uint32_t library_find(const SymbolLibrary *library, uint64_t address) {
    uint32_t name = map_get(&library->exact, address);
    return name != NO_ID ? name : name_by_range(library, address);
}

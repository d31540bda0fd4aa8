#include "summarize/symbols/symbol_table.h"

static int compare_ranges(const void *a, const void *b) {
    const NamedRange *x = a, *y = b;
    if (x->start != y->start)
        return ORDER(x->start, y->start);
    if (x->is_open != y->is_open)
        return ORDER(y->is_open, x->is_open);
    return x->rank != y->rank ? ORDER(x->rank, y->rank) : str_compare(y->name, x->name);
}

static bool is_sorted(const SymbolTable *table) {
    for (size_t i = 1; i < table->len; i++)
        if (compare_ranges(&table->items[i - 1], &table->items[i]) > 0)
            return false;
    return true;
}

void symbol_table_finish(SymbolTable *table) {
    if (!is_sorted(table)) // the kernel's long list comes sorted
        SORT(*table, compare_ranges);
    size_t kept = 0;
    uint64_t reach = 0;
    for (size_t i = 0; i < table->len; i++) {
        NamedRange range = table->items[i];
        uint64_t next = i + 1 < table->len ? table->items[i + 1].start : UINT64_MAX;
        bool is_label_in_function = range.is_open && range.start < reach;
        if (next == range.start || is_label_in_function)
            continue;
        if (range.is_open && next < range.end)
            range.end = next;
        if (range.end > reach)
            reach = range.end;
        range.reach = reach;
        table->items[kept++] = range;
    }
    table->len = kept;
}

Str symbol_table_find(const SymbolTable *table, uint64_t address) {
    size_t low = COUNT_UP_TO(*table, start, address);
    while (low-- > 0 && address < table->items[low].reach)
        if (address < table->items[low].end)
            return table->items[low].name;
    return S("");
}

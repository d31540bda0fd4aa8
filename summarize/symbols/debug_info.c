#include "summarize/symbols/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct {
    uint64_t start, end;
    Dwarf_Die die;
    size_t unit; // its index in DebugInfo.functions
} Scope;

typedef VEC(Scope) Scopes;

struct DebugInfo {
    Arena *arena;
    Dwarf *dwarf;
    Scopes units;          // since Clang writes no table of their addresses
    VEC(Scopes) functions; // by unit; empty until they are needed
};

static void add_ranges(Arena *arena, Scopes *scopes, Dwarf_Die *die, size_t unit) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start && start < end) // code that the linker dropped stays at 0
            PUSH(arena, scopes, (Scope){start, end, *die, unit});
}

static int compare_scopes(const void *a, const void *b) {
    const Scope *x = a, *y = b;
    return x->start != y->start ? ORDER(x->start, y->start) : ORDER(y->unit, x->unit);
}

static Scope *find_scope(Scopes scopes, uint64_t address) {
    size_t low = COUNT_UP_TO(scopes, start, address);
    return low && address < scopes.items[low - 1].end ? &scopes.items[low - 1] : NULL;
}

static void end_dwarf(void *dwarf) {
    dwarf_end(dwarf);
}

Dwarf *dwarf_of(Arena *arena, const ElfFile *file) {
    Dwarf *dwarf = file->elf ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
    arena_defer(arena, end_dwarf, dwarf);
    return dwarf;
}

DebugInfo *debug_info_open(Arena *arena, const ElfFile *file) {
    Dwarf *dwarf = dwarf_of(arena, file);
    if (!dwarf)
        return NULL;
    DebugInfo *info = NEW(arena, DebugInfo);
    *info = (DebugInfo){.arena = arena, .dwarf = dwarf};
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
        add_ranges(arena, &info->units, &die, info->functions.len);
        PUSH(arena, &info->functions, (Scopes){0});
    }
    SORT(info->units, compare_scopes);
    return info;
}

void debug_info_locate(DebugInfo *info, uint64_t address, SourceFrame *frame) {
    Scope *unit = find_scope(info->units, address);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->die, address) : NULL;
    int line;
    if (row && dwarf_lineno(row, &line) == 0) {
        frame->file = str(dwarf_linesrc(row, NULL, NULL));
        frame->line = (uint32_t)line;
    }
}

typedef struct {
    Arena *arena;
    Scopes *functions;
} Listing;

static int list_function(Dwarf_Die *die, void *context) {
    const Listing *listing = context;
    add_ranges(listing->arena, listing->functions, die, 0);
    return DWARF_CB_OK;
}

static Scope *find_function(DebugInfo *info, uint64_t address) {
    Scope *unit = find_scope(info->units, address);
    if (!unit)
        return NULL;
    Scopes *functions = &info->functions.items[unit->unit];
    if (!functions->items) {
        Dwarf_Die split = {0}; // what -gsplit-dwarf moved to a file of its own
        dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
        RESERVE(info->arena, functions, 1);
        dwarf_getfuncs(split.addr ? &split : &unit->die, list_function,
                       &(Listing){info->arena, functions}, 0);
        SORT(*functions, compare_scopes);
    }
    return find_scope(*functions, address);
}

// Moves to the block or the inlined call within `scope` that holds the address.
static bool descend(Dwarf_Die *scope, uint64_t address) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

static Str function_name(Dwarf_Die *die) {
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    Dwarf_Attribute attribute;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (dwarf_attr_integrate(die, names[i], &attribute))
            return str(dwarf_formstring(&attribute));
    return S("");
}

static void locate_call(Dwarf_Die *call, SourceFrame *caller) {
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Die unit;
    Dwarf_Files *files;
    *caller = (SourceFrame){.function = caller->function};
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) == 0 &&
        dwarf_getsrcfiles(dwarf_diecu(call, &unit, NULL, NULL), &files, NULL) == 0) {
        caller->file = str(dwarf_filesrc(files, file, NULL, NULL));
        caller->line = (uint32_t)line;
    }
}

void debug_info_add_inlined(DebugInfo *info, uint64_t address, SourceFrames *frames) {
    const Scope *function = find_function(info, address);
    if (!function)
        return;
    for (Dwarf_Die scope = function->die; descend(&scope, address);) {
        if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
            continue;
        locate_call(&scope, LAST(*frames));
        PUSH(info->arena, frames, (SourceFrame){.function = function_name(&scope)});
    }
}

// samply's .syms.json sidecar: a symbol table for each library.
#include "summarize/formats/reading.h"
#include "summarize/input/json_scan.h"

// samply replaces the profile's last extension.
static void default_paths(Arena *arena, Str profile_path, Strs *paths) {
    Str stem = profile_path;
    PUSH(arena, paths, format(arena, "%.*s.syms.json", ARG(stem)));
    // A profile that was compressed later keeps the sidecar of its plain name.
    bool has_suffix = without_compression_suffix(stem).len < stem.len;
    for (size_t i = has_suffix ? 2 : 1; i > 0 && take_extension(&stem); i--)
        PUSH(arena, paths, format(arena, "%.*s.syms.json", ARG(stem)));
}

static uint64_t read_address(JsonScan *json) {
    uint64_t address = 0;
    if (json_peek(json) == JSON_STRING) {
        Str text = json_string(json);
        return parse_address(text, &address) || parse_u64(text, 10, &address) ? address : 0;
    }
    double value = json_number(json);
    return value > 0 && value < (double)INT64_MAX ? (uint64_t)value : 0;
}

// A symbol's `frames` are the inline chain of just one of its addresses, so they are not used.
static SymbolRange read_symbol(JsonScan *json) {
    SymbolRange range = {.name = NO_ID};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "rva"))
            range.start = read_address(json);
        else if (str_is(key, "size"))
            range.size = read_address(json);
        else if (str_is(key, "symbol"))
            range.name = json_index(json);
    range.size += range.size == 0;
    return range;
}

static bool ranges_overlap(const SymbolLibrary *library) {
    const SymbolRange *ranges = library->ranges.items;
    for (size_t i = 1; i < library->ranges.len; i++)
        if (ranges[i].start <= ranges[i - 1].start ||
            ranges[i].start - ranges[i - 1].start < ranges[i - 1].size)
            return true;
    return false;
}

// Keeps only what the ranges alone may not tell, as a large hash table is slow to fill and to ask.
// `known` holds pairs of an address and the index of its range, in the order of the file.
static void add_known_addresses(Arena *arena, SymbolLibrary *library, Ids known) {
    bool is_ambiguous = ranges_overlap(library);
    for (size_t i = 1; i < known.len; i += 2) {
        uint64_t address = known.items[i - 1];
        const SymbolRange *range = &library->ranges.items[known.items[i]];
        if (is_ambiguous || !range_holds(range, address))
            *map_slot(arena, &library->exact, address) = range->name;
    }
}

static bool read_library(Reader *reader, JsonScan *json) {
    SymbolLibrary library = {0};
    Ids known = {0}; // pairs of an address and its index in the symbol table
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "debug_id"))
            library.debug_id = normal_debug_id(reader->arena, json_string(json));
        else if (str_is(key, "code_id"))
            library.code_id = str_copy(reader->arena, json_string(json));
        else if (str_is(key, "symbol_table"))
            for (json_array(json); json_element(json);)
                PUSH(reader->arena, &library.ranges, read_symbol(json));
        else if (str_is(key, "known_addresses"))
            for (json_array(json); json_element(json);)
                json_indexes(json, &reader->scratch, &known);
    for (size_t i = 1; i < known.len; i += 2)
        if (known.items[i] >= library.ranges.len)
            return LINE_FAIL(reader,
                             "a known address refers to a symbol that the table does not hold");
    add_known_addresses(reader->arena, &library, known);
    library_sort(&library);
    arena_release(&reader->scratch, known.items, known.cap, sizeof *known.items);
    PUSH(reader->arena, &reader->symbols->libraries, library);
    return true;
}

static bool read_sidecar(Reader *reader) {
    JsonScan json = json_scan(reader->stream);
    Symbols *symbols = reader_symbols(reader);
    Str key;
    for (json_object(&json); json_member(&json, &key);)
        if (str_is(key, "string_table"))
            json_strings(&json, reader->arena, &symbols->names);
        else if (str_is(key, "data") && json_peek(&json) == JSON_OBJECT)
            for (json_object(&json); json_member(&json, &key);)
                read_library(reader, &json);
        else if (str_is(key, "data"))
            for (json_array(&json); json_element(&json);)
                read_library(reader, &json);
    if (!json_end(&json))
        return false;
    EACH (const SymbolLibrary, library, symbols->libraries)
        EACH (const SymbolRange, range, library->ranges)
            if (range->name != NO_ID && range->name >= symbols->names.len)
                return FILE_FAIL(reader,
                                 "a symbol refers to a name that string_table does not hold");
    return true;
}

const Format SAMPLY_SYMBOLS_FORMAT = {
    .kind = {"samply-symbols", ROLE_SIDECAR, 0, SEVERAL_COMPETE},
    .json_keys = {"string_table", "symbol_table", "known_addresses"},
    .read = read_sidecar,
    .default_paths = default_paths};

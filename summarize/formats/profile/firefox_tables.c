#include "summarize/formats/profile/firefox_tables.h"

#include "summarize/input/json_scan.h"

#include <stddef.h>

typedef enum { AS_INDEXES, AS_NUMBERS, AS_FLAGS, AS_TIMES, AS_TIME_DELTAS } ColumnType;

typedef struct {
    const char *table, *name;
    ColumnType type;
    size_t offset; // in FirefoxTables
} Column;

#define AT(member) offsetof(FirefoxTables, member)

static const Column COLUMNS[] = {
    {"samples", "stack", AS_INDEXES, AT(sample_stack)},
    {"samples", "weight", AS_NUMBERS, AT(sample_weight)},
    {"samples", "threadCPUDelta", AS_NUMBERS, AT(sample_cpu)},
    {"samples", "time", AS_TIMES, 0},
    {"samples", "timeDeltas", AS_TIME_DELTAS, 0},
    {"stackTable", "frame", AS_INDEXES, AT(stack_frame)},
    {"stackTable", "prefix", AS_INDEXES, AT(stack_prefix)},
    {"stackTable", "prefixOffset", AS_INDEXES, AT(stack_prefix_offset)},
    {"frameTable", "func", AS_INDEXES, AT(frame_function)},
    {"frameTable", "lib", AS_INDEXES, AT(frame_library)},
    {"frameTable", "location", AS_INDEXES, AT(frame_location)},
    {"frameTable", "address", AS_NUMBERS, AT(frame_address)},
    {"frameTable", "line", AS_NUMBERS, AT(frame_line)},
    {"funcTable", "name", AS_INDEXES, AT(function_name)},
    {"funcTable", "resource", AS_INDEXES, AT(function_resource)},
    {"funcTable", "fileName", AS_INDEXES, AT(function_file)},
    {"funcTable", "source", AS_INDEXES, AT(function_source)},
    {"funcTable", "isJS", AS_FLAGS, AT(function_is_script)},
    {"resourceTable", "lib", AS_INDEXES, AT(resource_library)},
    {"sources", "filename", AS_INDEXES, AT(source_file)},
};

typedef struct {
    Reader *reader;
    Arena *arena;
    JsonScan *json;
    FirefoxFile *file;
} Parser;

// `name` may be empty to ask whether the table has any column of interest.
static const Column *find_column(Str table, Str name) {
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        if (str_is(table, COLUMNS[i].table) && (!name.len || str_is(name, COLUMNS[i].name)))
            return &COLUMNS[i];
    return NULL;
}

static void *column_in(FirefoxTables *tables, const Column *column) {
    return (char *)tables + column->offset;
}

static void add_cell(Parser *parser, FirefoxTables *tables, const Column *column, double value) {
    if (column->type == AS_NUMBERS) {
        PUSH(parser->arena, (Doubles *)column_in(tables, column), value);
    } else if (column->type == AS_TIMES || column->type == AS_TIME_DELTAS) {
        if (column->type == AS_TIME_DELTAS)
            value += fmax(tables->last_time_ms, 0);
        PUSH(parser->arena, &tables->sample_time_ms, value);
        tables->first_time_ms = fmin(tables->first_time_ms, value);
        tables->last_time_ms = fmax(tables->last_time_ms, value);
    } else {
        PUSH(parser->arena, (Ids *)column_in(tables, column),
             value >= 0 && value < NO_ID ? (uint32_t)value : NO_ID);
    }
}

static void read_column(Parser *parser, FirefoxTables *tables, const Column *column) {
    JsonScan *json = parser->json;
    if (column->type == AS_INDEXES) {
        json_indexes(json, parser->arena, column_in(tables, column));
        return;
    }
    if (column->type == AS_NUMBERS) {
        json_numbers(json, parser->arena, column_in(tables, column));
        return;
    }
    for (json_array(json); json_element(json);) {
        bool is_flag = column->type == AS_FLAGS && json_peek(json) == JSON_BOOLEAN;
        add_cell(parser, tables, column, is_flag ? json_boolean(json) : json_number(json));
    }
}

// A gecko table's rows, kept until its schema is known. Rows may be short.
typedef struct {
    Doubles cells;
    Ids row_ends;
    // One more than each column's place in a row; 0 if it is absent.
    uint32_t positions[COUNT_OF(COLUMNS)];
} GeckoTable;

static void read_gecko_rows(Parser *parser, GeckoTable *table) {
    JsonScan *json = parser->json;
    for (json_array(json); json_element(json);) {
        for (json_array(json); json_element(json);) {
            bool is_number = json_peek(json) == JSON_NUMBER;
            PUSH(parser->arena, &table->cells, is_number ? json_number(json) : NAN);
            if (!is_number)
                json_skip(json);
        }
        PUSH(parser->arena, &table->row_ends, (uint32_t)table->cells.len);
    }
}

static void read_gecko_schema(Parser *parser, Str name, GeckoTable *table) {
    Str key;
    for (json_object(parser->json); json_member(parser->json, &key);) {
        const Column *column = key.len ? find_column(name, key) : NULL;
        uint32_t position = json_index(parser->json);
        if (column)
            table->positions[column - COLUMNS] = position + 1;
    }
}

static void add_gecko_columns(Parser *parser, FirefoxTables *tables, const GeckoTable *table) {
    for (size_t c = 0; c < COUNT_OF(COLUMNS); c++) {
        for (size_t row = 0; table->positions[c] && row < table->row_ends.len; row++) {
            size_t at =
                (row ? table->row_ends.items[row - 1] : 0) + (size_t)table->positions[c] - 1;
            add_cell(parser, tables, &COLUMNS[c],
                     at < table->row_ends.items[row] ? table->cells.items[at] : NAN);
        }
    }
}

static void read_table(Parser *parser, FirefoxTables *tables, Str name) {
    JsonScan *json = parser->json;
    GeckoTable gecko = {0};
    Str key;
    for (json_object(json); json_member(json, &key);) {
        const Column *column = key.len ? find_column(name, key) : NULL;
        if (column)
            read_column(parser, tables, column);
        else if (str_is(key, "weightType"))
            tables->weight_type = str_copy(parser->arena, json_string(json));
        else if (str_is(key, "schema"))
            read_gecko_schema(parser, name, &gecko);
        else if (str_is(key, "data"))
            read_gecko_rows(parser, &gecko);
    }
    add_gecko_columns(parser, tables, &gecko);
    arena_release(parser->arena, gecko.cells.items, gecko.cells.cap, sizeof(double));
}

static void read_libraries(Parser *parser, FirefoxLibraries *libraries) {
    JsonScan *json = parser->json;
    // The oldest gecko versions have a string here; their frames carry no library.
    if (json_peek(json) == JSON_STRING)
        return;
    for (json_array(json); json_element(json);) {
        FirefoxLibrary library = {0};
        Str key;
        for (json_object(json); json_member(json, &key);)
            if (str_is(key, "name") || (str_is(key, "debugName") && !library.name.len))
                library.name = str_copy(parser->arena, json_string(json));
            else if (str_is(key, "breakpadId"))
                library.debug_id = normal_debug_id(parser->arena, json_string(json));
            else if (str_is(key, "codeId"))
                library.code_id = str_copy(parser->arena, json_string(json));
        PUSH(parser->arena, libraries, library);
    }
}

static void read_tables(Parser *parser, FirefoxTables *tables) {
    JsonScan *json = parser->json;
    tables->first_time_ms = tables->last_time_ms = NAN;
    Str key;
    for (json_object(json); json_member(json, &key);) {
        const Column *table = find_column(key, S(""));
        if (table)
            read_table(parser, tables, str(table->table));
        else if (str_is(key, "stringArray") || str_is(key, "stringTable"))
            json_strings(json, parser->arena, &tables->strings);
        else if (str_is(key, "libs"))
            read_libraries(parser, &tables->libraries);
        else if (str_is(key, "name"))
            tables->name = str_copy(parser->arena, json_string(json));
        else if (str_is(key, "processName"))
            tables->process_name = str_copy(parser->arena, json_string(json));
        else if (str_is(key, "pid"))
            tables->has_process_id_zero = json_peek(json) == JSON_STRING
                                              ? str_is(json_string(json), "0")
                                              : json_number(json) == 0;
    }
}

static void read_meta(Parser *parser) {
    JsonScan *json = parser->json;
    Str key;
    for (json_object(json); json_member(json, &key);) {
        if (str_is(key, "preprocessedProfileVersion")) {
            parser->file->version = json_index(json);
        } else if (str_is(key, "oscpu")) {
            parser->file->system = str_copy(parser->arena, json_string(json));
        } else if (str_is(key, "sampleUnits")) {
            for (json_object(json); json_member(json, &key);)
                if (str_is(key, "threadCPUDelta"))
                    parser->file->cpu_unit = str_copy(parser->arena, json_string(json));
        }
    }
}

static void read_member(Parser *parser, Str key) {
    JsonScan *json = parser->json;
    FirefoxFile *file = parser->file;
    if (str_is(key, "threads")) {
        for (json_array(json); json_element(json);) {
            PUSH(parser->arena, &file->threads, (FirefoxTables){0});
            read_tables(parser, LAST(file->threads));
        }
    } else if (str_is(key, "shared")) {
        read_tables(parser, &file->shared);
    } else if (str_is(key, "libs")) {
        read_libraries(parser, &file->shared.libraries);
    } else if (str_is(key, "meta")) {
        read_meta(parser);
    }
}

// Profiles nest: under "profile" in DevTools, and in gecko's array of child "processes".
bool firefox_read_tables(Reader *reader, FirefoxFile *file) {
    JsonScan json = json_scan(reader->stream);
    Parser parser = {reader, &reader->scratch, &json, file};
    VEC(bool) is_array = {0};
    PUSH(parser.arena, &is_array, false);
    for (json_object(&json); is_array.len;) {
        Str key = S("profile");
        if (*LAST(is_array) ? !json_element(&json) : !json_member(&json, &key)) {
            is_array.len--;
        } else if (str_is(key, "profile") || str_is(key, "processes")) {
            PUSH(parser.arena, &is_array, str_is(key, "processes"));
            (*LAST(is_array) ? json_array : json_object)(&json);
        } else {
            read_member(&parser, key);
        }
    }
    return json_end(&json);
}

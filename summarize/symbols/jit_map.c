#include "summarize/symbols/jit_map.h"

#include "base/file.h"
#include "base/number.h"
#include "summarize/input/stream.h"

static bool take_hex(Str *line, uint64_t *value) {
    Str word = take_word(line);
    take_prefix(&word, "0x");
    return parse_u64(word, 16, value);
}

bool jit_map_read(Arena *arena, Str path, SymbolTable *table) {
    if (path_kind(path.data) != PATH_FILE)
        return false;
    Stream stream;
    bool is_open = stream_open(&stream, path.data, NULL);
    for (Str line; is_open && stream_line(&stream, &line);) {
        uint64_t start, size;
        // Code that was compiled later may take the place of earlier code.
        if (take_hex(&line, &start) && take_hex(&line, &size) && size)
            PUSH(arena, table,
                 (NamedRange){.start = start,
                              .end = start + size,
                              .name = str_copy(arena, trim(line)),
                              .rank = stream.line});
    }
    symbol_table_finish(table);
    stream_close(&stream);
    return is_open;
}

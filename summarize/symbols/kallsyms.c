#include "summarize/symbols/kallsyms.h"

#include "base/file.h"
#include "base/number.h"
#include "summarize/input/stream.h"

static Str running_build_id(Arena *arena) {
    Str notes = read_small_file(arena, "/sys/kernel/notes");
    for (GElf_Nhdr note; notes.len >= sizeof note;) {
        memcpy(&note, notes.data, sizeof note);
        Str name = str_from(notes, sizeof note);
        Str body = str_from(name, ((size_t)note.n_namesz + 3) / 4 * 4);
        if (note.n_type == NT_GNU_BUILD_ID && str_starts(name, "GNU"))
            return build_id_text(arena, str_head(body, note.n_descsz));
        notes = str_from(body, ((size_t)note.n_descsz + 3) / 4 * 4);
    }
    return S("");
}

bool kernel_is_running(Arena *arena, const RecordedKernel *kernel) {
    if (kernel->build_id.len)
        return build_ids_match(kernel->build_id, running_build_id(arena));
    return kernel->is_this_system;
}

// A symbol ends at the next. The last of the kernel or of a module ends within this many bytes.
enum { LONGEST_FUNCTION = 128 * 1024 };

// Gives the anchor's address in this list; 0 if it lacks one.
static uint64_t read_list(Arena *arena, Stream *stream, Str anchor, SymbolTable *table,
                          SymbolTable *modules) {
    uint64_t anchor_address = 0;
    for (Str line; stream_line(stream, &line);) {
        uint64_t start;
        // Under kptr_restrict, every address reads 0.
        if (!parse_u64(take_until(&line, ' '), 16, &start) || !start)
            continue;
        char type = str_first(line);
        line = str_from(line, 2);
        Str name = take_until(&line, '\t');
        if (str_equal(name, anchor))
            anchor_address = start;
        if (!strchr("tTwW", type) || str_first(name) == '$')
            continue;
        bool is_end = str_is(name, "_etext") || str_is(name, "_einittext");
        SymbolTable *home = line.len ? modules : table;
        PUSH(arena, home,
             (NamedRange){.start = start,
                          .end = is_end ? start : start + LONGEST_FUNCTION,
                          .name = str_copy(arena, name),
                          .rank = stream->line,
                          .is_open = true});
    }
    return anchor_address;
}

static Str choose_list(Arena *arena, const SymbolOptions *options, const RecordedKernel *kernel) {
    if (options->kallsyms)
        return str(options->kallsyms);
    if (!kernel->anchor_address) // so no list can be laid over the recording
        return S("");
    if (kernel_is_running(arena, kernel))
        return S("/proc/kallsyms");
    Str cached = search_cache_path(arena, options, kernel->build_id, "kallsyms");
    return kernel->build_id.len && path_kind(cached.data) == PATH_FILE ? cached : S("");
}

void kallsyms_read(Arena *arena, const SymbolOptions *options, const RecordedKernel *kernel,
                   SymbolTable *table, Error *error) {
    Str path = choose_list(arena, options, kernel);
    if (!path.len)
        return;
    Stream stream;
    SymbolTable modules = {0};
    uint64_t anchor_address = 0;
    if (stream_open(&stream, path.data, options->kallsyms ? error : NULL))
        anchor_address = read_list(arena, &stream, kernel->anchor, table, &modules);
    stream_close(&stream);
    // Each boot moves the kernel as a whole, and its modules one by one.
    uint64_t shift = 0;
    if (anchor_address && kernel->anchor_address)
        shift = kernel->anchor_address - anchor_address;
    EACH (NamedRange, range, *table) {
        range->start += shift;
        range->end += shift;
    }
    for (size_t i = 0; !shift && i < modules.len; i++)
        PUSH(arena, table, modules.items[i]);
    symbol_table_finish(table);
}

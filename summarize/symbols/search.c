#include "summarize/symbols/search.h"

#include "base/file.h"
#include "summarize/input/source.h"

#include <elfutils/libdwelf.h>

Str search_path(Arena *arena, const SymbolOptions *options, Str path) {
    return format(arena, "%s%.*s", options->symfs ? options->symfs : "", ARG(path));
}

Str search_cache_path(Arena *arena, const SymbolOptions *options, Str build_id, const char *name) {
    Str home = str(options->symfs ? options->symfs : getenv("HOME"));
    return format(arena, "%.*s/.debug/.build-id/%.*s/%.*s/%s", ARG(home),
                  ARG(str_head(build_id, 2)), ARG(str_from(build_id, 2)), name);
}

static void consider(FoundBinary *found, ElfFile file, Str build_id) {
    if (!file.elf || !build_id.len || build_ids_match(build_id, file.build_id))
        found->file = file;
    else
        found->rejected = file.path;
}

FoundBinary search_binary(Arena *arena, const SymbolOptions *options, Str path, Str build_id) {
    FoundBinary found = {0};
    Str given = str(options->binary);
    bool is_namesake = given.len && str_equal(path_base(given), path_base(path));
    if (is_namesake || (given.len && build_id.len))
        consider(&found, elf_file_open(arena, given), build_id);
    if (!is_namesake)
        found.rejected = S("");
    if (!found.file.elf && str_first(path) == '/')
        consider(&found, elf_file_open(arena, search_path(arena, options, path)), build_id);
    if (!found.file.elf && build_id.len) {
        const char *name = str_is(path, "[vdso]") ? "vdso" : "elf";
        consider(&found, elf_file_open(arena, search_cache_path(arena, options, build_id, name)),
                 build_id);
    }
    return found;
}

// The checksum of a debug link, which is gzip's, is all that ties files without a build id.
static uint32_t checksum(Elf *elf) {
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    return gzip_checksum((Str){bytes, size});
}

ElfFile search_debug_file(Arena *arena, const SymbolOptions *options, const ElfFile *file,
                          Str path) {
    Str id = file->build_id, system = search_path(arena, options, S("/usr/lib/debug"));
    Strs paths = {0};
    if (id.len) {
        PUSH(arena, &paths,
             format(arena, "%s/.build-id/%.*s/%.*s.debug", system.data, ARG(str_head(id, 2)),
                    ARG(str_from(id, 2))));
        PUSH(arena, &paths, search_cache_path(arena, options, id, "debug"));
    }
    GElf_Word sum = 0;
    const char *link = dwelf_elf_gnu_debuglink(file->elf, &sum);
    if (link) {
        Str folder = path_parent(file->path);
        PUSH(arena, &paths, path_join(arena, folder, str(link)));
        PUSH(arena, &paths, path_join(arena, folder, format(arena, ".debug/%s", link)));
        PUSH(arena, &paths, format(arena, "%s%.*s/%s", system.data, ARG(path_parent(path)), link));
    }
    EACH (const Str, candidate, paths) {
        if (is_same_file(candidate->data, file->path.data))
            continue;
        ElfFile debug = elf_file_open(arena, *candidate);
        if (debug.elf && (id.len ? str_equal(id, debug.build_id) : checksum(debug.elf) == sum))
            return debug;
    }
    return (ElfFile){0};
}

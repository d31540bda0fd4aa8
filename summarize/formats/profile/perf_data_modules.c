#include "summarize/formats/profile/perf_data_modules.h"

#include "base/file.h"
#include "summarize/symbols/demangle.h"
#include "summarize/symbols/jit_map.h"

#include <sys/stat.h>
#include <sys/utsname.h>

typedef enum { MODULE_FILE, MODULE_JIT, MODULE_KERNEL, MODULE_NAMELESS } ModuleKind;

struct Module {
    ModuleKind kind;
    Str path, build_id;
    IdMap place_ids; // by offset in a file, else by address
    VEC(CodePlace *) places;
    size_t samples;

    bool was_sought, was_found;
    Str rejected;   // the path of a file with another build id
    Binary *binary; // or NULL
    Unwinder *unwinder;
    SymbolTable jit_names;
};

struct CodePlace {
    Module *module;
    Str symbol;
    Ids frames;
    bool is_in_binary, has_sought_rule;
    uint64_t linked_address;
    const UnwindRule *rule;
};

static const char *const ANONYMOUS_MEMORY[] = {
    "//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "/memfd:", "[heap]", "[stack", "[anon", NULL};

static uint32_t add_module(Modules *modules, ModuleKind kind, Str path, Str build_id) {
    Arena *scratch = &modules->header->reader->scratch, temporary = {0};
    uint32_t id = intern(scratch, &modules->keys,
                         format(&temporary, "%d %.*s %.*s", kind, ARG(build_id), ARG(path)));
    arena_free(&temporary);
    if (id == modules->modules.len) {
        Module *module = NEW(scratch, Module);
        *module = (Module){.kind = kind, .path = str_copy(scratch, path), .build_id = build_id};
        PUSH(scratch, &modules->modules, module);
    }
    return id;
}

uint32_t modules_add(Modules *modules, uint32_t pid, Str path, Str build_id) {
    if (pid == KERNEL_PID)
        return add_module(modules, MODULE_KERNEL, path, S(""));
    if (str_starts_any(path, ANONYMOUS_MEMORY))
        return add_module(modules, MODULE_JIT,
                          format(&modules->header->reader->scratch, JIT_MAP_PATH, pid), S(""));
    bool is_file = str_first(path) == '/' || str_is(path, "[vdso]");
    return add_module(modules, is_file ? MODULE_FILE : MODULE_NAMELESS, path, build_id);
}

static const RecordedKernel *recorded_kernel(Modules *modules) {
    const PerfHeader *header = modules->header;
    RecordedKernel *kernel = &modules->kernel;
    struct utsname here;
    if (!kernel->build_id.len)
        kernel->build_id = perf_header_build_id(header, S("[kernel.kallsyms]"));
    kernel->is_this_system = !header->reader->options.search.symfs && uname(&here) == 0 &&
                             str_is(header->host, here.nodename) &&
                             str_is(header->release, here.release);
    return kernel;
}

static ElfFile own_vdso_if_recorded(Modules *modules, Str build_id) {
    Arena *scratch = &modules->header->reader->scratch;
    ElfFile file = elf_file_of_own_vdso(scratch);
    if (build_id.len ? !build_ids_match(build_id, file.build_id)
                     : !kernel_is_running(scratch, recorded_kernel(modules)))
        return (ElfFile){0};
    return file;
}

static void seek_binary(Modules *modules, Module *module) {
    Reader *reader = modules->header->reader;
    const SymbolOptions *options = &reader->options.search;
    if (!module->build_id.len)
        module->build_id = perf_header_build_id(modules->header, module->path);
    Str path = module->path;
    if (module->build_id.len) // else the file that took its place cannot be told from it
        take_suffix(&path, " (deleted)");
    FoundBinary found = search_binary(&reader->scratch, options, path, module->build_id);
    if (!found.file.elf && str_is(path, "[vdso]"))
        found.file = own_vdso_if_recorded(modules, module->build_id);
    module->rejected = found.rejected;
    module->was_found = found.file.elf != NULL;
    if (!module->was_found)
        return;
    module->binary = binary_open(&reader->scratch, options, found.file, path);
    struct stat status;
    if (!module->build_id.len && modules->recorded && str_equal(found.file.path, path) &&
        stat(found.file.path.data, &status) == 0 && status.st_mtime > modules->recorded)
        READER_DOUBT(
            reader, DOUBT_ASSUMPTION,
            NAME
            " is newer than the recording, which has no build id for it, so its names may be wrong",
            ARG(path))
            ->advice = S("record with --buildid-mmap");
}

static void seek_names(Modules *modules, Module *module) {
    Reader *reader = modules->header->reader;
    const SymbolOptions *options = &reader->options.search;
    if (module->was_sought || options->is_sealed)
        return;
    module->was_sought = true;
    if (module->kind == MODULE_FILE)
        seek_binary(modules, module);
    if (module->kind == MODULE_JIT) {
        Str path = options->jit_folder ? path_join(&reader->scratch, str(options->jit_folder),
                                                   path_base(module->path))
                                       : search_path(&reader->scratch, options, module->path);
        module->was_found = jit_map_read(&reader->scratch, path, &module->jit_names);
    }
    if (module->kind == MODULE_KERNEL && !modules->has_read_kallsyms) {
        modules->has_read_kallsyms = true;
        kallsyms_read(&reader->scratch, options, recorded_kernel(modules), &modules->kallsyms,
                      reader->stream->error);
    }
}

static void add_frame(Reader *reader, CodePlace *place, SourceFrame source) {
    FrameName name =
        native_frame(source.function.len ? source.function : S("[unknown]"), place->module->path);
    name.file = source.file;
    name.line = source.line;
    if (place->module->kind == MODULE_KERNEL)
        name.kind = FRAME_KERNEL;
    PUSH(&reader->scratch, &place->frames, profile_frame(reader->input->profile, name));
}

static CodePlace *new_place(Modules *modules, Module *module, uint64_t key) {
    Reader *reader = modules->header->reader;
    CodePlace *place = NEW(&reader->scratch, CodePlace);
    place->module = module;
    seek_names(modules, module);
    place->is_in_binary =
        module->binary && elf_file_address(&module->binary->file, key, &place->linked_address);
    if (!place->is_in_binary) {
        const SymbolTable *names =
            module->kind == MODULE_KERNEL ? &modules->kallsyms : &module->jit_names;
        add_frame(reader, place, (SourceFrame){.function = symbol_table_find(names, key)});
        return place;
    }
    SourceFrames frames =
        binary_frames(module->binary, place->linked_address, reader->options.search.shows_inlined);
    place->symbol = frames.items[0].function;
    SCRATCH(temporary);
    for (size_t i = frames.len; i-- > 0;) {
        SourceFrame frame = frames.items[i];
        frame.function = demangle_without_parameters(&temporary, frame.function);
        add_frame(reader, place, frame);
    }
    return place;
}

// A recording of user code alone can lack the kernel's mapping.
static Module *unmapped(Modules *modules, bool is_kernel) {
    Module **module = is_kernel ? &modules->unmapped_kernel : &modules->unmapped_user;
    if (!*module) {
        uint32_t id = is_kernel ? add_module(modules, MODULE_KERNEL, S("[kernel.kallsyms]"), S(""))
                                : add_module(modules, MODULE_NAMELESS, S("[unknown]"), S(""));
        *module = modules->modules.items[id];
    }
    return *module;
}

CodePlace *modules_place(Modules *modules, const Region *region, uint64_t address, bool is_kernel) {
    Arena *scratch = &modules->header->reader->scratch;
    Module *module = region ? modules->modules.items[region->module] : unmapped(modules, is_kernel);
    uint64_t key = module->kind == MODULE_NAMELESS ? 0 : address;
    if (region && module->kind == MODULE_FILE)
        key = address - region->start + region->file_offset;
    uint32_t id = map_number(scratch, &module->place_ids, key);
    EXTEND(scratch, &module->places, (size_t)id + 1, new_place(modules, module, key));
    return module->places.items[id];
}

Ids place_frames(const CodePlace *place) {
    return place->frames;
}

Str place_module(const CodePlace *place) {
    return place->module->path;
}

Str place_symbol(const CodePlace *place) {
    return place->symbol;
}

void place_count_sample(CodePlace *place) {
    place->module->samples++;
}

// JIT code, .NET's precompiled code and the vDSO keep frame pointers. In a missing file, following
// one would skip callers.
UnwindResult place_unwind(CodePlace *place, UnwindState *state) {
    Module *module = place->module;
    if (place->is_in_binary && !place->has_sought_rule) {
        place->has_sought_rule = true;
        if (!module->unwinder)
            module->unwinder = unwinder_open(module->binary);
        place->rule = unwinder_rule(module->unwinder, place->linked_address, state->architecture);
    }
    if (place->is_in_binary || module->kind == MODULE_JIT || str_ends(module->path, ".dll") ||
        str_is(module->path, "[vdso]"))
        return unwind_step(state, place->rule);
    return UNWIND_LOST;
}

// A few nameless samples are usual, and change no conclusion.
static DoubtKind kind_of_gap(size_t nameless, size_t all) {
    enum { NOTICEABLE_PCT = 5 };
    return nameless * 100 > all * NOTICEABLE_PCT ? DOUBT_INCOMPLETE : DOUBT_READING;
}

void modules_doubt(const Modules *modules) {
    enum { MOST_LISTED = 5 };
    Reader *reader = modules->header->reader;
    Text missing = {.arena = &reader->scratch};
    size_t all = 0, in_kernel = 0, in_missing = 0, listed = 0;
    for (size_t i = 0; i < modules->modules.len; i++) {
        const Module *module = modules->modules.items[i];
        all += module->samples;
        in_kernel += module->kind == MODULE_KERNEL ? module->samples : 0;
        if (!module->was_sought || module->was_found || module->kind == MODULE_KERNEL ||
            module->kind == MODULE_NAMELESS || str_is(module->path, "[vdso]"))
            continue;
        if (module->rejected.len) {
            READER_DOUBT(reader, DOUBT_INCOMPLETE,
                         NAME " is not the build that was recorded, so its frames have no names",
                         ARG(module->rejected))
                ->advice = S("give that build with --binary or --symfs");
            continue;
        }
        in_missing += module->samples;
        if (listed++ < MOST_LISTED)
            text_add_item(&missing, ", ", format(&reader->scratch, NAME, ARG(module->path)));
    }
    if (listed > MOST_LISTED)
        text_printf(&missing, " and %zu more", listed - MOST_LISTED);
    if (listed)
        READER_DOUBT(reader, kind_of_gap(in_missing, all),
                     "found no %.*s, so frames there have no names", ARG(text_str(&missing)))
            ->advice = S("--symfs says where to look");
    if (modules->has_read_kallsyms && !modules->kallsyms.len)
        READER_DOUBT(reader, kind_of_gap(in_kernel, all), "kernel frames have no names")->advice =
            S("give --kallsyms a copy of the recorded machine's /proc/kallsyms, made as root");
}

// Heap profiles of gperftools, jemalloc and Go: names their addresses, and charges each allocation
// to the function that called the allocator.
#include "summarize/formats/profile/heap_dump.h"
#include "summarize/symbols/binary.h"
#include "summarize/symbols/demangle.h"

#include <errno.h>
#include <unistd.h>

// What an address stands for: one frame, or several where functions were inlined.
typedef struct {
    uint32_t first, count; // in Builder.frames, outermost first
    bool is_in_allocator;  // by its module, since stripped allocators have no names
} Place;

typedef struct {
    Reader *reader;
    HeapDump dump;
    Binary *binary;                // or NULL
    Str program;                   // its path among the mappings
    Metric *metrics[HEAP_FIGURES]; // NULL for figures that the dump lacks
    Ids frames;
    VEC(bool) is_allocator; // by the profile's frame
} Builder;

static bool names_an_allocator(Str symbol) {
    static const char *const names[] = {"malloc",
                                        "calloc",
                                        "realloc",
                                        "memalign",
                                        "posix_memalign",
                                        "aligned_alloc",
                                        "valloc",
                                        "pvalloc",
                                        "mallocx",
                                        "rallocx",
                                        "new",
                                        "newarray",
                                        "new_nothrow",
                                        "newarray_nothrow",
                                        "new_aligned",
                                        "newarray_aligned",
                                        "operator new",
                                        "operator new[]",
                                        "DoSampledAllocation",
                                        NULL};
    take_prefix(&symbol, "(anonymous namespace)::");
    if (str_starts(symbol, "tcmalloc::") || str_starts(symbol, "do_malloc") ||
        str_starts(symbol, "_Znw") || str_starts(symbol, "_Zna") ||
        str_starts(symbol, "_ZN8tcmalloc"))
        return true;
    bool is_alias = take_prefix(&symbol, "tc_") || take_prefix(&symbol, "__libc_") ||
                    take_prefix(&symbol, "je_");
    symbol = take_until(&symbol, '(');
    return str_among(symbol, names) && (is_alias || !str_starts(symbol, "new"));
}

// Its path is empty if nothing is mapped there.
static Mapping mapping_at(const HeapDump *dump, uint64_t address) {
    EACH (const Mapping, mapping, dump->mappings)
        if (address >= mapping->start && address < mapping->end)
            return *mapping;
    return (Mapping){0};
}

// The mapped file of the binary's name; if it was renamed, the first that is no library.
static Str mapped_program(const HeapDump *dump, Str binary) {
    Str fallback = S("");
    EACH (const Mapping, mapping, dump->mappings) {
        if (str_equal(path_base(mapping->path), path_base(binary)))
            return mapping->path;
        if (!fallback.len && str_first(mapping->path) == '/' &&
            !str_has(path_base(mapping->path), ".so"))
            fallback = mapping->path;
    }
    return fallback;
}

// From an address in the process to the linker's. False unless it lies in the binary.
static bool address_in_binary(const Builder *builder, uint64_t *address) {
    Mapping mapping = mapping_at(&builder->dump, *address);
    if (!mapping.end || !str_equal(mapping.path, builder->program))
        return builder->dump.mappings.len == 0; // then only a fixed-address program can be meant
    return elf_file_address(&builder->binary->file, *address - mapping.start + mapping.file_offset,
                            address);
}

// `pprof --raw` keys callers by their address minus one; other sources use it as it is.
static Str name_at(const Builder *builder, uint64_t address, bool is_leaf) {
    if (builder->dump.is_go)
        return symbols_find(&builder->dump.embedded, address);
    Str name = symbols_find(builder->reader->options.symbols, address);
    if (!name.len)
        name = symbols_find(&builder->dump.embedded, is_leaf ? address : address - 1);
    return name.len ? name : symbols_find(&builder->dump.embedded, is_leaf ? address - 1 : address);
}

// Empty unless the binary is the best source of the address's name.
static SourceFrames frames_in_binary(const Builder *builder, uint64_t address) {
    uint64_t call = address - 1; // a return address lies just after its call
    if (!builder->binary || builder->dump.is_go ||
        symbols_find(builder->reader->options.symbols, address).len ||
        !address_in_binary(builder, &call))
        return (SourceFrames){0};
    SourceFrames frames = binary_frames(builder->binary, call, true);
    return frames.items[0].function.len ? frames : (SourceFrames){0};
}

// "--" joins inlined functions, unless it is part of operator--.
static Str take_inline_level(Str *names) {
    for (size_t i = 1; i + 2 < names->len; i++) {
        Str before = str_head(*names, i);
        if (str_starts(str_from(*names, i), "--") && !str_ends(before, "operator") &&
            !str_ends(before, "operator-")) {
            *names = str_from(*names, i + 2);
            return before;
        }
    }
    Str last = *names;
    *names = S("");
    return last;
}

static void add_frame(Builder *builder, Str module, SourceFrame source) {
    Arena *scratch = &builder->reader->scratch;
    FrameName name = native_frame(source.function, module);
    name.file = source.file;
    name.line = source.line;
    uint32_t frame = profile_frame(builder->reader->input->profile, name);
    EXTEND(scratch, &builder->is_allocator, (size_t)frame + 1, names_an_allocator(name.symbol));
    PUSH(scratch, &builder->frames, frame);
}

static Place make_place(Builder *builder, uint64_t address, bool is_leaf) {
    Arena *scratch = &builder->reader->scratch;
    Str module = path_base(mapping_at(&builder->dump, address).path);
    uint32_t first = (uint32_t)builder->frames.len;
    SourceFrames frames = frames_in_binary(builder, address);
    EACH (SourceFrame, frame, frames) {
        frame->function = demangle(scratch, frame->function);
        add_frame(builder, module, *frame);
    }
    Str names = name_at(builder, address, is_leaf);
    if (!names.len)
        names = format(scratch, "0x%" PRIx64, address);
    while (!frames.len && names.len)
        add_frame(builder, module, (SourceFrame){.function = take_inline_level(&names)});
    return (Place){first, (uint32_t)builder->frames.len - first,
                   str_starts(module, "libtcmalloc") || str_starts(module, "libjemalloc")};
}

// Drops the outermost allocator frame and all that it called, unless that would leave nothing.
static uint32_t stack_row(Builder *builder, Place *places, Ids stack) {
    Profile *profile = builder->reader->input->profile;
    size_t inner = 0;
    for (size_t i = 0; i < stack.len; i++) {
        Place *place = &places[stack.items[i] * 2 + (i == 0)];
        if (!place->count)
            *place = make_place(builder, builder->dump.addresses.items[stack.items[i]], i == 0);
        inner += inner == i && place->is_in_allocator && i + 1 < stack.len;
    }
    uint32_t node = NO_ID;
    for (size_t i = stack.len; i-- > inner;) {
        Place place = places[stack.items[i] * 2 + (i == 0)];
        for (uint32_t level = 0; level < place.count; level++) {
            uint32_t frame = builder->frames.items[place.first + level];
            if (builder->is_allocator.items[frame] && node != NO_ID)
                return profile_row(profile, node, 0);
            node = profile_node(profile, node, frame);
        }
    }
    return node == NO_ID ? profile_stack_row(profile, (Ids){0}, 0) : profile_row(profile, node, 0);
}

static void open_metrics(Builder *builder) {
    static const MetricKind kinds[HEAP_FIGURES] = {
        [INUSE_SPACE] = {"inuse_space", "bytes not yet freed", UNIT_BYTES, METRIC_LEVEL},
        [INUSE_OBJECTS] = {"inuse_objects", "blocks not yet freed", UNIT_COUNT, METRIC_LEVEL},
        [ALLOC_SPACE] = {"alloc_space", "bytes allocated", UNIT_BYTES},
        [ALLOC_OBJECTS] = {"alloc_objects", "blocks allocated", UNIT_COUNT},
    };
    static const HeapFigure order[] = {INUSE_SPACE, INUSE_OBJECTS, ALLOC_SPACE, ALLOC_OBJECTS};
    for (size_t i = 0; i < (builder->dump.has_allocated ? 4U : 2U); i++) {
        Metric *metric = builder->metrics[order[i]] =
            reader_metric(builder->reader, kinds[order[i]]);
        metric->traits |= builder->dump.is_sampled ? 0 : METRIC_EXACT;
    }
}

// Each count of objects is followed by their bytes.
static void add_figures(Builder *builder, uint32_t row, const double *figures) {
    Profile *profile = builder->reader->input->profile;
    for (size_t objects = 0; objects < HEAP_FIGURES && builder->metrics[objects]; objects += 2) {
        Metric *space = builder->metrics[objects + 1];
        profile_add(profile, builder->metrics[objects], row, figures[objects]);
        profile_add(profile, space, row, figures[objects + 1]);
        column_add(profile, &space->events, row, figures[objects]);
    }
}

static bool open_binary(Builder *builder) {
    Reader *reader = builder->reader;
    SymbolOptions options = reader->options.search;
    if (!options.binary)
        return true;
    options.shows_inlined = true;
    Str path = str(options.binary);
    if (access(path.data, R_OK) != 0)
        return FAIL_AT(reader->stream->error, path, 0, "cannot read: %s", strerror(errno));
    ElfFile file = elf_file_open(&reader->scratch, path);
    if (!file.elf)
        return FAIL_AT(reader->stream->error, path, 0, "--binary needs an ELF program");
    builder->program = mapped_program(&builder->dump, path);
    builder->binary = binary_open(&reader->scratch, &options, file, builder->program);
    return true;
}

static bool read_heap(Reader *reader) {
    Builder builder = {.reader = reader};
    HeapDump *dump = &builder.dump;
    profile_thread(reader_profile(reader, true), S(""));
    if (!heap_dump_read(reader, dump) || !open_binary(&builder))
        return false;
    size_t named = 0, start = 0;
    EACH (const uint64_t, address, dump->addresses)
        named += name_at(&builder, *address, false).len || frames_in_binary(&builder, *address).len;
    if (named == 0 && dump->addresses.len)
        READER_DOUBT(reader, DOUBT_INCOMPLETE, "no address has a name")->advice =
            S("give the --symbols or the --binary of this very run");
    Place *places =
        NEW_ARRAY(&reader->scratch, Place, dump->addresses.len * 2); // as caller, and as leaf
    if (dump->rows.len)
        open_metrics(&builder);
    EACH (const HeapRow, row, dump->rows) {
        Ids stack = {row->end > start ? dump->stacks.items + start : NULL, row->end - start, 0};
        add_figures(&builder, stack_row(&builder, places, stack), row->figures);
        start = row->end;
    }
    return true;
}

const Format HEAP_FORMAT = {.kind = {"heap", ROLE_PROFILE, 10, SEVERAL_FOLLOW},
                            .sniff = is_heap_dump,
                            .read = read_heap,
                            .sidecar = &ADDRESS_MAP_FORMAT};

// Profiles of the Firefox Profiler and of samply: from their tables to stacks and cost.
#include "summarize/formats/profile/firefox_tables.h"

enum { NEWEST_KNOWN_VERSION = 70 };

typedef struct {
    FrameName nameless_frame;
    const SymbolLibrary *sidecar; // or NULL
} Module;

// A name of the sidecar, as a frame of the module in which it was last met.
typedef struct {
    const Module *module;
    uint32_t frame;
} FoundFrame;

typedef struct {
    Reader *reader;
    const FirefoxFile *file;
    Profile *profile;
    Metric *cpu;
    double cpu_scale;
    size_t sample_rows, stackless_rows, libraries_matched;
    double first_time_ms, last_time_ms;

    FoundFrame *found_frames; // by the sidecar's name

    // The tables in use.
    const FirefoxTables *tables;
    FirefoxLibraries libraries;
    Module *modules; // by library
    Strs strings;
    uint32_t *nodes; // by stack; NO_ID for one that is broken, or that no sample has
} Builder;

static uint32_t id_at(Ids column, uint32_t index) {
    return index < column.len ? column.items[index] : NO_ID;
}

static Str string_at(const Builder *builder, uint32_t index) {
    return index < builder->strings.len ? builder->strings.items[index] : S("");
}

// "name (in lib) + n", "name (url:line:column)", an address or a label.
static FrameName gecko_frame(Str location) {
    Str name, place, before, digits, rest = location;
    uint64_t number;
    if (cut(location, " (in ", &name, &place) && cut(place, ")", &place, NULL))
        return native_frame(name, place);
    if (str_last(rest) == ']')
        cut_last(rest, "[", &rest, NULL);
    if (!take_suffix(&rest, ")") || !cut(rest, " (", &name, &place))
        return (FrameName){.symbol = location};
    size_t numbers = 0;
    for (; numbers < 2 && cut_last(place, ":", &before, &digits) && parse_u64(digits, 10, &number);
         numbers++)
        place = before;
    return numbers ? (FrameName){.symbol = name, .module = place, .kind = FRAME_SCRIPT}
                   : (FrameName){.symbol = location};
}

static Str source_file(const Builder *builder, uint32_t function) {
    const FirefoxTables *tables = builder->tables;
    uint32_t source = id_at(tables->function_source, function);
    uint32_t file = source == NO_ID ? id_at(tables->function_file, function)
                                    : id_at(builder->file->shared.source_file, source);
    return string_at(builder, file);
}

// The sidecar's name for a frame that has only an address: its index, or NO_ID.
static uint32_t sidecar_name(const Builder *builder, const Module *module, uint32_t frame,
                             Str symbol) {
    Doubles addresses = builder->tables->frame_address;
    double address = frame < addresses.len ? addresses.items[frame] : NAN;
    if (!module->sidecar || !(address >= 0 && address < (double)INT64_MAX) ||
        !symbol_is_unresolved(symbol))
        return NO_ID;
    uint32_t found = library_find(module->sidecar, (uint64_t)address);
    return symbols_name(builder->reader->options.symbols, found).len ? found : NO_ID;
}

// NO_ID if the tables do not hold it.
static uint32_t place_frame(Builder *builder, uint32_t frame) {
    static const Module no_module;
    const FirefoxTables *tables = builder->tables;
    uint32_t location = id_at(tables->frame_location, frame);
    if (location < builder->strings.len)
        return profile_frame(builder->profile, gecko_frame(builder->strings.items[location]));

    uint32_t function = id_at(tables->frame_function, frame);
    uint32_t symbol = id_at(tables->function_name, function);
    if (symbol >= builder->strings.len)
        return NO_ID;
    uint32_t library =
        tables->frame_library.len
            ? id_at(tables->frame_library, frame)
            : id_at(tables->resource_library, id_at(tables->function_resource, function));
    const Module *module =
        library < builder->libraries.len ? &builder->modules[library] : &no_module;
    Str file = source_file(builder, function);
    bool is_script = id_at(tables->function_is_script, function) == true;
    FrameName name =
        is_script ? (FrameName){.module = file, .kind = FRAME_SCRIPT} : module->nameless_frame;
    name.symbol = builder->strings.items[symbol];
    name.file = file;
    name.line = file.len ? line_number(column_at(tables->frame_line, frame)) : 0;
    uint32_t found = sidecar_name(builder, module, frame, name.symbol);
    if (found == NO_ID)
        return profile_frame(builder->profile, name);

    name.from_sidecar = true;
    name.symbol = symbols_name(builder->reader->options.symbols, found);
    if (is_script || file.len)
        return profile_frame(builder->profile, name);
    // Many addresses lie in one function, and its name can be long.
    FoundFrame *known = &builder->found_frames[found];
    if (known->module != module)
        *known = (FoundFrame){module, profile_frame(builder->profile, name)};
    return known->frame;
}

// NO_ID at a root. A broken table gives a parent that does not precede its child.
static uint32_t parent_of(const FirefoxTables *tables, uint32_t stack) {
    if (stack < tables->stack_prefix.len)
        return tables->stack_prefix.items[stack];
    uint32_t offset = id_at(tables->stack_prefix_offset, stack);
    return offset == 0 ? NO_ID : offset <= stack ? stack - offset : stack;
}

static bool is_per_cpu_copy(const FirefoxTables *thread) {
    return thread->has_process_id_zero && str_is(thread->process_name, "CPU");
}

static void mark_sampled(const FirefoxTables *thread, bool *is_used, size_t count) {
    EACH (const uint32_t, stack, thread->sample_stack)
        if (*stack < count)
            is_used[*stack] = true;
}

// By stack: whether a sample has it, or one that it called. The others belong to markers.
static bool *used_stacks(Arena *arena, const Builder *builder) {
    const FirefoxTables *tables = builder->tables;
    size_t count = tables->stack_frame.len;
    bool *is_used = NEW_ARRAY(arena, bool, count);
    if (tables != &builder->file->shared)
        mark_sampled(tables, is_used, count);
    else
        EACH (const FirefoxTables, thread, builder->file->threads)
            if (!is_per_cpu_copy(thread))
                mark_sampled(thread, is_used, count);
    for (uint32_t stack = (uint32_t)count; stack-- > 0;)
        if (is_used[stack] && parent_of(tables, stack) < stack)
            is_used[parent_of(tables, stack)] = true;
    return is_used;
}

// Each table is gone through in its own order, which suits the processor's caches far better than
// following each sample to its root does.
static void place_stacks(Builder *builder) {
    SCRATCH(scratch);
    const FirefoxTables *tables = builder->tables;
    Ids stack_frame = tables->stack_frame;
    size_t frame_count = max_size(tables->frame_function.len, tables->frame_location.len);
    const bool *is_used = used_stacks(&scratch, builder);
    bool *is_used_frame = NEW_ARRAY(&scratch, bool, frame_count);
    for (size_t stack = 0; stack < stack_frame.len; stack++)
        if (is_used[stack] && stack_frame.items[stack] < frame_count)
            is_used_frame[stack_frame.items[stack]] = true;

    Ids frames = {0};
    for (uint32_t frame = 0; frame < frame_count; frame++)
        PUSH(&scratch, &frames, is_used_frame[frame] ? place_frame(builder, frame) : NO_ID);

    uint32_t *nodes = stack_frame.items; // the column is not needed again, and can be long
    for (uint32_t stack = 0; stack < stack_frame.len; stack++)
        nodes[stack] = is_used[stack] ? id_at(frames, stack_frame.items[stack]) : NO_ID;
    for (uint32_t stack = 0; stack < stack_frame.len; stack++) {
        uint32_t frame = nodes[stack], parent = parent_of(tables, stack);
        uint32_t caller = parent < stack ? nodes[parent] : NO_ID;
        bool is_whole = frame != NO_ID && (parent == NO_ID || caller != NO_ID);
        nodes[stack] = is_whole ? profile_node(builder->profile, caller, frame) : NO_ID;
    }
    builder->nodes = nodes;
}

static void use_tables_of(Builder *builder, const FirefoxTables *thread) {
    Arena *scratch = &builder->reader->scratch;
    const FirefoxTables *shared = &builder->file->shared;
    const FirefoxTables *tables = shared->stack_frame.len ? shared : thread;
    if (tables == builder->tables)
        return;
    builder->tables = tables;
    builder->strings = thread->strings.len ? thread->strings : shared->strings;
    builder->libraries = thread->libraries.len ? thread->libraries : shared->libraries;
    builder->modules = NEW_ARRAY(scratch, Module, builder->libraries.len);
    const Symbols *symbols = builder->reader->options.symbols;
    for (size_t i = 0; i < builder->libraries.len; i++) {
        FirefoxLibrary library = builder->libraries.items[i];
        builder->modules[i] =
            (Module){native_frame(S(""), library.name),
                     symbols ? symbols_library(symbols, library.debug_id, library.code_id) : NULL};
        builder->libraries_matched += builder->modules[i].sidecar != NULL;
    }
    place_stacks(builder);
}

static Metric *weight_metric(Builder *builder, Str type, double *scale) {
    *scale = str_is(type, "tracing-ms") ? 1e6 : 1;
    if (str_is(type, "tracing-ms"))
        return profile_metric(builder->profile, S("wall"), UNIT_NANOSECONDS, 0);
    if (str_is(type, "bytes"))
        return profile_metric(builder->profile, S("bytes"), UNIT_BYTES, 0);
    return profile_metric(builder->profile, S("samples"), UNIT_COUNT, 0);
}

static bool add_thread(Builder *builder, const FirefoxTables *thread) {
    Profile *profile = builder->profile;
    size_t rows = thread->sample_stack.len;
    if ((thread->sample_weight.len && thread->sample_weight.len != rows) ||
        (thread->sample_cpu.len && thread->sample_cpu.len != rows))
        return FILE_FAIL(builder->reader, "the sample columns of thread " NAME " differ in length",
                         ARG(thread->name));
    use_tables_of(builder, thread);
    double scale;
    Metric *weights = weight_metric(builder, thread->weight_type, &scale);
    uint32_t id = profile_thread(profile, thread->name.len ? thread->name : thread->process_name);
    for (size_t i = 0; i < rows; i++) {
        uint32_t stack = thread->sample_stack.items[i];
        if (stack == NO_ID) {
            builder->stackless_rows++;
            continue;
        }
        uint32_t node = stack < builder->tables->stack_frame.len ? builder->nodes[stack] : NO_ID;
        if (node == NO_ID)
            return FILE_FAIL(builder->reader,
                             "sample %zu of thread " NAME
                             " refers to a stack, frame or name that the tables do not hold",
                             i, ARG(thread->name));
        uint32_t row = profile_row(profile, node, id);
        double weight = thread->sample_weight.len ? thread->sample_weight.items[i] : NAN;
        double cpu = column_at(thread->sample_cpu, i);
        profile_add(profile, weights, row, (isnan(weight) ? 1 : weight) * scale);
        if (builder->cpu && cpu > 0)
            profile_add(profile, builder->cpu, row, cpu * builder->cpu_scale);
        builder->sample_rows++;
    }
    builder->first_time_ms = fmin(builder->first_time_ms, thread->first_time_ms);
    builder->last_time_ms = fmax(builder->last_time_ms, thread->last_time_ms);
    return true;
}

// Whether threads claim more CPU time than passed: one of them over its whole life, or most samples
// since the one before, which also shows in threads that often sleep.
static bool outruns_the_clock(const FirefoxFile *file, double ms_per_unit) {
    enum { SLACK_MS = 50, FEWEST_SAMPLES = 20 };
    const double tolerance = 1.1;
    size_t samples = 0, too_fast = 0;
    EACH (const FirefoxTables, thread, file->threads) {
        Doubles times_ms = thread->sample_time_ms;
        if (is_per_cpu_copy(thread) || times_ms.len != thread->sample_cpu.len)
            continue;
        double total_ms = 0;
        for (size_t i = 1; i < times_ms.len; i++, samples++) {
            double cpu_ms = fmax(thread->sample_cpu.items[i], 0) * ms_per_unit;
            double passed_ms = times_ms.items[i] - times_ms.items[i - 1];
            too_fast += passed_ms > 0 && cpu_ms > passed_ms * tolerance;
            total_ms += cpu_ms;
        }
        if (total_ms > (thread->last_time_ms - thread->first_time_ms) * tolerance + SLACK_MS)
            return true;
    }
    return samples >= FEWEST_SAMPLES && too_fast * 2 > samples;
}

static void open_cpu_metric(Builder *builder) {
    Str unit = builder->file->cpu_unit;
    bool is_time = str_is(unit, "\u00b5s") || str_is(unit, "\u03bcs") || str_is(unit, "us") ||
                   str_is(unit, "ns");
    builder->cpu_scale = is_time && !str_is(unit, "ns") ? 1000 : 1;
    bool has_deltas = false;
    EACH (const FirefoxTables, thread, builder->file->threads)
        has_deltas |= thread->sample_cpu.len > 0;
    // `samply import` stores the period of any event as if it were nanoseconds.
    if (has_deltas && is_time && outruns_the_clock(builder->file, builder->cpu_scale / 1e6)) {
        builder->cpu = profile_metric(builder->profile, S("period"), UNIT_COUNT, METRIC_ON_CPU);
        READER_DOUBT(builder->reader, DOUBT_READING,
                     "threads claim more CPU time than passed, as when samply imports a recording "
                     "of cycles, so the profile gives shares but no CPU time");
        return;
    }
    if (has_deltas && is_time)
        builder->cpu = profile_metric(builder->profile, S("cpu"), UNIT_NANOSECONDS,
                                      METRIC_ON_CPU | METRIC_CPU_CLOCK);
    else if (has_deltas && unit.len)
        builder->cpu = profile_metric(builder->profile, S("cycles"), UNIT_COUNT, METRIC_ON_CPU);
}

// A sidecar may lack some libraries, but one that lacks the program was made for another.
static void check_sidecar(const Builder *builder) {
    const Symbols *symbols = builder->reader->options.symbols;
    if (!symbols)
        return;
    if (builder->libraries_matched == 0)
        READER_DOUBT(builder->reader, DOUBT_INCOMPLETE,
                     "the sidecar " NAME " matches none of the profile's libraries",
                     ARG(path_base(symbols->path)))
            ->advice = S("it belongs to another program or build");
    EACH (const FirefoxLibrary, library, builder->file->shared.libraries) {
        bool is_program = false;
        EACH (const FirefoxTables, thread, builder->file->threads)
            is_program |=
                str_equal(thread->process_name, library->name) && thread->sample_stack.len;
        if (is_program && builder->libraries_matched &&
            !symbols_library(symbols, library->debug_id, library->code_id))
            READER_DOUBT(builder->reader, DOUBT_INCOMPLETE,
                         "the sidecar " NAME " has no symbols for this build of " NAME,
                         ARG(path_base(symbols->path)), ARG(library->name))
                ->advice = S("is it another program's?");
    }
}

static void finish(Builder *builder) {
    Profile *profile = builder->profile;
    profile->sample_count = (double)builder->sample_rows;
    profile->window_s = (builder->last_time_ms - builder->first_time_ms) / 1000;
    // On Linux, samply has rows for sleep only when it also has CPU deltas.
    bool lacks_cpu = builder->cpu && metric_total(builder->cpu) == 0;
    if (lacks_cpu && str_starts(builder->file->system, "Linux") &&
        profile_find_metric(profile, S("samples")))
        profile_metric(profile, S("samples"), UNIT_COUNT, 0)->traits = METRIC_ON_CPU;
    if (builder->stackless_rows)
        READER_DOUBT(builder->reader, DOUBT_READING, "left out %zu sample%s without a stack",
                     builder->stackless_rows, plural(builder->stackless_rows));
    if (builder->file->version > NEWEST_KNOWN_VERSION)
        READER_DOUBT(builder->reader, DOUBT_ASSUMPTION,
                     "format version %u is newer than %d, the last that profsum knows",
                     builder->file->version, NEWEST_KNOWN_VERSION);
    check_sidecar(builder);
}

static bool read_firefox(Reader *reader) {
    FirefoxFile file = {0};
    if (!firefox_read_tables(reader, &file))
        return false;
    Builder builder = {reader, &file, reader_profile(reader, true), .first_time_ms = NAN,
                       .last_time_ms = NAN};
    size_t sidecar_names = reader->options.symbols ? reader->options.symbols->names.len : 0;
    builder.found_frames = NEW_ARRAY(&reader->scratch, FoundFrame, sidecar_names);
    open_cpu_metric(&builder);
    EACH (const FirefoxTables, thread, file.threads) {
        if (is_per_cpu_copy(thread))
            READER_DOUBT(reader, DOUBT_READING,
                         "left out the per-CPU threads, which repeat the others' samples");
        else if (thread->sample_stack.len && !add_thread(&builder, thread))
            return false;
    }
    finish(&builder);
    return true;
}

const Format FIREFOX_FORMAT = {.kind = {"firefox", ROLE_PROFILE, 2, SEVERAL_COMPETE},
                               .json_keys = {"preprocessedProfileVersion", "breakpadId",
                                             "stackTable", "frameTable", "meta processType",
                                             "ticks allocations"},
                               .read = read_firefox,
                               .sidecar = &SAMPLY_SYMBOLS_FORMAT};

// IgProf dumps: a call tree in pre-order, one node a line, with counters that are self values.
#include "base/input_limits.h"
#include "summarize/formats/reading.h"
#include "summarize/input/short_number.h"

typedef struct {
    uint32_t frame;
    bool is_defined, is_profiler, is_allocator;
} CallSite;

typedef struct {
    Reader *reader;
    Profile *profile;
    unsigned base;
    double seconds_per_tick;
    bool counts_memory;
    uint32_t thread;
    Strs files;
    VEC(CallSite) sites;
    VEC(Metric *) counters;
    Ids path; // by depth: the node that cost there is charged to
} Dump;

static const MetricKind COUNTERS[] = {
    {"MEM_TOTAL", "bytes allocated over the whole run", UNIT_BYTES, METRIC_EXACT},
    {"MEM_LIVE", "bytes not yet freed at the time of the dump", UNIT_BYTES,
     METRIC_EXACT | METRIC_LEVEL},
    {"MEM_MAX", "the largest single allocation", UNIT_BYTES, METRIC_EXACT | METRIC_MAXIMUM},
    {"PERF_TICKS", "timer samples", UNIT_COUNT, METRIC_ON_CPU},
    {"FD_USED", "file descriptors opened over the whole run", UNIT_COUNT, METRIC_EXACT},
    {"FD_LIVE", "file descriptors still open", UNIT_COUNT, METRIC_EXACT | METRIC_LEVEL},
};

static const char *const ALLOCATORS[] = {"malloc",         "calloc",        "realloc", "memalign",
                                         "posix_memalign", "aligned_alloc", "valloc",  "zmalloc",
                                         "zcalloc",        "zrealloc",      "_Znwm",   "_Znam",
                                         "_Znwj",          "_Znaj",         NULL};

static inline bool take_id(const Dump *dump, Str *line, const char *prefix, uint64_t *id) {
    if (!take_prefix(line, prefix))
        return false;
    bool has_digit = digit_value(str_first(*line)) < dump->base;
    if (take_u64(line, dump->base, id) && *id <= LIMIT_ID)
        return true;
    return has_digit && LINE_FAIL(dump->reader, "the id is above the limit of %d", LIMIT_ID);
}

// "F1+2724a", or "F1=(/lib/libc.so.6)+2724a" on first use.
static bool take_file(Dump *dump, Str *line, Str *path) {
    Arena *scratch = &dump->reader->scratch;
    uint64_t id, offset;
    if (!take_id(dump, line, "F", &id))
        return false;
    if (take_prefix(line, "=(")) {
        Str before_name;
        if (!cut(*line, " N=(", &before_name, NULL) || !cut_last(before_name, ")+", path, NULL))
            return false;
        *line = str_from(*line, path->len + 1);
        EXTEND(scratch, &dump->files, id + 1, (Str){0});
        dump->files.items[id] = str_copy(scratch, *path);
    }
    if (id >= dump->files.len || !dump->files.items[id].data)
        return false;
    *path = dump->files.items[id];
    return take_prefix(line, "+") && take_u64(line, dump->base, &offset);
}

// A sidecar's ids fit only the dump it was made from, which shows in the names both spell alike.
static bool name_from_sidecar(Dump *dump, uint64_t id, Str *name) {
    const Symbols *symbols = dump->reader->options.symbols;
    Str found = symbols_find(symbols, id);
    bool is_plain = !str_starts(*name, "_Z") && !str_starts(*name, "_R") &&
                    !str_starts(*name, "@") && !str_starts(*name, "_GLOBAL_");
    if (found.len && is_plain && !str_equal(found, *name))
        return LINE_FAIL(dump->reader,
                         "the sidecar %.*s calls this function " NAME ", not " NAME
                         "; it belongs to another dump",
                         ARG(symbols->path), ARG(found), ARG(*name));
    *name = found.len ? found : *name;
    return true;
}

static bool define_site(Dump *dump, Str *line, uint64_t id) {
    Str path, name;
    if (!take_file(dump, line, &path) || !take_prefix(line, " N=(") ||
        !cut(*line, "))+", &name, NULL))
        return false;
    *line = str_from(*line, name.len + 2);
    CallSite site = {.is_defined = true, .is_allocator = str_among(name, ALLOCATORS)};
    site.is_profiler =
        str_has(path, "libigprof.") || str_has(path, "IgProf.") || str_has(path, "IgHook.");
    if (!name_from_sidecar(dump, id, &name))
        return false;
    site.frame = profile_frame(dump->profile, native_frame(name, path));
    EXTEND(&dump->reader->scratch, &dump->sites, id + 1, (CallSite){0});
    dump->sites.items[id] = site;
    return true;
}

static Metric *counter_metric(Dump *dump, Str name) {
    for (size_t i = 0; i < COUNT_OF(COUNTERS); i++)
        if (str_is(name, COUNTERS[i].name))
            return reader_metric(dump->reader, COUNTERS[i]);
    return profile_metric(dump->profile, name, UNIT_COUNT,
                          str_ends(name, "_MAX") ? METRIC_MAXIMUM : 0);
}

// Each live thread defines the counters again under new ids, so they are matched by name.
static bool define_counter(Dump *dump, Str *line, uint64_t id) {
    Str name = take_until(line, ')');
    Metric *metric = counter_metric(dump, name);
    EXTEND(&dump->reader->scratch, &dump->counters, id + 1, NULL);
    dump->counters.items[id] = metric;
    return dump->profile->metrics.len <= LIMIT_METRICS ||
           LINE_FAIL(dump->reader, "more counters than the limit of %d", LIMIT_METRICS);
}

// " V0:(count,value,peak)", then any number of ";LK=(address,size)".
static bool take_counter(Dump *dump, Str *line, uint32_t row) {
    uint64_t id, count, value, peak;
    if (!take_id(dump, line, " V", &id) ||
        (take_prefix(line, "=(") && !define_counter(dump, line, id)) || id >= dump->counters.len ||
        !dump->counters.items[id] || !take_prefix(line, ":(") ||
        !take_u64(line, dump->base, &count) || !take_prefix(line, ",") ||
        !take_u64(line, dump->base, &value) || !take_prefix(line, ",") ||
        !take_u64(line, dump->base, &peak) || !take_prefix(line, ")"))
        return false;
    Metric *metric = dump->counters.items[id];
    profile_add(dump->profile, metric, row, (double)value);
    if (metric->unit == UNIT_BYTES)
        column_add(dump->profile, &metric->events, row, (double)count);
    while (take_prefix(line, ";LK=("))
        if (!cut(*line, ")", NULL, line))
            return false;
    return true;
}

// Every line has a site and an offset, of all lengths.
static inline bool take_site_id(const Dump *dump, Str *line, uint64_t *id) {
    Str rest = *line;
    uint32_t small;
    if (dump->base != 16 || !take_prefix(&rest, " FN") || !take_short_hex(&rest, &small) ||
        small > LIMIT_ID)
        return take_id(dump, line, " FN", id);
    *line = rest;
    *id = small;
    return true;
}

static inline bool skip_offset(const Dump *dump, Str *line) {
    uint32_t small;
    uint64_t large;
    return (dump->base == 16 && take_short_hex(line, &small)) || take_u64(line, dump->base, &large);
}

static bool read_counters(Dump *dump, Str line, uint32_t node) {
    while (line.len && !str_is(line, " "))
        if (!take_counter(dump, &line, profile_row(dump->profile, node, dump->thread)))
            return false;
    return true;
}

static bool read_node(Dump *dump, Str line) {
    uint64_t depth, id;
    if (!take_prefix(&line, "C") || !take_u64(&line, dump->base, &depth) || depth == 0 ||
        depth > dump->path.len + 1 || !take_site_id(dump, &line, &id))
        return false;
    if (take_prefix(&line, "=(")) {
        Str rest = line; // so that `line` can stay in registers
        if (!define_site(dump, &rest, id))
            return false;
        line = rest;
    }
    if (id >= dump->sites.len || !dump->sites.items[id].is_defined || !take_prefix(&line, "+") ||
        !skip_offset(dump, &line))
        return false;
    CallSite site = dump->sites.items[id];
    dump->path.len = depth - 1;
    uint32_t node = dump->path.len ? *LAST(dump->path) : NO_ID;
    bool collapses = site.is_profiler || (site.is_allocator && dump->counts_memory);
    if (node == NO_ID || !collapses)
        node = profile_node(dump->profile, node, site.frame);
    PUSH(&dump->reader->scratch, &dump->path, node);
    return !line.len || read_counters(dump, line, node);
}

static void read_header(Dump *dump, Str line) {
    Str program, tick;
    dump->base = str_starts(line, "P=(HEX") ? 16 : 10;
    if (cut(line, " N=(", NULL, &program) && cut_last(program, ") T=", &program, &tick)) {
        reader_fact(dump->reader, "program", program);
        dump->seconds_per_tick = leading_number(tick);
    }
    // Allocator frames come before the first counter that would say so; the head has that counter.
    Str head = stream_head(dump->reader->stream, &dump->reader->scratch);
    dump->counts_memory =
        str_has(head, "=(MEM_") || (!str_has(head, " V0=(") && !(dump->seconds_per_tick > 0));
}

static bool read_dump(Reader *reader) {
    Dump dump = {.reader = reader, .profile = reader_profile(reader, true)};
    dump.thread = profile_thread(dump.profile, S(""));
    Str line;
    if (stream_line(reader->stream, &line))
        read_header(&dump, line);
    while (stream_line(reader->stream, &line))
        if (trim_start(line).len && !read_node(&dump, line))
            return LINE_FAIL(reader, "not a node of an IgProf tree, or one that uses an undefined "
                                     "id; the dump is damaged or cut off");
    reader_line_is_cut(reader);
    const Metric *ticks = profile_find_metric(dump.profile, S("PERF_TICKS"));
    dump.profile->sample_count = ticks ? metric_total(ticks) : NAN;
    return true;
}

const Format IGPROF_FORMAT = {.kind = {"igprof", ROLE_PROFILE, 7, SEVERAL_COMPETE},
                              .openings = {"P=(HEX ID=", "P=(ID="},
                              .read = read_dump,
                              .sidecar = &IGPROF_SYMBOLS_FORMAT};

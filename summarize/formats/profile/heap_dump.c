#include "summarize/formats/profile/heap_dump.h"

#include "summarize/input/short_number.h"

enum { OLD_DEFAULT_INTERVAL = 128 * 1024 };

typedef struct {
    size_t end; // in the stack's text
    uint32_t id;
} ParsedAddress;

typedef struct {
    Reader *reader;
    HeapDump *dump;
    IdMap address_ids;
    Text last_text; // of the last stack that was read
    VEC(ParsedAddress) last_stack;
    double interval; // the mean number of bytes between samples; 0 when exact
    bool samples_the_old_way;
    double header[HEAP_FIGURES], listed[HEAP_FIGURES];
    bool awaits_figures; // jemalloc: a stack has been read, and its "t*:" line is due
    bool awaits_names;   // a row has been read, and none of the frames that Go lists under it
} Parser;

bool is_heap_dump(Str head) {
    return str_starts(head, "heap profile:") || str_starts(head, "heap_v2/") ||
           (str_starts(head, "--- symbol") &&
            str_starts(str_from(head, first_line(head).len), "\nbinary="));
}

// "a: b [c: d]"
static bool take_figures(Str *line, double *figures) {
    static const char marks[HEAP_FIGURES] = {':', '[', ':', ']'};
    for (size_t i = 0; i < HEAP_FIGURES; i++) {
        uint64_t value;
        *line = trim_start(*line);
        if (!take_u64(line, 10, &value))
            return false;
        *line = trim_start(*line);
        if (str_first(*line) != marks[i])
            return false;
        *line = str_from(*line, 1);
        figures[i] = (double)value;
    }
    return true;
}

static bool read_kind(Parser *parser, Str text) {
    static const char *const exact[] = {"heapprofile", "growth", "growthz", NULL};
    Str kind = take_until(&text, '/');
    double rate = leading_number(text);
    reader_fact(parser->reader, "kind", kind);
    parser->samples_the_old_way = str_is(kind, "heap");
    if (parser->samples_the_old_way)
        parser->interval = isnan(rate) ? OLD_DEFAULT_INTERVAL : rate / 2;
    else if (str_is(kind, "heap_v2") || str_is(kind, "heapz_v2"))
        parser->interval = rate;
    else if (!str_among(kind, exact))
        return LINE_FAIL(parser->reader, "unknown kind of heap profile " NAME, ARG(kind));
    parser->dump->is_sampled = parser->interval > 1;
    return parser->interval >= 0 ||
           LINE_FAIL(parser->reader, "the header lacks the sampling interval");
}

static bool read_header(Parser *parser, Str line) {
    if (str_starts(line, "heap_v2/"))
        return read_kind(parser, trim(line));
    if (!take_prefix(&line, "heap profile:") || !take_figures(&line, parser->header) ||
        !take_label(line, "@", &line))
        return LINE_FAIL(parser->reader, "expected the header of a heap profile in text form");
    // The old header is also that of exact profiles, which alone know more than what is in use.
    bool knows_more = parser->header[ALLOC_SPACE] > parser->header[INUSE_SPACE];
    return read_kind(parser, str_is(line, "heap") && knows_more ? S("heapprofile") : line);
}

static uint32_t address_id(Parser *parser, uint64_t address) {
    Arena *scratch = &parser->reader->scratch;
    HeapDump *dump = parser->dump;
    uint32_t *id = map_slot(scratch, &parser->address_ids, address);
    if (*id == NO_ID) {
        *id = (uint32_t)dump->addresses.len;
        PUSH(scratch, &dump->addresses, address);
    }
    return *id;
}

// The number of bytes that both begin with, rounded down to whole words.
static size_t common_start(Str a, Str b) {
    enum { WORD = 8 };
    size_t len = 0, most = min_size(a.len, b.len);
    while (len + WORD <= most && memcmp(a.data + len, b.data + len, WORD) == 0)
        len += WORD;
    return len;
}

// Stacks begin in the allocator, so many of their addresses are the last one's, and parsed already.
static bool take_stack(Parser *parser, Str text) {
    Arena *scratch = &parser->reader->scratch;
    size_t common = common_start(text, text_str(&parser->last_text));
    while (parser->last_stack.len && LAST(parser->last_stack)->end >= common)
        parser->last_stack.len--;
    parser->last_text.len = 0;
    text_add(&parser->last_text, text);
    Str rest = str_from(text, parser->last_stack.len ? LAST(parser->last_stack)->end : 0);
    for (rest = trim_start(rest); rest.len; rest = trim_start(rest)) {
        uint32_t small;
        uint64_t address;
        if (!take_prefix(&rest, "0x"))
            return false;
        if (take_short_hex(&rest, &small))
            address = small;
        else if (!take_u64(&rest, 16, &address))
            return false;
        ParsedAddress parsed = {.end = text.len - rest.len, .id = address_id(parser, address)};
        PUSH(scratch, &parser->last_stack, parsed);
    }
    EACH (const ParsedAddress, parsed, parser->last_stack)
        PUSH(scratch, &parser->dump->stacks, parsed->id);
    return true;
}

// A block of this size is sampled with a known probability, so it stands for the inverse of that.
static double unsampling_factor(const Parser *parser, double objects, double bytes) {
    if (!parser->dump->is_sampled || objects == 0 || bytes == 0)
        return 1;
    double ratio = bytes / objects / parser->interval;
    // Go writes the old header, but samples the new way.
    if (parser->samples_the_old_way && !parser->dump->is_go)
        return fmax(1, 1 / ratio);
    return 1 / -expm1(-ratio);
}

static void unsample_rows(const Parser *parser) {
    EACH (HeapRow, row, parser->dump->rows) {
        for (size_t pair = 0; pair < HEAP_FIGURES; pair += 2) {
            double factor = unsampling_factor(parser, row->figures[pair], row->figures[pair + 1]);
            row->figures[pair] *= factor;
            row->figures[pair + 1] *= factor;
        }
    }
}

static void add_row(Parser *parser, const double *figures) {
    HeapRow row = {.end = parser->dump->stacks.len};
    for (size_t i = 0; i < HEAP_FIGURES; i++) {
        parser->listed[i] += figures[i];
        row.figures[i] = figures[i];
    }
    PUSH(&parser->reader->scratch, &parser->dump->rows, row);
    parser->awaits_names = true;
}

// Go lists a row's frames under it, as "# address name+offset file:line". They replace the row's
// addresses, which include the allocator's. Its other remarks are statistics.
static void read_go_remark(Parser *parser, Str remark) {
    HeapDump *dump = parser->dump;
    uint64_t address;
    dump->is_go |= str_is(trim(remark), "runtime.MemStats");
    if (!dump->rows.len || !parse_address(take_word(&remark), &address))
        return;
    dump->is_go = true;
    if (parser->awaits_names)
        dump->stacks.len = dump->rows.len > 1 ? dump->rows.items[dump->rows.len - 2].end : 0;
    parser->awaits_names = false;
    PUSH(&parser->reader->scratch, &dump->stacks, address_id(parser, address));
    LAST(dump->rows)->end = dump->stacks.len;
    Str name;
    if (cut(trim(remark), "+0x", &name, NULL))
        symbols_add(&parser->reader->scratch, &dump->embedded, address, name);
}

static bool read_jemalloc_line(Parser *parser, Str line) {
    double figures[HEAP_FIGURES];
    if (take_prefix(&line, "@")) {
        bool was_due = parser->awaits_figures;
        parser->awaits_figures = true;
        return take_stack(parser, line) && !was_due;
    }
    if (!take_prefix(&line, "t*:"))
        return true; // one thread's part of it
    if (!take_figures(&line, figures))
        return false;
    if (parser->awaits_figures)
        add_row(parser, figures);
    parser->awaits_figures = false;
    return true;
}

static bool read_row(Parser *parser, Str line) {
    double figures[HEAP_FIGURES];
    if (str_first(line) == '@' || str_first(line) == 't')
        return read_jemalloc_line(parser, line);
    if (!take_figures(&line, figures) || !take_label(line, "@", &line) || !take_stack(parser, line))
        return false;
    add_row(parser, figures);
    return true;
}

// "start-end permissions offset device inode path"
static void read_mapping(Parser *parser, Str line) {
    Mapping mapping;
    Str range = take_word(&line);
    take_word(&line);
    if (!parse_u64(take_until(&range, '-'), 16, &mapping.start) ||
        !parse_u64(range, 16, &mapping.end) ||
        !parse_u64(take_word(&line), 16, &mapping.file_offset))
        return;
    take_word(&line);
    take_word(&line);
    mapping.path = str_copy(&parser->reader->scratch, trim(line));
    PUSH(&parser->reader->scratch, &parser->dump->mappings, mapping);
}

// Leaves the stream after "--- profile" or "--- heap".
static void read_embedded_symbols(Parser *parser) {
    for (Str line; stream_line(parser->reader->stream, &line) && !str_starts(trim(line), "--- ");) {
        uint64_t address;
        if (parse_address(take_word(&line), &address))
            symbols_add(&parser->reader->scratch, &parser->dump->embedded, address, trim(line));
    }
}

static void check_totals(Parser *parser, bool has_mappings) {
    const double *header = parser->header, *listed = parser->listed;
    HeapFigure short_figure = listed[INUSE_SPACE] < header[INUSE_SPACE] ? INUSE_SPACE : ALLOC_SPACE;
    if (listed[short_figure] < header[short_figure])
        READER_DOUBT(parser->reader, DOUBT_DAMAGE,
                     "the rows hold %.0f of the header's %.0f bytes%s", listed[short_figure],
                     header[short_figure],
                     has_mappings ? " (gperftools drops what overflows its 1 MiB buffer)" : "")
            ->advice = S("the figures cover the rows only");
    if (parser->awaits_figures ||
        (!has_mappings && header[INUSE_OBJECTS] + header[ALLOC_OBJECTS] == 0))
        READER_DOUBT(parser->reader, DOUBT_DAMAGE,
                     "the dump ends before its memory map, so it looks cut off");
    bool is_copy = parser->dump->is_sampled && listed[ALLOC_SPACE] == listed[INUSE_SPACE];
    parser->dump->has_allocated = listed[ALLOC_OBJECTS] > 0;
    if (is_copy && parser->dump->has_allocated && !parser->dump->is_go)
        READER_DOUBT(parser->reader, DOUBT_READING,
                     "in a sampled dump, the allocated figures only repeat those in use");
}

bool heap_dump_read(Reader *reader, HeapDump *dump) {
    Parser parser = {.reader = reader, .dump = dump, .last_text.arena = &reader->scratch};
    Str line = S("");
    if (stream_line(reader->stream, &line) && str_starts(line, "--- symbol")) {
        read_embedded_symbols(&parser);
        if (!stream_line(reader->stream, &line))
            return LINE_FAIL(reader, "the file ends before the profile; it is cut off");
    }
    if (!read_header(&parser, line))
        return false;
    bool in_mappings = false;
    while (stream_line(reader->stream, &line)) {
        line = trim(line);
        if (str_is(line, "MAPPED_LIBRARIES:") || str_starts(line, "--- Memory map:"))
            in_mappings = true;
        else if (line.len == 0 || reader_line_is_cut(reader))
            continue;
        else if (in_mappings)
            read_mapping(&parser, line);
        else if (parser.samples_the_old_way && take_prefix(&line, "#"))
            read_go_remark(&parser, line);
        else if (!read_row(&parser, line))
            reader_strange_line(reader);
    }
    unsample_rows(&parser);
    check_totals(&parser, in_mappings);
    return true;
}

// Callgrind and Cachegrind output: self cost by function and line, and the cost of each call.
//
// Variants of a function (f'2 inside another f, f'caller) are merged. Its inclusive cost is the
// self cost plus the calls of the variants without a number, which never nest.
#include "base/input_limits.h"
#include "summarize/formats/reading.h"
#include "summarize/model/call_graph.h"

// An entry of a name table: the id in Profile.names plus one, or 0 while it is undefined.
typedef struct {
    uint32_t name : 31;
    uint32_t is_nested : 1;
} Named;

typedef VEC(Named) NameTable;

typedef struct {
    Reader *reader;
    Profile *profile;
    NameTable objects, functions, files;
    bool has_nested_variants;
    Text triggers;

    // The current part.
    Metric *metrics[LIMIT_METRICS];
    double part_costs[LIMIT_METRICS];
    size_t events, positions;
    size_t line_position; // which of the positions is the line; NOT_FOUND if none is
    bool is_wanted, awaits_totals, has_costs, has_totals, is_callgrind, has_command;

    // The current function, and the call that the next line will cost.
    Named object, function, called_object, called_function;
    uint32_t frame, row;
    Named function_file, file; // they differ in inlined code
    uint64_t line;
    uint32_t line_row; // of that row, file and line; NO_ID until it is needed
    Ids starts;        // by frame: the location of its first cost, or 0
    bool in_call;
    double call_count;
} Dump;

static bool sniff(Str head) {
    static const char *const keys[] = {"version", "creator", "pid",       "cmd",   "part",
                                       "thread",  "desc",    "positions", "event", NULL};
    if (str_starts(head, "# callgrind format"))
        return true;
    for (size_t headers = 0; head.len;) {
        Str line = take_until(&head, '\n'), key = take_until(&line, ':');
        if (str_is(key, "events"))
            return headers > 0 || str_has(str_head(head, 1000), "\nfn=") || str_starts(head, "fn=");
        if (key.len && !str_among(key, keys))
            return false;
        headers += key.len > 0;
    }
    return false;
}

// Rust's lifetimes and LLVM's 'lambda' have apostrophes too.
static Str without_variant(Str name, bool *is_nested) {
    for (const char *mark = name.data;
         (mark = memchr(mark, '\'', name.len - (size_t)(mark - name.data))); mark++) {
        Str before = {name.data, (size_t)(mark - name.data)},
            after = str_from(name, before.len + 1);
        if (!before.len || strchr("<&: ,(+", str_last(before)) || str_first(after) == '(')
            continue;
        uint64_t level;
        *is_nested = parse_u64(take_until(&after, '\''), 10, &level);
        return before;
    }
    return name;
}

// "(id) name" defines an id, "(id)" reuses one, and anything else is a plain name.
static bool read_name(Dump *dump, NameTable *table, Str text, Named *named) {
    uint64_t id = 0;
    Str rest = text;
    bool has_id = take_prefix(&rest, "(") && take_u64(&rest, 10, &id) && take_prefix(&rest, ")");
    Str name = trim(has_id ? rest : text);
    if (has_id && id > LIMIT_ID)
        return LINE_FAIL(dump->reader, "the id is above the limit of %d", LIMIT_ID);
    if (has_id && !name.len) {
        *named = id < table->len ? table->items[id] : (Named){0};
        return named->name || table == &dump->files ||
               LINE_FAIL(dump->reader, "name (%" PRIu64 ") was never defined", id);
    }
    bool is_nested = false;
    if (table == &dump->objects)
        name = path_base(name);
    else if (table == &dump->functions)
        name = without_variant(name, &is_nested);
    *named = (Named){(profile_name(dump->profile, name) + 1) & INT32_MAX, is_nested};
    dump->has_nested_variants |= is_nested;
    if (has_id) {
        EXTEND(&dump->reader->scratch, table, id + 1, (Named){0});
        table->items[id] = *named;
    }
    return true;
}

static uint32_t frame_of(Dump *dump, Named function, Named object) {
    uint32_t module = object.name ? object.name - 1U : profile_name(dump->profile, S(""));
    return profile_frame_of_ids(dump->profile,
                                (Frame){.symbol = function.name - 1U, .module = module});
}

// The figures of a cost line.
typedef struct {
    uint64_t line;
    size_t count;
    double of[LIMIT_METRICS]; // by event
} Costs;

// These three stop at a line's end, so that they can work on the stream's window too.
static inline Str skip_blanks(Str text) {
    while (text.len && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = str_from(text, 1);
    return text;
}

// A position is a number, a difference from the last one, or "*" for the same again. Returns the
// rest of the text.
static inline Str take_positions(const Dump *dump, Str text, uint64_t *line) {
    for (size_t i = 0; i < dump->positions; i++) {
        if (i == dump->line_position && !take_prefix(&text, "*")) {
            bool is_later = take_prefix(&text, "+"), is_earlier = take_prefix(&text, "-");
            uint64_t number = 0;
            if (take_prefix(&text, "0x"))
                take_u64(&text, 16, &number);
            else
                take_u64(&text, 10, &number);
            if (is_earlier)
                *line -= number;
            else
                *line = is_later ? *line + number : number;
        }
        while (text.len && text.data[0] > ' ' && text.data[0] <= '~')
            text = str_from(text, 1);
        text = skip_blanks(text);
    }
    return text;
}

// Returns the text from the first thing that is no cost, or one too many.
static inline Str take_costs(const Dump *dump, Str text, Costs *costs) {
    size_t count = 0;
    for (; count < dump->events; text = skip_blanks(text)) {
        uint64_t cost = 0;
        if (!take_u64(&text, 10, &cost) && !take_prefix(&text, "."))
            break;
        costs->of[count++] = (double)cost;
    }
    costs->count = count;
    return text;
}

static bool read_costs(Dump *dump, Str text, Costs *costs) {
    return !trim(take_costs(dump, text, costs)).len ||
           LINE_FAIL(dump->reader, "expected at most %zu cost%s, each a whole number", dump->events,
                     plural(dump->events));
}

static void add_call(Dump *dump, const double *costs, size_t count) {
    Profile *profile = dump->profile;
    uint32_t callee = frame_of(dump, dump->called_function,
                               dump->called_object.name ? dump->called_object : dump->object);
    uint32_t edge = profile_edge(profile, dump->frame, callee);
    column_add(profile, &profile->edge_calls, edge, dump->call_count);
    bool calls_itself = callee == dump->frame && !dump->called_function.is_nested;
    bool is_within_counted_call = dump->function.is_nested && dump->called_function.is_nested;
    for (size_t i = 0; i < count && !calls_itself; i++) {
        if (!dump->function.is_nested)
            column_add(profile, &dump->metrics[i]->inclusive, dump->row, costs[i]);
        if (!is_within_counted_call)
            column_add(profile, &dump->metrics[i]->edges, edge, costs[i]);
    }
}

static void add_to_line(Dump *dump, const double *costs, size_t count) {
    Profile *profile = dump->profile;
    if (dump->line_row == NO_ID) {
        Location place = {.file = dump->file.name - 1U, .line = line_number((double)dump->line)};
        if (!place.line || !dump->file.name || str_is(interned(&profile->names, place.file), "???"))
            return;
        uint32_t location = profile_location_of_ids(profile, place);
        dump->line_row = profile_line_row(profile, dump->row, location);
        EXTEND(&dump->reader->scratch, &dump->starts, (size_t)dump->frame + 1, 0);
        if (!dump->starts.items[dump->frame] && dump->file.name == dump->function_file.name)
            dump->starts.items[dump->frame] = location;
    }
    for (size_t i = 0; i < count; i++)
        if (costs[i] != 0)
            column_add(profile, &dump->metrics[i]->lines, dump->line_row, costs[i]);
}

static void add_self(Dump *dump, const double *costs, size_t count) {
    if (dump->line && count)
        add_to_line(dump, costs, count);
    for (size_t i = 0; i < count; i++) {
        column_add(dump->profile, &dump->metrics[i]->self, dump->row, costs[i]);
        if (!dump->function.is_nested)
            column_add(dump->profile, &dump->metrics[i]->inclusive, dump->row, costs[i]);
    }
}

static void add_costs(Dump *dump, const Costs *costs) {
    if (costs->line != dump->line)
        dump->line_row = NO_ID;
    dump->line = costs->line;
    if (dump->is_wanted && dump->row == NO_ID) {
        dump->frame = frame_of(dump, dump->function, dump->object);
        dump->row = profile_row(dump->profile, profile_node(dump->profile, NO_ID, dump->frame), 0);
    }
    dump->has_costs = true;
    if (dump->in_call) {
        if (dump->is_wanted)
            add_call(dump, costs->of, costs->count);
        dump->called_object = (Named){0};
        dump->in_call = false;
        return;
    }
    for (size_t i = 0; i < costs->count; i++)
        dump->part_costs[i] += costs->of[i];
    if (dump->is_wanted)
        add_self(dump, costs->of, costs->count);
}

static inline bool is_cost_line(Str text) {
    char first = str_first(text);
    return is_digit(first) | (first == '+') | (first == '-') | (first == '*');
}

static bool read_cost_line(Dump *dump, Str line) {
    if (!dump->function.name || !dump->events)
        return LINE_FAIL(dump->reader, "a cost line comes before events: and fn=");
    Costs costs;
    costs.line = dump->line;
    if (!read_costs(dump, take_positions(dump, line, &costs.line), &costs))
        return false;
    add_costs(dump, &costs);
    if (!dump->awaits_totals)
        reader_line_is_cut(dump->reader);
    return true;
}

// Most lines are cost lines of some ten bytes, and finding their ends would take as long as reading
// them. This reads them in the window, up to the first line that is anything but plain and whole.
// The instructions of one source line are summed before they are added to the profile.
static void read_cost_lines_in_place(Dump *dump) {
    Stream *stream = dump->reader->stream;
    if (!dump->function.name || !dump->events || dump->in_call)
        return;
    Costs sum, costs;
    sum.line = dump->line;
    sum.count = 0;
    Str text = stream->unread;
    size_t lines = 0;
    for (; is_cost_line(text); lines++) {
        costs.line = sum.line;
        Str rest = take_costs(dump, take_positions(dump, text, &costs.line), &costs);
        if (str_first(rest) != stream->line_end)
            break;
        text = str_from(rest, 1);
        if (costs.line != sum.line && lines) {
            add_costs(dump, &sum);
            sum.count = 0;
        }
        sum.line = costs.line;
        for (; sum.count < costs.count; sum.count++)
            sum.of[sum.count] = 0;
        for (size_t i = 0; i < costs.count; i++)
            sum.of[i] += costs.of[i];
    }
    if (lines)
        add_costs(dump, &sum);
    stream_pass_lines(stream, lines, text);
}

// Calls and jumps can define an id that later lines use.
static bool read_file_name(Dump *dump, Str key, Str value) {
    Named unused;
    if (str_is(key, "cfi") || str_is(key, "cfl") || str_is(key, "jfi"))
        return read_name(dump, &dump->files, value, &unused);
    if (!str_is(key, "fl") && !str_is(key, "fi") && !str_is(key, "fe"))
        return true;
    dump->line_row = NO_ID;
    if (!read_name(dump, &dump->files, value, &dump->file))
        return false;
    if (str_is(key, "fl"))
        dump->function_file = dump->file;
    return true;
}

static bool read_assignment(Dump *dump, Str key, Str value) {
    Named unused;
    if (str_is(key, "calls")) {
        dump->in_call = true;
        dump->call_count = leading_number(value);
        return (dump->called_function.name && dump->call_count >= 0) ||
               LINE_FAIL(dump->reader, "calls= needs a count, and a cfn= before it");
    }
    if (str_is(key, "cfn"))
        return read_name(dump, &dump->functions, value, &dump->called_function);
    if (str_is(key, "fn")) {
        dump->row = dump->line_row = NO_ID;
        dump->file = dump->function_file;
        return read_name(dump, &dump->functions, value, &dump->function);
    }
    if (str_is(key, "cob"))
        return read_name(dump, &dump->objects, value, &dump->called_object);
    if (str_is(key, "ob"))
        return read_name(dump, &dump->objects, value, &dump->object);
    if (str_is(key, "jfn"))
        return read_name(dump, &dump->functions, value, &unused);
    return read_file_name(dump, key, value);
}

// Valgrind counts these. Its times are measured, and other producers' events may be, or be sampled.
static bool is_exact_event(Str name) {
    static const char *const counted[] = {
        "Ir",       "Dr",   "Dw",    "I1mr", "D1mr",    "D1mw",    "ILmr",    "DLmr",
        "DLmw",     "I2mr", "D2mr",  "D2mw", "ILdmr",   "DLdmr",   "DLdmw",   "Bc",
        "Bcm",      "Bi",   "Bim",   "Ge",   "AcCost1", "SpLoss1", "AcCost2", "SpLoss2",
        "sysCount", "curB", "curBk", "totB", "totBk",   "totFdB",  "totFdBk", NULL};
    return str_among(name, counted);
}

static bool read_events(Dump *dump, Str names) {
    // The totals are optional, but Valgrind writes them. Cachegrind does not give its own name.
    Str rest = names;
    if (dump->has_command && !dump->is_callgrind && str_is(take_word(&rest), "Ir"))
        dump->awaits_totals = true;
    for (dump->events = 0; trim(names).len; dump->events++) {
        if (dump->events == LIMIT_METRICS || dump->profile->metrics.len > LIMIT_METRICS)
            return LINE_FAIL(dump->reader, "more events than the limit of %d", LIMIT_METRICS);
        Str name = take_word(&names);
        dump->metrics[dump->events] = profile_metric(dump->profile, name, UNIT_COUNT,
                                                     is_exact_event(name) ? METRIC_EXACT : 0);
        if (str_is(name, "Ir"))
            dump->metrics[dump->events]->meaning = S("instructions executed");
    }
    return true;
}

static bool check_totals(Dump *dump, Str figures) {
    Costs totals;
    if (!read_costs(dump, figures, &totals))
        return false;
    for (size_t i = 0; i < totals.count; i++)
        if (totals.of[i] != dump->part_costs[i])
            READER_DOUBT(dump->reader, DOUBT_DAMAGE,
                         "the costs add up to %.0f %.*s, but line %zu gives the total as %.0f",
                         dump->part_costs[i], ARG(dump->metrics[i]->name),
                         dump->reader->stream->line, totals.of[i]);
    memset(dump->part_costs, 0, sizeof dump->part_costs);
    dump->has_costs = false;
    dump->has_totals = true;
    return true;
}

static void read_trigger(Dump *dump, Str trigger) {
    take_prefix(&trigger, "Client Request: ");
    Str wanted = dump->reader->options.trigger;
    dump->is_wanted = !wanted.len || str_equal(wanted, trigger);
    text_add_item(&dump->triggers, ", ", trigger);
}

static void read_positions(Dump *dump, Str names) {
    dump->line_position = NOT_FOUND;
    dump->line = 0;
    for (dump->positions = 0; trim(names).len; dump->positions++)
        if (str_is(take_word(&names), "line"))
            dump->line_position = dump->positions;
}

static bool read_header(Dump *dump, Str key, Str value) {
    dump->is_callgrind |=
        str_is(key, "version") || str_is(key, "creator") || str_is(key, "positions");
    dump->has_command |= str_is(key, "cmd");
    if (str_is(key, "events"))
        return read_events(dump, value);
    // Callgrind's summary: comes first and can be wrong; Cachegrind's comes last and is the total.
    if (str_is(key, "totals") || (str_is(key, "summary") && dump->has_costs && !dump->is_callgrind))
        return check_totals(dump, value);
    if (str_is(key, "positions"))
        read_positions(dump, value);
    else if (str_is(key, "desc") && take_label(value, "Trigger:", &value))
        read_trigger(dump, value);
    else if (str_is(key, "cmd"))
        reader_fact(dump->reader, "program", value);
    else if (str_is(key, "creator"))
        dump->awaits_totals = str_starts(value, "callgrind");
    return true;
}

static bool read_line(Dump *dump, Str line) {
    if (is_cost_line(line))
        return read_cost_line(dump, line);
    size_t length = 0;
    while (length < line.len && is_letter(line.data[length]))
        length++;
    char mark = str_first(str_from(line, length));
    if (mark == '=')
        return read_assignment(dump, str_head(line, length), str_from(line, length + 1));
    if (mark == ':')
        return read_header(dump, str_head(line, length), trim(str_from(line, length + 1)));
    dump->is_callgrind |= str_starts(line, "# callgrind format");
    if (str_first(line) != '#' && trim(line).len)
        reader_strange_line(dump->reader);
    return true;
}

// Without numbered variants, calls within a cycle count nested work again. Only the cost of the
// whole cycle is known then: its members' self cost and the calls that leave it.
static void cap_cycles(Dump *dump, const uint32_t *cycles, Metric *metric) {
    const Profile *profile = dump->profile;
    double *costs = NEW_ARRAY(&dump->reader->scratch, double, profile->frames.len);
    for (size_t row = 0; row < metric->self.len; row++)
        costs[cycles[profile->nodes.items[profile->rows.items[row].node].frame]] +=
            metric->self.items[row];
    for (size_t i = 0; i < metric->edges.len; i++) {
        Edge edge = profile->edges.items[i];
        costs[cycles[edge.caller]] +=
            cycles[edge.caller] == cycles[edge.callee] ? 0 : metric->edges.items[i];
    }
    for (size_t row = 0; row < metric->inclusive.len; row++) {
        double cap = costs[cycles[profile->nodes.items[profile->rows.items[row].node].frame]];
        if (metric->inclusive.items[row] <= cap)
            continue;
        metric->inclusive.items[row] = cap;
        READER_DOUBT(dump->reader, DOUBT_ROUGH,
                     "mutually recursive functions show the inclusive cost of their whole cycle")
            ->advice = S("record with --separate-recs=2");
    }
}

static void finish(Dump *dump) {
    Profile *profile = dump->profile;
    reader_fact(dump->reader, "trigger", text_str(&dump->triggers));
    if (dump->has_costs && dump->awaits_totals)
        READER_DOUBT(dump->reader, DOUBT_DAMAGE,
                     "the file ends before its line of totals, so it looks cut off");
    else if (dump->in_call)
        READER_DOUBT(dump->reader, DOUBT_DAMAGE,
                     "the file ends before the cost of a call, so it looks cut off");
    // Only now, as edges go by frame, and a call names its target before the target's lines come.
    for (size_t frame = 0; frame < dump->starts.len; frame++)
        profile->frames.items[frame].location = dump->starts.items[frame];
    profile->has_start_lines = true;
    profile->has_inclusive_rows = profile->edges.len > 0;
    if (dump->has_nested_variants || !profile->edges.len)
        return;
    const uint32_t *cycles = call_graph_cycles(&dump->reader->scratch, profile);
    for (size_t i = 0; i < profile->metrics.len; i++)
        cap_cycles(dump, cycles, profile->metrics.items[i]);
}

static bool read_callgrind(Reader *reader) {
    Dump *dump = NEW(&reader->scratch, Dump);
    dump->reader = reader;
    dump->profile = reader_profile(reader, false);
    dump->triggers.arena = &reader->scratch;
    dump->positions = 1;
    dump->is_wanted = !reader->options.trigger.len;
    profile_thread(dump->profile, S(""));
    for (Str line; stream_line(reader->stream, &line);) {
        if (!read_line(dump, line))
            return false;
        read_cost_lines_in_place(dump);
    }
    finish(dump);
    // A part can be empty: the remainder after the last dump, or one with another tag.
    if (dump->profile->rows.len == 0 && dump->has_totals && !dump->has_costs)
        reader->input->profile = NULL;
    return true;
}

const Format CALLGRIND_FORMAT = {
    .kind = {"callgrind", ROLE_PROFILE, 9, SEVERAL_ADD_UP}, .sniff = sniff, .read = read_callgrind};

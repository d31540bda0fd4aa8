// `perf script`: a header for each sample, then its frames, innermost first.
#include "base/input_limits.h"
#include "summarize/formats/perf_common.h"
#include "summarize/formats/perf_tally.h"
#include "summarize/formats/profile/perf_script_line.h"

// A frame line, parsed once however often it recurs.
typedef struct {
    uint64_t address;
    uint32_t frame; // NO_ID for a line that is no frame
    bool lacks_module;
    uint32_t next; // the line that last followed it, or else the first line
} KnownLine;

typedef struct {
    Reader *reader;
    Profile *profile;
    Arena line_arena;
    Interner lines;
    VEC(KnownLine) known_lines;
    uint32_t last_line;
    PerfTally events;
    double first_time_s, last_time_s;
    bool lacks_headers, has_blank_after_stack;

    // The sample being read.
    bool in_sample, in_record, has_tabbed_frames;
    bool is_whole; // it is one line without a header, which only its source line can follow
    size_t event;
    uint32_t thread;
    double period;
    Ids stack;
    size_t inlined_above; // frames at the end of `stack` that still lack a module
    uint64_t inlined_address;
    Text header_frame;
    uint32_t header_location;
} Script;

static bool is_frame_line(Str line) {
    return str_first(line) == '\t' || str_starts(line, "    ");
}

// A thread's name may begin with "#" too.
static bool is_comment(Str line) {
    if (str_first(line) != '#')
        return false;
    ScriptHeader header = script_header(line);
    return (!header.is_distinct && isnan(header.time_s)) || str_has(header.thread, " : ");
}

// Pasted text loses its indentation, and then only its columns tell a frame from a header.
static bool is_unindented_frame(Str line, bool needs_module) {
    ScriptFrame frame;
    return !is_frame_line(line) && script_frame(line, &frame) && frame.has_address &&
           (frame.module.len || !needs_module) && !script_header(line).is_distinct;
}

// -F can leave nothing but frames, whose addresses are sixteen columns wide.
static bool is_bare_frame(Str line) {
    ScriptFrame frame;
    return is_space(str_first(line)) && line.len > 18 && digit_value(line.data[16]) < 16 &&
           line.data[17] == ' ' && script_frame(line, &frame);
}

// -F +srcline indents by two blanks, as does the address of a frame that has fourteen digits.
static bool is_source_line(Str line) {
    return str_starts(line, "  ") && !is_frame_line(line) && !is_bare_frame(line);
}

// -F +addr and +phys_addr put a number on a line of its own, above or below a call chain.
static bool is_lone_address(Str line) {
    uint64_t address;
    return line.len >= 16 && line.data[0] != '\t' && parse_u64(trim(line), 16, &address);
}

static bool has_only_frames(Str head) {
    size_t frames = 0;
    for (Str line; line = take_until(&head, '\n'), head.len;) {
        if (is_bare_frame(line))
            frames++;
        else if (line.len && !is_lone_address(line) &&
                 !(frames && (script_is_annotation(line) || is_source_line(line))))
            return false;
    }
    return frames > 1;
}

static bool sniff(Str head) {
    if (has_only_frames(head))
        return true;
    Str line;
    do
        line = take_until(&head, '\n');
    while (head.len && (!line.len || is_comment(line)));
    ScriptHeader header = script_header(line);
    ScriptFrame frame;
    Str next = first_line(head);
    if (header.is_record)
        return true;
    if (is_frame_line(next) && script_frame(next, &frame) && !is_frame_line(line))
        return header.is_distinct || (frame.address && str_has(frame.module, "/")) ||
               (frame.address && str_first(frame.module) == '[') ||
               (str_first(next) == '\t' && next.len > 17 && next.data[17] == ' ');
    if (header.is_distinct && is_unindented_frame(next, true))
        return true;
    if (!header.is_distinct)
        return false;
    bool has_time = !isnan(header.time_s);
    bool has_frame = script_frame(script_own_frame(header.rest), &frame);
    if (!header.event.len)
        return frame.has_address && frame.module.len;
    // Many a log has a number, a label and something in parentheses.
    if (has_frame)
        return has_time || str_has(frame.module, "/") || str_first(frame.module) == '[' ||
               str_has(frame.module, ".so");
    return has_time && !isnan(header.period);
}

static KnownLine parse_frame_line(Script *script, Str line) {
    enum { KERNEL_ADDRESS_BITS = 48 };
    ScriptFrame frame;
    if (!script_frame(line, &frame) && str_first(line) != '\t')
        return (KnownLine){.frame = NO_ID};
    FrameName name = native_frame(frame.symbol, frame.module);
    if (frame.address >> KERNEL_ADDRESS_BITS == 0xffff && !str_is(frame.module, "[unknown]"))
        name.kind = FRAME_KERNEL;
    return (KnownLine){.address = frame.address,
                       .frame = profile_frame(script->profile, name),
                       .lacks_module = !frame.module.len};
}

static KnownLine look_up_line(Script *script, Str line) {
    // Lines differ by address, so the cache would grow with the file and not with its stacks.
    enum { MOST_KNOWN_LINES = 1 << 17 };
    if (script->known_lines.len == MOST_KNOWN_LINES) {
        arena_free(&script->line_arena);
        script->lines = (Interner){0};
        script->known_lines.len = script->last_line = 0;
    }
    // A function mostly has the caller that it had last time, and comparing is cheaper than
    // hashing.
    uint32_t id =
        script->known_lines.len ? script->known_lines.items[script->last_line].next : NO_ID;
    if (id == NO_ID || !str_equal(interned(&script->lines, id), line)) {
        id = intern(&script->line_arena, &script->lines, line);
        if (id == script->known_lines.len)
            PUSH(&script->reader->scratch, &script->known_lines, parse_frame_line(script, line));
        script->known_lines.items[script->last_line].next = id;
    }
    script->last_line = id;
    return script->known_lines.items[id];
}

// Inlined frames name no module: theirs is that of the real frame at the same address.
static void push_frame(Script *script, KnownLine line) {
    Profile *profile = script->profile;
    if (line.address != script->inlined_address)
        script->inlined_above = 0;
    for (; !line.lacks_module && script->inlined_above; script->inlined_above--) {
        uint32_t *inlined = &script->stack.items[script->stack.len - script->inlined_above];
        Frame frame = profile->frames.items[line.frame];
        frame.symbol = profile->frames.items[*inlined].symbol;
        frame.location = profile->frames.items[*inlined].location;
        *inlined = profile_frame_of_ids(profile, frame);
    }
    script->inlined_above += line.lacks_module;
    script->inlined_address = line.address;
    PUSH(&script->reader->scratch, &script->stack, line.frame);
}

static void locate_last_frame(Script *script, uint32_t location) {
    Frame frame = script->profile->frames.items[*LAST(script->stack)];
    frame.location = location;
    *LAST(script->stack) = profile_frame_of_ids(script->profile, frame);
}

static void read_source_line(Script *script, Str text) {
    Str file;
    uint64_t line;
    if (!script->in_sample || !script_source_line(text, &file, &line))
        return;
    uint32_t location = profile_location(script->profile, file, line_number((double)line));
    if (script->stack.len)
        locate_last_frame(script, location);
    else
        script->header_location = location;
}

static void end_sample(Script *script) {
    if (script->in_sample) {
        KnownLine own = {.frame = NO_ID};
        if (!script->stack.len && script->header_frame.len)
            own = look_up_line(script, script_own_frame(text_str(&script->header_frame)));
        if (own.frame != NO_ID) {
            push_frame(script, own);
            locate_last_frame(script, script->header_location);
        }
        uint32_t row = profile_stack_row(script->profile, script->stack, script->thread);
        perf_tally_sample(script->profile, &script->events.items[script->event], row,
                          script->period);
    }
    script->in_sample = script->in_record = script->has_tabbed_frames = script->is_whole = false;
    script->stack.len = script->inlined_above = 0;
    script->header_location = 0;
}

static void end_stack(Script *script) {
    script->has_blank_after_stack |= script->stack.len > 0;
    end_sample(script);
}

static void select_event(Script *script, const ScriptHeader *header) {
    for (script->event = 0; script->event < script->events.len; script->event++)
        if (str_equal(script->events.items[script->event].spelled, header->event))
            return;
    perf_tally_event(script->reader, &script->events, header->event, !isnan(header->period));
}

// Every header has the columns of the first, but for the period, which tracepoints lack.
static bool fits_the_file(const Script *script, const ScriptHeader *header) {
    if (script->events.len == 0)
        return true;
    return isnan(header->time_s) == isnan(script->first_time_s) &&
           (header->event.len > 0) == (script->events.items[0].spelled.len > 0);
}

static void begin_sample(Script *script, const ScriptHeader *header) {
    end_sample(script);
    if (header->is_record) {
        if (str_has(header->rest, "PERF_RECORD_LOST"))
            READER_DOUBT(script->reader, DOUBT_INCOMPLETE, "perf lost samples")->advice =
                S("record with a larger -m");
        script->in_record = true;
        return;
    }
    script->in_sample = true;
    script->thread = profile_thread(script->profile, header->thread);
    script->period = isnan(header->period) ? 1 : header->period;
    script->first_time_s = fmin(script->first_time_s, header->time_s);
    script->last_time_s = fmax(script->last_time_s, header->time_s);
    script->header_frame.len = 0;
    text_add(&script->header_frame, header->rest);
    if (header->period < 0)
        STREAM_ERROR(script->reader->stream, "the period is negative");
    select_event(script, header);
}

// Without call chains, each line is a whole sample.
static void begin_bare_sample(Script *script, Str line) {
    if (is_lone_address(line))
        return;
    if (is_source_line(line)) {
        read_source_line(script, line);
    } else if (is_bare_frame(line)) {
        begin_sample(script, &(ScriptHeader){.time_s = NAN, .period = NAN});
        push_frame(script,
                   look_up_line(script, line.data[0] == '\t' ? line : script_own_frame(line)));
        script->is_whole = line.data[0] != '\t';
    } else {
        reader_strange_line(script->reader);
    }
}

// Any line but a frame led by a tab. Indentation alone does not tell: without call chains, headers
// are padded on the left.
static void read_other_line(Script *script, Str line) {
    ScriptHeader header = script_header(line);
    bool is_indented = str_first(line) == ' ';
    bool is_header =
        header.is_record || ((header.is_distinct || !is_indented || !script->in_sample) &&
                             fits_the_file(script, &header));
    bool may_be_frame = script->in_sample && !script->has_tabbed_frames;
    if (is_comment(line)) {
        perf_header_line(script->reader, str_from(line, 1));
    } else if (!header.is_distinct && perf_chatter(script->reader, line)) {
        return;
    } else if (may_be_frame && is_unindented_frame(line, is_header || script->header_frame.len)) {
        push_frame(script, look_up_line(script, line));
    } else if (is_header) {
        begin_sample(script, &header);
    } else if (is_indented && (script->in_sample || script->in_record)) {
        KnownLine known = may_be_frame && is_frame_line(line) ? look_up_line(script, line)
                                                              : (KnownLine){.frame = NO_ID};
        if (known.frame != NO_ID)
            push_frame(script, known);
        else if (is_source_line(line)) // else a further field, or more of a payload
            read_source_line(script, line);
    } else {
        reader_strange_line(script->reader);
    }
}

static void add_tabbed_frame(Script *script, Str line) {
    script->has_tabbed_frames = true;
    push_frame(script, look_up_line(script, line));
}

static void read_line(Script *script, Str line) {
    if (script->is_whole && !is_source_line(line))
        end_sample(script);
    bool ends_with_module = str_first(line) == '\t' && str_last(line) == ')';
    if (script->reader->stream->unterminated && reader_line_is_cut(script->reader) &&
        !ends_with_module)
        script->in_sample &= !is_frame_line(line) || script_header(line).is_distinct;
    else if (trim_end(line).len == 0)
        end_stack(script);
    else if (line.data[0] != '\t' && script_is_annotation(line))
        end_sample(script);
    else if (script->lacks_headers && (!script->in_sample || line.data[0] != '\t'))
        begin_bare_sample(script, line);
    else if (line.data[0] != '\t')
        read_other_line(script, line);
    else if (script->in_sample)
        add_tabbed_frame(script, line);
    else if (!script->in_record)
        reader_strange_line(script->reader);
    if (script->stack.len > LIMIT_STACK_DEPTH)
        STREAM_ERROR(script->reader->stream, "the stack is deeper than the limit of %d frames",
                     LIMIT_STACK_DEPTH);
}

static bool read_script(Reader *reader) {
    Script script = {.reader = reader,
                     .profile = reader_profile(reader, true),
                     .first_time_s = NAN,
                     .last_time_s = NAN,
                     .header_frame = {.arena = &reader->scratch}};
    script.lacks_headers = has_only_frames(stream_head(reader->stream, &reader->scratch));
    for (Str line; stream_line(reader->stream, &line);)
        read_line(&script, line);
    bool ok = !failed(reader->stream->error);
    if (ok && script.stack.len && !script.is_whole && script.has_blank_after_stack)
        READER_DOUBT(reader, DOUBT_ASSUMPTION,
                     "the last stack lacks its blank line, so the file may be cut off");
    if (ok)
        end_sample(&script);
    if (ok)
        perf_tally_finish(reader, script.events);
    if (script.events.len)
        script.profile->window_s = script.last_time_s - script.first_time_s;
    arena_free(&script.line_arena);
    return ok;
}

const Format PERF_SCRIPT_FORMAT = {
    .kind = {"perf-script", ROLE_PROFILE, 1, SEVERAL_COMPETE}, .sniff = sniff, .read = read_script};

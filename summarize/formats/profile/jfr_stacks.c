#include "summarize/formats/profile/jfr_stacks.h"

#include "base/input_limits.h"
#include "summarize/formats/reading.h"

// A hidden class, such as a lambda's, ends in an address or a hash that changes with each run:
// "Shop$$Lambda$86+0x7f9f/4365", "Shop$$Lambda/0x8204". No part of a real name starts with a digit.
static Str without_address(Str class_name) {
    for (size_t i = 1; i + 1 < class_name.len; i++) {
        char c = class_name.data[i];
        if ((c == '+' || c == '/' || c == '.') && is_digit(class_name.data[i + 1]))
            return str_head(class_name, i);
    }
    return class_name;
}

// JFR records no source file. By Java's convention it is named after the outermost class.
static Str guess_source_file(Arena *arena, Str class_name) {
    Str simple = path_base(class_name), package = str_head(class_name, class_name.len - simple.len);
    Str outermost = take_until(&simple, '$');
    return outermost.len ? format(arena, "%.*s%.*s.java", ARG(package), ARG(outermost)) : S("");
}

static FrameName name_frame(JfrChunk *chunk, JfrValue method, uint32_t line) {
    Str name = jfr_text(chunk, jfr_field(chunk, method, "name"));
    Str descriptor = jfr_text(chunk, jfr_field(chunk, method, "descriptor"));
    Str owner = jfr_text(chunk, jfr_field(chunk, jfr_field(chunk, method, "type"), "name"));
    if (!name.len)
        return (FrameName){.symbol = S("[unknown]")};
    // async-profiler marks other code by descriptors that no Java method can have. The class is
    // then a library, and code without a symbol is named by its library's path.
    if (str_is(descriptor, "(Lk;)L;"))
        return (FrameName){.symbol = name, .module = S("[kernel.kallsyms]"), .kind = FRAME_KERNEL};
    if (str_is(descriptor, "()L;") || !owner.len)
        return str_first(name) == '/' ? native_frame(S("[unknown]"), name)
                                      : native_frame(name, owner);
    owner = without_address(owner);
    Text symbol = {.arena = &chunk->arena};
    text_add_replacing(&symbol, owner, "/", ".");
    text_add_item(&symbol, ".", name);
    return (FrameName){.symbol = text_str(&symbol),
                       .file = line ? guess_source_file(&chunk->arena, owner) : S(""),
                       .line = line};
}

static uint32_t find_frame(JfrStacks *stacks, JfrValue frame) {
    JfrChunk *chunk = stacks->chunk;
    JfrValue method = jfr_field(chunk, frame, "method");
    int64_t number = jfr_integer(chunk, jfr_field(chunk, frame, "lineNumber"));
    uint32_t line = number > 0 ? (uint32_t)number : 0;
    uint32_t *id =
        map_slot(&chunk->arena, &stacks->frames, id_pair(jfr_identity(chunk, method), line));
    if (*id == NO_ID)
        *id = profile_frame(stacks->profile, name_frame(chunk, method, line));
    return *id;
}

static uint32_t find_thread(JfrStacks *stacks, JfrValue thread) {
    JfrChunk *chunk = stacks->chunk;
    uint32_t *id = map_slot(&chunk->arena, &stacks->threads, jfr_identity(chunk, thread));
    if (*id == NO_ID) {
        Str name = jfr_text(chunk, jfr_field(chunk, thread, "javaName"));
        if (!name.len)
            name = jfr_text(chunk, jfr_field(chunk, thread, "osName"));
        *id = profile_thread(stacks->profile, name);
    }
    return *id;
}

uint32_t jfr_row(JfrStacks *stacks, JfrValue trace, JfrValue thread) {
    JfrChunk *chunk = stacks->chunk;
    uint32_t thread_id = find_thread(stacks, thread);
    uint32_t *node = map_slot(&chunk->arena, &stacks->nodes, jfr_identity(chunk, trace));
    if (*node != NO_ID)
        return profile_row(stacks->profile, *node, thread_id);
    JfrArray frames = jfr_array(chunk, jfr_field(chunk, trace, "frames"));
    if (frames.count > LIMIT_STACK_DEPTH)
        jfr_pass_limit(chunk, "a stack is deeper than the limit of 100,000 frames");
    stacks->stack.len = 0;
    for (JfrValue frame; jfr_next_element(chunk, &frames, &frame);)
        PUSH(&chunk->arena, &stacks->stack, find_frame(stacks, frame));
    uint32_t row = profile_stack_row(stacks->profile, stacks->stack, thread_id);
    *node = stacks->profile->rows.items[row].node;
    return row;
}

#include "summarize/model/doubt.h"

const char *const DOUBT_NAMES[DOUBT_KIND_COUNT] = {
    [DOUBT_CONFLICT] = "conflict",
    [DOUBT_OVERWRITE] = "overwrite",
    [DOUBT_DAMAGE] = "damage",
    [DOUBT_CRASH] = "crash",
    [DOUBT_EMPTY_RUN] = "empty_run",
    [DOUBT_MISSING_ARM] = "missing_arm",
    [DOUBT_NOTHING_SERVED] = "nothing_served",
    [DOUBT_FAILED_REQUESTS] = "failed_requests",
    [DOUBT_IMPOSSIBLE] = "impossible",
    [DOUBT_HIDDEN_LATENCY] = "hidden_latency",
    [DOUBT_CPU_SOURCES] = "cpu_sources",
    [DOUBT_CPU_MISMATCH] = "cpu_mismatch",
    [DOUBT_RIVAL_PROFILES] = "rival_profiles",
    [DOUBT_NO_SYMBOLS] = "no_symbols",
    [DOUBT_BROKEN_STACKS] = "broken_stacks",
    [DOUBT_SHARED_CPU] = "shared_cpu",
    [DOUBT_ERRORS] = "errors",
    [DOUBT_FAILED_CHECKS] = "failed_checks",
    [DOUBT_DROPPED_ITERATIONS] = "dropped_iterations",
    [DOUBT_RESPONSE_SIZE] = "response_size",
    [DOUBT_MIXED_COMMITS] = "mixed_commits",
    [DOUBT_SETUP] = "setup",
    [DOUBT_MULTIPLEXED] = "multiplexed",
    [DOUBT_WINDOW] = "window",
    [DOUBT_INCOMPLETE] = "incomplete",
    [DOUBT_NOT_COMPARED] = "not_compared",
    [DOUBT_ASSUMPTION] = "assumption",
    [DOUBT_PASSED_OVER] = "passed_over",
    [DOUBT_OUTLIER] = "outlier",
    [DOUBT_ROUGH] = "rough",
    [DOUBT_READING] = "reading",
};

Doubt *doubt_add(Arena *arena, Doubts *doubts, DoubtKind kind, RunKey key, Str file,
                 const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    EACH (Doubt, known, *doubts)
        if (str_equal(known->key.round, key.round) && str_equal(known->text, text_str(&text)) &&
            str_equal(known->file, file) && run_key_compare(known->key, key) == 0)
            return known;
    Doubt doubt = {
        .kind = kind, .key = key, .file = str_copy(arena, file), .text = text_str(&text)};
    PUSH(arena, doubts, doubt);
    return LAST(*doubts);
}

void doubt_touches(Arena *arena, Doubt *doubt, Str subject) {
    if (!strs_contain(doubt->quantities, subject))
        PUSH(arena, &doubt->quantities, str_copy(arena, subject));
}

void doubt_copy(Arena *arena, Doubts *doubts, const Doubt *doubt, RunKey key, Str file) {
    Doubt *copy = doubt_add(arena, doubts, doubt->kind, key, file, "%.*s", ARG(doubt->text));
    copy->advice = str_copy(arena, doubt->advice);
    EACH (const Str, name, doubt->quantities)
        doubt_touches(arena, copy, *name);
}

void doubts_adopt(Arena *arena, Doubts *doubts, Doubts more, RunKey key, Str file) {
    EACH (const Doubt, doubt, more)
        doubt_copy(arena, doubts, doubt, key, file.len ? file : doubt->file);
}

Str doubt_with_advice(Arena *arena, const Doubt *doubt) {
    return doubt->advice.len ? format(arena, "%.*s; %.*s", ARG(doubt->text), ARG(doubt->advice))
                             : doubt->text;
}

Str doubt_sentence(Arena *arena, const Doubt *doubt) {
    Text sentence = {.arena = arena};
    if (doubt->key.arm.len || doubt->key.scenario.len)
        text_printf(&sentence, NAME, ARG(run_key_label(arena, doubt->key)));
    if (doubt->file.len)
        text_add_item(&sentence, ", ", format(arena, NAME, ARG(doubt->file)));
    text_add_item(&sentence, ": ", doubt_with_advice(arena, doubt));
    return text_str(&sentence);
}

DoubtKind doubt_kind_named(Str name) {
    return (DoubtKind)str_index(name, DOUBT_NAMES, DOUBT_KIND_COUNT);
}

#include "summarize/model/doubt.h"

#include "summarize/model/quantity.h"

// docs/doubts.md has the same table, and a test compares the two.
const DoubtTraits DOUBT_KINDS[DOUBT_KIND_COUNT] = {
    [DOUBT_CONFLICT] = {"conflict", EFFECT_REFUSE},
    [DOUBT_OVERWRITE] = {"overwrite", EFFECT_REFUSE},
    [DOUBT_DAMAGE] = {"damage", EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_CRASH] = {"crash", EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_EMPTY_RUN] = {"empty_run", EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_MISSING_ARM] = {"missing_arm", EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_NOTHING_SERVED] = {"nothing_served", EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_FAILED_REQUESTS] = {"failed_requests", EFFECT_BLOCK,
                               ALL_TOPICS & ~(TOPIC_ERRORS | TOPIC_SETUP)},
    [DOUBT_FAILED_CHECKS] = {"failed_checks", EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_MODES] = {"modes", EFFECT_BLOCK, ALL_TOPICS & ~(TOPIC_ERRORS | TOPIC_SETUP)},
    [DOUBT_IMPOSSIBLE] = {"impossible", EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_HIDDEN_LATENCY] = {"hidden_latency", EFFECT_BLOCK, TOPIC_LATENCY},
    [DOUBT_CPU_SOURCES] = {"cpu_sources", EFFECT_BLOCK, TOPIC_CPU},
    [DOUBT_CPU_MISMATCH] = {"cpu_mismatch", EFFECT_BLOCK, TOPIC_CPU},
    [DOUBT_RIVAL_PROFILES] = {"rival_profiles", EFFECT_BLOCK, TOPIC_PROFILE},
    [DOUBT_NO_SYMBOLS] = {"no_symbols", EFFECT_BLOCK, TOPIC_SYMBOLS},
    [DOUBT_BROKEN_STACKS] = {"broken_stacks", EFFECT_BLOCK, TOPIC_STACKS},
    [DOUBT_SHARED_CPU] = {"shared_cpu", EFFECT_BLOCK, TOPIC_CPU},
    [DOUBT_ERRORS] = {"errors", EFFECT_WARN},
    [DOUBT_DROPPED_ITERATIONS] = {"dropped_iterations", EFFECT_WARN},
    [DOUBT_RESPONSE_SIZE] = {"response_size", EFFECT_WARN},
    [DOUBT_OUTPUT] = {"output", EFFECT_WARN},
    [DOUBT_MIXED_COMMITS] = {"mixed_commits", EFFECT_WARN},
    [DOUBT_SETUP] = {"setup", EFFECT_WARN},
    [DOUBT_MULTIPLEXED] = {"multiplexed", EFFECT_WARN},
    [DOUBT_WINDOW] = {"window", EFFECT_WARN},
    [DOUBT_INCOMPLETE] = {"incomplete", EFFECT_WARN},
    [DOUBT_NOT_COMPARED] = {"not_compared", EFFECT_WARN},
    [DOUBT_ASSUMPTION] = {"assumption", EFFECT_WARN},
    [DOUBT_PASSED_OVER] = {"passed_over", EFFECT_NOTE},
    [DOUBT_OUTLIER] = {"outlier", EFFECT_NOTE},
    [DOUBT_ROUGH] = {"rough", EFFECT_NOTE},
    [DOUBT_READING] = {"reading", EFFECT_NOTE},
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
    DoubtKind kind = 0;
    while (kind < DOUBT_KIND_COUNT && !str_is(name, DOUBT_KINDS[kind].name))
        kind++;
    return kind;
}

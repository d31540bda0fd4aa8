#include "summarize/judge/trust.h"

#include "summarize/model/quantity.h"

const char *const EFFECT_NAMES[EFFECT_COUNT] = {"note", "warn", "block", "refuse"};

// docs/doubts.md has the same table, and a test compares the two.
static const struct {
    Effect effect;
    unsigned topics;
} TRUST[DOUBT_KIND_COUNT] = {
    [DOUBT_CONFLICT] = {EFFECT_REFUSE},
    [DOUBT_OVERWRITE] = {EFFECT_REFUSE},

    [DOUBT_DAMAGE] = {EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_CRASH] = {EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_EMPTY_RUN] = {EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_MISSING_ARM] = {EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_NOTHING_SERVED] = {EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_FAILED_REQUESTS] = {EFFECT_BLOCK, ALL_TOPICS & ~(TOPIC_ERRORS | TOPIC_SETUP)},
    [DOUBT_IMPOSSIBLE] = {EFFECT_BLOCK, ALL_TOPICS},
    [DOUBT_HIDDEN_LATENCY] = {EFFECT_BLOCK, TOPIC_LATENCY},
    [DOUBT_CPU_SOURCES] = {EFFECT_BLOCK, TOPIC_CPU},
    [DOUBT_CPU_MISMATCH] = {EFFECT_BLOCK, TOPIC_CPU},
    [DOUBT_RIVAL_PROFILES] = {EFFECT_BLOCK, TOPIC_PROFILE},
    [DOUBT_NO_SYMBOLS] = {EFFECT_BLOCK, TOPIC_SYMBOLS},
    [DOUBT_BROKEN_STACKS] = {EFFECT_BLOCK, TOPIC_STACKS},
    [DOUBT_SHARED_CPU] = {EFFECT_BLOCK, TOPIC_CPU},

    [DOUBT_ERRORS] = {EFFECT_WARN},
    [DOUBT_FAILED_CHECKS] = {EFFECT_WARN},
    [DOUBT_DROPPED_ITERATIONS] = {EFFECT_WARN},
    [DOUBT_RESPONSE_SIZE] = {EFFECT_WARN},
    [DOUBT_MIXED_COMMITS] = {EFFECT_WARN},
    [DOUBT_SETUP] = {EFFECT_WARN},
    [DOUBT_MULTIPLEXED] = {EFFECT_WARN},
    [DOUBT_WINDOW] = {EFFECT_WARN},
    [DOUBT_INCOMPLETE] = {EFFECT_WARN},
    [DOUBT_NOT_COMPARED] = {EFFECT_WARN},
    [DOUBT_ASSUMPTION] = {EFFECT_WARN},

    [DOUBT_PASSED_OVER] = {EFFECT_NOTE},
    [DOUBT_OUTLIER] = {EFFECT_NOTE},
    [DOUBT_ROUGH] = {EFFECT_NOTE},
    [DOUBT_READING] = {EFFECT_NOTE},
};

Effect doubt_effect(DoubtKind kind, const Rules *rules) {
    if (rules && TRUST[kind].effect == EFFECT_BLOCK)
        EACH (const Allowance, allowance, rules->allowances)
            if (str_is(allowance->kind, DOUBT_NAMES[kind]))
                return EFFECT_WARN;
    return TRUST[kind].effect;
}

unsigned doubt_topics(DoubtKind kind) {
    return TRUST[kind].topics;
}

void sort_doubts(Doubts doubts, const Rules *rules) {
    Arena scratch = {0};
    Doubts given = {arena_copy(&scratch, doubts.items, doubts.len, sizeof(Doubt)), doubts.len, 0};
    size_t sorted = 0;
    for (Effect effect = EFFECT_COUNT; effect-- > 0;)
        EACH (const Doubt, doubt, given)
            if (doubt_effect(doubt->kind, rules) == effect)
                doubts.items[sorted++] = *doubt;
    arena_free(&scratch);
}

bool doubt_blocks(const Doubt *doubt, const Rules *rules, Grounds grounds) {
    if (doubt_effect(doubt->kind, rules) != EFFECT_BLOCK ||
        !(doubt_topics(doubt->kind) & grounds.topics))
        return false;
    return !doubt->quantities.len || strs_contain(doubt->quantities, grounds.subject) ||
           strs_contain(doubt->quantities, grounds.metric);
}

bool check_refusals(Doubts doubts, Str place, Error *error) {
    EACH (const Doubt, doubt, doubts)
        if (doubt_effect(doubt->kind, NULL) == EFFECT_REFUSE)
            return FAIL_AT(error, place, 0, "%.*s", ARG(doubt_with_advice(&error->arena, doubt)));
    return true;
}

bool check_allowances(const Rules *rules, Error *error) {
    Strs names = {0};
    for (size_t kind = 0; kind < DOUBT_KIND_COUNT; kind++)
        PUSH(&error->arena, &names, str(DOUBT_NAMES[kind]));
    EACH (const Allowance, allowance, rules->allowances) {
        DoubtKind kind = doubt_kind_named(allowance->kind);
        Origin origin = allowance->origin;
        if (kind == DOUBT_KIND_COUNT)
            return FAIL_AT(error, origin.file, origin.line,
                           "no kind of doubt is named " NAME "%.*s", ARG(allowance->kind),
                           ARG(did_you_mean(&error->arena, allowance->kind, names)));
        if (doubt_effect(kind, NULL) == EFFECT_REFUSE)
            return FAIL_AT(error, origin.file, origin.line,
                           NAME " leaves no report to make, so it cannot be allowed",
                           ARG(allowance->kind));
    }
    return true;
}

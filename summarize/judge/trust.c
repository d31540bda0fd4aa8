#include "summarize/judge/trust.h"

const char *const EFFECT_NAMES[EFFECT_COUNT] = {"note", "warn", "block", "refuse"};

Effect doubt_effect(DoubtKind kind, const Rules *rules) {
    if (rules && DOUBT_KINDS[kind].effect == EFFECT_BLOCK)
        EACH (const Allowance, allowance, rules->allowances)
            if (str_is(allowance->kind, DOUBT_KINDS[kind].name))
                return EFFECT_WARN;
    return DOUBT_KINDS[kind].effect;
}

void sort_doubts(Doubts doubts, const Rules *rules) {
    SCRATCH(scratch);
    Doubts given = {arena_copy(&scratch, doubts.items, doubts.len, sizeof(Doubt)), doubts.len, 0};
    size_t sorted = 0;
    for (Effect effect = EFFECT_COUNT; effect-- > 0;)
        EACH (const Doubt, doubt, given)
            if (doubt_effect(doubt->kind, rules) == effect)
                doubts.items[sorted++] = *doubt;
}

bool doubt_blocks(const Doubt *doubt, const Rules *rules, Grounds grounds) {
    if (doubt_effect(doubt->kind, rules) != EFFECT_BLOCK ||
        !(DOUBT_KINDS[doubt->kind].topics & grounds.topics))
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
        PUSH(&error->arena, &names, str(DOUBT_KINDS[kind].name));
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

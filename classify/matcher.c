#include "classify/matcher.h"

enum { KNOWN = 1, MATCHES = 2, OUTCOMES_PER_BYTE = 4 };

static size_t state_bytes(const Matcher *matcher) {
    return matcher->rules->stack_tests.len / 8 + 1;
}

static uint32_t intern_state(Matcher *matcher) {
    return intern(&matcher->arena, &matcher->stack_states,
                  (Str){(char *)matcher->state_draft, state_bytes(matcher)});
}

static const uint8_t *state_bits(const Matcher *matcher, uint32_t state) {
    return (const uint8_t *)interned(&matcher->stack_states, state).data;
}

Matcher matcher_new(const Rules *rules, Error *error) {
    Matcher matcher = {.rules = rules, .searcher = searcher_new(error)};
    matcher.state_draft = NEW_ARRAY(&matcher.arena, uint8_t, state_bytes(&matcher));
    intern_state(&matcher); // EMPTY_STACK
    return matcher;
}

void matcher_free(Matcher *matcher) {
    searcher_free(&matcher->searcher);
    arena_free(&matcher->arena);
}

uint32_t matcher_text(Matcher *matcher, Str text) {
    uint32_t id = intern(&matcher->arena, &matcher->texts, text);
    EXTEND(&matcher->arena, &matcher->memos, (size_t)id + 1, (TextMemo){0});
    return id;
}

uint32_t matcher_renamed(Matcher *matcher, Field field, Str text) {
    uint32_t id = matcher_text(matcher, text);
    if (!matcher->memos.items[id].renamed[field]) {
        SCRATCH(scratch);
        Str name = text;
        EACH (const Rename, rename, matcher->rules->renames)
            if (rename->field == field)
                name = pattern_replace(&scratch, rename->pattern, &matcher->searcher, name,
                                       rename->replacement);
        uint32_t renamed = name.data == text.data ? id : matcher_text(matcher, name);
        matcher->memos.items[id].renamed[field] = renamed + 1;
    }
    return matcher->memos.items[id].renamed[field] - 1;
}

bool matcher_test(Matcher *matcher, const Pattern *pattern, uint32_t text) {
    uint8_t **outcomes = &matcher->memos.items[text].outcomes;
    if (!*outcomes)
        *outcomes = NEW_ARRAY(&matcher->arena, uint8_t,
                              matcher->rules->patterns.len / OUTCOMES_PER_BYTE + 1);
    uint8_t *byte = &(*outcomes)[pattern->id / OUTCOMES_PER_BYTE];
    unsigned shift = pattern->id % OUTCOMES_PER_BYTE * 2;
    if (!(*byte >> shift & KNOWN)) {
        bool matches = pattern_matches(pattern, &matcher->searcher, matcher_string(matcher, text));
        *byte |= (uint8_t)((matches ? KNOWN | MATCHES : KNOWN) << shift);
    }
    return *byte >> shift & MATCHES;
}

uint32_t matcher_frame_state(Matcher *matcher, uint32_t symbol, uint32_t module) {
    memset(matcher->state_draft, 0, state_bytes(matcher));
    for (size_t i = 0; i < matcher->rules->stack_tests.len; i++) {
        StackTest test = matcher->rules->stack_tests.items[i];
        if (matcher_test(matcher, test.pattern, test.field == FIELD_MODULE ? module : symbol))
            matcher->state_draft[i / 8] |= (uint8_t)(1U << i % 8);
    }
    return intern_state(matcher);
}

uint32_t matcher_join_states(Matcher *matcher, uint32_t a, uint32_t b) {
    if (a == b || a == EMPTY_STACK || b == EMPTY_STACK)
        return a == EMPTY_STACK ? b : a;
    uint32_t *joined = map_slot(&matcher->arena, &matcher->joined_states, id_pair(a, b));
    if (*joined == NO_ID) {
        for (size_t i = 0; i < state_bytes(matcher); i++)
            matcher->state_draft[i] = state_bits(matcher, a)[i] | state_bits(matcher, b)[i];
        *joined = intern_state(matcher);
    }
    return *joined;
}

static bool holds(Matcher *matcher, const When *when, const Facts *facts) {
    EACH (const Test, test, when->tests) {
        uint32_t fact = facts->of[test->field];
        bool matches =
            test->field == FIELD_STACK
                ? state_bits(matcher, fact)[test->stack_test / 8] >> test->stack_test % 8 & 1
                : matcher_test(matcher, test->pattern, fact);
        if (matches == test->is_negated)
            return false;
    }
    return true;
}

bool matcher_any(Matcher *matcher, Whens whens, const Facts *facts) {
    EACH (const When, when, whens)
        if (holds(matcher, when, facts))
            return true;
    return false;
}

static uint32_t first_bucket_rule(Matcher *matcher, const Facts *facts) {
    for (uint32_t i = 0; i < matcher->rules->bucket_rules.len; i++)
        if (holds(matcher, &matcher->rules->bucket_rules.items[i].when, facts))
            return i;
    return NO_ID;
}

// Most symbols are met in one thread and state only, and need no look in the table of all facts.
uint32_t matcher_bucket_rule(Matcher *matcher, const Facts *facts) {
    TextMemo *memo = &matcher->memos.items[facts->of[FIELD_SYMBOL]];
    if (!memo->has_winner) {
        memo->winner = first_bucket_rule(matcher, facts);
        memo->facts = *facts;
        memo->has_winner = true;
    }
    if (memcmp(&memo->facts, facts, sizeof *facts) == 0)
        return memo->winner;
    uint32_t id =
        intern(&matcher->arena, &matcher->judged, (Str){(const char *)facts, sizeof *facts});
    if (id == matcher->winners.len)
        PUSH(&matcher->arena, &matcher->winners, first_bucket_rule(matcher, facts));
    return matcher->winners.items[id];
}

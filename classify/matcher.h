// Applies rules to frames. It runs each pattern at most once for each distinct string, and
// remembers across profiles. One thread uses one matcher.
#pragma once

#include "classify/rules.h"

// What `when` can ask about: an id of text for each field, and for FIELD_STACK a stack state.
typedef struct {
    uint32_t of[FIELD_COUNT];
} Facts;

// What has been worked out about one text.
typedef struct {
    uint8_t *outcomes;                  // two bits for each pattern, "known" and "matches"
    uint32_t renamed[FIELD_SYMBOL + 1]; // by field: an id of text plus one, or 0
    Facts facts;                        // the first that it was judged with as a symbol
    uint32_t winner;                    // the bucket rule for those
    bool has_winner;
} TextMemo;

typedef struct {
    const Rules *rules;
    Searcher searcher;
    Arena arena;
    Interner texts;
    VEC(TextMemo) memos;   // by text
    Interner stack_states; // sets of stack tests that hold, as bit strings
    uint8_t *state_draft;
    IdMap joined_states;
    Interner judged; // all other facts, as bytes
    Ids winners;     // by those: the bucket rule
} Matcher;

// The stack state in which no stack test holds.
enum { EMPTY_STACK = 0 };

// A pattern that passes its limit on work is recorded in `error`.
Matcher matcher_new(const Rules *rules, Error *error);
void matcher_free(Matcher *matcher);

uint32_t matcher_text(Matcher *matcher, Str text);
// The id of a thread's, a module's or a symbol's text after every rename.
uint32_t matcher_renamed(Matcher *matcher, Field field, Str text);

static inline Str matcher_string(const Matcher *matcher, uint32_t text) {
    return interned(&matcher->texts, text);
}

bool matcher_test(Matcher *matcher, const Pattern *pattern, uint32_t text);

// The state of a stack of only this frame, and that of two stacks together.
uint32_t matcher_frame_state(Matcher *matcher, uint32_t symbol, uint32_t module);
uint32_t matcher_join_states(Matcher *matcher, uint32_t a, uint32_t b);

bool matcher_any(Matcher *matcher, Whens whens, const Facts *facts);
// The index of the first bucket rule that holds; NO_ID if none does.
uint32_t matcher_bucket_rule(Matcher *matcher, const Facts *facts);

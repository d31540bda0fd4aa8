#include "classify/pattern.h"

#include "base/input_limits.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    GROUPS = 10,
    JIT_STACK_START = 32 << 10,
    JIT_STACK_MOST = 16 << 20,
    HEAP_LIMIT_KIB = 64 << 10
};

static void free_regex(void *regex) {
    pcre2_code_free(regex);
}

// Patterns work on bytes, since names in a profile need not be UTF-8.
bool pattern_compile(Arena *arena, Pattern *pattern, Str source, bool ignores_case, Str *problem,
                     size_t *offset) {
    int code;
    pattern->regex =
        pcre2_compile((PCRE2_SPTR)(source.len ? source.data : ""), source.len,
                      PCRE2_NEVER_UTF | (ignores_case ? PCRE2_CASELESS : 0), &code, offset, NULL);
    if (pattern->regex) {
        arena_defer(arena, free_regex, pattern->regex);
        pcre2_jit_compile(pattern->regex, PCRE2_JIT_COMPLETE); // without it, PCRE2 interprets
        return true;
    }
    enum { MESSAGE_SIZE = 256 };
    char *message = NEW_ARRAY(arena, char, MESSAGE_SIZE);
    pcre2_get_error_message(code, (PCRE2_UCHAR *)message, MESSAGE_SIZE);
    *problem = str(message);
    return false;
}

bool pattern_from_flag(Arena *arena, const char *flag, const char *source, const Pattern **pattern,
                       Error *error) {
    *pattern = NULL;
    if (!source)
        return true;
    Str problem;
    size_t offset;
    Pattern *made = NEW(arena, Pattern);
    *made = (Pattern){.spelled = str(source), .origin = {str(flag), 0}};
    *pattern = made;
    return pattern_compile(arena, made, made->spelled, false, &problem, &offset) ||
           FAIL(error, "%s: bad regular expression " NAME " at character %zu: %.*s", flag,
                ARG(made->spelled), offset + 1, ARG(problem));
}

size_t pattern_group_count(const Pattern *pattern) {
    uint32_t count = 0;
    if (pattern->regex)
        pcre2_pattern_info(pattern->regex, PCRE2_INFO_CAPTURECOUNT, &count);
    return count;
}

Searcher searcher_new(Error *error) {
    Searcher searcher = {.data = pcre2_match_data_create(GROUPS, NULL),
                         .context = pcre2_match_context_create(NULL),
                         .stack = pcre2_jit_stack_create(JIT_STACK_START, JIT_STACK_MOST, NULL),
                         .error = error};
    if (!searcher.data || !searcher.context)
        out_of_memory();
    pcre2_set_heap_limit(searcher.context, HEAP_LIMIT_KIB);
    pcre2_jit_stack_assign(searcher.context, NULL, searcher.stack);
    return searcher;
}

void searcher_free(Searcher *searcher) {
    pcre2_match_data_free(searcher->data);
    pcre2_match_context_free(searcher->context);
    pcre2_jit_stack_free(searcher->stack);
}

// PCRE2 does not tell how many steps a match took. So a match is tried with ever more steps, and
// the tries that run out are added up. That bounds the work on many names that are each just within
// the limit, and costs an ordinary match nothing.
static int match_within_limits(const Pattern *pattern, Searcher *searcher, Str text, size_t start) {
    enum { GROWTH = 4, FIRST_STEPS = LIMIT_REGEX_STEPS / (GROWTH * GROWTH * GROWTH) };
    for (uint32_t steps = FIRST_STEPS;; steps *= GROWTH) {
        pcre2_set_match_limit(searcher->context, steps);
        int result = pcre2_match(pattern->regex, (PCRE2_SPTR)(text.len ? text.data : ""), text.len,
                                 start, 0, searcher->data, searcher->context);
        if (result != PCRE2_ERROR_MATCHLIMIT)
            return result;
        searcher->lost_steps += steps;
        if (steps >= LIMIT_REGEX_STEPS || searcher->lost_steps > LIMIT_SLOW_REGEX_STEPS)
            return result;
    }
}

// Returns how many pairs of offsets the match has set in the searcher; 0 if there is no match.
static size_t search(const Pattern *pattern, Searcher *searcher, Str text, size_t start) {
    if (!pattern->regex) {
        size_t at = str_find(str_from(text, start), pattern->substring);
        size_t *offsets = pcre2_get_ovector_pointer(searcher->data);
        offsets[0] = start + at;
        offsets[1] = offsets[0] + pattern->substring.len;
        return at != NOT_FOUND;
    }
    if (failed(searcher->error))
        return 0;
    int result = match_within_limits(pattern, searcher, text, start);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        error_set(searcher->error, pattern->origin.file, pattern->origin.line,
                  "the pattern " NAME " passes the limit on regex work for " NAME "; simplify it",
                  ARG(pattern->spelled), ARG(str_head(text, 60)));
    if (result == 0) // the pattern has more groups than the searcher keeps
        return GROUPS;
    return result > 0 ? (size_t)result : 0;
}

static Str group(const Searcher *searcher, Str text, size_t set, size_t number) {
    const size_t *offsets = pcre2_get_ovector_pointer(searcher->data);
    if (number >= set || offsets[2 * number] == PCRE2_UNSET)
        return S("");
    return str_from(str_head(text, offsets[2 * number + 1]), offsets[2 * number]);
}

bool pattern_matches(const Pattern *pattern, Searcher *searcher, Str text) {
    return search(pattern, searcher, text, 0) > 0;
}

bool pattern_capture(const Pattern *pattern, Searcher *searcher, Str text, Str *captured) {
    size_t set = search(pattern, searcher, text, 0);
    *captured = group(searcher, text, set, set > 1 ? 1 : 0);
    return set > 0;
}

Str pattern_replace(Arena *arena, const Pattern *pattern, Searcher *searcher, Str text,
                    Str replacement) {
    Text result = {.arena = arena};
    const size_t *offsets = pcre2_get_ovector_pointer(searcher->data);
    size_t copied = 0, start = 0;
    for (size_t set; start <= text.len && (set = search(pattern, searcher, text, start));) {
        text_add(&result, str_from(str_head(text, offsets[0]), copied));
        for (size_t i = 0; i < replacement.len; i++) {
            char next = str_first(str_from(replacement, i + 1));
            if (replacement.data[i] == '$' && is_digit(next))
                text_add(&result,
                         group(searcher, text, set, (size_t)(replacement.data[++i] - '0')));
            else
                text_add_char(&result, replacement.data[i]);
        }
        copied = offsets[1];
        start = max_size(offsets[1] + (offsets[1] == offsets[0]), start + 1);
        if (result.len > LIMIT_LINE_BYTES) {
            error_set(searcher->error, pattern->origin.file, pattern->origin.line,
                      "renaming makes a name longer than the limit of %d MiB",
                      LIMIT_LINE_BYTES >> 20);
            return text;
        }
    }
    if (start == 0)
        return text;
    text_add(&result, str_from(text, copied));
    return text_str(&result);
}

// reached[i] says whether the glob so far can match exactly the first i bytes of the path.
bool glob_matches(Str glob, Str path) {
    SCRATCH(scratch);
    bool *reached = NEW_ARRAY(&scratch, bool, path.len + 1);
    reached[0] = true;
    while (glob.len) {
        bool crosses = take_prefix(&glob, "**");
        if (crosses || take_prefix(&glob, "*")) {
            for (size_t i = 0; i < path.len; i++)
                reached[i + 1] |= reached[i] && (crosses || path.data[i] != '/');
            continue;
        }
        for (size_t i = path.len; i > 0; i--)
            reached[i] = reached[i - 1] && (glob.data[0] == '?' ? path.data[i - 1] != '/'
                                                                : path.data[i - 1] == glob.data[0]);
        reached[0] = false;
        glob = str_from(glob, 1);
    }
    return reached[path.len];
}

// Substrings and PCRE2 regular expressions, matched within a limit on work.
#pragma once

#include "base/error.h"

// Where something was written, for messages.
typedef struct {
    Str file;
    size_t line;
} Origin;

// Immutable once compiled, so threads may share one.
typedef struct {
    Str spelled; // with its quotes or slashes
    Origin origin;
    Str substring;
    struct pcre2_real_code_8 *regex; // NULL for a substring
    uint32_t id;                     // among the patterns of its rules
} Pattern;

// The working memory of one thread's matching. A match that passes the limit counts as none and
// is recorded in `error`, which the owner must check before it trusts any result.
typedef struct {
    struct pcre2_real_match_data_8 *data;
    struct pcre2_real_match_context_8 *context;
    struct pcre2_real_jit_stack_8 *stack;
    uint64_t lost_steps; // in tries that ran out of steps
    Error *error;
} Searcher;

// The pattern lasts as long as the arena. On failure, gives PCRE2's reason and its offset in
// `source`.
bool pattern_compile(Arena *arena, Pattern *pattern, Str source, bool ignores_case, Str *problem,
                     size_t *offset);
// The regular expression given to a flag. Gives NULL, and no error, if `source` is NULL.
bool pattern_from_flag(Arena *arena, const char *flag, const char *source, const Pattern **pattern,
                       Error *error);
// Its capturing groups; a substring has none.
size_t pattern_group_count(const Pattern *pattern);

Searcher searcher_new(Error *error);
void searcher_free(Searcher *searcher);

bool pattern_matches(const Pattern *pattern, Searcher *searcher, Str text);
// The text of the first group, or of the whole match if there is no group.
bool pattern_capture(const Pattern *pattern, Searcher *searcher, Str text, Str *captured);
// Replaces every match; $1 to $9 in `replacement` stand for groups. Gives `text` if none.
Str pattern_replace(Arena *arena, const Pattern *pattern, Searcher *searcher, Str text,
                    Str replacement);

// Shell-style: ? and * stay within a directory, and ** crosses them.
bool glob_matches(Str glob, Str path);

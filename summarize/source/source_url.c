#include "summarize/source/source_url.h"

#include "base/private_text.h"

bool parse_source_url(Arena *arena, Str given, Str *pattern, Error *error) {
    if (!str_starts(given, "https://") && !str_starts(given, "http://"))
        return FAIL(error, "--source-url must begin with https:// or http://");
    given = without_credentials(arena, given);
    if (!str_has(given, "{")) {
        take_suffix(&given, "/");
        take_suffix(&given, ".git");
        take_suffix(&given, "/blob");
        *pattern = format(arena, "%.*s/blob/{commit}/{path}#L{line}", ARG(given));
        return true;
    }
    *pattern = given;
    for (Str rest = given; cut(rest, "{", NULL, &rest);)
        if (!str_starts(rest, "commit}") && !str_starts(rest, "path}") &&
            !str_starts(rest, "line}"))
            return FAIL(error, "--source-url knows only {commit}, {path} and {line}");
    return str_has(given, "{path}") ||
           FAIL(error, "--source-url needs {path}, or no braces at all");
}

static void add_encoded(Text *url, Str text, const char *kept) {
    for (size_t i = 0; i < text.len; i++) {
        char c = text.data[i];
        if (is_word(c) || (c && strchr(kept, c)))
            text_add_char(url, c);
        else
            text_printf(url, "%%%02X", (unsigned char)c);
    }
}

Str source_url(Arena *arena, Str pattern, Str commit, Str path, uint32_t line) {
    if (!commit.len && str_has(pattern, "{commit}"))
        return S("");
    Text url = {.arena = arena};
    while (pattern.len) {
        if (take_prefix(&pattern, "{commit}")) {
            add_encoded(&url, commit, "");
        } else if (take_prefix(&pattern, "{path}")) {
            add_encoded(&url, path, "/.-");
        } else if (take_prefix(&pattern, "{line}")) {
            text_printf(&url, "%u", line ? line : 1);
        } else {
            add_encoded(&url, str_head(pattern, 1), "/.-:?#&=%+;,@~");
            pattern = str_from(pattern, 1);
        }
    }
    return text_str(&url);
}

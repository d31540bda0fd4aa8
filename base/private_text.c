#include "base/private_text.h"

#define HIDDEN "***"

// If a private part begins at `rest`, takes it and gives what is to stand in its place; else NULL.
// `before` is all the text before it.
typedef const char *PartTaker(Str before, Str *rest, const void *context);

static Str replace_parts(Arena *arena, Str text, PartTaker *take, const void *context) {
    Text clean = {.arena = arena};
    size_t copied = 0;
    for (size_t at = 0; at < text.len;) {
        Str rest = str_from(text, at);
        const char *replacement = take(str_head(text, at), &rest, context);
        if (!replacement) {
            at++;
            continue;
        }
        text_add(&clean, str_from(str_head(text, at), copied));
        text_add(&clean, str(replacement));
        copied = at = text.len - rest.len;
    }
    if (!copied)
        return text;
    text_add(&clean, str_from(text, copied));
    return str_copy(arena, text_str(&clean));
}

// The text may be JSON, HTML or Markdown by now, whose own marks must stay.
static Str take_value(Str *rest, const char *more_ends) {
    size_t len = 0;
    while (len < rest->len && (unsigned char)rest->data[len] > ' ' &&
           !strchr("\"'`\\<>", rest->data[len]) && !strchr(more_ends, rest->data[len]))
        len++;
    Str value = str_head(*rest, len);
    *rest = str_from(*rest, len);
    return value;
}

static bool ends_fold(Str text, const char *ending) {
    return text.len >= strlen(ending) &&
           str_equal_fold(str_from(text, text.len - strlen(ending)), str(ending));
}

static bool names_secret(Str name) {
    static const char *const endings[] = {
        "token",      "secret",     "password",   "passwd",     "apikey",    "api_key",   "api-key",
        "access_key", "access-key", "secret_key", "secret-key", "signature", "credential"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_fold(name, endings[i]))
            return true;
    return false;
}

static Str last_name(Str text) {
    enum { LONGEST_NAME = 64 };
    size_t len = 0;
    while (len < min_size(text.len, LONGEST_NAME) &&
           (is_word(text.data[text.len - len - 1]) || text.data[text.len - len - 1] == '-'))
        len++;
    return str_from(text, text.len - len);
}

// A benchmark's own parameter, as in "Parse/token=short", is none of these.
static bool is_secret_setting(Str before, Str value) {
    enum { SHORTEST_KEY = 20 };
    static const char *const of_queries[] = {"sig", "auth", "pass", "pwd", NULL};
    bool is_assigned = take_suffix(&before, "=");
    if (!is_assigned && !take_suffix(&before, " "))
        return false;
    Str name = last_name(before);
    char lead = str_last(str_head(before, before.len - name.len));
    bool is_flag = str_starts(name, "--"), is_query = is_assigned && lead && strchr("?&;", lead),
         is_variable = is_assigned && str_last(name) >= 'A' && str_last(name) <= 'Z';
    if (is_query &&
        (str_among(name, of_queries) || (str_is(name, "key") && value.len >= SHORTEST_KEY)))
        return true;
    return (is_flag || is_query || is_variable) && names_secret(name) && str_first(value) != '-';
}

static bool is_secret_header(Str before) {
    if (ends_fold(before, ": Bearer ") || ends_fold(before, "Authorization: Basic ") ||
        ends_fold(before, "Authorization: token "))
        return true;
    return take_suffix(&before, ": ") && str_has(last_name(before), "-") &&
           names_secret(last_name(before));
}

// Those of GitHub, GitLab, Slack and npm.
static bool is_known_token(Str word) {
    enum { SHORTEST_TOKEN = 24 };
    static const char *const prefixes[] = {"ghp_",   "ghs_",   "gho_",  "ghu_",  "github_pat_",
                                           "glpat-", "glcbt-", "xoxb-", "xoxp-", NULL};
    return word.len >= SHORTEST_TOKEN && str_starts_any(word, prefixes);
}

static const char *take_credential(Str before, Str *rest, const void *context) {
    (void)context;
    Str after = *rest;
    char last = str_last(before);
    if (str_ends(before, "://")) {
        Str user;
        if (!cut_last(take_value(&after, "/"), "@", &user, NULL))
            return NULL;
        *rest = str_from(*rest, user.len + 1);
        return "";
    }
    if (last == '=' || last == ' ') {
        Str value = take_value(&after, "&=");
        bool is_login =
            (str_ends(before, " -u ") || str_ends(before, " --user ")) && str_has(value, ":");
        if (value.len &&
            (is_login || is_secret_setting(before, value) || is_secret_header(before))) {
            take_value(rest, "&");
            return HIDDEN;
        }
    }
    after = *rest;
    if (is_word(last) || !strchr("gx", rest->data[0]) ||
        !is_known_token(take_value(&after, "&/@:,;)")))
        return NULL;
    *rest = after;
    return HIDDEN;
}

Str without_credentials(Arena *arena, Str text) {
    return replace_parts(arena, text, take_credential, NULL);
}

// A slash after a host's or a folder's name begins no path, but one after "file://" does.
static bool begins_path(Str before, Str rest) {
    char last = str_last(before);
    return str_first(rest) == '/' &&
           (str_ends(before, "file://") || (!is_word(last) && (!last || !strchr("./~-}", last))));
}

static const char *take_home(Str before, Str *rest, const void *context) {
    (void)context;
    Str after = *rest;
    if (str_ends(before, ":") && take_prefix(&after, "\\Users\\") && take_value(&after, "").len) {
        *rest = after;
        return "\\~";
    }
    if (!begins_path(before, after))
        return NULL;
    bool is_home = take_prefix(&after, "/root") ||
                   ((take_prefix(&after, "/home/") || take_prefix(&after, "/Users/")) &&
                    take_value(&after, "/").len);
    if (!is_home || str_first(after) != '/')
        return NULL;
    *rest = after;
    return "~";
}

Str without_private_parts(Arena *arena, Str text) {
    return replace_parts(arena, without_credentials(arena, text), take_home, NULL);
}

// A recording's trees are CACHE/profsum-UID/PLACE/trees/ARM/NAME; see record/tree_store.h.
static const char *take_tree(Str before, Str *rest, const void *context) {
    const Str *top = context;
    Str after = *rest;
    if (!begins_path(before, after))
        return NULL;
    Str path = take_value(&after, ""), within;
    if (cut(path, "/profsum-", NULL, &within) && cut(within, "/trees/", NULL, &within) &&
        cut(within, "/", NULL, &within) && cut(within, "/", NULL, &within))
        *rest = str_from(*rest, path.len - within.len);
    else if (top->len > 1 && str_equal(str_head(*rest, top->len), *top) &&
             str_first(str_from(*rest, top->len)) == '/')
        *rest = str_from(*rest, top->len + 1);
    else
        return NULL;
    return "";
}

Str with_relative_paths(Arena *arena, Str top, Str text) {
    return replace_parts(arena, text, take_tree, &top);
}

Str publishable(Arena *arena, Str top, Str text) {
    return without_private_parts(arena, with_relative_paths(arena, top, text));
}

Str for_log(Arena *arena, Str text) {
    return without_log_commands(arena, without_credentials(arena, text));
}

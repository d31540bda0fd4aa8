#include "classify/loader.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/input_limits.h"
#include "classify/parse_gate.h"
#include "classify/parser.h"

Strs pack_names(Arena *arena) {
    return embedded_names(arena, "rules/", ".rules");
}

bool pack_text(Str name, Str *text) {
    return embedded_find("rules/", name, ".rules", text);
}

static Parser parser_new(Rules *rules, Str text, Str file, Error *error) {
    Lexer lexer = {
        .arena = &rules->arena, .error = error, .origin.file = file, .unread_lines = text};
    return (Parser){.rules = rules, .lexer = lexer};
}

static bool is_new(Rules *rules, Str file) {
    if (strs_contain(rules->loaded, file))
        return false;
    PUSH(&rules->arena, &rules->loaded, file);
    return true;
}

// A file whose rules are still being read, and those that included it.
typedef VEC(Parser) Parsers;

static bool open_pack(Rules *rules, Parsers *open, Str name, Origin from, Error *error) {
    Str text, file = format(&rules->arena, "pack %.*s", ARG(name));
    if (!pack_text(name, &text))
        return FAIL_AT(error, from.file, from.line, "no pack%s is named " NAME "%.*s",
                       from.file.len ? "" : " or file", ARG(name),
                       ARG(did_you_mean(&rules->arena, name, pack_names(&rules->arena))));
    if (is_new(rules, file)) {
        PUSH(&rules->arena, open, parser_new(rules, text, file, error));
        LAST(*open)->is_built_in = true;
    }
    return true;
}

static bool open_file(Rules *rules, Parsers *open, Str path, Origin from, Error *error) {
    Str text;
    path = str_first(path) == '/' ? str_copy(&rules->arena, path)
                                  : path_join(&rules->arena, path_parent(from.file), path);
    if (from.file.len && (!rules->load_text || path_kind(path.data) != PATH_FILE))
        return FAIL_AT(error, from.file, from.line, "cannot include %.*s: no such file", ARG(path));
    if (!is_new(rules, path_real(&rules->arena, path)))
        return true;
    if (!rules->load_text(&rules->arena, path.data, &text, error))
        return false;
    if (!trim(text).len) // as a failed step leaves it; its gates would be gone
        return FAIL_AT(error, path, 0, "the rule file is empty");
    PUSH(&rules->arena, open, parser_new(rules, text, path, error));
    LAST(*open)->first_file = open->items[0].lexer.origin.file;
    return true;
}

static bool open_include(Rules *rules, Parsers *open, Include include, Error *error) {
    if (include.is_path)
        return open_file(rules, open, include.name, include.origin, error);
    return open_pack(rules, open, include.name, include.origin, error);
}

static bool parse_all(Rules *rules, Parsers *open, Error *error) {
    while (open->len) {
        Include include = {0};
        if (!parse_until_include(LAST(*open), &include))
            return false;
        if (!include.name.len)
            open->len--;
        else if (open->len > LIMIT_INCLUDE_DEPTH)
            return FAIL_AT(error, include.origin.file, include.origin.line,
                           "includes nest deeper than the limit of %d", LIMIT_INCLUDE_DEPTH);
        else if (!open_include(rules, open, include, error))
            return false;
    }
    return true;
}

bool rules_load(Rules *rules, Str name, Error *error) {
    Parsers open = {0};
    Str text;
    bool looks_like_path = str_has(name, "/") || str_has(name, ".") || str_is(name, "-") ||
                           path_kind(str_copy(&rules->arena, name).data) != PATH_MISSING;
    Include include = {.name = name, .is_path = looks_like_path && !pack_text(name, &text)};
    return open_include(rules, &open, include, error) && parse_all(rules, &open, error);
}

bool rules_parse(Rules *rules, Str text, Str file, Error *error) {
    Parsers open = {0};
    PUSH(&rules->arena, &open, parser_new(rules, text, file, error));
    return parse_all(rules, &open, error);
}

bool rules_add_gate(Rules *rules, Str text, Error *error) {
    Str file = format(&rules->arena, "--gate " NAME, ARG(text));
    Parser parser = parser_new(rules, str_copy(&rules->arena, text), file, error);
    if (!lexer_next_line(&parser.lexer))
        return FAIL(error, "--gate is empty");
    take_keyword(&parser.lexer, "gate"); // as pasted from a rule file
    return parse_gate(&parser) && expect_end(&parser.lexer) &&
           (!lexer_next_line(&parser.lexer) ||
            FAIL(error, "--gate takes one gate; repeat it for more"));
}

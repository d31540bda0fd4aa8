#include "classify/parse_common.h"

bool next_clause(Parser *parser) {
    if (parser->has_line || !expect_end(&parser->lexer) || !lexer_next_line(&parser->lexer))
        return false;
    parser->has_line = !lexer_is_indented(&parser->lexer);
    return !parser->has_line;
}

Pattern *add_pattern(Parser *parser, Str spelled) {
    Rules *rules = parser->rules;
    Pattern *pattern = NEW(&rules->arena, Pattern);
    *pattern = (Pattern){
        .spelled = spelled, .origin = parser->lexer.origin, .id = (uint32_t)rules->patterns.len};
    PUSH(&rules->arena, &rules->patterns, pattern);
    return pattern;
}

bool parse_pattern(Parser *parser, const Pattern **pattern) {
    Lexer *lexer = &parser->lexer;
    Rules *rules = parser->rules;
    Token token = lexer->token;
    Str source;
    if (!expect(lexer, token.kind == TOKEN_REGEX ? TOKEN_REGEX : TOKEN_STRING,
                "a \"substring\" or a /regex/", &source))
        return false;
    if (!source.len)
        return TOKEN_FAIL(lexer, token,
                          "an empty pattern would match everything; write /^/ if that is meant");
    if (token.suffix.len && !str_is(token.suffix, "i"))
        return TOKEN_FAIL(lexer, token,
                          "unknown flag " NAME "; the only one is i, and a slash in a regex is \\/",
                          ARG(token.suffix));
    Pattern *made = add_pattern(parser, token.spelled);
    made->substring = source;
    *pattern = made;
    Str problem;
    size_t offset;
    if (token.kind == TOKEN_STRING ||
        pattern_compile(&rules->arena, made, source, token.suffix.len, &problem, &offset))
        return true;
    token.spelled = str_from(token.spelled, 1 + offset);
    return TOKEN_FAIL(lexer, token, "bad regular expression: %.*s", ARG(problem));
}

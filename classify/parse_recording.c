#include "classify/parse_recording.h"

#include "base/file.h"
#include "classify/parse_gate.h"

static bool parse_value(Lexer *lexer, Str keyword, Str *value) {
    static const char *const commands[] = {"run", "load", "ready", "warmup", "build", NULL};
    if (str_starts(keyword, "no-"))
        return true;
    if (str_among(keyword, commands))
        return expect_text(lexer, "a command", value);
    if (str_is(keyword, "share"))
        return expect_text(lexer, "a path", value);
    TokenKind kind = lexer->token.kind;
    return expect(lexer, kind == TOKEN_NUMBER || kind == TOKEN_WORD ? kind : TOKEN_STRING,
                  "a value", value);
}

static bool parse_statement(Parser *parser, Token keyword, FlagStatements *statements) {
    Lexer *lexer = &parser->lexer;
    FlagStatement statement = {.name = keyword.text,
                               .place = lexer_place(lexer, lexer->token),
                               .file = parser->first_file};
    EACH (const FlagStatement, earlier, *statements)
        if (str_equal(earlier->name, keyword.text) && !str_is(keyword.text, "share"))
            return TOKEN_FAIL(lexer, keyword, NAME " is given already, at %.*s", ARG(keyword.text),
                              ARG(earlier->place));
    if (!parse_value(lexer, keyword.text, &statement.value))
        return false;
    statement.value = str_copy(lexer->arena, statement.value);
    PUSH(lexer->arena, statements, statement);
    return true;
}

bool parse_flag_statement(Parser *parser, Token keyword) {
    static const char *const own[] = {"run", "load", "ready", "warmup", "requests", NULL};
    // A line that lost its indent would otherwise change every benchmark.
    if (parser->has_benchmark && str_among(keyword.text, own))
        return TOKEN_FAIL(&parser->lexer, keyword,
                          "indent " NAME " under its benchmark, or put it above the first to have "
                          "it hold for all",
                          ARG(keyword.text));
    return parse_statement(parser, keyword, &parser->rules->flags);
}

// It covers the benchmarks of a harness too, whose names begin with this one's and a slash.
static bool parse_own_gate(Parser *parser, Token keyword, Str benchmark) {
    Rules *rules = parser->rules;
    if (!parse_gate(parser))
        return false;
    Gate *gate = LAST(rules->gates);
    if (gate->scenarios)
        return TOKEN_FAIL(&parser->lexer, keyword, "a benchmark's own gate takes no `in`");
    Pattern *pattern = add_pattern(parser, format(&rules->arena, "\"%.*s\"", ARG(benchmark)));
    gate->scenarios = pattern;
    Str problem;
    size_t offset;
    return pattern_compile(&rules->arena, pattern,
                           format(&rules->arena, "^\\Q%.*s\\E(/|$)", ARG(benchmark)), false,
                           &problem, &offset) ||
           TOKEN_FAIL(&parser->lexer, keyword, "%.*s", ARG(problem));
}

static bool parse_name(Parser *parser, Str *name) {
    Lexer *lexer = &parser->lexer;
    Token at = lexer->token;
    if (!expect_text(lexer, "the benchmark's name", name))
        return false;
    if (!is_plain_name(*name))
        return TOKEN_FAIL(lexer, at, NAME " cannot name a benchmark; use letters, digits and _ . -",
                          ARG(*name));
    EACH (const BenchmarkRule, earlier, parser->rules->benchmarks)
        if (str_equal(earlier->name, *name))
            return TOKEN_FAIL(lexer, at, "there is a benchmark " NAME " already, at %.*s",
                              ARG(*name), ARG(earlier->place));
    return true;
}

bool parse_benchmark(Parser *parser) {
    static const char *const keywords[] = {"run",   "load",  "ready",    "warmup",
                                           "build", "share", "requests", "gate"};
    static const char *const of_recording[] = {RECORDING_KEYWORDS, NULL};
    Lexer *lexer = &parser->lexer;
    BenchmarkRule benchmark = {.place = lexer_place(lexer, lexer->token),
                               .file = parser->first_file};
    bool ok = parse_name(parser, &benchmark.name);
    while (ok && next_clause(parser)) {
        Token keyword = lexer->token;
        size_t index = str_index(keyword.text, keywords, COUNT_OF(keywords));
        if (index == COUNT_OF(keywords) && str_among(keyword.text, of_recording))
            return TOKEN_FAIL(lexer, keyword,
                              NAME " holds for all benchmarks, so it takes no indent",
                              ARG(keyword.text));
        ok = expect_one_of(lexer, keywords, COUNT_OF(keywords), &index) &&
             (str_is(keyword.text, "gate") ? parse_own_gate(parser, keyword, benchmark.name)
                                           : parse_statement(parser, keyword, &benchmark.flags));
    }
    PUSH(lexer->arena, &parser->rules->benchmarks, benchmark);
    parser->has_benchmark = true;
    return !failed(lexer->error);
}

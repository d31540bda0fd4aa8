#include "classify/parser.h"

#include "base/number.h"
#include "classify/parse_gate.h"
#include "classify/parse_recording.h"
#include "classify/parse_source.h"

#include <math.h>

enum { DEFAULT_WATCH_ROWS = 20 };

static const char *const FIELD_NAMES[FIELD_COUNT] = {"thread", "module", "symbol", "kind", "stack"};

// A mistyped kind would match nothing, in silence.
static bool check_kind(Lexer *lexer, Token at, const Pattern *pattern) {
    static const char *const kinds[] = {"user", "kernel", "script", "unresolved"};
    Searcher searcher = searcher_new(lexer->error);
    bool matches = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        matches |= pattern_matches(pattern, &searcher, str(kinds[i]));
    searcher_free(&searcher);
    return matches ||
           TOKEN_FAIL(lexer, at,
                      NAME " matches none of the kinds user, kernel, script and unresolved",
                      ARG(at.spelled));
}

static bool parse_test(Parser *parser, bool sees_samples, Test *test) {
    Lexer *lexer = &parser->lexer;
    Rules *rules = parser->rules;
    *test = (Test){.is_negated = take_keyword(lexer, "not")};
    Token at = lexer->token;
    size_t field;
    if (!expect_one_of(lexer, FIELD_NAMES, FIELD_COUNT, &field))
        return false;
    test->field = (Field)field;
    if (!sees_samples && (field == FIELD_THREAD || field == FIELD_STACK))
        return TOKEN_FAIL(
            lexer, at,
            "skip, library and watch choose frames, so they can test only symbol, module and kind");
    Field in_stack =
        field == FIELD_STACK && take_keyword(lexer, "module") ? FIELD_MODULE : FIELD_SYMBOL;
    at = lexer->token;
    if (!parse_pattern(parser, &test->pattern) ||
        (field == FIELD_KIND && !check_kind(lexer, at, test->pattern)))
        return false;
    test->stack_test = (uint32_t)rules->stack_tests.len;
    if (field == FIELD_STACK)
        PUSH(&rules->arena, &rules->stack_tests, (StackTest){in_stack, test->pattern});
    return true;
}

// Starts after the word "when".
static bool parse_when(Parser *parser, bool sees_samples, Whens *whens) {
    Lexer *lexer = &parser->lexer;
    const char *start = lexer->token.spelled.data;
    When when = {.origin = lexer->origin};
    do {
        Test test;
        if (!parse_test(parser, sees_samples, &test))
            return false;
        PUSH(&parser->rules->arena, &when.tests, test);
    } while (take_keyword(lexer, "and"));
    if (str_is(lexer->token.spelled, "or"))
        return TOKEN_FAIL(lexer, lexer->token,
                          "there is no `or`; each alternative is a `when` on its own line");
    when.text = lexer_since(lexer, start);
    PUSH(&parser->rules->arena, whens, when);
    return true;
}

static bool needs_when(Parser *parser, Origin statement, size_t count) {
    return !failed(parser->lexer.error) &&
           (count || FAIL_AT(parser->lexer.error, statement.file, statement.line,
                             "this statement needs at least one indented `when` line below it"));
}

// Adds to `whens`.
static bool parse_whens(Parser *parser, bool sees_samples, Whens *whens) {
    size_t earlier = whens->len;
    Origin statement = parser->lexer.origin;
    while (next_clause(parser))
        if (!expect_keyword(&parser->lexer, "when") || !parse_when(parser, sees_samples, whens))
            return false;
    return needs_when(parser, statement, whens->len - earlier);
}

static bool parse_bucket_name(Parser *parser, Str *name) {
    Token at = parser->lexer.token;
    return expect_text(&parser->lexer, "a bucket's name", name) &&
           (!(str_is(*name, "(unlisted)") || str_is(*name, "(other threads)")) ||
            TOKEN_FAIL(&parser->lexer, at, "profsum keeps the name " NAME " for itself",
                       ARG(*name)));
}

static bool parse_bucket(Parser *parser) {
    Rules *rules = parser->rules;
    Str name;
    Whens whens = {0};
    if (!parse_bucket_name(parser, &name) || !parse_whens(parser, true, &whens))
        return false;
    EACH (const When, when, whens)
        PUSH(&rules->arena, &rules->bucket_rules, (BucketRule){rules_bucket(rules, name), *when});
    rules->has_pack_buckets |= parser->is_built_in;
    return true;
}

static bool parse_skip(Parser *parser) {
    return parse_whens(parser, false, &parser->rules->skips);
}

static bool parse_library(Parser *parser) {
    return parse_whens(parser, false, &parser->rules->libraries);
}

static bool parse_rename(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Rename rename = {.field = FIELD_SYMBOL};
    for (Field field = FIELD_THREAD; field <= FIELD_SYMBOL; field++)
        if (take_keyword(lexer, FIELD_NAMES[field]))
            rename.field = field;
    if (!parse_pattern(parser, &rename.pattern))
        return false;
    Token at = lexer->token;
    if (!expect(lexer, TOKEN_STRING, "the replacement in double quotes", &rename.replacement))
        return false;
    for (Str rest = rename.replacement, before; cut(rest, "$", &before, &rest);)
        if (is_digit(str_first(rest)) &&
            digit_value(str_first(rest)) > pattern_group_count(rename.pattern))
            return TOKEN_FAIL(lexer, at, "the pattern has no group %c", str_first(rest));
    PUSH(&parser->rules->arena, &parser->rules->renames, rename);
    return true;
}

// A user's default outranks any pack's, wherever the pack is included.
static bool parse_default(Parser *parser) {
    if (take_keyword(&parser->lexer, "gate"))
        return parse_default_gate(parser);
    Str name;
    if (!parse_bucket_name(parser, &name))
        return false;
    if (!parser->is_built_in || !parser->rules->default_is_from_file)
        parser->rules->default_name = name;
    parser->rules->default_is_from_file |= !parser->is_built_in;
    return true;
}

static bool parse_order(Parser *parser) {
    Rules *rules = parser->rules;
    do {
        Str name;
        if (!parse_bucket_name(parser, &name))
            return false;
        uint32_t id = rules_bucket(rules, name);
        if (!rules->buckets.items[id].is_listed)
            PUSH(&rules->arena, &rules->order, id);
        rules->buckets.items[id].is_listed = true;
    } while (parser->lexer.token.kind != TOKEN_END || next_clause(parser));
    return true;
}

static bool parse_watch(Parser *parser) {
    enum { WHEN, TOP, FLAG };
    static const char *const keywords[] = {[WHEN] = "when", [TOP] = "top", [FLAG] = "flag"};
    Clauses clauses = {keywords, COUNT_OF(keywords), .repeatable = 1};
    Lexer *lexer = &parser->lexer;
    Origin statement = lexer->origin;
    Watch watch = {.top = DEFAULT_WATCH_ROWS, .flag_pct = NAN};
    bool ok = expect_text(lexer, "the table's title", &watch.title);
    for (size_t clause; ok && next_clause(parser) && expect_clause(lexer, &clauses, &clause);) {
        if (clause == WHEN)
            ok = parse_when(parser, false, &watch.whens);
        else if (clause == TOP)
            ok = expect_count(lexer, "a number of rows", &watch.top);
        else
            ok = expect_number(lexer, "a percentage", "%", &watch.flag_pct);
    }
    PUSH(&parser->rules->arena, &parser->rules->watches, watch);
    return needs_when(parser, statement, watch.whens.len);
}

static bool parse_baseline(Parser *parser) {
    return expect_text(&parser->lexer, "an arm's name", &parser->rules->baseline);
}

static bool parse_allow(Parser *parser) {
    Str kind;
    if (!expect(&parser->lexer, TOKEN_WORD, "a kind of doubt, such as failed_requests", &kind))
        return false;
    PUSH(&parser->rules->arena, &parser->rules->allowances,
         (Allowance){kind, parser->lexer.origin});
    return true;
}

static bool parse_include(Parser *parser, Include *include) {
    Lexer *lexer = &parser->lexer;
    *include = (Include){.is_path = lexer->token.kind == TOKEN_STRING, .origin = lexer->origin};
    bool ok = include->is_path
                  ? expect_text(lexer, "a path", &include->name)
                  : expect(lexer, TOKEN_WORD, "a pack's name, or a path in double quotes",
                           &include->name);
    return ok && expect_end(lexer);
}

bool parse_until_include(Parser *parser, Include *include) {
    static const char *const keywords[] = {"bucket",    "skip",    "rename",          "default",
                                           "order",     "watch",   "source",          "measure",
                                           "baseline",  "gate",    "allow",           "library",
                                           "benchmark", "include", RECORDING_KEYWORDS};
    static bool (*const parsers[])(Parser *) = {
        parse_bucket, parse_skip,    parse_rename,   parse_default,  parse_order,
        parse_watch,  parse_source,  parse_measure,  parse_baseline, parse_gate,
        parse_allow,  parse_library, parse_benchmark};
    Lexer *lexer = &parser->lexer;
    while (parser->has_line || lexer_next_line(lexer)) {
        size_t statement;
        parser->has_line = false;
        if (lexer_is_indented(lexer))
            return TOKEN_FAIL(lexer, lexer->token,
                              "this line is indented, but no statement above takes indented lines");
        if (str_is(lexer->token.spelled, "when"))
            return TOKEN_FAIL(lexer, lexer->token,
                              "a `when` line must be indented under its statement");
        Token keyword = lexer->token;
        if (!expect_one_of(lexer, keywords, COUNT_OF(keywords), &statement))
            return false;
        if (statement == COUNT_OF(parsers))
            return parse_include(parser, include);
        bool ok = statement < COUNT_OF(parsers) ? parsers[statement](parser)
                                                : parse_flag_statement(parser, keyword);
        if (!ok || (!parser->has_line && !expect_end(lexer)))
            return false;
    }
    return !failed(lexer->error);
}

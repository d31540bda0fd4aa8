#include "classify/parse_source.h"

#include <math.h>

enum { DEFAULT_DIGITS = 1, MOST_DIGITS = 9 };

static bool parse_where(Parser *parser, SourceRule *source) {
    static const char *const relations[] = {
        [AT_MOST] = "<=", [BELOW] = "<", [AT_LEAST] = ">=", [ABOVE] = ">", [EQUAL] = "==", "!="};
    Lexer *lexer = &parser->lexer;
    RowTest test = {.number = NAN};
    size_t relation;
    if (!expect_text(lexer, "a column", &test.column) ||
        !expect_one_of(lexer, relations, COUNT_OF(relations), &relation))
        return false;
    test.is_negated = strcmp(relations[relation], "!=") == 0;
    test.relation = test.is_negated ? EQUAL : (Relation)relation;
    bool ok = test.relation == EQUAL && lexer->token.kind == TOKEN_STRING
                  ? expect_text(lexer, "a cell's text", &test.text)
                  : expect_number(lexer, "a number", "", &test.number);
    PUSH(&parser->rules->arena, &source->row_tests, test);
    return ok;
}

static bool parse_row(Parser *parser, SourceRule *source) {
    static const char *const keywords[] = {"max", "min", "first", "last", "where"};
    static const RowPick picks[] = {PICK_MAX, PICK_MIN, PICK_FIRST, PICK_LAST};
    Token at = parser->lexer.token;
    size_t index;
    if (!expect_one_of(&parser->lexer, keywords, COUNT_OF(keywords), &index))
        return false;
    if (index == COUNT_OF(picks))
        return parse_where(parser, source);
    if (source->pick != PICK_ONLY)
        return TOKEN_FAIL(&parser->lexer, at, "the source has picked its row already");
    source->pick = picks[index];
    bool needs_column = source->pick == PICK_MAX || source->pick == PICK_MIN;
    return !needs_column || expect_text(&parser->lexer, "a column", &source->pick_column);
}

static bool parse_column(Parser *parser, Strs *columns) {
    Str column;
    if (!expect_text(&parser->lexer, "a column", &column))
        return false;
    PUSH(&parser->rules->arena, columns, column);
    return true;
}

static bool parse_take(Parser *parser, SourceRule *source) {
    Lexer *lexer = &parser->lexer;
    Take take = {.scale = 1, .origin = lexer->origin};
    if (!expect(lexer, TOKEN_WORD, "the name of a value, such as rps", &take.value))
        return false;
    do {
        if (!parse_column(parser, &take.columns))
            return false;
    } while (take_keyword(lexer, "+"));
    if (take_keyword(lexer, "scale") && !expect_factor(lexer, &take.scale))
        return false;
    take.is_optional = take_keyword(lexer, "optional");
    PUSH(&parser->rules->arena, &source->takes, take);
    return true;
}

static bool parse_series(Parser *parser, SourceRule *source) {
    return expect_text(&parser->lexer, "the column of names", &source->name_column) &&
           expect_text(&parser->lexer, "the column of values", &source->value_column);
}

static bool parse_trim(Parser *parser, SourceRule *source) {
    Lexer *lexer = &parser->lexer;
    return expect_count(lexer, "how many rows to drop first", &source->trim_first) &&
           expect_count(lexer, "how many rows to drop last", &source->trim_last) &&
           (!take_keyword(lexer, "over") ||
            expect_count(lexer, "a number of rows", &source->trim_over));
}

static bool parse_interval(Parser *parser, SourceRule *source) {
    return parser->lexer.token.kind == TOKEN_REGEX
               ? parse_pattern(parser, &source->interval)
               : TOKEN_FAIL(&parser->lexer, parser->lexer.token,
                            "expected a /regex/ that captures the seconds in a counter's name");
}

static bool parse_columns(Parser *parser, SourceRule *source) {
    do {
        if (!parse_column(parser, &source->telling_columns))
            return false;
    } while (parser->lexer.token.kind != TOKEN_END);
    return true;
}

static bool parse_arm(Parser *parser, SourceRule *source) {
    return expect_text(&parser->lexer, "the column that names the arm", &source->arm_column);
}

static bool parse_scenario(Parser *parser, SourceRule *source) {
    return expect_text(&parser->lexer, "the column that names the scenario",
                       &source->scenario_column);
}

static bool parse_run(Parser *parser, SourceRule *source) {
    return expect_text(&parser->lexer, "the column that names the run", &source->run_column);
}

bool parse_source(Parser *parser) {
    static const char *const keywords[] = {"take",    "row", "series",   "trim", "interval",
                                           "columns", "arm", "scenario", "run"};
    static bool (*const parsers[COUNT_OF(keywords)])(Parser *, SourceRule *) = {
        parse_take,    parse_row, parse_series,   parse_trim, parse_interval,
        parse_columns, parse_arm, parse_scenario, parse_run};
    Clauses clauses = {keywords, COUNT_OF(keywords), .repeatable = 2};
    Lexer *lexer = &parser->lexer;
    SourceRule source = {.origin = lexer->origin, .is_built_in = parser->is_built_in};
    bool ok = expect_text(lexer, "a file name or a glob", &source.glob);
    for (size_t clause; ok && next_clause(parser);)
        ok = expect_clause(lexer, &clauses, &clause) && parsers[clause](parser, &source);
    PUSH(&parser->rules->arena, &parser->rules->sources, source);
    return !failed(lexer->error);
}

enum { OPTION_PER, OPTION_SCALE, OPTION_DIGITS };

static bool parse_measure_option(Lexer *lexer, Clauses *options, Measure *measure) {
    static const char *const pers[] = {"request", "second"};
    size_t option, per;
    if (!expect_clause(lexer, options, &option))
        return false;
    Token at = lexer->token;
    if (option == OPTION_SCALE)
        return expect_factor(lexer, &measure->scale);
    if (option == OPTION_DIGITS)
        return expect_count(lexer, "a number of decimals", &measure->digits) &&
               (measure->digits <= MOST_DIGITS ||
                TOKEN_FAIL(lexer, at, "at most %d digits", MOST_DIGITS));
    bool ok = expect_one_of(lexer, pers, COUNT_OF(pers), &per);
    measure->per = (Per)(PER_REQUEST + per);
    return ok;
}

// A measure declares its unit in its name, ahead of any "per": gc_pause_ms_per_s.
static Unit declared_unit(Str name) {
    Unit unit = UNIT_COUNT;
    for (Str word; name.len && !str_is(word = take_until(&name, '_'), "per");)
        if (unit_of_symbol(word) != UNIT_COUNT)
            unit = unit_of_symbol(word);
    return unit;
}

bool parse_measure(Parser *parser) {
    static const char *const reductions[] = {"mean", "max", "min", "sum", "last"};
    static const char *const keywords[] = {
        [OPTION_PER] = "per", [OPTION_SCALE] = "scale", [OPTION_DIGITS] = "digits"};
    Clauses options = {keywords, COUNT_OF(keywords), .repeatable = 0};
    Lexer *lexer = &parser->lexer;
    Measure measure = {.scale = 1,
                       .digits = DEFAULT_DIGITS,
                       .origin = lexer->origin,
                       .is_built_in = parser->is_built_in};
    size_t reduction;
    if (!expect(lexer, TOKEN_WORD, "the measure's name", &measure.name) ||
        !expect_text(lexer, "its title", &measure.title) ||
        !expect_one_of(lexer, reductions, COUNT_OF(reductions), &reduction) ||
        !parse_pattern(parser, &measure.pattern))
        return false;
    measure.unit = declared_unit(measure.name);
    measure.reduction = (Reduction)reduction;
    while (lexer->token.kind != TOKEN_END || next_clause(parser))
        if (!parse_measure_option(lexer, &options, &measure))
            return false;
    PUSH(&parser->rules->arena, &parser->rules->measures, measure);
    return true;
}

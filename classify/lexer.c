#include "classify/lexer.h"

#include "base/number.h"

#include <math.h>

Str lexer_place(const Lexer *lexer, Token at) {
    Str before = str_head(lexer->line, (size_t)(at.spelled.data - lexer->line.data));
    return format(lexer->arena, "%.*s:%zu:%zu", ARG(lexer->origin.file), lexer->origin.line,
                  1 + utf8_length(before));
}

// Only \" and \\ are escapes.
static bool scan_string(Lexer *lexer, Str *rest, Token *token) {
    Text text = {.arena = lexer->arena};
    for (size_t i = 1; i < rest->len; i++) {
        if (rest->data[i] == '"') {
            token->text = text_str(&text);
            *rest = str_from(*rest, i + 1);
            return true;
        }
        if (str_starts(str_from(*rest, i), "\\\"") || str_starts(str_from(*rest, i), "\\\\"))
            i++;
        text_add_char(&text, rest->data[i]);
    }
    return TOKEN_FAIL(lexer, *token, "the string lacks its closing quote");
}

static Str taken_before(Str whole, Str rest) {
    return str_head(whole, whole.len - rest.len);
}

// Letters, digits, underscores, and the character `also`, unless that is 0.
static Str take_letters(Str *rest, char also) {
    Str start = *rest;
    while (is_word(str_first(*rest)) || (also && str_first(*rest) == also))
        *rest = str_from(*rest, 1);
    return taken_before(start, *rest);
}

// Keyboards give either the micro sign or the Greek letter.
static Str take_unit(Str *rest) {
    if (take_prefix(rest, "\u00b5s") || take_prefix(rest, "\u03bcs"))
        return S("us");
    return take_letters(rest, '%');
}

// One character of a regex, or an escaped one.
static void skip_character(Str *rest) {
    *rest = str_from(*rest, str_first(*rest) == '\\' ? 2 : 1);
}

// Starts after the bracket. Neither a leading ] nor that of [:alpha:] closes the class.
static void skip_class(Str *rest) {
    take_prefix(rest, "^");
    take_prefix(rest, "]");
    while (rest->len && !take_prefix(rest, "]")) {
        Str named = *rest;
        if (take_prefix(&named, "[:") && take_letters(&named, '^').len && take_prefix(&named, ":]"))
            *rest = named;
        else
            skip_character(rest);
    }
}

// A slash ends it unless it is escaped or in a character class.
static bool scan_regex(Lexer *lexer, Str *rest, Token *token) {
    Str start = *rest = str_from(*rest, 1);
    while (rest->len && str_first(*rest) != '/')
        if (take_prefix(rest, "["))
            skip_class(rest);
        else
            skip_character(rest);
    token->text = taken_before(start, *rest);
    if (!take_prefix(rest, "/"))
        return TOKEN_FAIL(lexer, *token, "the regular expression lacks its closing %s",
                          str_has(start, "[") && str_has(start, "/") ? "slash, or a [ its ]"
                                                                     : "slash");
    token->suffix = take_letters(rest, 0);
    return true;
}

static bool take_mark(Str *rest) {
    static const char *const marks[] = {"<=", ">=", "==", "!=", "<", ">", "(", ")", ",", "+"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (take_prefix(rest, marks[i]))
            return true;
    return false;
}

static const char *advice_on(uint32_t stray) {
    bool is_curly_quote = stray >= 0x2018 && stray <= 0x201f;
    if (is_curly_quote || stray == '\'')
        return "; strings take straight double quotes";
    if (stray == '.' || stray == '*')
        return "; paths and names go in double quotes";
    bool is_like_relation = stray == '=' || stray == '!' || stray == 0x2264 || stray == 0x2265;
    return is_like_relation ? "; the relations are <=, <, >=, > and ==" : "";
}

static TokenKind scan_kind(Lexer *lexer, Str *rest, Token *token) {
    char first = str_first(*rest);
    if (rest->len == 0 || first == '#')
        return TOKEN_END;
    if (first == '"')
        return scan_string(lexer, rest, token) ? TOKEN_STRING : TOKEN_END;
    if (first == '/')
        return scan_regex(lexer, rest, token) ? TOKEN_REGEX : TOKEN_END;
    if (take_double(rest, &token->number)) {
        token->suffix = take_unit(rest);
        return TOKEN_NUMBER;
    }
    if (is_word(first) && take_letters(rest, '-').len)
        return TOKEN_WORD;
    if (take_mark(rest))
        return TOKEN_MARK;
    Str after = *rest;
    const char *advice = advice_on(take_code_point(&after));
    error_set(lexer->error, lexer_place(lexer, *token), 0, "unexpected " NAME "%s",
              ARG(taken_before(*rest, after)), advice);
    return TOKEN_END;
}

static Str without_blanks(Str text) {
    for (text = trim_start(text); take_prefix(&text, "\u00a0");) // as pasted from a web page
        text = trim_start(text);
    return text;
}

static void scan_token(Lexer *lexer) {
    Str rest = without_blanks(lexer->rest);
    Token token = {.spelled = str_head(rest, 0)};
    token.kind = scan_kind(lexer, &rest, &token);
    token.spelled.len = (size_t)(rest.data - token.spelled.data);
    if (token.kind != TOKEN_STRING && token.kind != TOKEN_REGEX)
        token.text = token.spelled;
    lexer->token = token;
    lexer->rest = rest;
}

bool lexer_next_line(Lexer *lexer) {
    while (lexer->unread_lines.len && !failed(lexer->error)) {
        lexer->line = lexer->rest = take_until(&lexer->unread_lines, '\n');
        lexer->origin.line++;
        scan_token(lexer);
        if (lexer->token.kind != TOKEN_END)
            return true;
    }
    return false;
}

bool lexer_is_indented(const Lexer *lexer) {
    return without_blanks(lexer->line).len < lexer->line.len;
}

static Token take_token(Lexer *lexer) {
    Token taken = lexer->token;
    lexer->taken_end = taken.spelled.data + taken.spelled.len;
    scan_token(lexer);
    return taken;
}

bool take_keyword(Lexer *lexer, const char *keyword) {
    bool is_there = (lexer->token.kind == TOKEN_WORD || lexer->token.kind == TOKEN_MARK) &&
                    str_is(lexer->token.text, keyword);
    if (is_there)
        take_token(lexer);
    return is_there;
}

Str lexer_since(const Lexer *lexer, const char *start) {
    return (Str){start, (size_t)(lexer->taken_end - start)};
}

static bool unexpected(Lexer *lexer, Str what, Str advice) {
    if (lexer->token.kind == TOKEN_END)
        return TOKEN_FAIL(lexer, lexer->token, "expected %.*s", ARG(what));
    return TOKEN_FAIL(lexer, lexer->token, "expected %.*s, not " NAME "%.*s", ARG(what),
                      ARG(lexer->token.spelled), ARG(advice));
}

bool expect(Lexer *lexer, TokenKind kind, const char *what, Str *text) {
    if (lexer->token.kind != kind)
        return unexpected(lexer, str(what), S(""));
    *text = take_token(lexer).text;
    return !failed(lexer->error);
}

bool expect_text(Lexer *lexer, const char *what, Str *text) {
    if (lexer->token.kind != TOKEN_STRING)
        return unexpected(lexer, format(lexer->arena, "%s in double quotes", what), S(""));
    if (!trim(lexer->token.text).len)
        return TOKEN_FAIL(lexer, lexer->token, "%s cannot be empty", what);
    *text = take_token(lexer).text;
    return true;
}

bool expect_number(Lexer *lexer, const char *what, const char *unit, double *number) {
    Token token = lexer->token;
    if (token.kind != TOKEN_NUMBER || token.number < 0 ||
        (token.suffix.len && !str_is(token.suffix, unit)))
        return unexpected(lexer, str(what), S(""));
    *number = take_token(lexer).number;
    return true;
}

bool expect_factor(Lexer *lexer, double *factor) {
    const char *what = "a factor above 0";
    return lexer->token.number > 0 ? expect_number(lexer, what, "", factor)
                                   : unexpected(lexer, str(what), S(""));
}

bool expect_count(Lexer *lexer, const char *what, size_t *count) {
    double number = lexer->token.number;
    if (number != floor(number) || number > INT32_MAX)
        return unexpected(lexer, str(what), S(""));
    if (!expect_number(lexer, what, "", &number))
        return false;
    *count = (size_t)number;
    return true;
}

bool expect_keyword(Lexer *lexer, const char *keyword) {
    size_t unused;
    return expect_one_of(lexer, &keyword, 1, &unused);
}

bool expect_one_of(Lexer *lexer, const char *const *keywords, size_t count, size_t *index) {
    enum { MOST_LISTED = 20 }; // only statements are more
    for (*index = 0; *index < count; ++*index)
        if (take_keyword(lexer, keywords[*index]))
            return true;
    Text list = {.arena = lexer->arena};
    Strs candidates = {0};
    for (size_t i = 0; i < count; i++) {
        text_add_item(&list, i + 1 < count ? ", " : " or ",
                      format(lexer->arena, NAME, ARG(str(keywords[i]))));
        PUSH(lexer->arena, &candidates, str(keywords[i]));
    }
    *index = 0;
    bool may_be_typo = count > 1 && lexer->token.kind == TOKEN_WORD;
    Str guess = may_be_typo ? did_you_mean(lexer->arena, lexer->token.text, candidates) : S("");
    return unexpected(lexer,
                      count > MOST_LISTED
                          ? S("a statement, such as `gate`, `benchmark` or `bucket`")
                          : text_str(&list),
                      guess);
}

bool expect_clause(Lexer *lexer, Clauses *clauses, size_t *index) {
    Token at = lexer->token;
    if (!expect_one_of(lexer, clauses->keywords, clauses->count, index))
        return false;
    bool is_repeated = *index >= clauses->repeatable && clauses->seen >> *index & 1;
    clauses->seen |= 1U << *index;
    return !is_repeated ||
           TOKEN_FAIL(lexer, at, "this statement already has its " NAME, ARG(at.text));
}

bool expect_end(Lexer *lexer) {
    return lexer->token.kind == TOKEN_END ? !failed(lexer->error)
                                          : unexpected(lexer, S("the end of the line"), S(""));
}

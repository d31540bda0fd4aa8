// The tokens of a rule file, one line at a time.
#pragma once

#include "classify/pattern.h"

typedef enum {
    TOKEN_END, // of the line; also where a comment begins, and after an error
    TOKEN_WORD,
    TOKEN_STRING,
    TOKEN_REGEX,
    TOKEN_NUMBER,
    TOKEN_MARK, // an operator, a parenthesis or a comma
} TokenKind;

typedef struct {
    TokenKind kind;
    Str spelled;
    Str text;   // without quotes or slashes
    Str suffix; // a regex's flags, or a number's unit
    double number;
} Token;

// Start one with its arena, its error, its file, and the text as `unread_lines`.
typedef struct {
    Arena *arena;
    Error *error;
    Origin origin;
    Str unread_lines, line, rest;
    Token token;           // the next one to be taken
    const char *taken_end; // where the last one taken ends
} Lexer;

// Moves to the next line that holds a token. False at the end, or after an error.
bool lexer_next_line(Lexer *lexer);
bool lexer_is_indented(const Lexer *lexer);

// Takes the next token if it is this word or mark.
bool take_keyword(Lexer *lexer, const char *keyword);
// The line from `start`, where a token began, to the end of the last token taken.
Str lexer_since(const Lexer *lexer, const char *start);

// "file:line:column", for a token of the current line.
Str lexer_place(const Lexer *lexer, Token at);
// Records an error at the token's line and column, and is false.
#define TOKEN_FAIL(lexer, at, ...) FAIL_AT((lexer)->error, lexer_place(lexer, at), 0, __VA_ARGS__)

// Each takes what it names, or fails saying that `what` was expected.
bool expect(Lexer *lexer, TokenKind kind, const char *what, Str *text);
bool expect_text(Lexer *lexer, const char *what, Str *text); // a quoted string that is not empty
bool expect_count(Lexer *lexer, const char *what, size_t *count);
bool expect_number(Lexer *lexer, const char *what, const char *unit, double *number);
bool expect_factor(Lexer *lexer, double *factor);
bool expect_keyword(Lexer *lexer, const char *keyword);
bool expect_one_of(Lexer *lexer, const char *const *keywords, size_t count, size_t *index);
bool expect_end(Lexer *lexer);

// The clauses of one statement. Only the first `repeatable` keywords may come more than once.
typedef struct {
    const char *const *keywords;
    size_t count, repeatable;
    unsigned seen; // a bit for each keyword
} Clauses;

bool expect_clause(Lexer *lexer, Clauses *clauses, size_t *index);

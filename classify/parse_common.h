// What the parsers of all statements share.
#pragma once

#include "classify/lexer.h"
#include "classify/rules.h"

typedef struct {
    Rules *rules;
    Lexer lexer;
    Str first_file; // of those that include each other
    bool is_built_in;
    bool has_benchmark;
    bool has_line; // the lexer is at a line that no statement has taken yet
} Parser;

// Moves on to the next indented line of the current statement. False if there is none, and on an
// error, such as text left over on the line before.
bool next_clause(Parser *parser);
bool parse_pattern(Parser *parser, const Pattern **pattern);
// A pattern of the current line, as yet empty.
Pattern *add_pattern(Parser *parser, Str spelled);

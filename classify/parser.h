// The grammar of rule files. Only rules.c uses it from outside.
#pragma once

#include "classify/lexer.h"
#include "classify/rules.h"

typedef struct {
    Rules *rules;
    Lexer lexer;
    bool is_built_in;
    bool has_line; // the lexer is at a line that no statement has taken yet
} Parser;

typedef struct {
    Str name;
    bool is_path;
    Origin origin;
} Include;

// Parses statements up to the end, or through the next `include`, which the caller carries out.
bool parse_until_include(Parser *parser, Include *include);

// Moves on to the next indented line of the current statement. False if there is none, and on an
// error, such as text left over on the line before.
bool next_clause(Parser *parser);
bool parse_pattern(Parser *parser, const Pattern **pattern);

// Each starts after its keyword.
bool parse_source(Parser *parser);
bool parse_measure(Parser *parser);
bool parse_gate(Parser *parser);

// Styled text for a terminal, measured in the columns that it takes there.
#pragma once

#include "summarize/render/document.h"

#include <locale.h>

typedef struct {
    size_t columns;
    bool has_colour;
} Terminal;

typedef struct {
    Arena *arena; // for lines
    Terminal terminal;
    size_t longest_name; // in columns; 0 for no limit
    locale_t utf8;       // knows the widths of characters; NULL if the system has none
    Text out;
} Screen;

typedef enum { WEIGHT_NORMAL, WEIGHT_BOLD, WEIGHT_FAINT } Weight;

// A printable character. Styles stay apart from text until it is written, so no text can be one.
typedef struct {
    uint32_t code_point;
    uint8_t width;
    bool is_name;
    bool is_command; // which can be copied only if the terminal itself wraps it
    Tone tone;
    Weight weight;
} Glyph;

typedef VEC(Glyph) Line;
typedef VEC(Line) Lines;

// Without colour, only backticks can set a name apart from the sentence around it.
typedef enum { NAMES_BARE, NAMES_SET_APART } NameStyle;

Line line_of_cell(const Screen *screen, Cell cell, Weight weight, NameStyle names);
size_t line_width(Line line);
// Breaks at spaces outside names. A word that is wider than `width` loses its middle if it holds a
// name, and is broken otherwise.
Lines line_wrap(const Screen *screen, Line line, size_t width);

void screen_add(Screen *screen, Line line);
// Ends the line, without the spaces at its end.
void screen_end_line(Screen *screen);
// Wrapped text, whose later lines are indented as far as the ASCII `prefix` reaches.
void screen_paragraph(Screen *screen, const char *prefix, Cell cell, Weight weight);

#include "summarize/render/terminal_line.h"

#include <wchar.h>

enum { BAR_COLUMNS = 12, ELLIPSIS = 0x2026, ZERO_WIDTH_SPACE = 0x200b, FIRST_WIDE = 0x1100 };

// A character of unknown width counts as wide if it may be, so that its line still fits.
static uint8_t width_of(const Screen *screen, uint32_t code_point) {
    int width = code_point == ZERO_WIDTH_SPACE ? 0 : -1;
    if (code_point > '~' && screen->utf8) {
        locale_t previous = uselocale(screen->utf8);
        width = wcwidth((wchar_t)code_point);
        uselocale(previous);
    }
    if (width >= 0)
        return (uint8_t)width;
    return code_point < FIRST_WIDE ? 1 : 2;
}

static void add_text(const Screen *screen, Line *line, Str text, Glyph style) {
    text = without_log_commands(screen->arena, printable(screen->arena, text));
    if (!line->len && str_starts(trim_start(text), "::")) // a command to GitHub's runner
        text = format(screen->arena, "\u200b%.*s", ARG(text));
    for (Str rest = text; rest.len;) {
        style.code_point = take_code_point(&rest);
        style.width = width_of(screen, style.code_point);
        PUSH(screen->arena, line, style);
    }
}

size_t line_width(Line line) {
    size_t width = 0;
    EACH (const Glyph, glyph, line)
        width += glyph->width;
    return width;
}

static Line part_of(Line line, size_t start, size_t end) {
    return (Line){.items = line.items + start, .len = end - start};
}

static void append(Arena *arena, Line *line, Line more) {
    PUSH_ALL(arena, line, more);
}

// Names differ at both ends: by namespace or folder, and by function or file.
static Line without_middle(Arena *arena, Line line, size_t width) {
    if (line_width(line) <= width)
        return line;
    size_t head = 0, tail = line.len, used = 1;
    while (used + line.items[head].width <= (width + 1) / 2)
        used += line.items[head++].width;
    while (used + line.items[tail - 1].width <= width)
        used += line.items[--tail].width;
    Glyph ellipsis = line.items[head];
    ellipsis.code_point = ELLIPSIS;
    ellipsis.width = 1;
    Line shorter = {0};
    append(arena, &shorter, part_of(line, 0, head));
    PUSH(arena, &shorter, ellipsis);
    append(arena, &shorter, part_of(line, tail, line.len));
    return shorter;
}

static void add_name(const Screen *screen, Line *line, Str text, Glyph style, NameStyle names) {
    Str quote = names == NAMES_SET_APART && !screen->terminal.has_colour ? S("`") : S("");
    Line name = {0};
    style.is_name = true;
    style.is_command = is_command(text);
    add_text(screen, &name, text, style);
    if (screen->longest_name && !style.is_command)
        name = without_middle(screen->arena, name, screen->longest_name);
    add_text(screen, line, quote, style);
    append(screen->arena, line, name);
    add_text(screen, line, quote, style);
}

Line line_of_cell(const Screen *screen, Cell cell, Weight weight, NameStyle names) {
    Line line = {0};
    Glyph style = {.tone = cell.tone, .weight = weight};
    if (cell.kind == CELL_NUMBER)
        add_text(screen, &line, number_text(screen->arena, cell), style);
    if (cell.kind == CELL_BAR)
        add_text(screen, &line, bar_text(screen->arena, cell, BAR_COLUMNS), (Glyph){0});
    for (bool is_name; cell.text.len;) {
        Str span = take_cell_span(&cell, &is_name);
        if (is_name)
            add_name(screen, &line, span, style, names);
        else
            add_text(screen, &line, span, style);
    }
    return line;
}

static bool is_break(Glyph glyph) {
    return glyph.code_point == ' ' && !glyph.is_name;
}

Lines line_wrap(const Screen *screen, Line line, size_t width) {
    Arena *arena = screen->arena;
    Lines lines = {0};
    Line current = {0};
    size_t used = 0;
    for (size_t start = 0, end = 0; start < line.len; start = end + 1) {
        bool has_name = false, has_command = false;
        for (end = start; end < line.len && !is_break(line.items[end]); end++) {
            has_name |= line.items[end].is_name;
            has_command |= line.items[end].is_command;
        }
        Line word = part_of(line, start, end);
        if (has_name && !has_command)
            word = without_middle(arena, word, width);
        bool starts_line = used + 1 + line_width(word) > width;
        if (used && !starts_line) {
            PUSH(arena, &current, line.items[start - 1]);
            used++;
        }
        EACH (const Glyph, glyph, word) {
            if (used && (starts_line || (!has_name && used + glyph->width > width))) {
                PUSH(arena, &lines, current);
                current = (Line){0};
                used = 0;
            }
            starts_line = false;
            PUSH(arena, &current, *glyph);
            used += glyph->width;
        }
    }
    PUSH(arena, &lines, current);
    return lines;
}

static bool look_alike(Glyph a, Glyph b) {
    return a.tone == b.tone && a.weight == b.weight && a.is_name == b.is_name;
}

static void set_style(Text *out, Glyph style) {
    static const char *const weights[] = {
        [WEIGHT_NORMAL] = "", [WEIGHT_BOLD] = ";1", [WEIGHT_FAINT] = ";2"};
    static const char *const colours[] = {
        [TONE_PLAIN] = "", [TONE_GOOD] = ";32", [TONE_DOUBTFUL] = ";33", [TONE_BAD] = ";31"};
    text_printf(out, "\033[0%s%sm", weights[style.weight],
                style.is_name ? ";36" : colours[style.tone]);
}

void screen_add(Screen *screen, Line line) {
    Glyph plain = {0}, style = plain;
    EACH (const Glyph, glyph, line) {
        if (screen->terminal.has_colour && !look_alike(*glyph, style)) {
            style = *glyph;
            set_style(&screen->out, style);
        }
        text_add_code_point(&screen->out, glyph->code_point);
    }
    if (!look_alike(style, plain))
        set_style(&screen->out, plain);
}

void screen_end_line(Screen *screen) {
    while (str_last(text_str(&screen->out)) == ' ')
        screen->out.len--;
    text_add_char(&screen->out, '\n');
}

void screen_paragraph(Screen *screen, const char *prefix, Cell cell, Weight weight) {
    size_t indent = strlen(prefix);
    Lines lines = line_wrap(screen, line_of_cell(screen, cell, weight, NAMES_SET_APART),
                            screen->terminal.columns - indent);
    text_add(&screen->out, str(prefix));
    for (size_t i = 0; i < lines.len; i++) {
        if (i > 0)
            text_repeat(&screen->out, " ", indent);
        screen_add(screen, lines.items[i]);
        screen_end_line(screen);
    }
}

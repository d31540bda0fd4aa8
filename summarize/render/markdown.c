#include "summarize/render/markdown.h"

#define ZERO_WIDTH_SPACE "\u200b"

enum { BAR_CHARACTERS = 16, WIDEST_PADDING = 64 };

typedef struct {
    Text text;
    size_t longest_name;
    bool in_table;
} Inline;

// The fence is longer than any run of backticks inside, and padding keeps the ends as they are.
static void add_code(Inline *line, Str name) {
    Arena *arena = line->text.arena;
    size_t longest = is_command(name) ? 0 : line->longest_name;
    name = without_log_commands(arena, utf8_shorten(arena, printable(arena, name), longest));
    size_t fence = 1;
    for (size_t i = 0, run = 0; i < name.len; i++) {
        run = name.data[i] == '`' ? run + 1 : 0;
        fence = max_size(fence, run + 1);
    }
    bool is_padded =
        fence > 1 || (str_first(name) == ' ' && str_last(name) == ' ' && trim(name).len);
    if (!name.len)
        return;
    // A fence must neither touch another, nor open a line as that of a code block does.
    bool opens_line = line->text.len == 0 && !line->in_table;
    if ((fence > 2 && opens_line) || str_last(text_str(&line->text)) == '`')
        text_add(&line->text, S(ZERO_WIDTH_SPACE));
    const char *padding = is_padded ? " " : "";
    text_repeat(&line->text, "`", fence);
    text_add(&line->text, str(padding));
    text_add_replacing(&line->text, name, "|", line->in_table ? "\\|" : "|");
    text_add(&line->text, str(padding));
    text_repeat(&line->text, "`", fence);
}

static void add_name(Inline *line, const NameLink *links, Str name) {
    Str url = link_url(links, name);
    if (url.len)
        text_add_char(&line->text, '[');
    add_code(line, name);
    if (!url.len)
        return;
    text_add(&line->text, S("]("));
    text_add_replacing(&line->text, url, "&", "&amp;");
    text_add_char(&line->text, ')');
}

// Only what could take effect is escaped, so that the text stays readable as it is.
static bool needs_backslash(char before, Str rest) {
    char c = rest.data[0], after = str_first(str_from(rest, 1));
    switch (c) {
    case '_':
        return !is_word(before) || !is_word(after) || after == '_' || before == '_';
    case '<':
    case '&':
        return after != ' ' && after != '=' && !is_digit(after);
    case ']':
        return after == '(' || after == '[' || after == ':';
    case '[':
        return after == '^' || after == '!';
    case '>':
    case '/':
    case ':':
        return before == 0 || str_starts(rest, "://");
    default:
        return strchr("\\`*|~$", c) || (c == '#' && (before == 0 || before == ' '));
    }
}

// The offset of what would make a list item, a task or a rule of this line; else NOT_FOUND.
static size_t block_marker(Str line) {
    size_t digits = 0;
    while (digits < line.len && is_digit(line.data[digits]))
        digits++;
    char c = str_first(str_from(line, digits)), after = str_first(str_from(line, digits + 1));
    bool stands_apart = after == ' ' || after == 0;
    if (digits)
        return (c == '.' || c == ')') && stands_apart ? digits : NOT_FOUND;
    bool is_dash = c == '-' || c == '+' || c == '=';
    return c == '[' || (is_dash && (stands_apart || after == c)) ? 0 : NOT_FOUND;
}

static void add_plain(Inline *line, Str text) {
    bool is_first = line->text.len == 0;
    text = printable(line->text.arena, text);
    if (is_first)
        text = trim_start(text);
    size_t marker = is_first && !line->in_table ? block_marker(text) : NOT_FOUND;
    for (Str rest = text; rest.len; rest = str_from(rest, 1)) {
        char c = rest.data[0], after = str_first(str_from(rest, 1));
        if (text.len - rest.len == marker || needs_backslash(str_last(text_str(&line->text)), rest))
            text_add_char(&line->text, '\\');
        text_add_char(&line->text, c);
        bool would_link = (c == '@' && after != ' ') ||
                          (c == '#' && (is_word(after) || after == '[')) || str_starts(rest, "ww.");
        if (would_link)
            text_add(&line->text, S(ZERO_WIDTH_SPACE));
    }
}

static Str cell_text(Arena *arena, Cell cell, size_t longest_name, bool in_table) {
    Inline line = {.text = {.arena = arena}, .longest_name = longest_name, .in_table = in_table};
    if (cell.kind == CELL_NUMBER)
        return number_text(arena, cell);
    if (cell.kind == CELL_BAR)
        return bar_text(arena, cell, BAR_CHARACTERS);
    for (bool is_name; cell.text.len;) {
        Str span = take_cell_span(&cell, &is_name);
        if (is_name)
            add_name(&line, cell.links, span);
        else
            add_plain(&line, span);
    }
    bool is_bold = in_table && cell.tone == TONE_BAD && is_letter(str_first(text_str(&line.text)));
    return is_bold ? format(arena, "**%.*s**", ARG(text_str(&line.text))) : text_str(&line.text);
}

static Str markdown_inline(Arena *arena, Cell cell, size_t longest_name) {
    return cell_text(arena, cell, longest_name, false);
}

void markdown_add_inline(Text *out, Cell cell, size_t longest_name) {
    Str text = markdown_inline(out->arena, cell, longest_name);
    if (str_last(text_str(out)) == '`' && str_first(text) == '`')
        text_add(out, S(ZERO_WIDTH_SPACE));
    text_add(out, text);
}

typedef struct {
    Strs texts; // the heading first
    size_t width;
    bool is_right_aligned;
} Column;

typedef VEC(Column) Columns;

static Column make_column(Arena *arena, const Table *table, size_t index, size_t rows,
                          size_t longest_name) {
    Column column = {.width = 3};
    PUSH(arena, &column.texts,
         cell_text(arena, text_cell(table->headings.items[index]), longest_name, true));
    for (size_t row = 0; row < rows; row++) {
        Cell cell = table->cells.items[row * table->headings.len + index];
        column.is_right_aligned |= cell.kind == CELL_NUMBER;
        PUSH(arena, &column.texts, cell_text(arena, cell, longest_name, true));
    }
    EACH (const Str, text, column.texts)
        column.width = max_size(column.width, min_size(utf8_length(*text), WIDEST_PADDING));
    return column;
}

static void add_row(Text *out, Columns columns, size_t row) {
    EACH (const Column, column, columns) {
        Str text = column->texts.items[row];
        size_t padding = column->width - min_size(column->width, utf8_length(text));
        text_add(out, S("| "));
        text_repeat(out, " ", column->is_right_aligned ? padding : 0);
        text_add(out, text);
        text_repeat(out, " ", column->is_right_aligned ? 1 : padding + 1);
    }
    text_add(out, S("|\n"));
}

static void add_table(Text *out, const Table *table, size_t rows, size_t longest_name) {
    SCRATCH(scratch);
    Columns columns = {0};
    for (size_t i = 0; i < table->headings.len; i++)
        if (table_column_is_used(table, i))
            PUSH(&scratch, &columns, make_column(&scratch, table, i, rows, longest_name));
    add_row(out, columns, 0);
    EACH (const Column, column, columns) {
        text_add_char(out, '|');
        text_repeat(out, "-", column->width + 1);
        text_add_char(out, column->is_right_aligned ? ':' : '-');
    }
    text_add(out, S("|\n"));
    for (size_t row = 1; row <= rows; row++)
        add_row(out, columns, row);
}

size_t markdown_rows(Text *out, const Block *block, size_t most_rows, size_t longest_name) {
    size_t rows = block->kind == BLOCK_TABLE ? table_rows(block->table) : block->items.len;
    size_t shown = min_size(rows, most_rows);
    if (block->kind == BLOCK_TABLE && shown)
        add_table(out, block->table, shown, longest_name);
    for (size_t i = 0; block->kind == BLOCK_LIST && i < shown; i++)
        text_printf(out, "%s- %.*s\n", block->items.items[i].is_indented ? "  " : "",
                    ARG(markdown_inline(out->arena, block->items.items[i], longest_name)));
    return rows - shown + (block->kind == BLOCK_TABLE ? block->table->omitted_rows : 0);
}

static void add_block(Text *out, const Block *block, size_t longest_name) {
    if (!block_shows_text(block))
        return;
    if (out->len > 0)
        text_add_char(out, '\n');
    Str title = markdown_inline(out->arena, text_cell(block->title), longest_name);
    if (title.len)
        text_printf(out, "### %.*s\n\n", ARG(title));
    if (block->kind == BLOCK_TABLE || block->kind == BLOCK_LIST)
        markdown_rows(out, block, SIZE_MAX, longest_name);
    else
        text_printf(out, "%s%.*s\n", block->kind == BLOCK_HEADLINE ? "## " : "",
                    ARG(markdown_inline(out->arena, block->value, longest_name)));
}

Str markdown_document(Arena *arena, const Document *document) {
    Text out = {.arena = arena};
    EACH (const Block, block, document->blocks)
        add_block(&out, block, document->longest_name);
    return text_str(&out);
}

// A table of the page.
#include "summarize/render/html_parts.h"

#include <math.h>

typedef struct {
    size_t index;
    const char *class_name;
} ShownColumn;

typedef VEC(ShownColumn) ShownColumns;

// Only a column with something long in it may wrap.
static const char *column_class(const Table *table, size_t column) {
    enum { LONGEST_UNWRAPPED = 44 };
    static const char *const classes[] = {[CELL_TEXT] = "text",
                                          [CELL_NAME] = "name",
                                          [CELL_STACK] = "stack",
                                          [CELL_NUMBER] = "number",
                                          [CELL_BAR] = "share"};
    CellKind kind = CELL_TEXT;
    size_t longest = 0;
    for (size_t i = column; i < table->cells.len; i += table->headings.len) {
        if (kind == CELL_TEXT)
            kind = table->cells.items[i].kind;
        longest = max_size(longest, table->cells.items[i].text.len);
    }
    bool is_words = kind == CELL_TEXT || kind == CELL_NAME;
    return is_words && longest <= LONGEST_UNWRAPPED ? "short" : classes[kind];
}

static void add_content(Page *page, const Cell *cell) {
    if (cell->kind == CELL_NUMBER)
        page_add_number(page, cell->number, *cell);
    if (cell->kind == CELL_BAR && cell->number > 0)
        text_printf(&page->out, "<i style=\"width:%.1f%%\"></i>", fmin(cell->number, 100));
    bool is_tag = cell->tone != TONE_PLAIN && cell->text.len;
    if (is_tag)
        text_printf(&page->out, "<b class=\"tag %s\">", tone_class(cell->tone));
    page_add_words(page, *cell);
    if (is_tag)
        page_add(page, "</b>");
}

void page_add_table(Page *page, const Block *block, size_t most_rows) {
    const Table *table = block->table;
    ShownColumns columns = {0};
    for (size_t i = 0; i < table->headings.len; i++)
        if (table_column_is_used(table, i))
            PUSH(page->out.arena, &columns, (ShownColumn){i, column_class(table, i)});
    // The keyboard can scroll only what it can focus.
    text_printf(&page->out,
                "<div class=\"table\" tabindex=\"0\" data-block=\"%s\"><table%s><thead><tr>",
                block->name, table->ranks.len ? " class=\"sortable\"" : "");
    EACH (const ShownColumn, column, columns) {
        Str heading = table->headings.items[column->index];
        text_printf(&page->out, "<%s class=\"%s\">", heading.len ? "th" : "td", column->class_name);
        page_add_marked(page, heading);
    }
    page_add(page, "<tbody>\n");
    size_t rows = table_rows(table), shown = min_size(rows, most_rows);
    for (size_t row = 0; row < shown; row++) {
        page_add(page, "<tr>");
        EACH (const ShownColumn, column, columns) {
            size_t cell = row * table->headings.len + column->index;
            text_printf(&page->out, "<td class=\"%s\"", column->class_name);
            if (cell < table->ranks.len && isfinite(table->ranks.items[cell]))
                text_printf(&page->out, " data-rank=\"%g\"", table->ranks.items[cell]);
            page_add(page, ">");
            add_content(page, &table->cells.items[cell]);
        }
        // Left open, the last cell would hold the line's end, and never be empty to the style.
        page_add(page, "</tr>\n");
    }
    page_add(page, "</table></div>\n");
    page_add_left_out(page, rows - shown + table->omitted_rows, "row", shown < rows);
}

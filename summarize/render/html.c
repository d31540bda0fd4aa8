#include "summarize/render/html.h"

#include "summarize/render/markup.h"

static void add_element(Text *out, const char *tag, Str text) {
    text_printf(out, "<%s>", tag);
    markup_add_text(out, text);
    text_printf(out, "</%s>", tag);
}

static void add_cell(Text *out, const char *tag, Cell cell) {
    text_printf(out, "<%s>", tag);
    if (cell.kind == CELL_NUMBER)
        markup_add_text(out, number_text(out->arena, cell));
    if (cell.kind == CELL_NAME)
        add_element(out, "code", cell.text);
    EACH (const Str, name, cell.names)
        add_element(out, "div", *name);
    for (bool is_name; cell.kind == CELL_TEXT && cell.text.len;) {
        Str span = take_span(&cell.text, &is_name);
        add_element(out, is_name ? "code" : "span", span);
    }
    text_printf(out, "</%s>\n", tag);
}

static void add_table(Text *out, const Table *table) {
    text_add(out, S("<table><tr>"));
    EACH (const Str, heading, table->headings)
        add_cell(out, "th", text_cell(*heading));
    for (size_t i = 0; i < table->cells.len; i++) {
        text_repeat(out, "<tr>", i % table->headings.len == 0);
        add_cell(out, "td", table->cells.items[i]);
    }
    text_add(out, S("</table>\n"));
}

Str html_document(Arena *arena, const Document *document) {
    Text out = {.arena = arena};
    text_add(&out, S("<!doctype html>\n<meta charset=\"utf-8\">\n<title>profsum</title>\n"));
    EACH (const Block, block, document->blocks) {
        if (block->kind == BLOCK_VALUE || block->is_extract || block_is_empty(block))
            continue;
        add_cell(&out, "h2", text_cell(block->title));
        add_cell(&out, block->kind == BLOCK_HEADLINE ? "h1" : "p", block->value);
        if (block->kind == BLOCK_TABLE)
            add_table(&out, block->table);
        EACH (const Cell, item, block->items)
            add_cell(&out, "p", *item);
    }
    return text_str(&out);
}

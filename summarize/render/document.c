#include "summarize/render/document.h"

#include <math.h>

Document *document_new(Arena *arena, bool wants_json) {
    Document *document = NEW(arena, Document);
    *document = (Document){arena, .json = wants_json ? json_new(arena) : NULL,
                           .longest_name = DEFAULT_LONGEST_NAME};
    return document;
}

Block *document_add(Document *document, BlockKind kind, const char *name, Cell value) {
    PUSH(document->arena, &document->blocks, (Block){kind, name, .value = value});
    return LAST(document->blocks);
}

void document_paragraph(Document *document, const char *name, const char *format, ...) {
    Text text = {.arena = document->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    document_add(document, BLOCK_PARAGRAPH, name, text_cell(text_str(&text)));
}

Table *document_table(Document *document, const char *name, Str title,
                      const char *const *headings) {
    Block *block = document_add(document, BLOCK_TABLE, name, (Cell){0});
    block->title = title;
    block->table = NEW(document->arena, Table);
    block->table->arena = document->arena;
    for (; *headings; headings++)
        table_heading(block->table, str(*headings));
    return block->table;
}

Table *document_listing(Document *document, const char *name, Str title,
                        const char *const *headings) {
    Table *table = document_table(document, name, title, headings);
    table->list = json_add_array(document->json, name);
    return table;
}

void document_extract_chosen(Document *document, const char *name, const Table *table,
                             const bool *is_chosen) {
    Table *part = document_table(document, name, S(""), (const char *const[]){NULL});
    LAST(document->blocks)->is_extract = true;
    part->headings = table->headings;
    size_t width = table->headings.len;
    for (size_t i = 0; i < table_rows(table) * width; i++)
        if (is_chosen[i / width])
            table_add(part, table->cells.items[i]);
}

void document_extract(Document *document, const char *name, const Table *table, size_t first,
                      size_t end) {
    bool *is_chosen = NEW_ARRAY(document->arena, bool, table_rows(table));
    for (size_t row = first; row < min_size(end, table_rows(table)); row++)
        is_chosen[row] = true;
    document_extract_chosen(document, name, table, is_chosen);
}

Document *document_section(Document *document, const char *name, Str title) {
    Block *block = document_add(document, BLOCK_SECTION, name, (Cell){0});
    block->title = title;
    return block->section = document_new(document->arena, false);
}

const Block *document_find(const Document *document, Str name) {
    EACH (const Block, block, document->blocks)
        if (str_is(name, block->name))
            return block;
    return NULL;
}

static bool cell_is_empty(const Cell *cell) {
    if (cell->kind == CELL_NUMBER || cell->kind == CELL_BAR)
        return isnan(cell->number);
    return !cell->text.len;
}

bool block_is_empty(const Block *block) {
    if (block->kind == BLOCK_TABLE)
        return block->table->cells.len == 0;
    if (block->kind == BLOCK_LIST)
        return block->items.len == 0;
    return block->kind != BLOCK_SECTION && cell_is_empty(&block->value);
}

bool block_shows_text(const Block *block) {
    return block->kind != BLOCK_VALUE && block->kind != BLOCK_SECTION && !block->is_extract &&
           !block_is_empty(block);
}

void table_heading(Table *table, Str heading) {
    PUSH(table->arena, &table->headings, heading);
}

void table_add(Table *table, Cell cell) {
    if (table->list && table->cells.len % table->headings.len == 0)
        table->object = json_add_object(table->list, NULL);
    PUSH(table->arena, &table->cells, cell);
}

void table_put(Table *table, const char *key, Cell cell) {
    table_add(table, cell);
    if (cell.kind == CELL_NUMBER)
        json_add_number(table->object, key, cell.raw);
    else
        json_add_optional_text(table->object, key, cell.text);
}

size_t table_rows(const Table *table) {
    return table->cells.len / table->headings.len;
}

bool table_column_is_used(const Table *table, size_t column) {
    for (size_t i = column; i < table->cells.len; i += table->headings.len)
        if (!cell_is_empty(&table->cells.items[i]))
            return true;
    return table->keeps_empty_columns;
}

Cell text_cell(Str marked) {
    return (Cell){CELL_TEXT, .text = marked};
}

Cell toned_cell(Str marked, Tone tone) {
    return (Cell){CELL_TEXT, .text = marked, .tone = tone};
}

Cell name_cell(Str name) {
    return (Cell){CELL_NAME, .text = name};
}

Cell number_cell(double number, int decimals, const char *unit) {
    return (Cell){CELL_NUMBER, .number = isfinite(number) ? number : NAN, .raw = number,
                  .decimals = decimals, .unit = unit};
}

Cell change_cell(double number, int decimals, const char *unit) {
    Cell cell = number_cell(number, decimals, unit);
    cell.is_signed = true;
    return cell;
}

Cell bar_cell(double percent) {
    return (Cell){CELL_BAR, .number = percent};
}

double shown_number(Cell style, double raw) {
    return style.unit_size > 0 ? raw / style.unit_size : raw;
}

int decimals_to_show(double number, int decimals) {
    while (number != 0 && fabs(number) * pow(10, decimals) <= 0.5)
        decimals++;
    return decimals;
}

// The blocks of seven eighths down to one follow the full block in Unicode.
Str bar_text(Arena *arena, Cell cell, size_t width) {
    enum { FULL_BLOCK = 0x2588 };
    Text text = {.arena = arena};
    size_t eighths = (size_t)round(fmin(fmax(cell.number, 0), 100) / 100 * (double)width * 8);
    for (; eighths; eighths -= min_size(eighths, 8))
        text_add_code_point(&text, (uint32_t)(FULL_BLOCK + 8 - min_size(eighths, 8)));
    return text_str(&text);
}

Str number_text(Arena *arena, Cell cell) {
    if (isnan(cell.number))
        return S("-");
    Str digits = format_grouped(arena, cell.number, cell.decimals);
    bool shows_plus = cell.is_signed && cell.number * pow(10, cell.decimals) > 0.5;
    Text text = {.arena = arena};
    RESERVE(arena, &text, digits.len + str(cell.unit).len + 1);
    if (shows_plus)
        text_add_char(&text, '+');
    text_add(&text, digits);
    text_add(&text, str(cell.unit));
    return text_str(&text);
}

Str take_cell_span(Cell *cell, bool *is_name) {
    Str whole = cell->text;
    if (cell->kind != CELL_NAME)
        return take_span(&cell->text, is_name);
    cell->text.len = 0;
    *is_name = true;
    return whole;
}

const NameLink *link_to_subject(Arena *arena, Str name, const void *subject,
                                const NameLink *links) {
    NameLink *link = NEW(arena, NameLink);
    *link = (NameLink){.name = name, .subject = subject, .next = links};
    return link;
}

Cell linked_cell(Arena *arena, Cell cell, const void *subject) {
    if (subject)
        cell.links = link_to_subject(arena, S(""), subject, cell.links);
    return cell;
}

const void *link_subject(const NameLink *links, Str name) {
    for (; links; links = links->next)
        if (links->subject && (!links->name.len || str_equal(links->name, name)))
            return links->subject;
    return NULL;
}

Str link_url(const NameLink *links, Str name) {
    for (; links; links = links->next)
        if (links->url.len && str_equal(links->name, name))
            return links->url;
    return S("");
}

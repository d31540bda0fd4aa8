#include "summarize/render/terminal.h"

#include "summarize/render/terminal_table.h"

#include <math.h>

enum {
    FEWEST_COLUMNS = 20,
    SCREEN_LINES = 30,
    MOST_ROWS = 16,
    MOST_FUNCTIONS = 5,
    MOST_WARNINGS = 3,
};

// Lines are made in `scratch`, and the text in `arena`.
static Screen screen_open(Arena *arena, Arena *scratch, Terminal terminal,
                          const Document *document) {
    terminal.columns = max_size(terminal.columns, FEWEST_COLUMNS);
    return (Screen){.arena = scratch,
                    .terminal = terminal,
                    .longest_name = document->longest_name,
                    .utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL),
                    .out.arena = arena};
}

static Str screen_close(Screen *screen) {
    if (screen->utf8)
        freelocale(screen->utf8);
    arena_free(screen->arena);
    return text_str(&screen->out);
}

static void add_gap(Screen *screen) {
    if (screen->out.len)
        screen_end_line(screen);
}

static void add_list(Screen *screen, Cells items, size_t most) {
    for (size_t i = 0; i < min_size(items.len, most); i++)
        screen_paragraph(screen, items.items[i].is_indented ? "  - " : "- ", items.items[i],
                         WEIGHT_NORMAL);
    if (items.len > most)
        screen_paragraph(screen, "",
                         text_cell(format(screen->arena, "(%zu more)", items.len - most)),
                         WEIGHT_FAINT);
}

static void add_content(Screen *screen, const Block *block, size_t most_rows) {
    if (block->kind == BLOCK_TABLE)
        terminal_table(screen, block->table, most_rows);
    else if (block->kind == BLOCK_LIST)
        add_list(screen, block->items, most_rows);
    else
        screen_paragraph(screen, "", block->value,
                         block->kind == BLOCK_HEADLINE ? WEIGHT_BOLD : WEIGHT_NORMAL);
}

Str terminal_document(Arena *arena, Terminal terminal, const Document *document) {
    Arena scratch = {0};
    Screen screen = screen_open(arena, &scratch, terminal, document);
    EACH (const Block, block, document->blocks) {
        if (!block_shows_text(block))
            continue;
        add_gap(&screen);
        if (block->title.len)
            screen_paragraph(&screen, "", text_cell(block->title), WEIGHT_BOLD);
        add_content(&screen, block, SIZE_MAX);
    }
    return screen_close(&screen);
}

// NULL if the block is absent or empty.
static const Block *find_shown(const Document *document, const char *name) {
    const Block *block = document_find(document, str(name));
    return block && !block_is_empty(block) ? block : NULL;
}

static void add_sentence(Screen *screen, const Document *document, const char *name) {
    const Block *block = find_shown(document, name);
    if (block)
        add_content(screen, block, 0);
}

static void add_rows(Screen *screen, const Document *document, const char *name, size_t most) {
    const Block *block = find_shown(document, name);
    if (!block)
        return;
    add_gap(screen);
    add_content(screen, block, most);
}

typedef struct {
    size_t index;
    double largest;
} RowSize;

static int compare_sizes(const void *a, const void *b) {
    const RowSize *left = a, *right = b;
    int order = ORDER(right->largest, left->largest);
    return order ? order : ORDER(left->index, right->index);
}

// Buckets come in the order of the rules, in which the last may be the largest.
static void add_split(Screen *screen, const Document *document, size_t most_rows) {
    const Block *block = find_shown(document, "split");
    if (!block)
        return;
    const Table *table = block->table;
    size_t width = table->headings.len;
    VEC(RowSize) sizes = {0};
    for (size_t row = 0; row < table_rows(table); row++) {
        RowSize size = {.index = row};
        for (size_t i = 0; i < width; i++)
            size.largest = fmax(size.largest, table->cells.items[row * width + i].number);
        PUSH(screen->arena, &sizes, size);
    }
    SORT(sizes, compare_sizes);
    Table sorted = *table;
    sorted.arena = screen->arena;
    sorted.cells = (Cells){0};
    EACH (const RowSize, size, sizes)
        for (size_t i = 0; i < width; i++)
            table_add(&sorted, table->cells.items[size->index * width + i]);
    add_gap(screen);
    terminal_table(screen, &sorted, most_rows);
}

// Among several scenarios or comparisons, a title must say which one the causes are of.
static void add_titled_causes(Screen *screen, const Document *document, size_t most_rows) {
    const Block *scenario = find_shown(document, "scenario");
    EACH (const Block, block, document->blocks) {
        if (!str_is(S("comparison"), block->name) || block->is_folded)
            continue;
        const Block *causes = find_shown(block->section, "causes");
        if (!causes)
            continue;
        Str title = block->title;
        if (scenario)
            title = format(screen->arena, "%.*s in " NAME, ARG(title), ARG(scenario->value.text));
        add_gap(screen);
        screen_paragraph(screen, "", text_cell(title), WEIGHT_BOLD);
        add_content(screen, causes, most_rows);
    }
}

static void add_details(Screen *screen, const Document *document, size_t most_rows) {
    size_t comparisons = 0;
    EACH (const Block, block, document->blocks)
        comparisons += str_is(S("comparison"), block->name);
    if (find_shown(document, "scenario_tally")) {
        add_rows(screen, document, "scenarios", most_rows);
        add_sentence(screen, document, "scenario_tally");
        const Block *gates = find_shown(document, "more_gates");
        if (gates && gates->table->cells.items[0].tone != TONE_GOOD)
            add_rows(screen, document, "more_gates", (most_rows + 1) / 2);
        add_titled_causes(screen, document, most_rows);
        return;
    }
    add_rows(screen, document, "gates", most_rows);
    if (comparisons == 1) {
        const Document *comparison = document_find(document, S("comparison"))->section;
        add_rows(screen, comparison, "causes", most_rows);
        add_rows(screen, comparison, "figure_changes", most_rows);
        add_rows(screen, comparison, "function_changes", min_size(most_rows, MOST_FUNCTIONS));
        return;
    }
    add_rows(screen, document, "arms", most_rows);
    if (comparisons)
        add_titled_causes(screen, document, most_rows);
    else
        add_split(screen, document, most_rows);
}

static size_t count_lines(Str text) {
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.data[i] == '\n';
    return count;
}

Str terminal_summary(Arena *arena, Terminal terminal, const Document *document) {
    Arena scratch = {0};
    Screen screen = screen_open(arena, &scratch, terminal, document);
    add_sentence(&screen, document, "headline");
    add_sentence(&screen, document, "cause");
    add_sentence(&screen, document, "next");
    add_rows(&screen, document, "warnings", MOST_WARNINGS);
    size_t opening = screen.out.len;
    for (size_t most_rows = MOST_ROWS; most_rows > 0; most_rows--) {
        screen.out.len = opening;
        add_details(&screen, document, most_rows);
        add_gap(&screen);
        const Block *notes = find_shown(document, "note_count");
        Str ending = S("For the whole report: --format markdown, or --html FILE");
        if (notes)
            ending = format(&scratch,
                            "For %.*s and the whole report: --format markdown, or "
                            "--html FILE",
                            ARG(notes->value.text));
        screen_paragraph(&screen, "", text_cell(ending), WEIGHT_FAINT);
        if (count_lines(text_str(&screen.out)) <= SCREEN_LINES)
            break;
    }
    return screen_close(&screen);
}

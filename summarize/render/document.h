// A result ready to be written: typed tables, paragraphs and notes, and the same as JSON.
// Nothing in a document is escaped; each writer does that for its own format.
#pragma once

#include "base/error.h"
#include "summarize/judge/decide.h"
#include "summarize/render/json.h"

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_DOUBTFUL, TONE_BAD } Tone;

typedef enum {
    CELL_TEXT,   // marked text
    CELL_NAME,   // a name from input
    CELL_STACK,  // marked text that holds several, innermost first
    CELL_NUMBER, // NaN shows as missing
    CELL_BAR,    // `number` is a percentage
} CellKind;

// Makes a link of a name, wherever its cell shows that. Links lie beside the text and not in it, so
// that no text from input can become one.
typedef struct NameLink {
    Str name;
    Str url; // http or https, in which all but letters, digits and _/.-:?#&=%+;,@~ is encoded
    // Without a URL, the page leads to the block that has this subject. An empty name then stands
    // for every name in the cell.
    const void *subject;
    const struct NameLink *next;
} NameLink;

typedef struct {
    CellKind kind;
    Str text;
    double number, raw; // as it is shown, and as JSON has it
    int decimals;
    bool is_signed;
    const char *unit; // follows the number; may be NULL
    double unit_size; // what one of that is in `raw`; 0 stands for 1
    Tone tone;
    bool is_indented;      // in a list: belongs to the item above
    const NameLink *links; // may be NULL
} Cell;

typedef VEC(Cell) Cells;

typedef struct {
    Arena *arena;
    Strs headings;            // marked text
    Cells cells;              // row by row
    size_t omitted_rows;      // that follow these, and were not kept
    bool keeps_empty_columns; // where a column is an arm, whose lack of figures must show
    VEC(double) ranks;        // by cell, if the page lets rows be sorted; NaN sorts by the text
    Json *list, *object;      // of a listing, and of its latest row
} Table;

typedef enum {
    BLOCK_VALUE,    // shown only where a template asks for it
    BLOCK_HEADLINE, // the first line
    BLOCK_PARAGRAPH,
    BLOCK_TABLE,
    BLOCK_LIST,
    BLOCK_SECTION, // a document within the document, such as one arm's part
    BLOCK_CHART,   // see chart.h
} BlockKind;

typedef struct Chart Chart;
typedef struct Document Document;

typedef struct {
    BlockKind kind;
    const char *name; // for templates; several blocks may share one
    Str title;        // marked text; may be empty
    bool is_extract;  // repeats a part of another block, so only templates show it
    bool is_folded;   // a section that the page shows closed, as its title and value
    // What a section or a flame graph is about, such as a Comparison. Links only compare it.
    const void *subject;
    Cell value;
    Table *table;
    Cells items;
    Document *section;
    Chart *chart;
} Block;

// One gate on one arm, for the writers that list them.
typedef struct {
    Str gate, arm, detail; // the detail is marked text
    Verdict verdict;
    bool blocks;     // it makes the exit status other than 0
    Str cause, file; // for a failure: marked text, and its path in the repository; may be empty
    uint32_t line;   // 0 if not known
} Check;

typedef VEC(Check) Checks;

enum { DEFAULT_LONGEST_NAME = 150 };

// A command is to be copied, so no writer shortens it as it would another name.
static inline bool is_command(Str name) {
    enum { LONGEST_COMMAND = 4096 };
    return str_starts(name, "profsum ") && name.len <= LONGEST_COMMAND;
}

struct Document {
    Arena *arena;
    VEC(Block) blocks;
    Checks checks;
    Json *json; // NULL unless asked for
    bool wants_charts;
    bool is_report;      // on runs or commits, and so meant for other people than its maker
    size_t longest_name; // in characters, for tables; 0 for no limit
};

Document *document_new(Arena *arena, bool wants_json);

Block *document_add(Document *document, BlockKind kind, const char *name, Cell value);
// Formats marked text.
void document_paragraph(Document *document, const char *name, const char *format, ...)
    PRINTF_LIKE(3);
// `headings` ends with NULL; more can be added with table_heading until the first cell.
Table *document_table(Document *document, const char *name, Str title, const char *const *headings);
// The same, but its rows are also the objects of a JSON list of that name.
Table *document_listing(Document *document, const char *name, Str title,
                        const char *const *headings);
// Adds the rows of a table from `first` up to `end`, or to its last, for templates alone.
void document_extract(Document *document, const char *name, const Table *table, size_t first,
                      size_t end);
// The same for the rows that `is_chosen` marks.
void document_extract_chosen(Document *document, const char *name, const Table *table,
                             const bool *is_chosen);
Document *document_section(Document *document, const char *name, Str title);

// The first block of that name, or NULL.
const Block *document_find(const Document *document, Str name);
// Whether a block has no text to show. A chart has none, so writers of text pass over it.
bool block_is_empty(const Block *block);
// Whether it has text that is shown without a template asking for it.
bool block_shows_text(const Block *block);

void table_heading(Table *table, Str heading);
void table_add(Table *table, Cell cell);
// Also gives the cell's text or number to its row's object in a listing.
void table_put(Table *table, const char *key, Cell cell);
size_t table_rows(const Table *table);
// False for a column in which every cell is missing or empty; writers leave those out.
bool table_column_is_used(const Table *table, size_t column);

#define HEADINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

Cell text_cell(Str marked);
Cell toned_cell(Str marked, Tone tone);
Cell name_cell(Str name);
Cell number_cell(double number, int decimals, const char *unit);
Cell change_cell(double number, int decimals, const char *unit);
Cell bar_cell(double percent);
// A raw number in the unit that `style` shows.
double shown_number(Cell style, double raw);
// At least `decimals`, and enough that the number does not read as zero unless it is.
int decimals_to_show(double number, int decimals);

// Removes the next piece of a cell's text: plain text, or one name.
Str take_cell_span(Cell *cell, bool *is_name);

// Puts a link to the block about `subject` ahead of `links`, which may be NULL.
const NameLink *link_to_subject(Arena *arena, Str name, const void *subject, const NameLink *links);
// The cell, with each of its names leading to the block about `subject`, unless that is NULL.
Cell linked_cell(Arena *arena, Cell cell, const void *subject);
// NULL if the name leads to no block.
const void *link_subject(const NameLink *links, Str name);
// Empty if the name leads to no URL.
Str link_url(const NameLink *links, Str name);

// A bar cell in block characters, of which 100% takes `width`.
Str bar_text(Arena *arena, Cell cell, size_t width);
// A number cell's text, such as "+1,204.5%", or "-" if it is missing.
Str number_text(Arena *arena, Cell cell);

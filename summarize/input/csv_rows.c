#include "summarize/input/csv_rows.h"

#include <csv.h>

// The separator and the header are judged on this many rows.
enum { SAMPLE_ROWS = 30 };

typedef struct {
    CsvRows *csv;
    GridRow row; // that is being read
    bool has_text, inside_row;
} Collector;

static void collect_cell(void *bytes, size_t len, void *context) {
    Collector *collector = context;
    Str cell = trim((Str){bytes, len});
    grid_add_cell(&collector->csv->cells, cell); // a file is far smaller than a grid may be
    collector->row.width++;
    collector->has_text |= cell.len > 0;
}

static void collect_row(int terminator, void *context) {
    (void)terminator;
    Collector *collector = context;
    CsvRows *csv = collector->csv;
    if (collector->has_text)
        PUSH(csv->cells.text.arena, &csv->rows, collector->row);
    else
        grid_drop_cells(&csv->cells, collector->row.first);
    collector->row.first = (uint32_t)csv->cells.ends.len;
    collector->row.width = 0;
    collector->has_text = collector->inside_row = false;
}

// libcsv would otherwise trim tabs even when they are the separator.
static int is_blank(unsigned char c) {
    return c == ' ';
}

// Returns the line of a quote that is never closed, or 0.
static size_t parse_rows(CsvRows *csv, Str text, size_t line, size_t most_rows) {
    Collector collector = {.csv = csv};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)csv->separator);
    csv_set_space_func(&parser, is_blank);
    for (; text.len && csv->rows.len < most_rows; line++) {
        if (!collector.inside_row)
            collector.row.line = line;
        collector.inside_row = true;
        const char *start = text.data;
        take_until(&text, '\n');
        size_t len = (size_t)(text.data - start);
        if (csv_parse(&parser, start, len, collect_cell, collect_row, &collector) != len)
            out_of_memory();
    }
    csv_free(&parser);
    return collector.inside_row ? collector.row.line : 0;
}

static size_t filled_cells(const CsvRows *csv, const GridRow *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->width; i++)
        count += grid_cell(&csv->cells, row, i).len > 0;
    return count;
}

// Title lines are narrower: the header is the first row that fills most of the columns.
static size_t find_header(const CsvRows *csv) {
    size_t rows = min_size(csv->rows.len, SAMPLE_ROWS), widest = 0;
    for (size_t i = 0; i < rows; i++)
        widest = max_size(widest, filled_cells(csv, &csv->rows.items[i]));
    for (size_t i = 0; i < rows; i++) {
        size_t filled = filled_cells(csv, &csv->rows.items[i]);
        if (filled * 2 > widest && (filled > 1 || widest == 1))
            return i;
    }
    return 0;
}

typedef struct {
    size_t width;    // of the header
    size_t rows;     // below it
    size_t agreeing; // of those, with the same width
} Shape;

static Shape sample_shape(Str text, char separator) {
    SCRATCH(scratch);
    CsvRows csv = {.separator = separator, .cells.text.arena = &scratch};
    parse_rows(&csv, text, 1, SAMPLE_ROWS);
    Shape shape = {0};
    for (size_t header = find_header(&csv), i = header; i < csv.rows.len; i++) {
        size_t width = csv.rows.items[i].width;
        shape.width = i == header ? width : shape.width;
        shape.rows += i > header;
        shape.agreeing += i > header && width == shape.width;
    }
    return shape;
}

static char choose_separator(Str text, Shape *best) {
    char chosen = ',';
    size_t best_score = 0;
    *best = (Shape){0};
    for (const char *separator = ",;\t"; *separator; separator++) {
        if (!str_has_char(text, *separator))
            continue;
        Shape shape = sample_shape(text, *separator);
        size_t score = shape.width > 1 ? (shape.agreeing + 1) * shape.width : 0;
        if (score > best_score) {
            best_score = score;
            *best = shape;
            chosen = *separator;
        }
    }
    return chosen;
}

bool csv_is_likely(Str head) {
    Shape shape;
    choose_separator(head, &shape);
    return shape.agreeing > 0 && shape.agreeing * 4 >= shape.rows * 3;
}

bool csv_read(Stream *stream, Arena *arena, size_t most_bytes, CsvRows *csv) {
    size_t first_line = stream->line + 1;
    Text lines = {.arena = arena};
    if (!stream_add_lines(stream, &lines, most_bytes))
        return false;
    Str text = text_str(&lines);
    if (str_starts(text, "sep=")) { // Excel's hint
        take_until(&text, '\n');
        first_line++;
    }
    Shape shape;
    *csv = (CsvRows){.separator = choose_separator(text, &shape),
                     .is_preview = lines.len > most_bytes,
                     .cells.text = lines};
    // The cells can overwrite the text: a cell and its zero byte are no longer than what libcsv has
    // consumed for it, which includes the separator.
    csv->cells.text.len = 0;
    size_t open_quote = parse_rows(csv, text, first_line, SIZE_MAX);
    if (open_quote && !csv->is_preview)
        return FAIL_AT(stream->error, stream->path, open_quote,
                       "a quote is never closed; is the file cut off?");
    if (csv->rows.len == 0)
        return FAIL_AT(stream->error, stream->path, 0, "the CSV has no header");
    size_t header = find_header(csv);
    csv->rows.len -= header;
    memmove(csv->rows.items, csv->rows.items + header, csv->rows.len * sizeof(GridRow));
    return true;
}

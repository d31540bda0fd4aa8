#include "summarize/model/sheet.h"

#include "base/number.h"

#include <math.h>

// Spreadsheets and people also turn "cpu_pct" into "CPU pct".
static bool same_heading(Str a, Str b) {
    for (size_t i = 0; i < a.len && a.len == b.len; i++) {
        Str x = {a.data + i, 1}, y = {b.data + i, 1};
        if (!str_equal_fold(x, y) && !(strchr(" _", *x.data) && strchr(" _", *y.data)))
            return false;
    }
    return a.len == b.len;
}

size_t sheet_column(const Sheet *sheet, Str name) {
    for (size_t i = 0; i < sheet->headings.len; i++)
        if (same_heading(sheet->headings.items[i], name))
            return i;
    return NOT_FOUND;
}

bool sheet_check_row(const Sheet *sheet, const GridRow *row, Error *error) {
    size_t wanted = sheet->headings.len, found = row->width;
    while (found > wanted && sheet_cell(sheet, row, found - 1).len == 0)
        found--;
    return found == wanted ||
           FAIL_AT(error, sheet->path, row->line, "the row has %zu cell%s and the header %zu; %s",
                   found, plural(found), wanted,
                   found < wanted ? "is the file cut off?"
                                  : "quote any cell that holds the separator or a decimal comma");
}

typedef struct {
    double with_point, with_comma; // NaN where the text is no number under that decimal mark
} Readings;

static Readings read_both_ways(Str cell) {
    Readings readings;
    if (take_suffix(&cell, "%"))
        cell = trim_end(cell);
    if (!parse_localized(cell, '.', &readings.with_point))
        readings.with_point = NAN;
    if (!parse_localized(cell, ',', &readings.with_comma))
        readings.with_comma = NAN;
    return readings;
}

// The decimal mark that the file's unambiguous numbers use; 0 if they use neither or both.
static char decimal_mark(const Sheet *sheet) {
    if (sheet->shows_point == sheet->shows_comma)
        return 0;
    return sheet->shows_point ? '.' : ',';
}

void sheet_find_decimal_mark(Sheet *sheet) {
    enum { ROWS_CONSULTED = 200 };
    for (size_t i = 0; i < min_size(sheet->rows.len, ROWS_CONSULTED); i++)
        for (size_t column = 0; column < sheet->rows.items[i].width; column++) {
            Str cell = sheet_cell(sheet, &sheet->rows.items[i], column);
            if (is_letter(str_first(cell)) || !(str_has_char(cell, '.') || str_has_char(cell, ',')))
                continue;
            Readings readings = read_both_ways(cell);
            sheet->shows_point |= !isnan(readings.with_point) && isnan(readings.with_comma);
            sheet->shows_comma |= isnan(readings.with_point) && !isnan(readings.with_comma);
        }
}

void sheet_take_header(Arena *arena, Sheet *sheet) {
    if (sheet->rows.len == 0)
        return;
    GridRow header = sheet->rows.items[0];
    memmove(sheet->rows.items, sheet->rows.items + 1, --sheet->rows.len * sizeof(GridRow));
    while (header.width > 1 && sheet_cell(sheet, &header, header.width - 1).len == 0)
        header.width--;
    for (size_t i = 0; i < header.width; i++)
        PUSH(arena, &sheet->headings, sheet_cell(sheet, &header, i));
    sheet->header_line = header.line;
    sheet_find_decimal_mark(sheet);
}

static bool says_missing(Str cell) {
    static const char *const words[] = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_equal_fold(cell, str(words[i])))
            return true;
    return false;
}

bool sheet_number(const Sheet *sheet, const GridRow *row, size_t column, double *value,
                  Error *error) {
    Str cell = sheet_cell(sheet, row, column), heading = sheet->headings.items[column];
    Readings readings = read_both_ways(cell);
    *value = isnan(readings.with_point) ? readings.with_comma : readings.with_point;
    if (isnan(*value))
        return says_missing(cell) ||
               FAIL_AT(error, sheet->path, row->line, NAME " in column " NAME " is not a number",
                       ARG(cell), ARG(heading));
    if (isnan(readings.with_comma) || *value == readings.with_comma)
        return true;
    char mark = decimal_mark(sheet);
    if (mark == ',')
        *value = readings.with_comma;
    bool is_plain = sheet->separator != ';' && !str_has(cell, ",");
    return mark || is_plain ||
           FAIL_AT(error, sheet->path, row->line,
                   NAME " in column " NAME " could be %g or %g; write it without digit groups, "
                        "or with other than three decimals",
                   ARG(cell), ARG(heading), readings.with_point, readings.with_comma);
}

bool sheet_has_steps(const Sheet *sheet) {
    return sheet->rows.len && is_digit(str_first(sheet_cell(sheet, sheet->rows.items, 0)));
}

// "Total" is a label wherever it stands. The other words also name things, such as an operation.
static bool is_summary_label(Str cell, bool leads_row) {
    static const char *const labels[] = {"totals", "subtotal", "sum", "average", "avg", "mean"};
    take_suffix(&cell, ":");
    if (!is_letter(str_first(cell)) && !is_letter(str_last(cell))) // most cells are numbers
        return false;
    for (size_t i = 0; leads_row && i < COUNT_OF(labels); i++)
        if (str_equal_fold(cell, str(labels[i])))
            return true;
    return str_equal_fold(take_word(&cell), S("total")) ||
           str_equal_fold(take_last_word(&cell), S("total"));
}

// A word that the next or the previous row repeats is a name, such as an arm's, and no label.
static bool has_summary_label(const Sheet *sheet, const GridRow *row) {
    bool leads_row = true;
    for (size_t i = 0; i < row->width; i++) {
        Str cell = sheet_cell(sheet, row, i);
        if (is_summary_label(cell, leads_row) &&
            !(row > sheet->rows.items && str_equal(cell, sheet_cell(sheet, row - 1, i))) &&
            !(row < LAST(sheet->rows) && str_equal(cell, sheet_cell(sheet, row + 1, i))))
            return true;
        leads_row &= cell.len == 0;
    }
    return false;
}

static bool last_cell_is_sum(const Sheet *sheet, size_t column) {
    const double rounding = 0.001;
    Readings sum = {0}, last = read_both_ways(sheet_cell(sheet, LAST(sheet->rows), column));
    for (size_t i = 0; i + 1 < sheet->rows.len; i++) {
        Readings part = read_both_ways(sheet_cell(sheet, &sheet->rows.items[i], column));
        sum.with_point += part.with_point;
        sum.with_comma += part.with_comma;
    }
    return fabs(last.with_point - sum.with_point) < sum.with_point * rounding ||
           fabs(last.with_comma - sum.with_comma) < sum.with_comma * rounding;
}

// A row is unlike the steps above it if it has no number or time in front, or lacks their name.
static bool is_unlike_steps(const Sheet *sheet, const GridRow *row) {
    if (sheet_has_steps(sheet) && !is_digit(str_first(sheet_cell(sheet, row, 0))))
        return true;
    const GridRow *first = sheet->rows.items;
    for (size_t i = 0; i < first->width; i++)
        if (is_letter(str_first(sheet_cell(sheet, first, i))) && sheet_cell(sheet, row, i).len == 0)
            return true;
    return false;
}

// Without a known label, a total is a last row that is no step, and in which columns add up.
bool sheet_row_is_summary(const Sheet *sheet, const GridRow *row) {
    if (sheet->rows.len < 2)
        return false;
    if (has_summary_label(sheet, row))
        return true;
    if (row != LAST(sheet->rows) || !is_unlike_steps(sheet, row))
        return false;
    size_t sums = 0;
    for (size_t column = 0; column < min_size(row->width, sheet->headings.len); column++)
        sums += last_cell_is_sum(sheet, column);
    return sums >= 2;
}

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
    for (size_t i = 0; i < sheet->header.cells.len; i++)
        if (same_heading(sheet->header.cells.items[i], name))
            return i;
    return NOT_FOUND;
}

bool sheet_check_row(const Sheet *sheet, const SheetRow *row, Error *error) {
    size_t wanted = sheet->header.cells.len, found = row->cells.len;
    while (found > wanted && row->cells.items[found - 1].len == 0)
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
    enum { ROWS_CONSULTED = 200 };
    bool point = false, comma = false;
    for (size_t i = 0; i < min_size(sheet->rows.len, ROWS_CONSULTED); i++)
        EACH (const Str, cell, sheet->rows.items[i].cells) {
            Readings readings = read_both_ways(*cell);
            point |= !isnan(readings.with_point) && isnan(readings.with_comma);
            comma |= isnan(readings.with_point) && !isnan(readings.with_comma);
        }
    return (char)(point == comma ? 0 : point ? '.' : ',');
}

static bool says_missing(Str cell) {
    static const char *const words[] = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_equal_fold(cell, str(words[i])))
            return true;
    return false;
}

bool sheet_number(const Sheet *sheet, const SheetRow *row, size_t column, double *value,
                  Error *error) {
    Str cell = row->cells.items[column], heading = sheet->header.cells.items[column];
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

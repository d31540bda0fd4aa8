#include "summarize/capture/rows.h"

#include "summarize/input/source.h"

#include <math.h>

static bool has_telling_columns(const SourceRule *source, const Sheet *sheet) {
    EACH (const Str, column, source->telling_columns)
        if (sheet_column(sheet, *column) == NOT_FOUND)
            return false;
    return source->telling_columns.len > 0;
}

bool source_names(const SourceRule *source, Str path) {
    return glob_matches(source->glob, path) ||
           glob_matches(source->glob, without_compression_suffix(path));
}

bool source_claims(const SourceRule *source, const Input *input) {
    return input->sheet &&
           (source_names(source, input->path) || has_telling_columns(source, input->sheet));
}

bool need_column(const Sheet *sheet, Str name, size_t *column, Error *error) {
    *column = sheet_column(sheet, name);
    for (size_t other = 0; other < sheet->headings.len; other++)
        if (other != *column && str_equal_fold(sheet->headings.items[other], name))
            return FAIL_AT(error, sheet->path, sheet->header_line, "two columns are named " NAME,
                           ARG(name));
    return *column != NOT_FOUND ||
           FAIL_AT(error, sheet->path, sheet->header_line, "the header has no column " NAME "%.*s",
                   ARG(name), ARG(did_you_mean(&error->arena, name, sheet->headings)));
}

bool read_cell(const Sheet *sheet, const GridRow *row, Str name, double *value, Error *error) {
    size_t column;
    return need_column(sheet, name, &column, error) && sheet_check_row(sheet, row, error) &&
           sheet_number(sheet, row, column, value, error);
}

bool is_repeated_header(const Sheet *sheet, const GridRow *row) {
    return row->width && sheet->headings.len &&
           str_equal(sheet_cell(sheet, row, 0), sheet->headings.items[0]);
}

static Input without_rows(Arena *arena, const Input *input) {
    Input copy = *input;
    copy.sheet = NEW(arena, Sheet);
    *copy.sheet = (Sheet){.path = input->sheet->path,
                          .separator = input->sheet->separator,
                          .headings = input->sheet->headings,
                          .header_line = input->sheet->header_line,
                          .cells = input->sheet->cells};
    // A few rows may lack the clue to the decimal mark that the file has.
    if (input->sheet->shows_point != input->sheet->shows_comma) {
        copy.sheet->shows_point = input->sheet->shows_point;
        copy.sheet->shows_comma = input->sheet->shows_comma;
    }
    return copy;
}

static void copy_row(Arena *arena, Sheet *to, const Sheet *from, const GridRow *row) {
    PUSH(arena, &to->rows, *row);
    to->unterminated = from->unterminated && row == LAST(from->rows);
}

static bool is_data_row(const Sheet *sheet, const GridRow *row, bool has_steps) {
    return !is_repeated_header(sheet, row) && !(has_steps && sheet_row_is_summary(sheet, row));
}

// A blank cell meets no test of a number.
static bool test_row(const Sheet *sheet, const GridRow *row, const RowTest *test, bool *holds,
                     Error *error) {
    size_t column;
    double value;
    if (!need_column(sheet, test->column, &column, error) || !sheet_check_row(sheet, row, error))
        return false;
    if (isnan(test->number)) {
        *holds = str_equal_fold(sheet_cell(sheet, row, column), test->text) != test->is_negated;
        return true;
    }
    if (!sheet_number(sheet, row, column, &value, error))
        return false;
    const bool outcomes[] = {[AT_MOST] = value <= test->number,
                             [BELOW] = (value < test->number),
                             [AT_LEAST] = value >= test->number,
                             [ABOVE] = (value > test->number),
                             [EQUAL] = value == test->number};
    *holds = !isnan(value) && outcomes[test->relation] != test->is_negated;
    return true;
}

const Input *select_rows(Arena *arena, const SourceRule *source, const Input *input, Error *error) {
    if (!source->row_tests.len)
        return input;
    const Sheet *sheet = input->sheet;
    Input *selected = NEW(arena, Input);
    *selected = without_rows(arena, input);
    bool has_steps = sheet_has_steps(sheet);
    EACH (const GridRow, row, sheet->rows) {
        bool holds = is_data_row(sheet, row, has_steps);
        EACH (const RowTest, test, source->row_tests)
            if (holds && !test_row(sheet, row, test, &holds, error))
                return NULL;
        if (holds)
            copy_row(arena, selected->sheet, sheet, row);
    }
    sheet_find_decimal_mark(selected->sheet);
    if (selected->sheet->rows.len)
        return selected;
    error_set(error, sheet->path, 0,
              "no row meets the " CODE("row where") " of the source at %.*s:%zu",
              ARG(source->origin.file), source->origin.line);
    return NULL;
}

// Gives "" where the source names no such column.
static bool read_label(const Sheet *sheet, const GridRow *row, Str name, Str *label, Error *error) {
    size_t column;
    *label = S("");
    if (!name.len)
        return true;
    if (!need_column(sheet, name, &column, error) || !sheet_check_row(sheet, row, error))
        return false;
    *label = sheet_cell(sheet, row, column);
    return label->len || FAIL_AT(error, sheet->path, row->line,
                                 NAME " is blank, so the row is of no run", ARG(name));
}

static Str identity_of(Arena *arena, RunKey key) {
    return format(arena, "%zu %zu %.*s%.*s%.*s", key.scenario.len, key.arm.len, ARG(key.scenario),
                  ARG(key.arm), ARG(key.round));
}

// Rows that are all of one arm are the directory's, whatever they call it.
static void keep_arm(Arena *arena, SheetParts *parts, Str arm) {
    bool has_several = false;
    EACH (const SheetPart, part, *parts)
        has_several |= !str_equal(part->key.arm, parts->items[0].key.arm);
    SheetParts kept = {0};
    EACH (SheetPart, part, *parts) {
        if (has_several && !str_equal_fold(part->key.arm, arm))
            continue;
        part->key.arm = S("");
        part->identity = identity_of(arena, part->key);
        PUSH(arena, &kept, *part);
    }
    *parts = kept;
}

bool divide_rows(Arena *arena, const SourceRule *source, const Input *input, Str own_arm,
                 SheetParts *parts, Error *error) {
    input = select_rows(arena, source, input, error);
    if (!input)
        return false;
    const Sheet *sheet = input->sheet;
    bool has_steps = !source->row_tests.len && sheet_has_steps(sheet);
    Interner identities = {0};
    *parts = (SheetParts){0};
    EACH (const GridRow, row, sheet->rows) {
        RunKey key;
        if (!is_data_row(sheet, row, has_steps))
            continue;
        if (!read_label(sheet, row, source->scenario_column, &key.scenario, error) ||
            !read_label(sheet, row, source->arm_column, &key.arm, error) ||
            !read_label(sheet, row, source->run_column, &key.round, error))
            return false;
        Str identity = identity_of(arena, key);
        uint32_t id = intern(arena, &identities, identity);
        EXTEND(arena, parts, (size_t)id + 1,
               (SheetPart){.key = key, .identity = identity, .input = without_rows(arena, input)});
        copy_row(arena, parts->items[id].input.sheet, sheet, row);
    }
    EACH (const SheetPart, part, *parts)
        sheet_find_decimal_mark(part->input.sheet);
    if (!parts->len)
        return FAIL_AT(error, sheet->path, 0, "the CSV has no rows below its header");
    if (own_arm.len)
        keep_arm(arena, parts, own_arm);
    return parts->len || FAIL_AT(error, sheet->path, 0,
                                 "the rows are of several arms, but none is of " NAME
                                 "; name the directory as its rows are named",
                                 ARG(own_arm));
}

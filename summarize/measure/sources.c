#include "summarize/measure/sources.h"

bool find_sheets(Arena *arena, const SourceRule *source, const Run *run, Sheets *sheets,
                 Error *error) {
    *sheets = (Sheets){0};
    EACH (const Input, input, run->inputs) {
        if (input->kind->role == ROLE_STRANGER && source_names(source, input->path))
            return FAIL_AT(error, run_path_of(arena, run, input), 0,
                           "%.*s (named by the source at %.*s:%zu)", ARG(input->problem),
                           ARG(source->origin.file), source->origin.line);
        if (!source_claims(source, input))
            continue;
        if (input->sheet->rows.len == 0)
            return FAIL_AT(error, input->sheet->path, 0, "the CSV has no rows below its header");
        const Input *selected = select_rows(arena, source, input, error);
        if (!selected)
            return false;
        PUSH(arena, sheets, selected);
    }
    return true;
}

void check_ending(RunSummary *summary, const Input *input, const GridRow *row, size_t column) {
    const Sheet *sheet = input->sheet;
    if (sheet->unterminated && row == LAST(sheet->rows) && column + 1 == row->width)
        RUN_DOUBT(summary, DOUBT_DAMAGE, input->path,
                  "line %zu has no line end, so its last cell may be cut short", row->line)
            ->advice = S("if it is whole, add one");
}

typedef struct {
    const Input *input;
    const GridRow *row;
} Picked;

typedef VEC(Picked) RowChoices;

// Where rows are parts and no steps, as in a table by endpoint, `row last` may well mean the total.
static RowChoices list_candidates(RunSummary *summary, const SourceRule *source, Sheets sheets) {
    RowChoices candidates = {0};
    bool seeks_extreme = source->pick == PICK_MAX || source->pick == PICK_MIN;
    for (size_t i = 0; i < sheets.len; i++) {
        const Input *input = sheets.items[i];
        const Sheet *sheet = input->sheet;
        size_t summaries = 0;
        EACH (const GridRow, row, sheet->rows) {
            if (is_repeated_header(sheet, row))
                continue;
            if (!(seeks_extreme || sheet_has_steps(sheet)) || !sheet_row_is_summary(sheet, row))
                PUSH(&summary->arena, &candidates, (Picked){input, row});
            else if (summaries++ == 0)
                RUN_DOUBT(summary, DOUBT_READING, input->path,
                          "line %zu sums up other rows, and such rows are passed over", row->line);
        }
    }
    return candidates;
}

// Empty if the row names none.
static Str arm_of(const SourceRule *source, const Picked *candidate) {
    size_t column = sheet_column(candidate->input->sheet, source->arm_column);
    return sheet_cell(candidate->input->sheet, candidate->row, column);
}

// Rows that are all of one arm are the run's, whatever they call it.
static void keep_own_arm(RunSummary *summary, const SourceRule *source, Str arm,
                         RowChoices *candidates) {
    Str first = {0}, second = {0}, file = {0};
    for (size_t i = 0; i < candidates->len && !second.len; i++) {
        Str name = arm_of(source, &candidates->items[i]);
        if (!first.len)
            first = name;
        else if (!str_equal_fold(name, first))
            second = name;
        file = candidates->items[i].input->path;
    }
    if (!second.len)
        return;
    size_t kept = 0;
    EACH (const Picked, candidate, *candidates)
        if (str_equal_fold(arm_of(source, candidate), arm))
            candidates->items[kept++] = *candidate;
    candidates->len = kept;
    if (kept == 0)
        RUN_DOUBT(summary, DOUBT_ASSUMPTION, file,
                  "the rows are of several arms, such as " NAME " and " NAME
                  ", but none is of " NAME ", so none is used",
                  ARG(first), ARG(second), ARG(arm))
            ->advice = S("name the directory as its rows are named");
}

static bool pick_row(RunSummary *summary, const SourceRule *source, Str arm, Sheets sheets,
                     Picked *picked, Error *error) {
    RowChoices candidates = list_candidates(summary, source, sheets);
    if (source->arm_column.len)
        keep_own_arm(summary, source, arm, &candidates);
    double best = NAN;
    EACH (const Picked, candidate, candidates) {
        const Sheet *sheet = candidate->input->sheet;
        double value = 0;
        if (source->pick_column.len &&
            !read_cell(sheet, candidate->row, source->pick_column, &value, error))
            return false;
        if (source->pick == PICK_ONLY && picked->row)
            return FAIL_AT(error, sheet->path, candidate->row->line,
                           "there are several rows; add `row max \"COLUMN\"` or `row last` to "
                           "the source at %.*s:%zu",
                           ARG(source->origin.file), source->origin.line);
        value = source->pick == PICK_MIN ? -value : value;
        if (!isnan(value) && (!(value <= best) || source->pick == PICK_LAST)) {
            *picked = *candidate;
            best = value;
        }
    }
    arena_release(&summary->arena, candidates.items, candidates.cap, sizeof(Picked));
    return true;
}

static bool take_value(RunSummary *summary, const Take *take, Picked picked, double *value,
                       Error *error) {
    const Sheet *sheet = picked.input->sheet;
    *value = 0;
    EACH (const Str, column, take->columns) {
        double part = NAN;
        bool is_absent = sheet_column(sheet, *column) == NOT_FOUND;
        if (is_absent && !take->is_optional)
            RUN_DOUBT(summary, DOUBT_ASSUMPTION, picked.input->path,
                      "there is no column " NAME ", so %.*s is missing%.*s", ARG(*column),
                      ARG(take->value),
                      ARG(did_you_mean(&summary->arena, *column, sheet->headings)));
        if (!is_absent && !read_cell(sheet, picked.row, *column, &part, error))
            return false;
        check_ending(summary, picked.input, picked.row, sheet_column(sheet, *column));
        *value += part * take->scale;
    }
    return !(*value < 0 || isinf(*value)) || FAIL_AT(error, sheet->path, picked.row->line,
                                                     "%.*s cannot be %g", ARG(take->value), *value);
}

bool take_values(const Rules *rules, const Run *run, RunSummary *summary, Values *values,
                 Str *files, Error *error) {
    EACH (const SourceRule, source, rules->sources) {
        Sheets sheets;
        Picked picked = {0};
        if (!find_sheets(&summary->arena, source, run, &sheets, error) ||
            (source->takes.len && !pick_row(summary, source, run->key.arm, sheets, &picked, error)))
            return false;
        summary->has_data |= sheets.len > 0;
        for (size_t i = 0; i < sheets.len; i++)
            PUSH(&summary->arena, &summary->paths_read,
                 run_path_of(&summary->arena, run, sheets.items[i]));
        for (size_t i = 0; picked.row && i < source->takes.len; i++) {
            ValueId id = value_named(source->takes.items[i].value);
            if (!isnan(values->of[id]))
                continue;
            if (!take_value(summary, &source->takes.items[i], picked, &values->of[id], error))
                return false;
            files[id] = picked.input->path;
        }
    }
    return true;
}

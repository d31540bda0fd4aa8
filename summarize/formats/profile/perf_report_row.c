#include "summarize/formats/profile/perf_report_row.h"

#include "base/number.h"

#include <math.h>

static const struct {
    const char *title;
    ColumnKind kind;
} TITLES[] = {
    {"Overhead", COLUMN_SELF},
    {"Self", COLUMN_SELF},
    {"Children", COLUMN_CHILDREN},
    {"Samples", COLUMN_SAMPLES},
    {"Period", COLUMN_PERIOD},
    {"sys", COLUMN_OTHER_FIGURES},
    {"usr", COLUMN_OTHER_FIGURES},
    {"guest sys", COLUMN_OTHER_FIGURES},
    {"guest usr", COLUMN_OTHER_FIGURES},
    {"Latency", COLUMN_OTHER_FIGURES},
    {"Command", COLUMN_THREAD},
    {"Pid:Command", COLUMN_PID_AND_THREAD},
    {"Tid:Command", COLUMN_PID_AND_THREAD},
    {"Shared Object", COLUMN_MODULE},
    {"Symbol", COLUMN_SYMBOL},
};

static ColumnKind column_titled(Str title) {
    title = trim(title);
    for (size_t i = 0; i < COUNT_OF(TITLES); i++) {
        Str known = str(TITLES[i].title); // a narrow column (-w) cuts its title
        if (str_equal(title, known) ||
            (title.len > 3 && str_equal(title, str_head(known, title.len))))
            return TITLES[i].kind;
    }
    return COLUMN_OTHER;
}

static bool holds_figures(ColumnKind kind) {
    return kind >= COLUMN_SELF && kind <= COLUMN_OTHER_FIGURES;
}

bool is_report_heading(Str comment) {
    comment = trim(comment);
    if (str_first(comment) == '.') // the long line below a heading
        return false;
    for (size_t i = 0; i < COUNT_OF(TITLES); i++) {
        Str rest = comment;
        if (take_prefix(&rest, TITLES[i].title) && !is_letter(str_first(rest)) &&
            !str_starts(rest, ": "))
            return str_has(comment, "Overhead") || str_has(comment, "Self") ||
                   str_has(comment, "Period") || str_has(comment, "Samples") ||
                   str_has(comment, "Children");
    }
    return str_has(comment, "  Overhead  ") || str_has(comment, "  Self  ");
}

// The separator is what follows the first title, up to the next.
static Str find_separator(Str heading) {
    heading = trim(heading);
    size_t start = 0, end;
    while (start < heading.len && (is_letter(heading.data[start]) || heading.data[start] == ' '))
        start++;
    for (end = start;
         end < heading.len && !is_letter(heading.data[end]) && heading.data[end] != ' ';)
        end++;
    Str separator = str_from(str_head(heading, end), start);
    return separator.len && !str_has(heading, "Pid:") ? separator
           : str_is(separator, ":") || !separator.len ? S("  ")
                                                      : separator;
}

static Str take_field(Str *line, Str separator) {
    if (str_is(separator, "  "))
        *line = trim_start(*line);
    size_t end = str_find(*line, separator);
    Str field = str_head(*line, end);
    *line = str_from(*line, field.len + separator.len);
    return field;
}

ReportLayout report_layout(Arena *arena, Str heading, Str dots, size_t events) {
    ReportLayout layout = {.events = events};
    if (!dots.len) {
        layout.separator = str_copy(arena, find_separator(heading));
        while (trim(heading).len)
            PUSH(arena, &layout.columns,
                 (ReportColumn){column_titled(take_field(&heading, layout.separator)), 0});
        return layout;
    }
    for (Str rest = dots, run; (run = take_word(&rest)).len;) {
        Str title = str_head(str_from(heading, (size_t)(run.data - dots.data)), run.len);
        PUSH(arena, &layout.columns, (ReportColumn){column_titled(title), run.len});
    }
    return layout;
}

bool report_layout_has(const ReportLayout *layout, ColumnKind kind) {
    EACH (const ReportColumn, column, layout->columns)
        if (column->kind == kind)
            return true;
    return false;
}

static bool is_mark_letter(char c) {
    return c == '.' || c == 'k' || c == 'g' || c == 'u' || c == 'H';
}

// Where a symbol's mark, such as "[.] " or "[k] ", begins.
static size_t find_mark(Str text) {
    for (size_t i = 0; i + 3 < text.len; i++)
        if (text.data[i] == '[' && text.data[i + 2] == ']' && text.data[i + 3] == ' ' &&
            is_mark_letter(text.data[i + 1]) && (i == 0 || text.data[i - 1] == ' '))
            return i;
    return NOT_FOUND;
}

// With -v, an address and the symbol's origin precede the mark.
static bool set_symbol(ReportRow *row, Str field) {
    size_t mark = find_mark(field);
    if (mark == NOT_FOUND)
        return false;
    row->is_kernel = field.data[mark + 1] == 'k' || field.data[mark + 1] == 'g';
    row->symbol = trim(str_from(field, mark + 4));
    return true;
}

static bool take_figures(Str *text, ColumnKind kind, size_t events, ReportRow *row) {
    double unused[MOST_GROUP_EVENTS];
    double *figures = kind == COLUMN_SELF       ? row->self_pct
                      : kind == COLUMN_CHILDREN ? row->children_pct
                      : kind == COLUMN_SAMPLES  ? row->samples
                      : kind == COLUMN_PERIOD   ? row->period
                                                : unused;
    bool is_count = kind == COLUMN_SAMPLES || kind == COLUMN_PERIOD;
    for (size_t i = 0; i < events; i++) {
        Str word = take_word(text);
        bool has_percent = take_suffix(&word, "%");
        if (str_is(word, "N/A"))
            figures[i] = 0;
        else if (has_percent == is_count || !parse_decimal(word, &figures[i]) || figures[i] < 0)
            return false;
    }
    return true;
}

static bool set_text(ReportRow *row, ColumnKind kind, Str field) {
    field = trim(field);
    if (kind == COLUMN_THREAD)
        row->thread = field;
    else if (kind == COLUMN_PID_AND_THREAD && !row->thread.len)
        return cut(field, ":", NULL, &row->thread);
    else if (kind == COLUMN_MODULE)
        row->module = field;
    return kind != COLUMN_SYMBOL || set_symbol(row, field);
}

// A name may hold any number of spaces, so its width delimits it; one that is too long for its
// column runs on to the next gap.
static Str take_padded(Str *line, size_t width) {
    *line = str_from(*line, str_starts(*line, "  ") ? 2 : 0);
    Str beyond = str_from(*line, width);
    size_t gap = str_starts(beyond, "  ") ? 0 : str_find(beyond, S("  "));
    Str field = str_head(*line, gap == NOT_FOUND ? line->len : width + gap);
    *line = str_from(*line, field.len);
    return field;
}

static void clear_row(ReportRow *row, size_t events) {
    row->thread = row->module = row->symbol = S("");
    row->is_kernel = false;
    for (size_t i = 0; i < events; i++)
        row->self_pct[i] = row->children_pct[i] = row->samples[i] = row->period[i] = NAN;
}

bool report_row(const ReportLayout *layout, Str line, ReportRow *row) {
    clear_row(row, layout->events);
    bool is_padded = layout->separator.len == 0;
    if (is_padded && !str_starts(line, "  "))
        return false;
    EACH (const ReportColumn, column, layout->columns) {
        bool is_last = column == LAST(layout->columns), ok;
        if (holds_figures(column->kind)) {
            Str field = is_padded ? line : take_field(&line, layout->separator);
            ok = take_figures(is_padded ? &line : &field, column->kind, layout->events, row);
        } else {
            Str field = is_last     ? line
                        : is_padded ? take_padded(&line, column->width)
                                    : take_field(&line, layout->separator);
            ok = set_text(row, column->kind, field);
        }
        if (!ok)
            return false;
    }
    return true;
}

size_t bare_row_percentages(Str line) {
    ReportRow row;
    size_t count = 0;
    for (Str rest = line; str_first(line) == ' ' && take_figures(&rest, COLUMN_SELF, 1, &row);)
        count++;
    return count && find_mark(line) != NOT_FOUND ? count : 0;
}

bool bare_report_row(Str line, size_t percentages, ReportRow *row) {
    clear_row(row, MOST_GROUP_EVENTS);
    if (!bare_row_percentages(line) ||
        (percentages == 2 && !take_figures(&line, COLUMN_CHILDREN, 1, row)) ||
        !take_figures(&line, COLUMN_SELF, 1, row) || !set_symbol(row, line))
        return false;
    Str names = trim(str_head(line, find_mark(line)));
    if (!cut_last(names, "  ", &row->thread, &row->module))
        row->module = names;
    row->thread = trim(row->thread);
    return true;
}

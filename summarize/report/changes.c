// One comparison's tables: figures, buckets and functions.
#include "summarize/report/causes.h"
#include "summarize/report/phrases.h"
#include "summarize/report/summary_parts.h"

enum { FUNCTIONS_KEPT = 50 };

// The ratio of two means may be this far, in logs, from the change beside them without a remark.
static const double UNEVEN = 0.03;

static Table *change_table(Document *document, const Comparison *comparison, const char *name,
                           Str title, const char *what) {
    Table *table = document_table(document, name, title, HEADINGS(what));
    table_heading(table, format(document->arena, NAME, ARG(comparison->reference->name)));
    table_heading(table, format(document->arena, NAME, ARG(comparison->arm->name)));
    table_heading(table, S("Change"));
    table_heading(table, interval_title(document->arena, comparison->confidence));
    table_heading(table, S("Beyond noise"));
    return table;
}

static void add_relative(Table *table, Interval interval, bool is_changed) {
    Cell change = percent_change_cell(interval.value);
    table_add(table, change);
    table_add(table, text_cell(interval_phrase(table->arena, interval, change)));
    table_add(table, text_cell(is_changed ? S("yes") : S("")));
}

static bool earns_row(const QuantityChange *row) {
    return !is_trivial(row->quantity, fmax(fabs(row->from), fabs(row->to))) &&
           (row->is_changed || !is_event_counter(row->quantity));
}

// A change is worked out on logs, so a run far from the others sways it less than it does the mean.
static bool is_uneven(const QuantityChange *row) {
    return row->relative.is_in_logs &&
           fabs(log(row->to / row->from) - row->relative.estimate.value) > UNEVEN;
}

static void add_figures(Document *section, const Comparison *comparison) {
    Table *table = change_table(section, comparison, "figure_changes", S(""), "Figure");
    table_heading(table, S("Remark"));
    const Correction *correction = &comparison->correction;
    EACH (const QuantityChange, row, comparison->quantities) {
        if (row != comparison->cost && !earns_row(row))
            continue;
        double scale = change_scale(row);
        table_add(table, text_cell(quantity_title(table->arena, row->quantity,
                                                  comparison->arm->is_program)));
        table_add(table, figure_under_title(row->quantity, row->from, scale));
        table_add(table, figure_under_title(row->quantity, row->to, scale));
        add_relative(table, row->relative.interval, row->is_changed);
        table_add(table, text_cell(is_uneven(row) ? S("uneven runs; the change is of typical ones")
                                                  : S("")));
        if (row != comparison->cost || !shows_correction(comparison) ||
            correction->yardstick != YARDSTICK_SOUND)
            continue;
        table_add(table, text_cell(S("CPU, " AGAINST_UNCHANGED)));
        table_add(table, text_cell(S("")));
        table_add(table, text_cell(S("")));
        add_relative(table, correction->change.interval,
                     correction->moved.len && correction->change.p < 1 - comparison->confidence);
        table_add(table, text_cell(S("")));
    }
}

static bool shows_as_zero(const Comparison *comparison, double amount) {
    Cell style = part_cell(comparison->rows_of, 0, whole_scale(comparison));
    return fabs(shown_number(style, amount)) < 0.5 * pow(10, -style.decimals);
}

// Where the correction is withheld, the search has no firm ground, and its marks mean nothing.
static bool stands_out(const Comparison *comparison, const RowChange *row) {
    return row->has_moved && comparison->correction.yardstick == YARDSTICK_SOUND;
}

static Str beyond_noise(const Comparison *comparison, const RowChange *row) {
    if (row->is_changed)
        return S("yes");
    return stands_out(comparison, row) ? S("yes, against other functions") : S("");
}

static void add_row(Table *table, const Comparison *comparison, const RowChange *row, Cell name) {
    const Quantity *cost_of = comparison->rows_of;
    double whole = whole_scale(comparison);
    Cell bounds = as_change(part_cell(cost_of, 0, whole));
    bounds.unit = NULL;
    table_add(table, name);
    table_add(table, part_cell(cost_of, row->from, whole));
    table_add(table, part_cell(cost_of, row->to, whole));
    table_add(table, as_change(part_cell(cost_of, row->change, whole)));
    table_add(table,
              text_cell(interval_phrase(
                  table->arena, estimate_interval(row->estimate, comparison->confidence), bounds)));
    table_add(table, text_cell(beyond_noise(comparison, row)));
}

static void add_function(Table *table, const Comparison *comparison, const RowChange *row) {
    add_row(table, comparison, row, name_cell(function_label(table->arena, row->name)));
}

// A change can be real and yet too small a part of the largest one to earn one of five rows.
static bool is_notable(const Comparison *comparison, const RowChange *row) {
    return row->change != 0 &&
           fabs(row->change) * 50 >= fabs(comparison->functions.items[0].change);
}

// The functions that really changed; where one run cannot tell, the largest changes.
const Table *report_focus_changes(Document *document, const Comparison *comparison, size_t rows) {
    Table *table = change_table(document, comparison, "focus_changes", S(""), "Function");
    LAST(document->blocks)->is_extract = true;
    bool can_tell =
        min_size(comparison->arm->profiled.len, comparison->reference->profiled.len) > 1;
    EACH (const RowChange, row, comparison->functions)
        if (table_rows(table) < rows &&
            (stands_out(comparison, row) ||
             (is_notable(comparison, row) && (row->is_changed || !can_tell))))
            add_function(table, comparison, row);
    return table;
}

void report_comparison(Document *section, const Comparison *comparison) {
    Arena *arena = section->arena;
    document_add(section, BLOCK_VALUE, "name", name_cell(comparison->arm->name));
    document_add(section, BLOCK_VALUE, "reference", name_cell(comparison->reference->name));
    document_add(
        section, BLOCK_VALUE, "change",
        change_cell(comparison->cost ? comparison->cost->relative.interval.value : NAN, 1, "%"));
    const Finding *told = split_finding(comparison);
    EACH (const Finding, finding, comparison->findings)
        if (!finding_sentence(arena, told).len && only_explains(finding->cost->resource) &&
            finding->causes.len)
            told = finding;
    Str explained = finding_sentence(arena, told);
    Cell attribution = text_cell(explained.len ? explained : cause_sentence(arena, comparison));
    attribution.links = finding_links(arena, told);
    document_add(section, BLOCK_PARAGRAPH, "attribution", attribution);
    document_add(section, BLOCK_PARAGRAPH, "drift", text_cell(drift_sentence(arena, comparison)));
    add_figures(section, comparison);
    report_findings(section, comparison);
    Table *inclusive = change_table(section, comparison, "inclusive_changes",
                                    S("By function, with its callees"), "Function, with callees");
    EACH (const RowChange, row, comparison->inclusive)
        add_function(inclusive, comparison, row);
    Table *buckets = change_table(section, comparison, "bucket_changes", S("By bucket"), "Bucket");
    EACH (const RowChange, row, comparison->buckets)
        if (!shows_as_zero(comparison, row->from) || !shows_as_zero(comparison, row->to))
            add_row(buckets, comparison, row, text_cell(row->name.symbol));
    Table *functions =
        change_table(section, comparison, "function_changes", S("By function"), "Function");
    EACH (const RowChange, row, comparison->functions) {
        if (shows_as_zero(comparison, row->change) && !stands_out(comparison, row))
            continue;
        if (table_rows(functions) < FUNCTIONS_KEPT || stands_out(comparison, row))
            add_function(functions, comparison, row);
        else
            functions->omitted_rows++;
    }
}

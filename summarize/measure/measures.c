#include "summarize/measure/measures.h"

#include "base/number.h"
#include "summarize/measure/sources.h"

// The readings of one counter: a name of a long CSV, or a column of a wide one.
typedef struct {
    const SourceRule *source;
    Str name;
    Doubles values;
} Series;

typedef struct {
    Arena scratch;
    Matcher *matcher;
    RunSummary *summary;
    Error *error;
    VEC(Series) series;
    Interner names;     // of every series, wanted or not
    Ids series_of_name; // NO_ID if no measure wants it
} Collector;

static Str in_lower_case(Arena *arena, Str text) {
    Text lower = {.arena = arena};
    for (size_t i = 0; i < text.len; i++)
        text_add_char(&lower, (char)(is_letter(text.data[i]) ? text.data[i] | 0x20 : text.data[i]));
    return text_str(&lower);
}

// A column's heading may be in any letter case, as it may for `take`.
static bool takes_series(Collector *collector, const Measure *measure, const SourceRule *source,
                         Str name) {
    Matcher *matcher = collector->matcher;
    if (matcher_test(matcher, measure->pattern, matcher_text(matcher, name)))
        return true;
    if (source->name_column.len)
        return false;
    Str lower = in_lower_case(&collector->scratch, name);
    if (measure->pattern->regex)
        return matcher_test(matcher, measure->pattern, matcher_text(matcher, lower));
    return str_find(lower, in_lower_case(&collector->scratch, measure->pattern->substring)) !=
           NOT_FOUND;
}

static bool is_wanted(Collector *collector, const SourceRule *source, Str name) {
    EACH (const Measure, measure, collector->matcher->rules->measures)
        if (takes_series(collector, measure, source, name))
            return true;
    return false;
}

// A name belongs to the first source that has it, so that two sources never count one file twice.
static Series *series_named(Collector *collector, const SourceRule *source, Str name) {
    uint32_t id = intern(&collector->scratch, &collector->names, name);
    if (id == collector->series_of_name.len) {
        bool wanted = is_wanted(collector, source, name);
        PUSH(&collector->scratch, &collector->series_of_name,
             wanted ? (uint32_t)collector->series.len : NO_ID);
        if (wanted)
            PUSH(&collector->scratch, &collector->series, (Series){source, name, {0}});
    }
    uint32_t index = collector->series_of_name.items[id];
    return index != NO_ID && collector->series.items[index].source == source
               ? &collector->series.items[index]
               : NULL;
}

static bool add_reading(Collector *collector, Series *series, const Input *input,
                        const GridRow *row, size_t column) {
    double value;
    if (!series)
        return true;
    if (!sheet_check_row(input->sheet, row, collector->error) ||
        !sheet_number(input->sheet, row, column, &value, collector->error))
        return false;
    check_ending(collector->summary, input, row, column);
    if (!isnan(value))
        PUSH(&collector->scratch, &series->values, value);
    return true;
}

static bool collect_long(Collector *collector, const SourceRule *source, const Input *input) {
    const Sheet *sheet = input->sheet;
    size_t names, values;
    if (!need_column(sheet, source->name_column, &names, collector->error) ||
        !need_column(sheet, source->value_column, &values, collector->error))
        return false;
    EACH (const GridRow, row, sheet->rows) {
        // An unquoted comma in the name of a counter that nobody wants does no harm.
        bool must_be_whole = row->width < sheet->headings.len;
        for (size_t i = 0; row->width > sheet->headings.len && i < row->width; i++)
            must_be_whole |= is_wanted(collector, source, sheet_cell(sheet, row, i));
        if (must_be_whole && !sheet_check_row(sheet, row, collector->error))
            return false;
        if (!add_reading(collector, series_named(collector, source, sheet_cell(sheet, row, names)),
                         input, row, values))
            return false;
    }
    return true;
}

typedef struct {
    size_t column;
    size_t series; // its index in the collector
} WantedColumn;

static bool collect_wide(Collector *collector, const SourceRule *source, const Input *input) {
    const Sheet *sheet = input->sheet;
    VEC(WantedColumn) wanted = {0};
    EACH (const Str, heading, sheet->headings) {
        const Series *series = series_named(collector, source, *heading);
        size_t column;
        if (!series)
            continue;
        if (!need_column(sheet, *heading, &column, collector->error))
            return false;
        PUSH(
            &collector->scratch, &wanted,
            (WantedColumn){.column = column, .series = (size_t)(series - collector->series.items)});
    }
    if (!wanted.len)
        return true;
    bool has_steps = sheet_has_steps(sheet);
    EACH (const GridRow, row, sheet->rows) {
        if (is_repeated_header(sheet, row) || (has_steps && sheet_row_is_summary(sheet, row)))
            continue;
        EACH (const WantedColumn, one, wanted)
            if (!add_reading(collector, &collector->series.items[one->series], input, row,
                             one->column))
                return false;
    }
    return true;
}

static double interval_s(Collector *collector, const Series *series) {
    Str captured;
    double seconds;
    bool says_so = series->source->interval &&
                   pattern_capture(series->source->interval, &collector->matcher->searcher,
                                   series->name, &captured) &&
                   parse_decimal(captured, &seconds) && seconds > 0;
    return says_so ? seconds : 1;
}

// A sum covers the whole recording, so it is neither trimmed nor a rate.
static double reduce(Collector *collector, const Series *series, Reduction reduction) {
    const SourceRule *source = series->source;
    size_t first = 0, end = series->values.len;
    if (reduction != REDUCE_SUM &&
        end > max_size(source->trim_over, source->trim_first + source->trim_last)) {
        first = source->trim_first;
        end -= source->trim_last;
    }
    double sum = 0, least = INFINITY, most = -INFINITY;
    for (size_t i = first; i < end; i++) {
        sum += series->values.items[i];
        least = fmin(least, series->values.items[i]);
        most = fmax(most, series->values.items[i]);
    }
    const double rates[] = {[REDUCE_MEAN] = sum / (double)(end - first),
                            [REDUCE_MAX] = most,
                            [REDUCE_MIN] = least,
                            [REDUCE_LAST] = series->values.items[end - 1]};
    return reduction == REDUCE_SUM ? sum : rates[reduction] / interval_s(collector, series);
}

static double measure_value(Collector *collector, const Measure *measure, const RunStudy *study) {
    double sum = NAN;
    EACH (const Series, series, collector->series) {
        if (!series->values.len || !takes_series(collector, measure, series->source, series->name))
            continue;
        sum = (isnan(sum) ? 0 : sum) + reduce(collector, series, measure->reduction);
    }
    bool is_total = measure->reduction == REDUCE_SUM;
    if (measure->per == PER_REQUEST)
        sum /= study_value(study, is_total ? VALUE_REQUESTS : VALUE_RPS);
    else if (measure->per == PER_SECOND && is_total)
        sum /= study_value(study, VALUE_DURATION_S);
    return sum * measure->scale;
}

static bool collect(Collector *collector, const Run *run) {
    EACH (const SourceRule, source, collector->matcher->rules->sources) {
        Sheets sheets;
        if (!find_sheets(&collector->scratch, source, run, &sheets, collector->error))
            return false;
        for (size_t i = 0; i < sheets.len; i++)
            if (!(source->name_column.len ? collect_long : collect_wide)(collector, source,
                                                                         sheets.items[i]))
                return false;
    }
    return true;
}

bool take_measures(RunStudy *study) {
    Collector collector = {
        .matcher = study->matcher, .summary = study->summary, .error = study->error};
    bool ok = collect(&collector, study->run);
    for (size_t i = 0; ok && i < study->settings->rules->measures.len; i++) {
        const Measure *measure = &study->settings->rules->measures.items[i];
        Quantity quantity = {.name = measure->name,
                             .title = measure->title,
                             .unit = measure->unit,
                             .per = measure->per,
                             .topic = TOPIC_COUNTERS,
                             .better = BETTER_NEITHER,
                             .shown = SHOWN_WITH_COUNTERS,
                             .decimals = (int)measure->digits};
        summary_add_new(study->summary, quantity, measure_value(&collector, measure, study), S(""));
    }
    arena_free(&collector.scratch);
    return ok;
}

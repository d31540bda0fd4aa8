// `perf report --stdio`: a section of rows for each event or group, laid out by its own header.
#include "base/input_limits.h"
#include "summarize/formats/perf_common.h"
#include "summarize/formats/perf_event.h"
#include "summarize/formats/profile/perf_report_row.h"

// An event of an earlier section, and the metric that it went to.
typedef struct {
    PerfEvent event;
    Metric *metric;
    double samples; // of this and all earlier sections of the metric
} Section;

typedef struct {
    Reader *reader;
    Profile *profile;
    VEC(Section) sections;
    Interner module_paths;
    VEC(Frame) nameless_frames; // by those

    // The current section.
    VEC(PerfEvent) events;
    double event_count, rounded_samples, listed_samples;
    Str heading; // until the line below it settles the layout
    ReportLayout layout;
    Metric *metrics[MOST_GROUP_EVENTS]; // its own, which join the profile's when it ends
    size_t rows;
    bool counts_samples; // its rows have neither a percentage nor a period

    Strs bare_rows; // rows without a header, whose columns only all of them together can show
    bool has_left_bare_rows; // another section began after them
} Report;

static bool sniff(Str head) {
    if (bare_row_percentages(first_line(head)))
        return true;
    while (str_first(head) == '#' || str_first(head) == '\n') {
        Str line = take_until(&head, '\n');
        if (str_starts(line, "# Samples: ") || str_starts(line, "# Total Lost Samples:") ||
            is_report_heading(str_from(line, 1)))
            return true;
    }
    return false;
}

// Until their section ends, rows are kept as the periods, percentages or samples it lists.
static void scale_to_total(Report *report, Metric *metric, double event_count) {
    bool has_periods = report_layout_has(&report->layout, COLUMN_PERIOD);
    double listed = metric_total(metric);
    double total = !isnan(event_count) ? event_count : has_periods ? listed : 100;
    double whole = has_periods ? total : 100;
    if (report->counts_samples)
        whole = fmax(listed, report->rounded_samples);
    EACH (double, cost, metric->self)
        *cost *= total / fmax(fmax(listed, whole), 1);
    EACH (double, cost, metric->inclusive)
        *cost *= total / 100;
    metric->unlisted = whole - listed > whole * 1e-9 ? (whole - listed) / whole * total : 0;
    if (isnan(event_count) && !has_periods) {
        metric->unit = UNIT_PERCENT;
        metric->traits &= ~(unsigned)METRIC_CPU_CLOCK;
    }
    // A row is rounded by at most half a unit of its last digit.
    if (listed > whole * (1 + 0.00005 * (double)report->rows + 1e-9))
        READER_DOUBT(report->reader, DOUBT_DAMAGE,
                     "the rows add up to %.1f%%, more than rounding explains",
                     listed / whole * 100);
}

// The last section of a metric that has this event on other kinds of core only; NULL if none.
static const Section *find_other_cores(const Report *report, PerfEvent event) {
    EACH (const Section, first, report->sections) {
        const Section *last = NULL;
        bool is_apart = true;
        EACH (const Section, section, report->sections) {
            if (section->metric != first->metric)
                continue;
            is_apart &= perf_events_split_by_core(section->event, event);
            last = section;
        }
        if (is_apart)
            return last;
    }
    return NULL;
}

// A hybrid CPU has a section for each kind of core, and these add up.
static void add_section(Report *report, PerfEvent event, const Metric *part) {
    Profile *profile = report->profile;
    Section section = {event, .samples = fmax(report->rounded_samples, report->listed_samples)};
    const Section *other = find_other_cores(report, event);
    if (other && other->metric->unit != UNIT_PERCENT && part->unit != UNIT_PERCENT) {
        section.metric = other->metric;
        section.samples += other->samples;
    } else {
        section.metric = perf_add_metric(report->reader, part);
        if (other)
            READER_DOUBT(report->reader, DOUBT_RIVAL_PROFILES,
                         NAME " covers only one kind of core, as percentages cannot be added",
                         ARG(other->metric->name))
                ->advice = S("run perf report with --show-total-period");
    }
    for (uint32_t row = 0; row < part->self.len; row++)
        profile_add(profile, section.metric, row, part->self.items[row]);
    for (size_t row = 0; row < part->inclusive.len; row++)
        column_add(profile, &section.metric->inclusive, row, part->inclusive.items[row]);
    section.metric->unlisted += part->unlisted;
    if (perf_event_is_user_only(event) && part->traits & METRIC_ON_CPU)
        reader_fact(report->reader, USER_ONLY_FACT, section.metric->name);
    if (isnan(profile->sample_count) || section.metric == profile_default_metric(profile))
        profile->sample_count = section.samples;
    PUSH(&report->reader->scratch, &report->sections, section);
}

static void end_section(Report *report) {
    // A group's event count is the sum over its events, and so the total of none.
    double event_count = report->events.len > 1 ? NAN : report->event_count;
    for (size_t i = 0; i < MOST_GROUP_EVENTS && report->metrics[i]; i++) {
        scale_to_total(report, report->metrics[i], event_count);
        add_section(report, i < report->events.len ? report->events.items[i] : (PerfEvent){0},
                    report->metrics[i]);
        report->metrics[i] = NULL;
    }
    report->events.len = report->layout.columns.len = report->rows = 0;
    report->event_count = report->rounded_samples = report->listed_samples = NAN;
}

// "5K of event 'cpu-clock:ppp'", or "... of events 'anon group { cycles, instructions }'".
static void begin_section(Report *report, Str samples_line) {
    end_section(report);
    report->has_left_bare_rows = report->bare_rows.len > 0;
    Str count = take_word(&samples_line), names = S("");
    double scale = take_suffix(&count, "K") ? 1e3 : take_suffix(&count, "M") ? 1e6 : 1;
    report->rounded_samples = leading_number(count) * scale;
    if (cut(samples_line, "'", NULL, &names))
        cut_last(names, "'", &names, NULL);
    if (cut(names, "{", NULL, &names))
        cut_last(names, "}", &names, NULL);
    for (Str name = names; names.len; name = names) {
        if (!cut(names, ", ", &name, &names))
            names = S("");
        PUSH(&report->reader->scratch, &report->events,
             perf_event(str_copy(&report->reader->scratch, name)));
    }
}

static bool open_metrics(Report *report) {
    Arena *scratch = &report->reader->scratch;
    if (report->events.len == 0) {
        report->metrics[0] = NEW(scratch, Metric);
        *report->metrics[0] =
            (Metric){.name = S("overhead"), .unit = UNIT_COUNT, .traits = METRIC_ON_CPU};
        return !profile_find_metric(report->profile, S("overhead")) ||
               LINE_FAIL(report->reader, "a second section begins without naming its event");
    }
    for (size_t i = 0; i < report->events.len; i++) {
        report->metrics[i] = NEW(scratch, Metric);
        *report->metrics[i] = perf_event_metric(report->events.items[i], true);
    }
    return true;
}

static bool settle_layout(Report *report, Str dots) {
    if (report->events.len > MOST_GROUP_EVENTS || report->sections.len > LIMIT_METRICS)
        return LINE_FAIL(report->reader, "more events than the limit (%d in a group, %d in all)",
                         MOST_GROUP_EVENTS, LIMIT_METRICS);
    if (str_has(report->heading, " / "))
        return LINE_FAIL(report->reader,
                         "rows nest in this report; run perf report without --hierarchy");
    ReportLayout *layout = &report->layout;
    *layout = report_layout(&report->reader->scratch, report->heading, dots,
                            max_size(report->events.len, 1));
    report->heading = S("");
    if (!report_layout_has(layout, COLUMN_SELF) && !report_layout_has(layout, COLUMN_PERIOD) &&
        !report_layout_has(layout, COLUMN_SAMPLES))
        return LINE_FAIL(report->reader,
                         "the report has no column of self cost; add " CODE("overhead") " to -F");
    return report->metrics[0] || open_metrics(report);
}

// Rows share a few modules, so what follows from each one's path is worked out once.
static uint32_t frame_of(Report *report, const ReportRow *row) {
    Profile *profile = report->profile;
    Arena *scratch = &report->reader->scratch;
    uint32_t symbol = profile_name(profile, row->symbol.len ? row->symbol : S("[unknown]"));
    uint32_t module = intern(scratch, &report->module_paths, row->module);
    if (module == report->nameless_frames.len) {
        FrameName name = native_frame(S(""), row->module);
        PUSH(scratch, &report->nameless_frames,
             (Frame){.module = profile_name(profile, name.module), .kind = name.kind});
    }
    Frame frame = report->nameless_frames.items[module];
    frame.symbol = symbol;
    frame.kind = row->is_kernel ? FRAME_KERNEL : frame.kind;
    return profile_frame_of_ids(profile, frame);
}

static void add_row(Report *report, const ReportRow *row) {
    Profile *profile = report->profile;
    uint32_t node = profile_node(profile, NO_ID, frame_of(report, row));
    uint32_t id = profile_row(profile, node, profile_thread(profile, row->thread));
    for (size_t i = 0; i < max_size(report->layout.events, 1) && report->metrics[i]; i++) {
        double self = !isnan(row->period[i]) ? row->period[i] : row->self_pct[i];
        report->counts_samples = isnan(self);
        profile_add(profile, report->metrics[i], id, isnan(self) ? row->samples[i] : self);
        if (!isnan(row->children_pct[i])) {
            column_add(profile, &report->metrics[i]->inclusive, id, row->children_pct[i]);
            profile->has_inclusive_rows = true;
        }
    }
    report->listed_samples = fmax(report->listed_samples, 0) + row->samples[0];
    report->rows++;
}

static bool read_comment(Report *report, Str comment) {
    Str rest;
    if (report->heading.len &&
        !settle_layout(report, str_first(trim(comment)) == '.' ? comment : S("")))
        return false;
    if (take_label(comment, "Samples: ", &rest))
        begin_section(report, rest);
    else if (take_label(comment, "Event count (approx.):", &rest))
        report->event_count = leading_number(rest);
    else if (is_report_heading(comment))
        report->heading = str_copy(&report->reader->scratch, comment);
    else
        perf_header_line(report->reader, comment);
    return true;
}

// Between rows come call graphs: indented in most styles, led by their share when folded.
static bool is_call_graph(Str line) {
    Str rest = line, share = take_word(&rest);
    double number;
    take_suffix(&share, "%");
    return str_starts(line, "        ") || str_first(line) == '\t' ||
           (is_digit(str_first(line)) && parse_decimal(share, &number));
}

static bool read_line(Report *report, Str line) {
    Reader *reader = report->reader;
    ReportRow row;
    if (str_first(line) == '#')
        return read_comment(report, str_from(line, 1));
    if (report->heading.len && !settle_layout(report, S("")))
        return false;
    if (trim_start(line).len == 0 || reader_line_is_cut(reader))
        return true;
    if (report->layout.columns.len && report_row(&report->layout, line, &row))
        add_row(report, &row);
    else if (!report->layout.columns.len && bare_row_percentages(line))
        PUSH(&reader->scratch, &report->bare_rows, str_copy(&reader->scratch, line));
    else if (!is_call_graph(line) && !perf_chatter(reader, line))
        reader_strange_line(reader);
    return true;
}

// A thread's name can look like a percentage, so the columns are those that every row has.
static bool add_bare_rows(Report *report) {
    if (report->sections.len || report->metrics[0] || report->has_left_bare_rows)
        return FILE_FAIL(report->reader,
                         "one of several sections has no heading that names its columns");
    size_t percentages = SIZE_MAX;
    EACH (const Str, line, report->bare_rows)
        percentages = min_size(percentages, bare_row_percentages(*line));
    if (percentages > 2)
        return FILE_FAIL(report->reader,
                         "cannot tell %zu percentage columns apart without the "
                         "header; run perf report without -q",
                         percentages);
    if (!open_metrics(report))
        return false;
    ReportRow row;
    EACH (const Str, line, report->bare_rows)
        if (bare_report_row(*line, percentages, &row))
            add_row(report, &row);
    return true;
}

static bool read_report(Reader *reader) {
    Report report = {.reader = reader, .profile = reader_profile(reader, false)};
    end_section(&report);
    for (Str line; stream_line(reader->stream, &line);)
        if (!read_line(&report, line))
            return false;
    if (report.bare_rows.len && !add_bare_rows(&report))
        return false;
    if (report.rows == 0)
        reader_line_is_cut(reader);
    end_section(&report);
    perf_note_events(reader);
    return true;
}

const Format PERF_REPORT_FORMAT = {
    .kind = {"perf-report", ROLE_PROFILE, 4, SEVERAL_COMPETE}, .sniff = sniff, .read = read_report};

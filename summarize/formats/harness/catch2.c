// Catch2's console. A benchmark's samples share a process, and so are one repeat.
#include "summarize/formats/harness/results.h"

#define RULE "----------------------------------------"
#define HEADER "benchmark name  "

typedef enum { IN_PROSE, IN_TITLE, IN_HEADER, IN_TABLE } Place;

// A row has up to three lines of figures: its plan, its mean, and its deviation.
typedef struct {
    Text name; // which may be wrapped over several lines
    size_t lines_of_figures;
    double samples;
    Result result;
} TableRow;

typedef struct {
    Reader *reader;
    Results results;
    Place place;
    Text title;    // of the test case, and of its sections
    bool has_plan; // else a row has only its mean, as under --benchmark-no-analysis
    TableRow row;
} Console;

static Figure take_last_time_us(Str *text) {
    Str unit = take_last_word(text);
    Figure figure = printed_figure(take_last_word(text));
    return scaled_figure(figure, microseconds_per(str_is(unit, "m") ? S("min") : unit));
}

// Takes the row's next figures from the end of the line, if they are there.
static void take_figures(Console *console, Str *line) {
    TableRow *row = &console->row;
    Str rest = *line;
    Figure time = take_last_time_us(&rest);
    if (row->lines_of_figures == 0) {
        double iterations = printed_figure(take_last_word(&rest)).value;
        row->samples = printed_figure(take_last_word(&rest)).value;
        if (isnan(time.value + iterations + row->samples))
            return;
        if (!console->has_plan)
            row->result.figure = time;
    } else {
        double bounds = time.value + take_last_time_us(&rest).value;
        time = take_last_time_us(&rest);
        if (isnan(bounds + time.value))
            return;
        if (row->lines_of_figures == 1)
            row->result.figure = time;
        else
            row->result.figure.spread = spread_of_mean(time.value, row->samples);
    }
    row->lines_of_figures++;
    *line = rest;
}

static void end_row(Console *console) {
    Arena *scratch = &console->reader->scratch;
    Result result = console->row.result;
    result.name = text_str(&console->row.name);
    if (console->title.len)
        result.package = format(scratch, "%.*s: ", ARG(text_str(&console->title)));
    if (console->row.lines_of_figures || result.failure.len)
        PUSH(scratch, &console->results, result);
    console->row =
        (TableRow){.name.arena = scratch, .result = {.figure.value = NAN, .unit = S("us")}};
}

static void read_row_line(Console *console, Str line) {
    TableRow *row = &console->row;
    if (cut(line, "Benchmark failed (", &line, &row->result.failure))
        take_suffix(&row->result.failure, ")");
    take_figures(console, &line);
    if (trim(line).len)
        text_add_item(&row->name, " ", trim(line));
    if (row->result.failure.len || (row->lines_of_figures && !console->has_plan))
        end_row(console);
}

// A test case's title stands between two rules, and a table's header before one.
static void read_rule(Console *console) {
    static const Place next[] = {[IN_PROSE] = IN_TITLE,
                                 [IN_TITLE] = IN_PROSE,
                                 [IN_HEADER] = IN_TABLE,
                                 [IN_TABLE] = IN_TITLE};
    end_row(console);
    console->place = next[console->place];
    if (console->place == IN_TITLE)
        console->title = (Text){.arena = &console->reader->scratch};
}

static void read_line(Console *console, Str line) {
    if (str_starts(line, RULE)) {
        read_rule(console);
    } else if (str_starts(line, HEADER)) {
        end_row(console);
        console->place = IN_HEADER;
        console->has_plan = !str_ends(line, " mean");
    } else if (str_ends(line, ": FAILED:")) {
        READER_DOUBT(console->reader, DOUBT_CRASH, "a test failed, so benchmarks may be missing");
    } else if (console->place == IN_TITLE) {
        text_add_item(&console->title, " ", trim(line));
    } else if (console->place == IN_TABLE && line.len) {
        read_row_line(console, line);
    } else {
        end_row(console);
    }
}

// Catch2 sums up after a rule of equals signs, unless it was killed.
static bool read_console(Reader *reader) {
    Console console = {.reader = reader};
    bool is_open = false;
    Str text;
    if (!stream_rest_as_lines(reader->stream, &reader->scratch, &text))
        return false;
    end_row(&console);
    while (text.len) {
        Str line = trim_end(take_until(&text, '\n'));
        is_open |= str_ends(line, " host application.");
        read_line(&console, line);
        if (str_starts(line, "==========")) {
            console.place = IN_PROSE;
            is_open = false;
        }
    }
    if (is_open || (console.row.name.len && isnan(console.row.result.figure.value)))
        READER_DOUBT(reader, DOUBT_DAMAGE, "the report ends before Catch2's summary");
    end_row(&console);
    return add_logged_results(reader, console.results);
}

static bool sniff(Str head) {
    Str line = trim_end(first_line(head));
    if (str_ends(line, " host application.") && str_has(line, " is a Catch"))
        return str_has(head, "\n" HEADER);
    return str_starts(line, HEADER) && str_has(line, " samples ");
}

const Format CATCH2_FORMAT = {.kind = {"catch2", ROLE_HARNESS, RANK_OF_CONSOLE, SEVERAL_COMPETE},
                              .sniff = sniff,
                              .read = read_console,
                              .follows_chatter = true};

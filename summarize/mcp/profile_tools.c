// The MCP tools that load profiles, and put the questions of top, show and diff to them.
#include "summarize/cli/queries.h"
#include "summarize/mcp/tool.h"
#include "summarize/report/doubts.h"

enum { DEFAULT_ROWS = 40 };

static Report *named_report(const Call *call, const char *parameter) {
    return session_find(call->session, call->invocation, call_argument(call, parameter)->text);
}

static void add_counters(Document *document, const Report *report) {
    const Profile *profile = report->input->profile;
    Table *table = document_table(document, "counters", S(""),
                                  HEADINGS("Counter", "Total", "Unit", "Meaning", ""));
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const Metric *metric = profile->metrics.items[i];
        table_add(table, name_cell(metric->name));
        table_add(table, number_cell(metric_total(metric), 0, NULL));
        table_add(table, text_cell(str(UNIT_NAMES[metric->unit])));
        table_add(table, text_cell(metric->meaning));
        table_add(table, text_cell(metric == report->metric ? S("default") : S("")));
    }
}

static bool load(const Call *call) {
    LoadRequest request = {.location = call_argument(call, "url")->text,
                           .sidecar = call_argument(call, "sidecar_url")->text,
                           .name = call_argument(call, "name")->text,
                           .metric = call_argument(call, "counter")->text,
                           .token = call_argument(call, "proxy_token")->text};
    Str replaced;
    const Report *report = session_load(call->session, call->invocation, &request, &replaced);
    if (!report)
        return false;
    document_paragraph(call->answer, "loaded", "Loaded " NAME " (%s%s).", ARG(report->name),
                       report->input->kind->name,
                       input_fact(report->input, "sidecar").len ? ", with a sidecar" : "");
    if (replaced.len)
        document_paragraph(call->answer, "replaced",
                           "It replaces the profile of that name from " NAME ".", ARG(replaced));
    add_counters(call->answer, report);
    report_doubts(call->answer, report->input->doubts);
    return true;
}

static bool list(const Call *call) {
    const Session *session = call->session;
    if (!session->report_count)
        document_paragraph(call->answer, "none", "No profile is loaded.");
    Table *table = document_table(call->answer, "profiles", S(""),
                                  HEADINGS("Name", "Format", "Default", "Counters", "Source"));
    for (size_t i = 0; i < session->report_count; i++) {
        const Report *report = session->reports[i];
        const Profile *profile = report->input->profile;
        Text counters = {.arena = call->answer->arena};
        for (size_t k = 0; k < profile->metrics.len; k++)
            text_add_item(&counters, ", ", profile->metrics.items[k]->name);
        table_add(table, name_cell(report->name));
        table_add(table, text_cell(str(report->input->kind->name)));
        table_add(table, name_cell(report->metric->name));
        table_add(table, name_cell(text_str(&counters)));
        table_add(table, name_cell(report->source));
    }
    call->answer->longest_name = 0; // the caller needs each name whole
    return true;
}

static bool drop(const Call *call) {
    Report *report = named_report(call, "name");
    if (!report)
        return false;
    document_paragraph(call->answer, "dropped", "Dropped " NAME ".", ARG(report->name));
    session_drop(call->session, report);
    return true;
}

static bool counters(const Call *call) {
    const Report *report = named_report(call, "name");
    if (!report)
        return false;
    add_counters(call->answer, report);
    return true;
}

static size_t row_limit(const Call *call) {
    return (size_t)call_number(call, "n", DEFAULT_ROWS);
}

static ProfileOptions question(const Call *call, const Report *report) {
    const char *counter = call_text(call, "counter");
    Str usual = str_copy(call->answer->arena, report->metric->name);
    return (ProfileOptions){.metric = counter ? counter : usual.data};
}

static bool open_named(const Call *call, OpenProfile *opened) {
    const Report *report = named_report(call, "name");
    if (!report)
        return false;
    ProfileOptions options = question(call, report);
    return load_rules(call->invocation, (Strs){0}, RULES_AS_GIVEN) &&
           open_profile(call->invocation, report->input, &options, false, opened);
}

// Puts a column before the others that numbers the first `count` rows.
static void add_ranks(Table *table, size_t count) {
    Table plain = *table;
    table->headings = (Strs){0};
    table->cells = (Cells){0};
    table_heading(table, S("Rank"));
    EACH (const Str, heading, plain.headings)
        table_heading(table, *heading);
    for (size_t row = 0; row < table_rows(&plain); row++) {
        table_add(table, number_cell(row < count ? (double)row + 1 : NAN, 0, NULL));
        for (size_t i = 0; i < plain.headings.len; i++)
            table_add(table, plain.cells.items[row * plain.headings.len + i]);
    }
}

static bool top(const Call *call) {
    OpenProfile opened;
    if (!open_named(call, &opened))
        return false;
    const View *view = opened.ruled.view;
    RankOrder order = view_has_inclusive(view) ? BY_INCLUSIVE : BY_SELF;
    size_t count =
        limited(rank_functions(call->answer->arena, view, order, false).len, row_limit(call));
    report_top(call->answer, &opened, order, max_size(count, 1));
    add_ranks(document_find(call->answer, S("functions"))->table, count);
    return true;
}

static bool show(const Call *call) {
    OpenProfile opened;
    return open_named(call, &opened) &&
           show_function(call->invocation, &opened, 1, call_text(call, "symbol"),
                         (size_t)call_number(call, "rank", 0), row_limit(call), call->answer);
}

static bool compare(const Call *call) {
    const Report *before = named_report(call, "name_a"), *after = named_report(call, "name_b");
    if (!before || !after)
        return false;
    ProfileOptions options = question(call, before);
    OpenProfile pair[] = {{.input = before->input}, {.input = after->input}};
    if (!load_rules(call->invocation, (Strs){0}, RULES_WITH_NAMES) ||
        !open_pair(call->invocation, &options, pair))
        return false;
    report_diff(call->answer, &pair[0], &pair[1], true, row_limit(call));
    return true;
}

#define PROFILE(name, which)                                                                       \
    { name, FLAG_TEXT, which ", by the name it was loaded under", true }
#define COUNTER                                                                                    \
    { "counter", FLAG_TEXT, "What to count, if not the profile's default" }
#define ROWS                                                                                       \
    { "n", FLAG_COUNT, "The most rows in a table (default: 40; 0: all)" }

const Tool PROFILE_TOOLS[] = {
    {"load_igprof",
     "Read a profile into memory for the igprof tools: IgProf, a gperftools or jemalloc heap, "
     "Callgrind, perf script or report, pprof, samply, speedscope, a V8 profile or folded stacks, "
     "gzipped or not. Replaces a loaded profile of the same name.",
     {{"url", FLAG_TEXT, "The profile's path, or its HTTP or HTTPS URL", true},
      {"name", FLAG_TEXT, "What the other tools are to call it (default: the file's name)"},
      {"counter", FLAG_TEXT, "Its default counter (default: MEM_TOTAL, or the format's own)"},
      {"sidecar_url", FLAG_TEXT,
       "The path or URL of its symbols; a local profile's are found beside it"},
      {"proxy_token", FLAG_TEXT, "The bearer token for both URLs (default: $PROXY_TOKEN)"}},
     load,
     .changes_session = true,
     .reaches_network = true},
    {"list_igprof", "List the loaded profiles.", {{0}}, list},
    {"drop_igprof",
     "Forget a loaded profile and free its memory. No file is touched.",
     {PROFILE("name", "The profile")},
     drop,
     .changes_session = true},
    {"igprof_counters",
     "List a profile's counters, with their totals and meanings.",
     {PROFILE("name", "The profile")},
     counters},
    {"igprof_top",
     "Rank a profile's functions by inclusive cost, with self cost and calls.",
     {PROFILE("name", "The profile"), COUNTER, ROWS},
     top},
    {"igprof_show",
     "Show the callers and callees of the heaviest function that matches, and list other matches.",
     {PROFILE("name", "The profile"),
      {"symbol", FLAG_TEXT, "A regular expression (PCRE2) for the demangled name", true},
      COUNTER,
      ROWS},
     show},
    {"igprof_show_rank",
     "Show the callers and callees of the function at a rank of igprof_top.",
     {PROFILE("name", "The profile"),
      {"rank", FLAG_COUNT, "The function's rank in igprof_top for this counter, from 1", true},
      COUNTER,
      ROWS},
     show},
    {"igprof_compare",
     "Compare two profiles, by the change in each function's share of self cost. Plus means more "
     "in name_b.",
     {PROFILE("name_a", "The baseline"), PROFILE("name_b", "The profile to compare with it"),
      COUNTER, ROWS},
     compare},
    {0},
};

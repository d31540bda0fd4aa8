// Source lines by self cost.
#include "summarize/measure/hot_lines.h"
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

// A long path loses its start, since its end tells more.
static Str place_label(const Document *document, const HotLine *line) {
    enum { ROOM_FOR_NUMBER = 16 };
    Str file = line->file;
    while (document->longest_name && file.len + ROOM_FOR_NUMBER > document->longest_name &&
           str_has(file, "/"))
        take_until(&file, '/');
    return format(document->arena, "%s%.*s:%u", file.len < line->file.len ? ".../" : "", ARG(file),
                  line->line);
}

static void add_lines(Document *document, const View *view, HotLines lines, Str title,
                      size_t limit) {
    Table *table =
        document_listing(document, "lines", title,
                         HEADINGS(view->metric->unit == UNIT_COUNT ? "Self %" : "Self", ""));
    table_heading(table, cost_heading(document->arena, "Self", view));
    table_heading(table, S("Line"));
    table_heading(table, S("Function"));
    for (size_t i = 0; i < limited(lines.len, limit); i++) {
        const HotLine *line = &lines.items[i];
        FrameName name = view->functions.items[line->function].name;
        double share_pct = view_share_pct(view, line->self);
        table_put(table, "self_pct", percent_cell(share_pct));
        table_add(table, bar_cell(share_pct));
        table_put(table, "self", cost_cell(view, line->self));
        table_add(table, name_cell(place_label(document, line)));
        table_add(table, name_cell(name.symbol));
        json_add_frame(table->object, name);
        json_add_text(table->object, "file", line->file);
        json_add_number(table->object, "line", line->line);
    }
    report_left_out(document, lines.len, limit, "line");
}

void report_top_lines(Document *document, const OpenProfile *opened, size_t limit) {
    const View *view = opened->ruled.view;
    HotLines lines = rank_lines(document->arena, view, NO_ID);
    describe_profile(document, opened);
    add_lines(document, view, lines, S(""), limit);
    double listed = 0;
    EACH (const HotLine, line, lines)
        listed += line->self;
    double unknown_pct = view_share_pct(view, view->total - listed);
    json_add_number(document->json, "without_line_pct", unknown_pct);
    if (unknown_pct >= 0.005)
        document_paragraph(document, "without_line", "%.2f%% of the cost has no known line.",
                           unknown_pct);
    report_doubts(document, opened->doubts);
}

void report_function_lines(Document *document, const View *view, uint32_t function, size_t limit) {
    enum { MOST_LINES = 10 };
    HotLines lines = rank_lines(document->arena, view, function);
    if (lines.len)
        add_lines(document, view, lines, S("Hottest lines"),
                  limit ? min_size(limit, MOST_LINES) : 0);
}

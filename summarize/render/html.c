#include "summarize/render/html.h"

#include "base/embedded.h"
#include "summarize/render/html_parts.h"

enum { MOST_BYTES = 5000000, FEWEST_LINKS = 4 };

// Tried in turn until the page fits. Gates and arms outlast the detail.
static const PageLimits LIMITS[] = {
    // rows, outer rows, sections, frame divisor, cost divisor
    {SIZE_MAX, SIZE_MAX, SIZE_MAX, 1, 1},
    {SIZE_MAX, SIZE_MAX, SIZE_MAX, 2, 1},
    {10000, 10000, 500, 4, 1},
    {20, 5000, 500, 4, 2},
    {10, 2000, 250, 4, 4},
    {10, 2000, 100, 8, 8},
    {5, 2000, 20, 16, 16},
    {3, 500, 10, 64, 64},
    {1, 50, 0, SIZE_MAX, SIZE_MAX},
};

// The policy lets the page load nothing, and its script make no markup from text. The worker is
// the one that templates/name-search.js makes of its own code.
static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; worker-src blob:; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

static void add_assets(Page *page, const char *suffix) {
    Strs names = embedded_names(page->out.arena, "templates/", suffix);
    Str content;
    EACH (const Str, name, names)
        if (embedded_find("templates/", *name, suffix, &content))
            text_add(&page->out, content);
}

static void add_element(Page *page, const char *tag, Str marked) {
    text_printf(&page->out, "<%s>", tag);
    page_add_marked(page, marked);
    text_printf(&page->out, "</%s>\n", tag);
}

static void add_paragraph(Page *page, Cell cell) {
    page_add(page, "<p>");
    page_add_words(page, cell);
    page_add(page, "</p>\n");
}

static bool is_shown(const Block *block) {
    return block->kind == BLOCK_CHART || block->kind == BLOCK_SECTION || block_shows_text(block);
}

static bool has_heading(const Block *block) {
    return is_shown(block) && block->title.len && block->kind != BLOCK_SECTION;
}

static void add_list(Page *page, Cells items) {
    size_t count = items.len;
    items.len = min_size(count, page->limits.outer_rows);
    page_add(page, "<ul>\n");
    EACH (const Cell, item, items) {
        text_printf(&page->out, "<li class=\"%s%s\">", tone_class(item->tone),
                    item->is_indented ? " indented" : "");
        page_add_words(page, *item);
        page_add(page, "\n");
    }
    page_add(page, "</ul>\n");
    page_add_left_out(page, count - items.len, "item", true);
}

static void add_chart(Page *page, const Block *block, const Chart *chart) {
    static const char *const classes[] = {[CHART_BARS] = "bars",
                                          [CHART_DOTS] = "dots",
                                          [CHART_FLAME] = "flame",
                                          [CHART_TIMELINE] = "timeline"};
    Str remark = S("");
    text_printf(&page->out, "<figure class=\"%s\"", classes[chart->kind]);
    page_add_id(page, block);
    page_add(page, ">\n");
    if (chart->kind == CHART_BARS)
        page_add_bars(page, chart);
    else if (chart->kind == CHART_DOTS)
        page_add_dots(page, chart);
    else if (chart->kind == CHART_TIMELINE)
        page_add_timeline(page, chart);
    else
        remark = page_add_flame(page, chart);
    add_element(page, "figcaption",
                format(page->out.arena, "%.*s%.*s", ARG(chart->caption), ARG(remark)));
    page_add(page, "</figure>\n");
}

static void add_limited_chart(Page *page, const Block *block) {
    const Chart *chart = block->chart;
    Chart kept = *chart;
    kept.bars.len = min_size(chart->bars.len, page->limits.outer_rows);
    kept.rows.len = min_size(chart->rows.len, page->limits.outer_rows);
    add_chart(page, block, &kept);
    page_add_left_out(page, chart->bars.len - kept.bars.len + chart->rows.len - kept.rows.len,
                      "row", true);
}

static void add_content(Page *page, const Block *block, size_t most_rows) {
    if (block->kind == BLOCK_TABLE)
        page_add_table(page, block, most_rows);
    else if (block->kind == BLOCK_LIST)
        add_list(page, block->items);
    else if (block->kind == BLOCK_CHART)
        add_limited_chart(page, block);
    else if (block->kind != BLOCK_SECTION)
        add_paragraph(page, block->value);
}

static void add_inner_block(Page *page, const Block *block, size_t most_rows) {
    if (!is_shown(block))
        return;
    if (block->title.len)
        add_element(page, "h4", block->title);
    add_content(page, block, most_rows);
}

// Sections nest two deep, and only the outer ones fold.
static void add_section(Page *page, const Block *block) {
    size_t most_rows = block->is_folded ? page->limits.rows : page->limits.outer_rows;
    text_printf(&page->out, "<details data-block=\"%s\"", block->name);
    page_add_id(page, block);
    page_add(page, block->is_folded ? "><summary>" : " open><summary>");
    add_element(page, "h3", block->title);
    add_element(page, "span", block->value.text);
    page_add(page, "</summary>\n");
    EACH (const Block, inner, block->section->blocks) {
        add_inner_block(page, inner, most_rows);
        if (inner->kind == BLOCK_SECTION)
            EACH (const Block, innermost, inner->section->blocks)
                add_inner_block(page, innermost, most_rows);
    }
    page_add(page, "</details>\n");
}

// The sections that follow one another from `first`. Returns the index of the next block.
static size_t add_sections(Page *page, const Document *document, size_t first) {
    size_t i = first, closed = 0;
    for (; i < document->blocks.len && document->blocks.items[i].kind == BLOCK_SECTION; i++) {
        const Block *block = &document->blocks.items[i];
        if (!block->is_folded || closed++ < page->limits.sections)
            add_section(page, block);
    }
    page_add_left_out(page, closed - min_size(closed, page->limits.sections), "section", true);
    return i;
}

// A headline with a tone opens with its verdict, as in "FAIL: ...".
static void add_headline(Page *page, Cell headline) {
    Str verdict, statement = headline.text;
    page_add(page, "<h1>");
    if (headline.tone != TONE_PLAIN && cut(headline.text, ": ", &verdict, &statement)) {
        text_printf(&page->out, "<b class=\"verdict %s\">", tone_class(headline.tone));
        page_add_marked(page, verdict);
        page_add(page, "</b> ");
    }
    page_add_marked(page, statement);
    page_add(page, "</h1>\n");
}

// The headline and the paragraphs that follow it. Returns the index of the next block.
static size_t add_header(Page *page, const Document *document) {
    size_t i = 0;
    page_add(page, "<header>\n");
    for (; i < document->blocks.len; i++) {
        const Block *block = &document->blocks.items[i];
        if (!is_shown(block))
            continue;
        if (block->kind == BLOCK_HEADLINE)
            add_headline(page, block->value);
        else if (block->kind == BLOCK_PARAGRAPH && !block->title.len)
            add_paragraph(page, block->value);
        else
            break;
    }
    page_add(page, "</header>\n");
    return i;
}

static void add_contents(Page *page, const Document *document) {
    size_t count = 0;
    EACH (const Block, block, document->blocks)
        count += has_heading(block);
    if (count < FEWEST_LINKS)
        return;
    page_add(page, "<nav aria-label=\"Contents\">\n");
    for (size_t i = 0; i < document->blocks.len; i++) {
        if (!has_heading(&document->blocks.items[i]))
            continue;
        text_printf(&page->out, "<a href=\"#part-%zu\">", i);
        page_add_marked(page, document->blocks.items[i].title);
        page_add(page, "</a>\n");
    }
    page_add(page, "</nav>\n");
}

static void add_body(Page *page, const Document *document) {
    size_t first = add_header(page, document);
    add_contents(page, document);
    page_add(page, "<main>\n");
    for (size_t i = first; i < document->blocks.len;) {
        const Block *block = &document->blocks.items[i];
        if (block->kind == BLOCK_SECTION) {
            i = add_sections(page, document, i);
            continue;
        }
        if (has_heading(block)) {
            text_printf(&page->out, "<h2 id=\"part-%zu\">", i);
            page_add_marked(page, block->title);
            page_add(page, "</h2>\n");
        }
        if (is_shown(block))
            add_content(page, block, page->limits.outer_rows);
        i++;
    }
    page_add(page, "</main>\n<footer>profsum " PROFSUM_VERSION "</footer>\n");
}

static void add_page(Page *page, const Document *document) {
    const Block *headline = document_find(document, S("headline"));
    page_add(page, HEAD);
    page_add(page, "<title>");
    for (Str rest = headline ? headline->value.text : S("profsum"); rest.len;)
        page_add_text(page, take_span(&rest, &(bool){false}));
    page_add(page, "</title>\n<style>\n");
    add_assets(page, ".css");
    page_add(page, "</style>\n");
    add_body(page, document);
    page_add_frame_names(page);
    page_add(page, "<script type=\"module\">\n");
    add_assets(page, ".js");
    page_add(page, "</script>\n</html>\n");
}

Str html_document(Arena *arena, const Document *document) {
    Str result = {0};
    for (size_t i = 0; !result.len; i++) {
        SCRATCH(scratch);
        Page page = {.out = {.arena = &scratch},
                     .longest_name = document->longest_name,
                     .limits = LIMITS[i]};
        add_page(&page, document);
        if (page.out.len < MOST_BYTES || i + 1 == COUNT_OF(LIMITS))
            result = str_copy(arena, text_str(&page.out));
    }
    return result;
}

#include "summarize/render/html_page.h"

#include "summarize/render/markup.h"

#include <math.h>

#define MICROSECONDS "\u00b5s"
#define NO_BREAK_SPACE "\u00a0"

// As many as page.css defines.
enum { HUES = 8, PATTERNS = 4 };

void page_add(Page *page, const char *markup) {
    text_add(&page->out, str(markup));
}

void page_add_text(Page *page, Str text) {
    markup_add_text(&page->out, text);
}

void page_add_name(Page *page, Str name) {
    if (!name.len)
        return;
    page_add(page, "<code>");
    page_add_text(page,
                  utf8_shorten(page->out.arena, name, is_command(name) ? 0 : page->longest_name));
    page_add(page, "</code>");
}

// Reports keep to ASCII for terminals' sake. Only a "us" after a number or "CPU" is a unit.
static Str typeset(Arena *arena, Str plain) {
    Text text = {.arena = arena};
    while (plain.len) {
        Str done = text_str(&text);
        bool is_us =
            str_starts(str_from(plain, 1), "us") && !is_word(str_first(str_from(plain, 3)));
        if (is_us && strchr(" -", plain.data[0]) &&
            (is_digit(str_last(done)) || str_ends(done, "CPU"))) {
            text_add(&text, S(NO_BREAK_SPACE MICROSECONDS));
            plain = str_from(plain, 3);
        } else if (is_digit(str_last(done)) && take_prefix(&plain, " -> ")) {
            text_add(&text, S(NO_BREAK_SPACE "\u2192" NO_BREAK_SPACE));
        } else {
            text_add_char(&text, plain.data[0]);
            plain = str_from(plain, 1);
        }
    }
    return text_str(&text);
}

static uint32_t subject_number(Page *page, const void *subject) {
    return map_number(page->out.arena, &page->subjects, (uintptr_t)subject);
}

void page_add_id(Page *page, const Block *block) {
    if (block->subject)
        text_printf(&page->out, " id=\"about-%u\"", subject_number(page, block->subject));
}

// templates/links.js gives a link within the page its address, if the page had room for the block.
static void add_linked_name(Page *page, const NameLink *links, Str name) {
    Str url = link_url(links, name);
    const void *subject = link_subject(links, name);
    if (url.len) {
        page_add(page, "<a rel=\"noreferrer\" href=\"");
        page_add_text(page, url);
        page_add(page, "\">");
    } else if (subject && name.len) {
        text_printf(&page->out, "<a data-to=\"about-%u\">", subject_number(page, subject));
    }
    page_add_name(page, name);
    if (url.len || (subject && name.len))
        page_add(page, "</a>");
}

void page_add_words(Page *page, Cell cell) {
    for (bool is_name; cell.text.len;) {
        Str span = take_cell_span(&cell, &is_name);
        if (is_name)
            add_linked_name(page, cell.links, span);
        else if (cell.kind != CELL_STACK) // whose arrows the style draws
            page_add_text(page, typeset(page->out.arena, span));
    }
}

void page_add_marked(Page *page, Str marked) {
    page_add_words(page, text_cell(marked));
}

Str typeset_unit(Cell style) {
    return str_is(str(style.unit), " us") ? S(NO_BREAK_SPACE MICROSECONDS) : str(style.unit);
}

void page_add_number(Page *page, double number, Cell style) {
    if (!isfinite(number)) {
        page_add(page, "<span class=\"missing\" title=\"not available\">\u2013</span>");
        return;
    }
    page_add_text(page, number_text(page->out.arena, (Cell){CELL_NUMBER, .number = number,
                                                            .decimals = style.decimals,
                                                            .is_signed = style.is_signed}));
    page_add_text(page, typeset_unit(style));
}

void page_add_left_out(Page *page, size_t count, const char *noun, bool is_for_size) {
    if (count)
        text_printf(&page->out, "<p class=\"aside\">%zu more %s%s %s.</p>\n", count, noun,
                    plural(count), is_for_size ? "left out to keep the page small" : "not shown");
}

const char *tone_class(Tone tone) {
    static const char *const classes[] = {
        [TONE_PLAIN] = "", [TONE_GOOD] = "good", [TONE_DOUBTFUL] = "doubtful", [TONE_BAD] = "bad"};
    return classes[tone];
}

static int compare_weights(const void *a, const void *b, void *context) {
    const Series *series = context;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    int order = ORDER(series[y].weight, series[x].weight);
    return order ? order : ORDER(x, y);
}

// Few hues stay apart for every kind of colour vision, so the lighter series repeat them under a
// pattern.
Strs series_classes(Arena *arena, const Legend *legend) {
    Ids ranked = {0};
    Strs classes = {0};
    for (uint32_t i = 0; i < legend->series.len; i++) {
        PUSH(arena, &classes, S("remainder"));
        if (!legend->series.items[i].is_remainder)
            PUSH(arena, &ranked, i);
    }
    SORT_WITH(ranked, compare_weights, legend->series.items);
    for (size_t rank = 0; rank < ranked.len; rank++)
        classes.items[ranked.items[rank]] =
            format(arena, "hue%zu pattern%zu", rank % HUES, rank / HUES % PATTERNS);
    return classes;
}

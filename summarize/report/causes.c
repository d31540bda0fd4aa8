#include "summarize/report/causes.h"

#include "summarize/report/phrases.h"

enum { CALLERS_NAMED = 3 };

static const struct {
    const char *key, *words;
} DIFF_MATCHES[] = {
    [DIFF_UNKNOWN] = {"", ""},
    [DIFF_OUTSIDE] = {"", "not in the diff"},
    [DIFF_FILE] = {"file", "not in the diff"},
    [DIFF_MACRO] = {"macro", "the diff changes a macro that it uses"},
    [DIFF_NEAR] = {"near", "the diff changes a line nearby"},
    [DIFF_FUNCTION] = {"function", "the diff changes this function"},
    [DIFF_LINE] = {"line", "the diff changes this line"},
};

// "a.c:12"; empty if not known.
static Str place_of(Arena *arena, const Cause *cause) {
    if (!cause->file.len)
        return S("");
    Str file = str_first(cause->file) == '/' ? path_base(cause->file) : cause->file;
    if (cause->source.path.len)
        file = cause->source.path;
    return cause->line ? format(arena, "%.*s:%u", ARG(file), cause->line) : file;
}

static const NameLink *add_link(Arena *arena, const NameLink *links, const Cause *cause) {
    if (!cause->source.url.len)
        return links;
    NameLink *link = NEW(arena, NameLink);
    *link = (NameLink){.name = place_of(arena, cause), .url = cause->source.url, .next = links};
    return link;
}

const NameLink *finding_links(Arena *arena, const Finding *finding) {
    const NameLink *links = NULL;
    for (size_t i = 0; finding && i < finding->causes.len; i++) {
        const Cause *cause = &finding->causes.items[i];
        Str marked = short_name(arena, cause->name), shown = take_span(&marked, &(bool){false});
        links = link_to_subject(arena, shown, finding, add_link(arena, links, cause));
    }
    return links;
}

// Its innermost callers, outermost first and without their parameters; empty if it has none.
static Str callers_of(Arena *arena, const Cause *cause) {
    Text text = {.arena = arena};
    Strs callers = cause->callers;
    for (size_t i = callers.len - min_size(callers.len, CALLERS_NAMED); i < callers.len; i++) {
        Str name = callers.items[i], bare;
        if (str_is(name, "main")) // what lies above it is the runtime's
            text.len = 0;
        if (str_has(name, "::") && cut(name, "(", &bare, NULL) && is_word(str_last(bare)) &&
            !str_ends(bare, "operator"))
            name = bare;
        text_add_item(&text, " > ", short_name(arena, name));
    }
    return text_str(&text);
}

// The first cause is the largest, and may have added more than the net change.
static double scale_of(const Finding *finding) {
    return fmax(fabs(finding->change), fabs(finding->causes.items[0].change));
}

static Str amount(Arena *arena, const Finding *finding, double value) {
    return part_phrase(arena, finding->of, value, scale_of(finding));
}

static void add_name(Text *text, const Cause *cause) {
    Str place = place_of(text->arena, cause);
    text_add(text, short_name(text->arena, cause->name));
    const char *in_diff = DIFF_MATCHES[cause->source.match].words;
    if (place.len)
        text_printf(text, " (" NAME "%s%s)", ARG(place), *in_diff ? "; " : "", in_diff);
}

static Str causes_sentence(Arena *arena, const Finding *finding) {
    const Cause *first = &finding->causes.items[0];
    Str part = amount(arena, finding, first->change),
        whole = amount(arena, finding, finding->change);
    Text text = {.arena = arena};
    add_name(&text, first);
    bool is_wait = finding->cost->resource == RESOURCE_THREAD_WAITS;
    if (str_equal(part, whole) && !is_wait)
        text_printf(&text, " added all %.*s", ARG(whole));
    else if (first->change < finding->change && !is_wait)
        text_printf(&text, " added %.*s of the %.*s",
                    ARG(part_digits(arena, finding->of, first->change, scale_of(finding))),
                    ARG(whole));
    else
        text_printf(&text, " added %.*s", ARG(part));
    if (first->spent_in.len && !str_is(first->spent_in, "[unknown]"))
        text_printf(&text, ", mostly in %.*s", ARG(short_name(arena, first->spent_in)));
    Str callers = callers_of(arena, first);
    if (callers.len)
        text_printf(&text, "; it is called from %.*s", ARG(callers));
    text_add_char(&text, '.');
    if (finding->causes.len > 1) {
        text_add_char(&text, ' ');
        add_name(&text, first + 1);
        text_printf(&text, " added %.*s", ARG(amount(arena, finding, first[1].change)));
        size_t more = finding->causes.len - 2;
        text_add(&text, more ? format(arena, ", and %zu more function%s grew.", more, plural(more))
                             : S("."));
    }
    if (finding->is_recorded && first->is_compiled && !first->has_lines)
        text_add(&text, S(" The program has no debug information; build it with " CODE(
                            "-g") " to see which line costs the most."));
    return text_str(&text);
}

Str finding_sentence(Arena *arena, const Finding *finding) {
    switch (finding ? finding->kind : FINDING_NOTHING) {
    case FINDING_CAUSES:
        return causes_sentence(arena, finding);
    case FINDING_SPREAD:
        return S("The change is spread thin: no function stands out in these profiles.");
    case FINDING_FEW_SAMPLES:
        return S("The profiles have too few samples to name a function; record for longer.");
    case FINDING_FEW_RUNS:
        return S("The runs differ too much to name a function; record more runs.");
    case FINDING_SHIFT:
        return format(arena, "Cost only shifted to or from %.*s, as inlining or a rename does.",
                      ARG(short_name(arena, finding->function)));
    case FINDING_BROKEN_STACKS:
        return S("Most stacks lack their callers, so the profiles cannot show a cause.");
    case FINDING_NO_CALLER:
        if (str_is(finding->function, UNSAMPLED_WAIT_FRAME))
            return S("To see where it waits, profsum must run as root, or with " CODE(
                "kernel.perf_event_paranoid") " at 1 or less.");
        if (symbol_is_unresolved(finding->function))
            return S("The rise lies in code without symbols, so no function can be named.");
        return format(arena,
                      "The rise lies in %.*s, and the profiles show no one function of yours "
                      "behind it.",
                      ARG(short_name(arena, finding->function)));
    default:
        return S("");
    }
}

void report_findings(Document *section, const Comparison *comparison) {
    Arena *arena = section->arena;
    Table *table =
        document_table(section, "causes", S("Causes"),
                       HEADINGS("Cause", "At", "In the diff", "Added", "Mostly in", "Called from"));
    EACH (const Finding, finding, comparison->findings)
        for (size_t i = 0;
             finding == finding_on(comparison, finding->cost) && i < finding->causes.len; i++) {
            const Cause *cause = &finding->causes.items[i];
            table_add(table, linked_cell(arena, name_cell(cause->name), finding));
            Cell place = name_cell(place_of(arena, cause));
            place.links = add_link(arena, NULL, cause);
            table_add(table, place);
            table_add(table, text_cell(str(DIFF_MATCHES[cause->source.match].key)));
            table_add(table, text_cell(format(arena, "%s%.*s", cause->change > 0 ? "+" : "",
                                              ARG(amount(arena, finding, cause->change)))));
            table_add(table, linked_cell(arena, name_cell(cause->spent_in), finding));
            table_add(table, linked_cell(arena, text_cell(callers_of(arena, cause)), finding));
        }
}

static void add_source(Json *object, SourcePlace source) {
    json_add_optional_text(object, "repository_file", source.path);
    if (source.match == DIFF_UNKNOWN)
        json_add_null(object, "in_diff");
    else
        json_add_bool(object, "in_diff", source.match != DIFF_OUTSIDE);
    json_add_optional_text(object, "diff_match", str(DIFF_MATCHES[source.match].key));
    json_add_optional_text(object, "url", source.url);
}

void json_add_causes(Json *parent, const Finding *finding) {
    Json *list = json_add_array(parent, "causes");
    for (size_t i = 0; finding && i < finding->causes.len; i++) {
        const Cause *cause = &finding->causes.items[i];
        Json *object = json_add_object(list, NULL);
        json_add_text(object, "name", cause->name);
        Json *path = json_add_array(object, "path");
        EACH (const Str, name, cause->path)
            json_add_text(path, NULL, *name);
        json_add_number(object, "change_us", finding->of == &CPU_COST ? cause->change : NAN);
        json_add_number(object, "change", cause->change);
        json_add_optional_text(object, "of", public_name(finding->of));
        json_add_bool(object, "drift_removed", finding->is_drift_removed);
        json_add_optional_text(object, "spent_in", cause->spent_in);
        json_add_optional_text(object, "file", cause->file);
        json_add_number(object, "line", cause->line ? (double)cause->line : NAN);
        add_source(object, cause->source);
    }
}

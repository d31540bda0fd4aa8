#include "summarize/render/template.h"

#include "summarize/render/markdown.h"

// An {{each}} under way.
typedef struct {
    const Document *owner;
    const Block *current;
    size_t shown;
} Loop;

typedef struct {
    Text out;
    const Document *root;
    VEC(Loop) loops;
    size_t most; // rows of a table, parts of a wide table, and sections of a loop
} Renderer;

// The innermost section that has the name, else the document.
static const Document *owner_of(const Renderer *renderer, Str name) {
    for (size_t i = renderer->loops.len; i-- > 0;)
        if (document_find(renderer->loops.items[i].current->section, name))
            return renderer->loops.items[i].current->section;
    return renderer->root;
}

// The next block of this name that has something to show; `after` is NULL for the first.
static const Block *next_block(const Document *document, Str name, const Block *after) {
    for (size_t i = after ? (size_t)(after - document->blocks.items) + 1 : 0;
         i < document->blocks.len; i++)
        if (str_is(name, document->blocks.items[i].name) &&
            !block_is_empty(&document->blocks.items[i]))
            return &document->blocks.items[i];
    return NULL;
}

static size_t count_after(const Document *document, Str name, const Block *block) {
    size_t count = 0;
    while ((block = next_block(document, name, block)))
        count++;
    return count;
}

// Blocks stand between blank lines, and a template never leaves two of those in a row.
static void blank_line(Text *out) {
    while (out->len && !str_ends(text_str(out), "\n\n"))
        text_add_char(out, '\n');
}

static void add_text(Text *out, Str text) {
    if (!str_is(text, "\n") || (out->len && !str_ends(text_str(out), "\n\n")))
        text_add(out, text);
}

static void say_left_out(Text *out, size_t count, const char *what, bool for_size) {
    blank_line(out);
    if (count)
        text_printf(out, "_%zu more %s%s %s._\n\n", count, what, plural(count),
                    for_size ? "left out to fit the size limit" : "not shown");
}

static void add_tables(Renderer *renderer, const Step *step) {
    const Document *owner = owner_of(renderer, step->text);
    size_t shown = 0;
    for (const Block *block = NULL; (block = next_block(owner, step->text, block));) {
        blank_line(&renderer->out);
        size_t left_out = markdown_rows(&renderer->out, block, min_size(step->top, renderer->most),
                                        renderer->root->longest_name);
        say_left_out(&renderer->out, left_out, block->kind == BLOCK_LIST ? "item" : "row",
                     renderer->most < step->top);
        if (++shown == renderer->most) {
            say_left_out(&renderer->out, count_after(owner, step->text, block), "table", true);
            break;
        }
    }
}

// A number that is missing shows as "-", as it does in a table.
static void add_value(Renderer *renderer, const Block *block) {
    if (block)
        markdown_add_inline(&renderer->out, block->value, renderer->root->longest_name);
}

// True if the loop goes round again.
static bool continue_loop(Renderer *renderer, Str name) {
    Loop *loop = LAST(renderer->loops);
    const Block *next = next_block(loop->owner, name, loop->current);
    if (next && ++loop->shown < renderer->most) {
        loop->current = next;
        return true;
    }
    if (next)
        say_left_out(&renderer->out, count_after(loop->owner, name, loop->current), "section",
                     true);
    renderer->loops.len--;
    return false;
}

// Returns the index of the step after which to go on.
static size_t run_step(Renderer *renderer, const Template *template, size_t index) {
    const Step *step = &template->steps.items[index],
               *partner = &template->steps.items[step->partner];
    if (step->kind == STEP_TEXT) {
        add_text(&renderer->out, step->text);
        return index;
    }
    if (step->kind == STEP_END) {
        bool repeats = partner->kind == STEP_EACH && continue_loop(renderer, partner->text);
        return repeats ? step->partner : index;
    }
    const Document *owner = owner_of(renderer, step->text);
    const Block *block = next_block(owner, step->text, NULL);
    if (step->kind == STEP_IF_NOT)
        return block ? step->partner : index;
    if ((step->kind == STEP_IF || step->kind == STEP_EACH) && !block)
        return step->partner;
    if (step->kind == STEP_EACH)
        PUSH(renderer->out.arena, &renderer->loops, (Loop){.owner = owner, .current = block});
    else if (step->kind == STEP_TABLE)
        add_tables(renderer, step);
    else if (step->kind == STEP_VALUE)
        add_value(renderer, document_find(owner, step->text));
    return index;
}

static bool render_within(Arena *arena, const Template *template, const Document *document,
                          size_t most, size_t most_bytes, Str *result) {
    SCRATCH(scratch);
    Renderer renderer = {.out = {.arena = &scratch}, .root = document, .most = most};
    size_t next = 0;
    while (next < template->steps.len && renderer.out.len / 2 <= most_bytes)
        next = run_step(&renderer, template, next) + 1;
    Str text = trim_end(text_str(&renderer.out));
    bool fits = next == template->steps.len && text.len < most_bytes;
    if (fits) {
        renderer.out.len = text.len;
        text_add_char(&renderer.out, '\n');
        *result = str_copy(arena, text_str(&renderer.out));
    }
    return fits;
}

bool template_render(Arena *arena, const Template *template, const Document *document,
                     size_t most_bytes, Str *result) {
    static const size_t limits[] = {SIZE_MAX, 300, 100, 50, 30, 20, 15, 10, 7, 5, 4, 3, 2, 1};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (render_within(arena, template, document, limits[i], most_bytes, result))
            return true;
    return false;
}

#include "summarize/cli/output.h"

#include "base/git.h"
#include "base/number.h"
#include "base/private_text.h"
#include "summarize/render/html.h"
#include "summarize/render/markdown.h"
#include "summarize/render/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, MOST_COLUMNS = 10000 };

const Flag FORMAT_FLAGS[] = {
    {"--format", FLAG_TEXT, offsetof(OutputOptions, format), "terminal|markdown|json|html",
     "what to print (default: terminal, or markdown if piped)", .heading = "Output"},
    {0},
};

const Flag OUTPUT_FLAGS[] = {
    {"--markdown", FLAG_OUTPUT, offsetof(OutputOptions, markdown), "FILE",
     "also write Markdown to FILE"},
    {"--json", FLAG_OUTPUT, offsetof(OutputOptions, json), "FILE", "also write JSON to FILE"},
    {"--html", FLAG_OUTPUT, offsetof(OutputOptions, html), "FILE",
     "also write a self-contained page to FILE"},
    {"--max-name-len", FLAG_COUNT, offsetof(OutputOptions, longest_name), "N",
     "shorten names in tables (0: never)"},
    {0},
};

bool output_is(const OutputOptions *options, const char *format) {
    if (options->format)
        return strcmp(options->format, format) == 0;
    return strcmp(isatty(STDOUT_FILENO) ? "terminal" : "markdown", format) == 0;
}

static size_t terminal_columns(void) {
    uint64_t columns;
    struct winsize size;
    if (parse_u64(str(getenv("COLUMNS")), 10, &columns) && columns > 0 && columns <= MOST_COLUMNS)
        return (size_t)columns;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        return size.ws_col;
    return USUAL_COLUMNS;
}

static bool wants_colour(void) {
    Str forced = str(getenv("CLICOLOR_FORCE"));
    if (str(getenv("NO_COLOR")).len || str_is(str(getenv("TERM")), "dumb"))
        return false;
    return isatty(STDOUT_FILENO) || (forced.len && !str_is(forced, "0"));
}

Document *output_document(Invocation *invocation, const OutputOptions *options) {
    Document *document =
        document_new(&invocation->arena, options->json || output_is(options, "json"));
    document->longest_name = options->longest_name;
    document->wants_charts = options->html || output_is(options, "html");
    return document;
}

void output_file(Invocation *invocation, const char *path, Str bytes) {
    if (str_is(str(path), "-"))
        invocation->outcome.printed_file = bytes;
    else if (path)
        PUSH(&invocation->arena, &invocation->outcome.files, (FileContent){path, bytes});
}

Str output_publishable(Invocation *invocation, Str text) {
    Arena *arena = &invocation->arena;
    if (!invocation->top.data)
        invocation->top = str_copy(arena, git_top(arena));
    return publishable(arena, invocation->top, text);
}

// An answer about one profile keeps its paths, which its reader may want to open.
static Str fit_to_leave(Invocation *invocation, const Document *document, Str text) {
    return document->is_report ? output_publishable(invocation, text)
                               : without_credentials(&invocation->arena, text);
}

static void deliver(Invocation *invocation, const OutputOptions *options, const char *format,
                    const char *path, Str text) {
    output_file(invocation, path, text);
    if (output_is(options, format))
        invocation->outcome.output = text;
}

static Str markdown_of(Arena *arena, const Document *document, const Template *template) {
    if (!template)
        return markdown_document(arena, document);
    Str text = {0};
    template_render(arena, template, document, SIZE_MAX, &text);
    return text;
}

bool output_deliver(Invocation *invocation, const OutputOptions *options, const Document *document,
                    const Template *template) {
    Arena *arena = &invocation->arena;
    if (options->markdown || output_is(options, "markdown"))
        deliver(invocation, options, "markdown", options->markdown,
                fit_to_leave(invocation, document, markdown_of(arena, document, template)));
    if (output_is(options, "terminal")) {
        Terminal terminal = {.columns = terminal_columns(), .has_colour = wants_colour()};
        invocation->outcome.output =
            without_credentials(arena, template ? terminal_summary(arena, terminal, document)
                                                : terminal_document(arena, terminal, document));
    }
    if (document->json)
        deliver(invocation, options, "json", options->json,
                fit_to_leave(invocation, document, json_write(arena, document->json, true)));
    if (document->wants_charts)
        deliver(invocation, options, "html", options->html,
                output_publishable(invocation, html_document(arena, document)));
    return !failed(&invocation->error);
}

#include "summarize/render/github.h"

enum { MOST_ANNOTATIONS = 10, LONGEST_TITLE = 200, LONGEST_MESSAGE = 1000 };

// Plain text is one line already, so line ends need no escape.
static void add_escaped(Text *out, Str marked, size_t longest, const char *special) {
    Str text = without_log_commands(
        out->arena, utf8_shorten(out->arena, unmarked(out->arena, marked), longest));
    for (size_t i = 0; i < text.len; i++)
        text_printf(out, strchr(special, text.data[i]) ? "%%%02X" : "%c", text.data[i]);
}

static void add_annotations(Text *out, const Document *document, const char *level, bool blocking) {
    size_t count = 0;
    EACH (const Check, check, document->checks)
        count += check->blocks == blocking && strcmp(check->verdict, "pass") != 0;
    size_t room = count > MOST_ANNOTATIONS ? MOST_ANNOTATIONS - 1 : count;
    EACH (const Check, check, document->checks) {
        if (check->blocks != blocking || strcmp(check->verdict, "pass") == 0 || room == 0)
            continue;
        text_printf(out, "::%s title=", level);
        add_escaped(out, format(out->arena, "profsum %s: %.*s", check->verdict, ARG(check->gate)),
                    LONGEST_TITLE, "%:,");
        text_add(out, S("::"));
        add_escaped(out,
                    format(out->arena, "%.*s%s%.*s", ARG(check->arm), check->arm.len ? ": " : "",
                           ARG(check->detail)),
                    LONGEST_MESSAGE, "%");
        text_add_char(out, '\n');
        room--;
        count--;
    }
    if (count)
        text_printf(out, "::%s title=profsum::%zu more gates did not pass; see the summary\n",
                    level, count);
}

Str github_annotations(Arena *arena, const Document *document) {
    Text out = {.arena = arena};
    add_annotations(&out, document, "error", true);
    add_annotations(&out, document, "warning", false);
    return text_str(&out);
}

static Str plain_value(Arena *arena, const Document *document, const char *name) {
    const Block *block = document_find(document, str(name));
    return block ? without_log_commands(arena, unmarked(arena, block->value.text)) : S("");
}

Str github_outputs(Arena *arena, const Document *document, int status) {
    Str verdict = plain_value(arena, document, "verdict"),
        headline = plain_value(arena, document, "headline");
    return format(arena, "verdict=%.*s\nstatus=%d\nheadline=%.*s\n", ARG(verdict), status,
                  ARG(headline));
}

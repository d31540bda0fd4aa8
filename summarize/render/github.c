#include "summarize/render/github.h"

// GitHub shows ten annotations of a level for each step, and 4,096 characters of each.
enum { MOST_ANNOTATIONS = 10, LONGEST_MESSAGE = 1000 };

static const char *const TITLES[VERDICT_COUNT] = {[VERDICT_INCONCLUSIVE] = "Gate inconclusive",
                                                  [VERDICT_NO_DATA] = "Gate had no data",
                                                  [VERDICT_FAIL] = "Gate failed"};

// A comma would end the property, and two colons the command.
static void add_place(Text *out, const Check *check) {
    Str file = without_log_commands(out->arena, printable(out->arena, check->file));
    text_add(out, S("file="));
    for (size_t i = 0; i < file.len; i++)
        if (strchr("%:,", file.data[i]))
            text_printf(out, "%%%02X", (unsigned char)file.data[i]);
        else
            text_add_char(out, file.data[i]);
    if (check->line)
        text_printf(out, ",line=%u", check->line);
    text_add_char(out, ',');
}

// The log shows the message without its title, so the message is complete in itself. Plain text is
// one line already, which leaves only "%" to escape.
static void add_annotation(Text *out, const char *level, const Check *check) {
    Arena *arena = out->arena;
    Str message =
        unmarked(arena, format(arena, "%.*s%s" NAME ": %.*s", ARG(check->arm),
                               check->arm.len ? ": " : "", ARG(check->gate), ARG(check->detail)));
    if (check->cause.len)
        message = format(arena, "%.*s. %.*s", ARG(message), ARG(unmarked(arena, check->cause)));
    message = without_log_commands(arena, utf8_shorten(arena, message, LONGEST_MESSAGE));
    text_printf(out, "::%s ", level);
    if (check->file.len)
        add_place(out, check);
    text_printf(out, "title=%s::", TITLES[check->verdict]);
    text_add_replacing(out, message, "%", "%25");
    text_add_char(out, '\n');
}

static void add_annotations(Text *out, const Document *document, const char *level, bool blocking) {
    size_t count = 0, shown = 0;
    EACH (const Check, check, document->checks)
        count += check->blocks == blocking && check->verdict != VERDICT_PASS;
    size_t room = count > MOST_ANNOTATIONS ? MOST_ANNOTATIONS - 1 : count;
    // Gravest first, so that a failure is never among those left out.
    for (Verdict verdict = VERDICT_FAIL; verdict > VERDICT_PASS; verdict--)
        EACH (const Check, check, document->checks)
            if (shown < room && check->blocks == blocking && check->verdict == verdict) {
                add_annotation(out, level, check);
                shown++;
            }
    if (shown < count)
        text_printf(out, "::%s title=profsum::%zu more gates did not pass; see the summary\n",
                    level, count - shown);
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

// What the reports on profiles share: which profile or runs they are of, and what they leave out.
#include "summarize/report/profile_report.h"

#include "summarize/report/figures.h"

static Str what_was_pooled(Arena *arena, const PooledArm *pooled) {
    enum { MOST_LISTED = 6 };
    Strs rounds = pooled->rounds;
    Text text = {.arena = arena};
    text_printf(&text, "%.*s of %zu run%s", ARG(listed_names(arena, pooled->files)), rounds.len,
                plural(rounds.len));
    if (rounds.len > MOST_LISTED)
        text_printf(&text, " (" NAME " to " NAME ")", ARG(rounds.items[0]), ARG(*LAST(rounds)));
    else if (rounds.items[0].len)
        text_printf(&text, " (%.*s)", ARG(listed_names(arena, rounds)));
    if (pooled->split_by.len)
        text_printf(&text, ", with CPU time split by " NAME, ARG(pooled->split_by));
    return text_str(&text);
}

void describe_pooling(Document *document, const OpenProfile *opened, const char *title,
                      const char *key) {
    const PooledArm *pooled = opened->pooled;
    if (!pooled)
        return;
    document_paragraph(document, key, "%s: %.*s.", title,
                       ARG(what_was_pooled(document->arena, pooled)));
    Json *object = json_add_object(document->json, key);
    json_add_text(object, "source", pooled->input.path);
    json_add_text(object, "per",
                  opened->ruled.view->metric->traits & METRIC_PER_REQUEST ? S("request")
                                                                          : S("run"));
    json_add_optional_text(object, "split_by", pooled->split_by);
    Json *runs = json_add_array(object, "runs"), *files = json_add_array(object, "files");
    EACH (const Str, round, pooled->rounds)
        json_add_optional_text(runs, NULL, *round);
    EACH (const Str, file, pooled->files)
        json_add_text(files, NULL, *file);
}

void describe_profile(Document *document, const OpenProfile *opened) {
    Arena *arena = document->arena;
    const View *view = opened->ruled.view;
    const Metric *metric = view->metric;
    Text line = {.arena = arena};
    text_printf(&line, NAME ": %s%.*s", ARG(opened->input->path),
                metric->traits & METRIC_MAXIMUM ? "at most " : "",
                ARG(cost_phrase(arena, view, view->total)));
    if (opened->thread_filter.len)
        text_printf(&line, " in threads matching " NAME, ARG(opened->thread_filter));
    document_add(document, BLOCK_HEADLINE, "headline", text_cell(text_str(&line)));
    Str trigger = input_fact(opened->input, "trigger");
    if (trigger.len && !str_is(trigger, "Program termination"))
        document_paragraph(document, "trigger", "Dumped on the trigger " NAME ".", ARG(trigger));
    json_add_text(document->json, "format", str(opened->input->kind->name));
    json_add_text(document->json, "metric", metric->name);
    json_add_text(document->json, "unit", str(UNIT_NAMES[metric->unit]));
    json_add_number(document->json, "total", view->total);
    describe_pooling(document, opened, "Pooled", "pooled");
}

void report_left_out(Document *document, size_t count, size_t limit, const char *what) {
    size_t left_out = count - limited(count, limit);
    if (left_out)
        document_paragraph(document, "left_out", "%zu more %s%s not shown.", left_out, what,
                           plural(left_out));
}

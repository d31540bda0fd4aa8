#include "summarize/cli/invocation.h"

#include "summarize/judge/trust.h"

void invocation_free(Invocation *invocation) {
    for (size_t i = 0; i < invocation->matchers.len; i++)
        matcher_free(invocation->matchers.items[i]);
    for (size_t i = 0; i < invocation->patterns.len; i++)
        pattern_free(invocation->patterns.items[i]);
    for (size_t i = 0; i < invocation->documents.len; i++)
        json_free(invocation->documents.items[i]->json);
    for (size_t i = 0; i < invocation->arenas.len; i++)
        arena_free(invocation->arenas.items[i]);
    rules_free(&invocation->rules);
    error_free(&invocation->error);
    arena_free(&invocation->arena);
}

void invocation_reads(Invocation *invocation, Str path) {
    PUSH(&invocation->arena, &invocation->paths_read, str_copy(&invocation->arena, path));
}

bool invocation_check_outputs(Invocation *invocation) {
    EACH (const Str, path, invocation->rules.loaded)
        invocation_reads(invocation, *path);
    Doubts doubts = {0};
    EACH (const FileContent, output, invocation->outcome.files) {
        if (path_kind(output->path) != PATH_FILE)
            continue;
        EACH (const Str, path, invocation->paths_read)
            if (is_same_file(output->path, path->data))
                doubt_add(&invocation->arena, &doubts, DOUBT_OVERWRITE, (RunKey){0}, S(""),
                          "%s is an input, and an output would replace it", output->path)
                    ->advice = S("choose another name");
    }
    return check_refusals(doubts, S(""), &invocation->error);
}

Document *invocation_document(Invocation *invocation, bool wants_json) {
    Document *document = document_new(&invocation->arena, wants_json);
    PUSH(&invocation->arena, &invocation->documents, document);
    return document;
}

Matcher *invocation_matcher(Invocation *invocation, Error *error) {
    Matcher *matcher = NEW(&invocation->arena, Matcher);
    *matcher = matcher_new(&invocation->rules, error);
    PUSH(&invocation->arena, &invocation->matchers, matcher);
    return matcher;
}

bool invocation_pattern(Invocation *invocation, const char *flag, const char *source,
                        const Pattern **pattern) {
    *pattern = NULL;
    if (!source)
        return true;
    Pattern *made = NEW(&invocation->arena, Pattern);
    PUSH(&invocation->arena, &invocation->patterns, made);
    *pattern = made;
    return pattern_from_flag(&invocation->arena, made, flag, str(source), &invocation->error);
}

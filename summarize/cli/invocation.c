#include "summarize/cli/invocation.h"

#include "summarize/judge/trust.h"

void invocation_free(Invocation *invocation) {
    experiment_free(&invocation->experiment);
    matcher_free(&invocation->matcher);
    rules_free(&invocation->rules);
    error_free(&invocation->error);
    arena_free(&invocation->arena);
}

void invocation_reads(Invocation *invocation, Strs paths) {
    EACH (const Str, path, paths)
        PUSH(&invocation->arena, &invocation->paths_read, str_copy(&invocation->arena, *path));
}

bool invocation_check_outputs(Invocation *invocation) {
    invocation_reads(invocation, invocation->rules.loaded);
    invocation_reads(invocation, invocation->experiment.rules.loaded);
    invocation_reads(invocation, invocation->experiment.paths_read.strings);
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

#include "summarize/fetch/download_profile.h"

// The readers of compressed data and of JSON notice a cut by themselves.
bool ends_too_soon(const Answer *answer) {
    Str body = answer->body;
    return !answer->is_whole && body.len && compression_of(body) == COMPRESSION_NONE &&
           str_first(body) != '{' && str_last(body) != '\n';
}

bool refuse_part(const Client *client, const Answer *answer, Str evidence) {
    return FAIL_AT(client->error, answer->source, 0,
                   "the answer is incomplete, as if the connection dropped: %.*s",
                   ARG(without_token(client, evidence)));
}

// By content alone: a refusal may come from a URL that ends in ".folded".
static bool check_kind(const Client *client, const Answer *answer, bool is_sidecar) {
    Stream stream;
    Str problem;
    stream_from_memory(&stream, S("answer"), answer->body, NULL);
    const Format *format = format_detect(&stream.arena, &stream, &problem);
    bool needs_converting = !format && str_has(problem, CONVERSION_ADVICE);
    stream_close(&stream);
    Role role = format ? format->kind.role : ROLE_STRANGER;
    if (needs_converting)
        return FAIL_AT(
            client->error, answer->source, 0,
            "the answer must be converted first; save it, and `profsum inspect` says how");
    if (is_sidecar)
        return role == ROLE_SIDECAR || refuse_answer(client, answer, "a sidecar");
    return role == ROLE_PROFILE || role == ROLE_ALLOCATIONS || role == ROLE_SNAPSHOT ||
           refuse_answer(client, answer, "a profile");
}

// Damage that came whole is the file's own, and stays a note. A heap profile shows its own end, the
// memory map, even where the profiler has dropped rows before it.
static bool check_whole(const Client *client, const Answer *dump, const Input *input) {
    bool is_whole = dump->is_whole;
    if (input->kind == &HEAP_FORMAT.kind)
        is_whole = !ends_too_soon(dump) && (str_has(dump->body, "MAPPED_LIBRARIES:") ||
                                            str_has(dump->body, "--- Memory map:"));
    EACH (const Doubt, item, input->doubts)
        if (item->kind == DOUBT_DAMAGE && !is_whole &&
            compression_of(dump->body) == COMPRESSION_NONE)
            return refuse_part(client, dump, item->text);
    return true;
}

bool load_answer(Arena *arena, const Client *client, const Answer *dump, const Answer *sidecar,
                 Loaded *loaded) {
    if (!check_kind(client, dump, false) || (sidecar && !check_kind(client, sidecar, true)))
        return false;
    if (sidecar && ends_too_soon(sidecar))
        return refuse_part(client, sidecar, S("it ends within a line"));
    Error problem = {0};
    const Input *input = &loaded->input;
    bool ok =
        load_bytes(arena, dump->source, dump->body, sidecar ? sidecar->body : S(""), loaded,
                   &problem) &&
        check_whole(client, dump, input) &&
        (input->kind->role == ROLE_SNAPSHOT || require_profile(input, &(LoadOptions){0}, &problem));
    if (failed(&problem))
        error_set(client->error, S(""), 0, "%.*s", ARG(without_token(client, problem.message)));
    error_free(&problem);
    return ok;
}

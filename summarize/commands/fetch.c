// profsum fetch
#include "summarize/cli/output.h"
#include "summarize/fetch/heap.h"
#include "summarize/report/doubts.h"

#include <errno.h>
#include <unistd.h>

#define SECONDS_NOT_GIVEN SIZE_MAX

enum { DEFAULT_SECONDS = 20 };

typedef struct {
    HeapRequest heap;
    const char *sidecar_url, *output;
    DownloadLimits limits;
} Options;

static const Flag FLAGS[] = {
    {"--profile_url", FLAG_TEXT, offsetof(Options, heap.url), "URL",
     "take a heap profile from URL/heap and URL/symbol"},
    {"--output_file_prefix", FLAG_TEXT, offsetof(Options, heap.prefix), "PREFIX",
     "write it to PREFIX.raw.txt, with a map and two pages"},
    {"--seconds", FLAG_WHOLE_SECONDS, offsetof(Options, heap.seconds), "TIME",
     "how long the server is to profile (default: 20s)"},
    {"--no-symbols", FLAG_SWITCH, offsetof(Options, heap.skips_symbols), NULL,
     "do not ask URL/symbol"},
    {"--sidecar_url", FLAG_TEXT, offsetof(Options, sidecar_url), "URL",
     "with a dump's URL: also download its sidecar"},
    {"-o", FLAG_TEXT, offsetof(Options, output), "FILE",
     "where to save the dump (default: its name in the URL)"},
    {"--output", FLAG_TEXT, offsetof(Options, output), "FILE", "the same"},
    {0},
};

// Checked first, since the server may be kept busy for a long time.
static bool check_directory(const Client *client, Str path) {
    Str directory = path_parent(path);
    return access(directory.len ? str_copy(client->arena, directory).data : ".", W_OK) == 0 ||
           FAIL_AT(client->error, path, 0, "cannot write: %s", strerror(errno));
}

// An earlier dump's sidecar would give the new one wrong names.
static bool check_no_stale_sidecar(const Client *client, Str path, Strs sidecars) {
    EACH (const Str, sidecar, sidecars)
        if (path_kind(sidecar->data) == PATH_FILE && path_kind(path.data) == PATH_FILE)
            return FAIL_AT(client->error, *sidecar, 0,
                           "this sidecar fits only the earlier dump; give --sidecar_url, or "
                           "remove it");
    return true;
}

static bool name_dump(const Client *client, Str url, const char *output, Str *path) {
    Str shown = shown_url(client, url), host_and_path = shown;
    cut(shown, "://", NULL, &host_and_path);
    *path = output ? str(output) : str_copy(client->arena, path_base(shown));
    return output || (str_has(host_and_path, "/") && path->len && !strchr(".-", path->data[0])) ||
           FAIL_AT(client->error, shown, 0, "the URL ends in no plain file name; give -o FILE");
}

static bool fetch_dump(Fetch *fetch, Str url, const Options *options) {
    const Client *client = &fetch->client;
    Arena *arena = client->arena;
    Str path, sidecar_url = str(options->sidecar_url);
    Answer dump, sidecar;
    Loaded loaded;
    if (!name_dump(client, url, options->output, &path) || !check_directory(client, path) ||
        !download(client, url, S(""), &dump) ||
        (sidecar_url.len && !download(client, sidecar_url, S(""), &sidecar)) ||
        !load_answer(arena, client, &dump, sidecar_url.len ? &sidecar : NULL, &loaded))
        return false;
    Strs places = sidecar_paths(arena, format_named(str(loaded.input.kind->name))->sidecar, path);
    fetch_announce(fetch, &dump, &loaded.input);
    fetch_save(fetch, path, dump.body, S("the dump as it came"));
    report_doubts(fetch->receipt, loaded.input.doubts);
    if (!sidecar_url.len || !places.len)
        return check_no_stale_sidecar(client, path, places);
    // A file at an earlier place would hide the new sidecar, so it is the one replaced.
    size_t place = 0;
    while (place < compression_of(sidecar.body) &&
           path_kind(places.items[place].data) == PATH_MISSING)
        place++;
    fetch_save(fetch, places.items[place], sidecar.body, S("its sidecar"));
    return true;
}

static bool check_usage(const Options *options, Strs operands, Error *error) {
    const HeapRequest *heap = &options->heap;
    bool asks_for_heap =
        heap->url || heap->prefix || heap->seconds != SECONDS_NOT_GIVEN || heap->skips_symbols;
    bool asks_for_dump = operands.len || options->sidecar_url || options->output;
    if (asks_for_heap && asks_for_dump)
        return FAIL(error, "fetch takes a heap profile (--profile_url, --output_file_prefix, "
                           "--seconds) or a dump (URL, --sidecar_url, -o), not both");
    if (str_is(str(options->output), "-"))
        return FAIL(error, "fetch saves a dump to a file, where its sidecar can lie beside it");
    return (operands.len || (heap->url && heap->prefix) ||
            FAIL(error, "fetch needs a dump's URL, or --profile_url and --output_file_prefix")) &&
           check_download_limits(options->limits, error);
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    Fetch fetch = {.invocation = invocation,
                   .client = {.arena = &invocation->arena,
                              .limits = options->limits,
                              .token = bearer_token(S("")),
                              .error = &invocation->error},
                   .receipt = document_new(&invocation->arena, false)};
    HeapRequest heap = options->heap;
    if (heap.seconds == SECONDS_NOT_GIVEN)
        heap.seconds = DEFAULT_SECONDS;
    if (!check_usage(options, operands, &invocation->error))
        return false;
    bool ok = operands.len
                  ? fetch_dump(&fetch, operands.items[0], options)
                  : check_directory(&fetch.client, str(heap.prefix)) && fetch_heap(&fetch, &heap);
    return ok && output_deliver(invocation, &(OutputOptions)OUTPUT_DEFAULTS, fetch.receipt, NULL);
}

const Command FETCH_COMMAND = {
    .name = "fetch",
    .operands = "[URL]",
    .summary = "Take a heap profile from a running server, or download a dump",
    .examples =
        "profsum fetch --profile_url http://localhost:9000/pprof --output_file_prefix db\n"
        "profsum fetch https://ci.example/a.mp.gz --sidecar_url https://ci.example/a.syms.gz",
    .groups = {{FLAGS, 0}, {DOWNLOAD_FLAGS, offsetof(Options, limits)}},
    .defaults = &(Options){{.seconds = SECONDS_NOT_GIVEN}, .limits = DOWNLOAD_DEFAULTS},
    .options_size = sizeof(Options),
    .run = run,
};

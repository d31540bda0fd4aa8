#include "summarize/fetch/heap.h"
#include "summarize/cli/open_profile.h"
#include "summarize/fetch/symbols.h"
#include "summarize/formats/profile/heap_dump.h"
#include "summarize/render/html.h"
#include "summarize/report/doubts.h"

enum { STACKS_ON_A_PAGE = 1000 };

// The base may end in a slash or a query, and may be "host:port/path" without a scheme.
static Str handler_url(Arena *arena, Str base, const char *handler, Str parameter) {
    Str query = take_until(&base, '#'), path = take_until(&query, '?'), port = S("");
    uint64_t number;
    cut_last(str_head(path, str_find(path, S("/"))), ":", NULL, &port);
    while (take_suffix(&path, "/"))
        continue;
    return format(arena, "%s%.*s/%s%s%.*s%s%.*s", parse_u64(port, 10, &number) ? "http://" : "",
                  ARG(path), handler, query.len || parameter.len ? "?" : "", ARG(query),
                  query.len && parameter.len ? "&" : "", ARG(parameter));
}

static int compare_addresses(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

// The distinct addresses of a profile that has been read once already, in order.
static Addresses addresses_in(const Client *client, const Answer *heap) {
    Stream stream;
    Input unused = {0};
    Reader reader = {.arena = client->arena, .stream = &stream, .input = &unused};
    HeapDump dump = {0};
    Str problem;
    stream_from_memory(&stream, heap->source, heap->body, client->error);
    if (format_detect(client->arena, &stream, &problem))
        heap_dump_read(&reader, &dump);
    arena_adopt(client->arena, &reader.scratch);
    stream_close(&stream);
    SORT(dump.addresses, compare_addresses);
    return dump.addresses;
}

// Even without a name, a map must replace that of an earlier process; so it is never empty.
static Str address_map(Arena *arena, Addresses addresses, const Symbols *symbols, size_t *named) {
    Text map = {.arena = arena};
    *named = 0;
    EACH (const uint64_t, address, addresses) {
        Str name = printable(arena, symbols_find(symbols, *address));
        if (name.len)
            text_printf(&map, "0x%" PRIx64 "\t%.*s\n", *address, ARG(name));
        *named += name.len > 0;
    }
    return *named ? text_str(&map) : S("0x0\t0x0\n");
}

static bool save_page(Fetch *fetch, const Input *input, Str path, const char *metric,
                      const char *what) {
    Invocation *invocation = fetch->invocation;
    Arena *arena = &invocation->arena;
    Document *page = document_new(&invocation->arena, false);
    Str content = format(arena, "stacks by bytes %s", what);
    OpenProfile opened;
    if (!profile_find_metric(input->profile, str(metric))) {
        content = format(arena, "no stacks: the server does not count bytes %s", what);
        document_add(page, BLOCK_HEADLINE, "headline",
                     text_cell(format(arena, NAME ": %.*s", ARG(input->path), ARG(content))));
    } else if (open_profile(invocation, input, &(ProfileOptions){.metric = metric}, false,
                            &opened)) {
        report_stacks(page, &opened, STACKS_ON_A_PAGE, 0);
    } else {
        return false;
    }
    fetch_save(fetch, path, html_document(arena, page), content);
    return true;
}

static bool take_profile(const Client *client, const HeapRequest *request, Answer *heap) {
    Arena *arena = client->arena;
    Client patient = *client;
    patient.limits.timeout_s += (double)request->seconds;
    Str url = handler_url(arena, str(request->url), "heap",
                          format(arena, "seconds=%zu", request->seconds));
    Loaded loaded;
    if (!download(&patient, url, S(""), heap) || !load_answer(arena, client, heap, NULL, &loaded))
        return false;
    return loaded.input.kind == &HEAP_FORMAT.kind ||
           FAIL_AT(
               client->error, heap->source, 0,
               "the answer is %s, not a heap profile in text form; `profsum fetch URL` saves it",
               loaded.input.kind->name);
}

bool fetch_heap(Fetch *fetch, const HeapRequest *request) {
    const Client *client = &fetch->client;
    Arena *arena = client->arena;
    const char *prefix = request->prefix;
    Answer heap;
    if (!take_profile(client, request, &heap))
        return false;
    Addresses addresses = addresses_in(client, &heap);
    Symbols symbols = {0};
    if (!request->skips_symbols &&
        !fetch_symbols(client, handler_url(arena, str(request->url), "symbol", S("")), addresses,
                       &symbols))
        return false;
    size_t named;
    Answer map = {format(arena, "%s.symbols", prefix),
                  address_map(arena, addresses, &symbols, &named), true};
    Loaded loaded;
    const Input *input = &loaded.input;
    if (!load_answer(arena, client, &heap, &map, &loaded) ||
        !load_rules(fetch->invocation, (Strs){0}, RULES_AS_GIVEN))
        return false;
    fetch_announce(fetch, &heap, input);
    fetch_save(fetch, format(arena, "%s.raw.txt", prefix), heap.body, S("the profile as it came"));
    fetch_save(fetch, map.source, map.body,
               format(arena, "names for %zu of its %zu addresses", named, addresses.len));
    bool ok = save_page(fetch, input, format(arena, "%s.in_use_bytes.html", prefix), "inuse_space",
                        "in use") &&
              save_page(fetch, input, format(arena, "%s.alloc_bytes.html", prefix), "alloc_space",
                        "allocated");
    report_doubts(fetch->receipt, input->doubts);
    return ok;
}

#include "summarize/mcp/session.h"

#include "summarize/cli/open_profile.h"

#include <sys/stat.h>

static void report_free(Report *report) {
    arena_free(&report->arena);
    free(report);
}

void session_free(Session *session) {
    while (session->report_count)
        report_free(session->reports[--session->report_count]);
}

void session_drop(Session *session, Report *report) {
    size_t kept = 0;
    for (size_t i = 0; i < session->report_count; i++)
        if (session->reports[i] != report)
            session->reports[kept++] = session->reports[i];
    session->report_count = kept;
    report_free(report);
}

static Report *report_named(Session *session, Str name) {
    for (size_t i = 0; i < session->report_count; i++)
        if (str_equal(session->reports[i]->name, name))
            return session->reports[i];
    return NULL;
}

Report *session_find(Session *session, Invocation *invocation, Str name) {
    Report *report = report_named(session, name);
    if (report)
        return report;
    Text names = {.arena = &invocation->arena};
    for (size_t i = 0; i < session->report_count; i++)
        text_add_item(&names, ", ", format(names.arena, NAME, ARG(session->reports[i]->name)));
    error_set(&invocation->error, S(""), 0, "no profile is loaded as " NAME "; %s%.*s", ARG(name),
              names.len ? "there are " : "use load_igprof first", ARG(text_str(&names)));
    return NULL;
}

static bool check_permitted(const Session *session, Str location, Error *error) {
    return !session->permits || session->permits(location) ||
           FAIL(error, "this server may not open that location");
}

bool session_check_path(const Session *session, Str path, Error *error) {
    struct stat status;
    if (!check_permitted(session, path, error))
        return false;
    if (is_url(path))
        return FAIL(error, "this takes a local path; `profsum fetch` can download a snapshot");
    if (str_is(path, "-"))
        return FAIL(error, "standard input carries the protocol; name a file");
    if (stat(path.data, &status) != 0 || S_ISDIR(status.st_mode))
        return true;
    // The files of /proc have no size, and one of them holds the environment with the token.
    return (S_ISREG(status.st_mode) && status.st_size > 0) ||
           FAIL_AT(error, path, 0, "this is empty, or is not a regular file");
}

static bool read_file(const Client *client, Str path, Answer *answer) {
    enum { READ_SIZE = 1 << 16 };
    Source *source = source_open(client->arena, path.data, client->error);
    if (!source)
        return false;
    Text bytes = {.arena = client->arena};
    for (size_t count = READ_SIZE; count == READ_SIZE && bytes.len <= client->limits.most_bytes;) {
        RESERVE(bytes.arena, &bytes, bytes.len + READ_SIZE);
        count = source_read(source, bytes.items + bytes.len, READ_SIZE);
        bytes.len += count;
    }
    const char *failure = bytes.len > client->limits.most_bytes
                              ? "the file is larger than the server's --max-bytes"
                              : source_failure(source);
    *answer = (Answer){path, text_str(&bytes), true};
    return !failure || FAIL_AT(client->error, path, 0, "%s", failure);
}

static bool obtain(const Client *client, Str location, Answer *answer) {
    return is_url(location) ? download(client, location, S(""), answer)
                            : read_file(client, location, answer);
}

static bool check_location(const Session *session, Str location, Error *error) {
    if (is_url(location))
        return check_permitted(session, location, error);
    return session_check_path(session, location, error) &&
           (path_kind(location.data) != PATH_DIRECTORY ||
            FAIL_AT(error, location, 0, "this is a directory; name a file, or use summarize"));
}

// Local files are streamed. Once either is remote, both pass through memory.
static bool read_profile(const Client *client, const LoadRequest *request, Arena *arena,
                         Loaded *loaded) {
    bool has_sidecar = request->sidecar.len > 0;
    LoadOptions options = {.symbols = has_sidecar ? request->sidecar.data : NULL};
    if (is_url(request->location) || is_url(request->sidecar)) {
        Answer dump, sidecar;
        if (!obtain(client, request->location, &dump) ||
            (has_sidecar && !obtain(client, request->sidecar, &sidecar)) ||
            !load_answer(arena, client, &dump, has_sidecar ? &sidecar : NULL, loaded))
            return false;
    } else if (!load_file(arena, request->location.data, &options, loaded, client->error)) {
        return false;
    }
    return require_profile(&loaded->input, &options, client->error);
}

static bool fill_report(const Session *session, Invocation *invocation, const LoadRequest *request,
                        Report *report) {
    Client client = {.arena = &invocation->arena,
                     .limits = session->limits,
                     .token = bearer_token(request->token),
                     .is_cancelled = &session->is_cancelled,
                     .error = &invocation->error};
    Str location = request->location;
    Loaded *loaded = NEW(&report->arena, Loaded);
    if (!check_location(session, location, client.error) ||
        (request->sidecar.len && !check_location(session, request->sidecar, client.error)) ||
        !read_profile(&client, request, &report->arena, loaded))
        return false;
    Str source = is_url(location) ? shown_url(&client, location) : location;
    report->source = str_copy(&report->arena, source);
    report->name =
        str_copy(&report->arena,
                 request->name.len ? request->name : path_base(without_last_slashes(source)));
    report->input = &loaded->input;
    // Callers of the tool name MEM_TOTAL as a matter of course, whatever the file holds.
    bool is_usual =
        !request->metric.len || (str_is(request->metric, "MEM_TOTAL") &&
                                 !profile_find_metric(loaded->input.profile, request->metric));
    if (!choose_metric(invocation, report->input, is_usual ? NULL : request->metric.data,
                       &report->metric))
        return false;
    loaded->input.path = report->name; // so that the answers speak of it as the caller does
    return true;
}

const Report *session_load(Session *session, Invocation *invocation, const LoadRequest *request,
                           Str *replaced) {
    Report *report = calloc(1, sizeof *report);
    if (!report)
        out_of_memory();
    bool ok = fill_report(session, invocation, request, report) &&
              (!session->is_cancelled || FAIL(&invocation->error, "the request was cancelled"));
    Report *earlier = ok ? report_named(session, report->name) : NULL;
    *replaced = earlier ? str_copy(&invocation->arena, earlier->source) : S("");
    if (earlier)
        session_drop(session, earlier);
    if (ok && session->report_count == MOST_REPORTS)
        ok = FAIL(&invocation->error, "%d profiles are loaded; drop one first", MOST_REPORTS);
    if (!ok) {
        report_free(report);
        return NULL;
    }
    session->reports[session->report_count++] = report;
    return report;
}

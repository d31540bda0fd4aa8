#include "summarize/fetch/download.h"

#include "base/process.h"

#include <arpa/inet.h>
#include <math.h>

enum { CURL_BAD_PROTOCOL = 1, CURL_PARTIAL = 18, CURL_TIMED_OUT = 28, CURL_NO_ANSWER = 52 };
enum { CURL_RECEIVE_FAILED = 56, CURL_TOO_LARGE = 63 };

// What curl is to add after the body: the status of the answer and of a proxy's tunnel, and the
// target of a redirect that it did not follow.
#define TRAILER "\\n%{http_code} %{http_connect} %{redirect_url}"
// Room for that, and for the headers.
enum { SPARE_BYTES = 512 * 1024 };

enum { MOST_REDIRECTS = 5 };

const Flag DOWNLOAD_FLAGS[] = {
    {"--timeout", FLAG_SECONDS, offsetof(DownloadLimits, timeout_s), "TIME",
     "the longest that a request may take (default: 300s)"},
    {"--max-bytes", FLAG_COUNT, offsetof(DownloadLimits, most_bytes), "N",
     "the largest answer to accept (default: 1 GiB)"},
    {0},
};

// A limit of zero would be no limit.
bool check_download_limits(DownloadLimits limits, Error *error) {
    if (limits.timeout_s < 0.01 || limits.timeout_s > 86400)
        return FAIL(error, "--timeout must be from 0.01 to 86400 seconds");
    return limits.most_bytes > 0 || FAIL(error, "--max-bytes must be above 0");
}

Str bearer_token(Str token) {
    return trim(token.len ? token : str(getenv("PROXY_TOKEN")));
}

Str without_token(const Client *client, Str text) {
    if (!client->token.len)
        return text;
    Text clean = {.arena = client->arena};
    text_add_replacing(&clean, text, str_copy(client->arena, client->token).data, "[token]");
    return text_str(&clean);
}

bool is_url(Str location) {
    Str scheme;
    return cut(location, "://", &scheme, NULL) && !str_has(scheme, "/");
}

Str shown_url(const Client *client, Str url) {
    Str scheme = S(""), rest = without_token(client, url);
    bool has_scheme = cut(rest, "://", &scheme, &rest);
    rest = str_head(rest, min_size(str_find(rest, S("?")), str_find(rest, S("#"))));
    size_t at = str_find_last(str_head(rest, str_find(rest, S("/"))), S("@"));
    rest = str_from(rest, at == NOT_FOUND ? 0 : at + 1);
    return format(client->arena, "%.*s%s%.*s", ARG(scheme), has_scheme ? "://" : "", ARG(rest));
}

// A line end would start another of curl's options, or another header.
static bool is_one_word(Str text) {
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.data[i] <= ' ' || text.data[i] == 0x7f)
            return false;
    return true;
}

static bool has_scheme(Str url, Str scheme) {
    return str_equal_fold(str_head(url, scheme.len), scheme) && url.len > scheme.len &&
           url.data[scheme.len] != '/';
}

static bool check_request(const Client *client, Str url, Str source) {
    if (!has_scheme(url, S("http://")) && !has_scheme(url, S("https://")))
        return FAIL_AT(client->error, source, 0,
                       "a URL must begin with http:// or https:// and a host");
    if (!is_one_word(url))
        return FAIL_AT(client->error, source, 0,
                       "a URL cannot hold spaces or control characters; write a space as %%20");
    return is_one_word(client->token) ||
           FAIL(client->error, "the bearer token cannot hold spaces or control characters");
}

// Whether the URL names this machine, in any of the ways in which curl lets it.
static bool is_local(Arena *arena, Str url) {
    Str host = S("");
    cut(url, "://", NULL, &host);
    host = str_head(host, strcspn(str_copy(arena, host).data, "/?#"));
    cut_last(host, "@", NULL, &host);
    if (take_prefix(&host, "[")) {
        struct in6_addr address;
        host = str_copy(arena, take_until(&host, ']'));
        return inet_pton(AF_INET6, host.data, &address) == 1 &&
               (IN6_IS_ADDR_LOOPBACK(&address) || IN6_IS_ADDR_UNSPECIFIED(&address) ||
                (IN6_IS_ADDR_V4MAPPED(&address) && address.s6_addr[12] == IN_LOOPBACKNET));
    }
    host = take_until(&host, ':');
    take_suffix(&host, ".");
    struct in_addr address;
    if (inet_aton(str_copy(arena, host).data, &address))
        return address.s_addr == INADDR_ANY || ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
    cut_last(host, ".", NULL, &host);
    return str_equal_fold(host, S("localhost"));
}

static void add_option(Text *config, const char *name, Str value) {
    text_printf(config, "%s = \"", name);
    for (size_t i = 0; i < value.len; i++) {
        if (value.data[i] == '"' || value.data[i] == '\\')
            text_add_char(config, '\\');
        text_add_char(config, value.data[i]);
    }
    text_add(config, S("\"\n"));
}

// Other users can read a process's arguments, so what may be secret goes to curl's standard input.
static Str secret_options(const Client *client, Str url, Str form) {
    Text config = {.arena = client->arena};
    add_option(&config, "url", url);
    if (is_local(client->arena, url)) // a proxy would read the token, and reach the wrong machine
        add_option(&config, "noproxy", S("*"));
    if (client->token.len)
        add_option(&config, "header",
                   format(client->arena, "Authorization: Bearer %.*s", ARG(client->token)));
    else
        text_add(&config, S("location\n")); // with a token, `request` follows the redirects
    if (form.len)
        add_option(&config, "data-raw", form);
    return text_str(&config);
}

static bool too_large(const Client *client, Str source) {
    return FAIL_AT(client->error, source, 0,
                   "the answer is larger than the limit of %zu bytes; raise --max-bytes",
                   client->limits.most_bytes);
}

static bool too_slow(const Client *client, Str source) {
    return FAIL_AT(client->error, source, 0, "no whole answer came within %g s; raise --timeout",
                   client->limits.timeout_s);
}

static bool run_curl(const Client *client, Str url, Str form, Str source, ProcessResult *result) {
    Arena *arena = client->arena;
    DownloadLimits limits = client->limits;
    // clang-format off
    const char *argv[] = {
        "curl", "--disable", // ignores ~/.curlrc, but only as the first argument
        "--silent", "--show-error", "--globoff",
        "--proto", has_scheme(url, S("https://")) ? "=https" : "=http,https", // redirects too
        "--max-redirs", format(arena, "%d", MOST_REDIRECTS).data, "--post301", "--post302",
        // In whole seconds, since curl reads a fraction by the locale.
        "--connect-timeout", format(arena, "%.0f", ceil(limits.timeout_s)).data,
        "--max-filesize", format(arena, "%zu", limits.most_bytes).data,
        "--user-agent", ("profsum/" PROFSUM_VERSION),
        "--header", "Accept-Encoding: identity",
        "--header", "Expect:",
        "--dump-header", "/dev/stderr", // --write-out has no headers before curl 7.84
        "--write-out", TRAILER,
        "--config", "-", NULL};
    // clang-format on
    ProcessLimits within = {.output_bytes = limits.most_bytes + SPARE_BYTES,
                            .timeout_s = limits.timeout_s,
                            .is_cancelled = client->is_cancelled};
    if (!process_run(arena, argv, secret_options(client, url, form), within, result, client->error))
        return false;
    switch (result->ending) {
    case PROCESS_WROTE_TOO_MUCH:
        return too_large(client, source);
    case PROCESS_TIMED_OUT:
        return too_slow(client, source);
    case PROCESS_CANCELLED:
        return FAIL_AT(client->error, source, 0, "the request was cancelled");
    default:
        return true;
    }
}

// Whether the last of the answers, the one after any redirects, says where its body ends.
static bool is_framed(Str headers) {
    bool found = false;
    while (headers.len) {
        Str value = take_until(&headers, '\n'), name = take_until(&value, ':');
        if (str_starts(name, "HTTP/"))
            found = false;
        else if (str_equal_fold(name, S("content-length")))
            found |= is_digit(str_first(trim(value)));
        else if (str_equal_fold(name, S("transfer-encoding")))
            found |= str_equal_fold(trim(value), S("chunked"));
    }
    return found;
}

static bool explain_failure(const Client *client, Str source, const ProcessResult *result) {
    Str cause = without_token(client, trim(result->problem));
    if (cut_last(cause, "curl: (", NULL, &cause)) // after the headers, "curl: (7) "
        cut(cause, ") ", NULL, &cause);
    cause = printable(client->arena, trim(take_until(&cause, '\n')));
    switch (result->status) {
    case CURL_TOO_LARGE:
        return too_large(client, source);
    case CURL_TIMED_OUT:
        return too_slow(client, source);
    case CURL_PARTIAL:
    case CURL_NO_ANSWER:
    case CURL_RECEIVE_FAILED:
        return FAIL_AT(client->error, source, 0,
                       "the connection dropped before the answer was whole (%.*s)", ARG(cause));
    case CURL_BAD_PROTOCOL:
        return FAIL_AT(client->error, source, 0,
                       "the answer is not HTTP, or redirects to a protocol that is not allowed "
                       "(%.*s)",
                       ARG(cause));
    default:
        return FAIL_AT(client->error, source, 0, "the request failed (curl's status %d): %.*s",
                       result->status, ARG(cause));
    }
}

// Folded stacks can begin with "<module>", so a bracket alone proves nothing.
static bool is_html(Str body) {
    static const char *const tags[] = {"!doctype", "!--", "?xml", "html", "head",  "body",
                                       "title",    "div", "h1",   "pre",  "table", "p"};
    take_prefix(&body, "\xef\xbb\xbf");
    body = trim_start(body);
    if (!take_prefix(&body, "<"))
        return false;
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        Str tag = str(tags[i]);
        char next = str_first(str_from(body, tag.len));
        if (str_equal_fold(str_head(body, tag.len), tag) && (next == '>' || is_space(next)))
            return true;
    }
    return false;
}

// "; it says ..." for text. The token goes before the text is shortened, or a part might stay.
static Str quotation(const Client *client, Str body) {
    enum { LONGEST_QUOTE = 200 };
    Str rest = trim_start(body), line = trim(take_until(&rest, '\n'));
    if (!line.len || is_html(body) || str_find(str_head(body, LONGEST_QUOTE), S("\0")) != NOT_FOUND)
        return S("");
    line = without_token(client, str_head(line, 4 * (LONGEST_QUOTE + client->token.len)));
    line = utf8_shorten(client->arena, printable(client->arena, line), LONGEST_QUOTE);
    return format(client->arena, "; it says " NAME, ARG(line));
}

bool refuse_answer(const Client *client, const Answer *answer, const char *expected) {
    return FAIL_AT(client->error, answer->source, 0, "the answer is %snot %s%.*s",
                   trim(answer->body).len ? "" : "empty, ", expected,
                   ARG(quotation(client, answer->body)));
}

static bool check_status(const Client *client, const Answer *answer, Str status) {
    if (str_first(status) == '2')
        return true;
    const char *advice = "";
    if (str_is(status, "401") || str_is(status, "403"))
        advice = client->token.len ? " (is the bearer token right?)"
                                   : " (does it need a bearer token in PROXY_TOKEN?)";
    return FAIL_AT(client->error, answer->source, 0, "the server answered with status %.*s%s%.*s",
                   ARG(status), advice, ARG(quotation(client, answer->body)));
}

// A proxy answers for itself with 407, or with any refusal to open a tunnel.
static bool check_proxy(const Client *client, Str source, Str status, Str tunnel_status) {
    if (str_is(status, "407") || str_is(tunnel_status, "407"))
        return FAIL_AT(client->error, source, 0,
                       "the proxy answered with status 407; put its user and password in "
                       "http_proxy or https_proxy, or this host in no_proxy");
    return str_first(tunnel_status) < '3' ||
           FAIL_AT(client->error, source, 0,
                   "the proxy answered with status %.*s, and did not connect to the server",
                   ARG(tunnel_status));
}

// The scheme, host and port.
static Str origin_of(const Client *client, Str url) {
    Str shown = shown_url(client, url), rest = S("");
    cut(shown, "://", NULL, &rest);
    return str_head(shown, shown.len - rest.len + min_size(str_find(rest, S("/")), rest.len));
}

// Before 7.83, curl would take the token along to another port or scheme of the same host.
static bool request(const Client *client, Str url, Str form, Str source, ProcessResult *result) {
    Client hop = *client;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        if (!run_curl(&hop, url, form, source, result))
            return false;
        Str trailer = S("");
        cut_last(result->output, "\n", NULL, &trailer);
        Str status = take_word(&trailer);
        take_word(&trailer);
        Str target = trim(trailer);
        if (result->status != 0 || str_first(status) != '3' || !target.len)
            return true;
        bool is_allowed = has_scheme(target, S("https://")) ||
                          (has_scheme(target, S("http://")) && has_scheme(url, S("http://")));
        if (!is_allowed || !is_one_word(target))
            return FAIL_AT(client->error, source, 0,
                           "the answer redirects to a protocol that is not allowed, or to no URL");
        if (!str_equal_fold(origin_of(client, target), origin_of(client, url)))
            hop.token = S("");
        if (str_is(status, "303"))
            form = S("");
        url = target;
    }
    return FAIL_AT(client->error, source, 0, "the server redirects more than %d times",
                   MOST_REDIRECTS);
}

bool download(const Client *client, Str url, Str form, Answer *answer) {
    *answer = (Answer){.source = shown_url(client, url)};
    ProcessResult result;
    if (!check_request(client, url, answer->source) ||
        !request(client, url, form, answer->source, &result))
        return false;
    Str trailer = S("");
    bool has_trailer = cut_last(result.output, "\n", &answer->body, &trailer);
    Str status = take_word(&trailer);
    if (!check_proxy(client, answer->source, status, take_word(&trailer)))
        return false;
    if (result.status != 0 || !has_trailer)
        return explain_failure(client, answer->source, &result);
    if (answer->body.len > client->limits.most_bytes)
        return too_large(client, answer->source);
    answer->is_whole = is_framed(result.problem);
    if (!check_status(client, answer, status))
        return false;
    return !is_html(answer->body) ||
           FAIL_AT(client->error, answer->source, 0,
                   "the answer is an HTML page; is it a login page, or a server built with "
                   "Google's TCMalloc, which has no raw heap profile?");
}

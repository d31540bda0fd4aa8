#include "summarize/mcp/server.h"

#include "base/file.h"
#include "summarize/mcp/protocol.h"

#include <errno.h>
#include <pthread.h>

// With this many requests waiting, reading waits too.
enum { MOST_WAITING = 100 };

typedef struct {
    Arena arena; // holds the texts
    Str line;
    Member id;
    bool is_cancelled;
} Request;

typedef struct {
    Session *session;
    FILE *input;
    int output;

    pthread_mutex_t lock; // for all that follows, and for the output
    pthread_cond_t changed;
    Request ring[MOST_WAITING];
    size_t received, answered; // requests so far; the first of the rest is under way
    bool has_input_ended;
    int read_errno, write_errno;
} Server;

// Of a line that is too long, keeps just enough to show that. False at the end of the input.
static bool read_line(FILE *input, Text *line) {
    int c;
    while ((c = getc(input)) != EOF && c != '\n')
        if (line->len <= MCP_LINE_BYTES)
            text_add_char(line, (char)c);
    return !ferror(input) && (c != EOF || line->len);
}

// The lock is held.
static void send_answer(Server *server, Str answer) {
    if (server->write_errno || write_all(server->output, answer))
        return;
    server->write_errno = errno;
    server->session->is_cancelled = true;
    pthread_cond_broadcast(&server->changed);
}

// The lock is held. An id that is unknown may be that of a request which has just been answered.
static void cancel(Server *server, const Member *id) {
    for (size_t i = server->answered; i < server->received; i++) {
        Request *request = &server->ring[i % MOST_WAITING];
        if (!mcp_is_same_id(&request->id, id))
            continue;
        request->is_cancelled = true;
        if (i == server->answered)
            server->session->is_cancelled = true;
    }
}

// The lock is held. Takes the request's arena.
static void enqueue(Server *server, Request *request) {
    while (server->received - server->answered == MOST_WAITING && !server->write_errno)
        pthread_cond_wait(&server->changed, &server->lock);
    if (server->write_errno)
        return;
    server->ring[server->received++ % MOST_WAITING] = *request;
    request->arena = (Arena){0};
    pthread_cond_broadcast(&server->changed);
}

static void read_requests(Server *server) {
    for (bool is_open = true; is_open;) {
        Request request = {0};
        Text line = {.arena = &request.arena};
        is_open = read_line(server->input, &line);
        int cause = ferror(server->input) ? errno : 0;
        request.line = cause ? S("") : text_str(&line);
        Turn turn = mcp_turn(&request.arena, request.line);
        request.id = turn.id;

        pthread_mutex_lock(&server->lock);
        if (turn.kind == TURN_CANCELS)
            cancel(server, &turn.id);
        else if (turn.kind == TURN_AT_ONCE)
            send_answer(server, mcp_answer(server->session, &request.arena, request.line));
        else if (is_open)
            enqueue(server, &request);
        is_open = is_open && !server->write_errno;
        server->read_errno = cause;
        server->has_input_ended = !is_open;
        pthread_cond_broadcast(&server->changed);
        pthread_mutex_unlock(&server->lock);
        arena_free(&request.arena);
    }
}

// A cancelled request gets no answer, not even an error.
static void *answer_requests(void *argument) {
    Server *server = argument;
    pthread_mutex_lock(&server->lock);
    while (server->answered < server->received || !server->has_input_ended) {
        if (server->answered == server->received) {
            pthread_cond_wait(&server->changed, &server->lock);
            continue;
        }
        Request *request = &server->ring[server->answered % MOST_WAITING];
        if (!request->is_cancelled && !server->write_errno) {
            server->session->is_cancelled = false;
            pthread_mutex_unlock(&server->lock);
            Str answer = mcp_answer(server->session, &request->arena, request->line);
            pthread_mutex_lock(&server->lock);
            if (!request->is_cancelled)
                send_answer(server, answer);
        }
        arena_free(&request->arena);
        server->answered++;
        pthread_cond_broadcast(&server->changed);
    }
    pthread_mutex_unlock(&server->lock);
    return NULL;
}

bool mcp_serve(Session *session, FILE *input, int output, Error *error) {
    Server server = {.session = session,
                     .input = input,
                     .output = output,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    pthread_t answerer;
    int cause = pthread_create(&answerer, NULL, answer_requests, &server);
    if (cause)
        return FAIL(error, "cannot start a thread: %s", strerror(cause));
    read_requests(&server);
    pthread_join(answerer, NULL);
    if (server.read_errno)
        return FAIL(error, "cannot read standard input: %s", strerror(server.read_errno));
    // A client may leave without waiting.
    return !server.write_errno || server.write_errno == EPIPE ||
           FAIL(error, "cannot write to standard output: %s", strerror(server.write_errno));
}

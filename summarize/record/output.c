#include "summarize/record/output.h"

#include "base/file.h"
#include "summarize/capture/load.h"
#include "summarize/formats/detect.h"
#include "summarize/formats/reading.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *file_in(Arena *arena, const Trial *trial, const char *name) {
    return path_join(arena, trial->folder, str(name)).data;
}

// A JSON document ends by itself, and more may follow it. Any other report takes all the rest, as
// does a broken one.
static Str take_report(Str *text) {
    const char *end = NULL;
    const Format *format = report_at(*text, false);
    cJSON *tree = format && format->read_tree
                      ? cJSON_ParseWithLengthOpts(text->data, text->len, &end, false)
                      : NULL;
    Str report = tree ? str_head(*text, (size_t)(end - text->data)) : *text;
    cJSON_Delete(tree);
    *text = str_from(*text, report.len);
    while (text->len && !report_at(*text, false))
        take_until(text, '\n');
    return report;
}

static bool keep_printed_report(Arena *arena, const Trial *trial, Error *error) {
    static const char *const logs[] = {"stdout.log", "stderr.log"};
    Str rest = S("");
    for (size_t i = 0; i < COUNT_OF(logs) && !rest.len; i++) {
        Stream log;
        if (stream_open(&log, file_in(arena, trial, logs[i]), NULL) && find_harness_report(&log))
            stream_rest_as_lines(&log, arena, &rest);
        stream_close(&log);
    }
    for (size_t number = 1; rest.len; number++) {
        Str name =
            number > 1 ? format(arena, "printed-report-%zu.txt", number) : S("printed-report.txt");
        if (!file_append(file_in(arena, trial, name.data), take_report(&rest), error))
            return false;
    }
    return true;
}

bool sort_output(Arena *arena, const Trial *trial, Error *error) {
    static const char *const logs[] = {"stdout.log", "stderr.log", "load-stderr.log", "load.txt"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        struct stat status;
        if (stat(file_in(arena, trial, logs[i]), &status) == 0 && status.st_size == 0)
            unlink(file_in(arena, trial, logs[i]));
    }
    if (!trial->port)
        return keep_printed_report(arena, trial, error);
    const Format *format = sniff_file(file_in(arena, trial, "load.txt"));
    if (!format || (format->kind.role != ROLE_LOAD && format->kind.role != ROLE_HARNESS))
        (void)rename(file_in(arena, trial, "load.txt"), file_in(arena, trial, "load.log"));
    return true;
}

// Judging the round reports any error in it.
bool load_counts_requests(Arena *arena, const Trial *trial) {
    Loaded loaded;
    return load_file(arena, file_in(arena, trial, "load.txt"), &(LoadOptions){0}, &loaded, NULL) &&
           loaded.input.kind->role == ROLE_LOAD && !isnan(loaded.input.values.of[VALUE_REQUESTS]);
}

// Every arm's words are left out of every output, lest one that all print count only in some.
static Strs own_words(const Session *session, Arena *arena, const Trial *trial) {
    Strs words = {0};
    PUSH(arena, &words, trial->folder);
    for (size_t slot = 0; slot < session->arms.len; slot++)
        PUSH(arena, &words, session->trees.arms[slot].top);
    EACH (const Checkout, arm, session->arms)
        PUSH(arena, &words, arm->name);
    if (trial->port)
        PUSH(arena, &words, format(arena, "%u", trial->port));
    return words;
}

uint64_t hash_output(const Session *session, Arena *arena, const Trial *trial) {
    Strs words = own_words(session, arena, trial);
    Text turns[2] = {{.arena = arena}, {.arena = arena}};
    FILE *log = fopen(file_in(arena, trial, "stdout.log"), "re");
    uint64_t hash = 0;
    char *buffer = NULL;
    size_t room = 0;
    for (ssize_t len; log && (len = getline(&buffer, &room, log)) > 0;) {
        Str line = {buffer, (size_t)len};
        for (size_t i = 0; i < words.len; i++) {
            Text *without = &turns[i % 2];
            without->len = 0;
            text_add_replacing(without, line, words.items[i].data, "");
            line = text_str(without);
        }
        hash = hash_u64(hash ^ hash_str(line));
    }
    free(buffer);
    if (log)
        (void)fclose(log);
    return hash;
}

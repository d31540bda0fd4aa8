#include "summarize/bisect/journal.h"

#include "base/file.h"
#include "base/map.h"
#include "summarize/record/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define JOURNAL_NAME "bisect-journal.txt"
#define FINISHED "finished"

static const char *journal_path(const Journal *journal, Arena *arena) {
    return path_join(arena, journal->folder, S(JOURNAL_NAME)).data;
}

bool journal_has(const Journal *journal, Str note) {
    SCRATCH(scratch);
    for (Str line, lines = read_small_file(&scratch, journal_path(journal, &scratch));
         cut(lines, "\n", &line, &lines);)
        if (str_equal(line, note))
            return true;
    return false;
}

bool journal_note(const Journal *journal, Str note, Error *error) {
    SCRATCH(scratch);
    return file_append(journal_path(journal, &scratch), format(&scratch, "%.*s\n", ARG(note)),
                       error);
}

bool journal_close(const Journal *journal, Error *error) {
    return journal_note(journal, S(FINISHED), error);
}

static void release(void *descriptor) {
    close(*(int *)descriptor);
}

static bool lock_folder(const Journal *journal, Error *error) {
    int *lock = NEW(journal->arena, int);
    *lock = open(journal->folder.data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock >= 0)
        arena_defer(journal->arena, release, lock);
    return (*lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) == 0) ||
           FAIL_AT(error, journal->folder, 0, "%s",
                   errno == EWOULDBLOCK
                       ? "another bisection is using it; give this one its own --out"
                       : strerror(errno));
}

bool journal_open(Journal *journal, Arena *arena, Str folder, Str settings, Error *error) {
    *journal = (Journal){arena, str_copy(arena, folder)};
    Listing listing;
    if (!make_directories(journal->folder, error) || !lock_folder(journal, error) ||
        !list_by_kind(arena, journal->folder.data, &listing, error))
        return false;
    if (listing.directories.len && !strs_contain(listing.files, S(JOURNAL_NAME)))
        return FAIL_AT(error, folder, 0, "holds other folders; choose another --out");
    Str key = format(arena, "settings %08x %zu", hash_str(settings), settings.len);
    journal->is_resumed = journal_has(journal, key) && !journal_has(journal, S(FINISHED));
    if (journal->is_resumed)
        return true;
    EACH (const Str, name, listing.directories)
        if (str_starts(*name, STEP_FOLDER_PREFIX))
            remove_tree(path_join(arena, folder, *name).data);
    unlink(journal_path(journal, arena));
    return journal_note(journal, key, error);
}

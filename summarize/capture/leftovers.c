#include "summarize/capture/leftovers.h"

#include "base/file.h"
#include "summarize/capture/file_names.h"
#include "summarize/capture/load.h"

#include <sys/stat.h>

// Runs this large are not equal by chance, unless the program is deterministic.
enum { DISTINCTIVE_BYTES = 16 << 10 };

// The name in `names` of which `name` is a backup, going by `match`; empty if there is none.
static Str original_among(Arena *arena, Str name, Strs names, bool (*match)(Str, Str)) {
    if (!has_backup_mark(name))
        return S("");
    Str stem = name_without_backup_marks(arena, name);
    EACH (const Str, other, names)
        if (!has_backup_mark(*other) && match(name_without_backup_marks(arena, *other), stem))
            return *other;
    return S("");
}

void pass_over_backups(Arena *arena, RunPlace *place) {
    Strs kept = {0};
    EACH (const Str, file, place->files) {
        // An earlier attempt's file may have had another process id or serial number.
        if (!is_surely_backup(*file) &&
            !original_among(arena, *file, place->files, differ_only_in_digits).len)
            PUSH(arena, &kept, *file);
        else if (sniff_file(path_join(arena, place->directory, *file).data))
            doubt_add(arena, &place->doubts, DOUBT_PASSED_OVER, (RunKey){0}, *file,
                      "passed over as a backup");
    }
    place->files = kept;
}

bool files_are_copies(Str first, Str second) {
    Arena scratch = {0};
    Str a, b;
    bool are_copies = read_text_file(&scratch, first.data, &a, NULL) &&
                      read_text_file(&scratch, second.data, &b, NULL) && str_equal(a, b);
    arena_free(&scratch);
    return are_copies;
}

// 0 unless all are regular files, since opening a FIFO would block.
static uint64_t size_of_run(Arena *arena, const RunPlace *run) {
    uint64_t bytes = 0;
    EACH (const Str, file, run->files) {
        struct stat status;
        if (stat(path_join(arena, run->directory, *file).data, &status) != 0 ||
            !S_ISREG(status.st_mode))
            return 0;
        bytes += (uint64_t)status.st_size;
    }
    return bytes;
}

static bool runs_are_copies(Arena *arena, const RunPlace *a, const RunPlace *b) {
    for (size_t i = 0; i < a->files.len && a->files.len == b->files.len; i++)
        if (!str_equal(a->files.items[i], b->files.items[i]) ||
            !files_are_copies(path_join(arena, a->directory, a->files.items[i]),
                              path_join(arena, b->directory, b->files.items[i])))
            return false;
    return a->files.len == b->files.len;
}

static size_t count_named_alike(RunPlaces runs, const RunPlace *run) {
    size_t count = 0;
    EACH (const RunPlace, other, runs)
        count += differ_only_in_digits(run->key.round, other->key.round);
    return count;
}

// Of two equal runs, the one that is named like more of the others is the original. Equal runs of
// one series may be true repeats, where they are small or all its runs are equal.
static bool is_copy_of(Arena *arena, RunPlaces runs, const uint64_t *sizes, size_t copy,
                       size_t original) {
    const RunPlace *a = &runs.items[copy], *b = &runs.items[original];
    if (copy == original || !sizes[copy] || sizes[copy] != sizes[original])
        return false;
    bool is_link = str_equal(path_real(arena, a->directory), path_real(arena, b->directory));
    size_t a_peers = count_named_alike(runs, a), b_peers = count_named_alike(runs, b);
    bool all_are_alike = true;
    for (size_t i = 0; i < runs.len; i++)
        all_are_alike &= sizes[i] == sizes[0];
    bool is_later = copy > original;
    if (a_peers != b_peers)
        return a_peers < b_peers && runs_are_copies(arena, a, b);
    if (is_link || is_alias_name(a->key.round) != is_alias_name(b->key.round))
        return (is_alias_name(a->key.round) || (is_later && !is_alias_name(b->key.round))) &&
               runs_are_copies(arena, a, b);
    return is_later && !all_are_alike && sizes[copy] >= DISTINCTIVE_BYTES &&
           runs_are_copies(arena, a, b);
}

void pass_over_copied_runs(Arena *arena, RunPlaces *runs) {
    uint64_t *sizes = NEW_ARRAY(arena, uint64_t, runs->len);
    bool *is_copy = NEW_ARRAY(arena, bool, runs->len);
    Strs names = {0};
    for (size_t i = 0; i < runs->len; i++) {
        sizes[i] = size_of_run(arena, &runs->items[i]);
        PUSH(arena, &names, runs->items[i].key.round);
    }
    for (size_t i = 0; i < runs->len; i++) {
        Str backed_up = original_among(arena, names.items[i], names, str_equal);
        for (size_t k = 0; k < runs->len && !is_copy[i]; k++) {
            is_copy[i] = !is_copy[k] && (str_equal(backed_up, names.items[k]) ||
                                         is_copy_of(arena, *runs, sizes, i, k));
            if (is_copy[i])
                doubt_add(arena, &runs->items[k].doubts, DOUBT_PASSED_OVER, (RunKey){0}, S(""),
                          NAME " is a copy or a backup of this run, and is passed over",
                          ARG(names.items[i]));
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < runs->len; i++)
        if (!is_copy[i])
            runs->items[kept++] = runs->items[i];
    runs->len = kept;
}

#include "summarize/capture/leftovers.h"

#include "base/file.h"
#include "summarize/capture/file_names.h"
#include "summarize/capture/load.h"

#include <sys/stat.h>

// Runs this large are not equal by chance, unless the program is deterministic.
enum { DISTINCTIVE_BYTES = 16 << 10 };

// By name: the index of the name of which it is a backup, or NO_ID.
static uint32_t *find_backups(Arena *arena, Strs names, bool ignores_digits) {
    uint32_t *originals = NEW_ARRAY(arena, uint32_t, names.len);
    Interner stems = {0};
    Ids stem_of = {0}, unmarked = {0}; // by name, and by stem
    for (uint32_t i = 0; i < names.len; i++) {
        Str stem = name_without_backup_marks(arena, names.items[i]);
        uint32_t id = intern(arena, &stems, ignores_digits ? without_digits(arena, stem) : stem);
        PUSH(arena, &stem_of, id);
        EXTEND(arena, &unmarked, (size_t)id + 1, NO_ID);
        if (unmarked.items[id] == NO_ID && !has_backup_mark(names.items[i]))
            unmarked.items[id] = i;
    }
    for (size_t i = 0; i < names.len; i++)
        originals[i] = has_backup_mark(names.items[i]) ? unmarked.items[stem_of.items[i]] : NO_ID;
    return originals;
}

void pass_over_backups(Arena *arena, RunPlace *place) {
    SCRATCH(scratch);
    Strs kept = {0};
    // An earlier attempt's file may have had another process id or serial number.
    const uint32_t *originals = find_backups(&scratch, place->files, true);
    for (size_t i = 0; i < place->files.len; i++) {
        Str file = place->files.items[i];
        if (!is_surely_backup(file) && originals[i] == NO_ID)
            PUSH(arena, &kept, file);
        else if (sniff_file(path_join(arena, place->directory, file).data))
            doubt_add(arena, &place->doubts, DOUBT_PASSED_OVER, (RunKey){0}, file,
                      "passed over as a backup");
    }
    place->files = kept;
}

bool files_are_copies(Str first, Str second) {
    SCRATCH(scratch);
    Str a, b;
    return read_text_file(&scratch, first.data, &a, NULL) &&
           read_text_file(&scratch, second.data, &b, NULL) && str_equal(a, b);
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

static uint64_t hash_of_run(const RunPlace *run) {
    uint64_t hash = 0;
    EACH (const Str, file, run->files) {
        SCRATCH(scratch);
        Str content = S("");
        if (read_text_file(&scratch, path_join(&scratch, run->directory, *file).data, &content,
                           NULL))
            hash = hash_u64(hash ^ hash_str(content));
    }
    return hash;
}

// A run that may have copies, or be one.
typedef struct {
    uint32_t index;
    uint64_t size;
    // Of two equal runs, the original is the one that is named like more of the others, as "run-2"
    // is like "run-10". Below all of those stands a backup, and below that a name such as "latest".
    size_t standing;
} Suspect;

typedef VEC(Suspect) Suspects;

// By size, and within a size the likeliest original first.
static int compare_suspects(const void *a, const void *b) {
    const Suspect *x = a, *y = b;
    int order = ORDER(x->size, y->size);
    order = order ? order : ORDER(y->standing, x->standing);
    return order ? order : ORDER(x->index, y->index);
}

static Suspects list_suspects(Arena *arena, RunPlaces runs, const uint32_t *originals) {
    Interner series = {0};
    size_t *counts = NEW_ARRAY(arena, size_t, runs.len); // by series
    EACH (const RunPlace, run, runs)
        counts[intern(arena, &series, without_digits(arena, run->key.round))]++;
    Suspects suspects = {0};
    for (uint32_t i = 0; i < runs.len; i++) {
        Str name = runs.items[i].key.round;
        size_t peers = counts[interned_id(&series, without_digits(arena, name))];
        size_t standing = originals[i] != NO_ID ? 1 : is_alias_name(name) ? 0 : 1 + peers;
        PUSH(arena, &suspects, (Suspect){i, size_of_run(arena, &runs.items[i]), standing});
    }
    SORT(suspects, compare_suspects);
    return suspects;
}

// The run that stays in place of this one, which may be itself.
static uint32_t kept_for(const uint32_t *originals, uint32_t run) {
    while (originals[run] != NO_ID)
        run = originals[run];
    return run;
}

// `group` holds the suspects of one size. Equal runs of one standing may be true repeats, unless
// they are distinctive, so then only links are copies and no file needs reading.
static void find_copies(Arena *arena, RunPlaces runs, Suspects group, bool is_distinctive,
                        uint32_t *originals) {
    bool reads_files = is_distinctive || group.items[0].standing != LAST(group)->standing;
    Interner real_paths = {0};
    IdMap by_path = {0}, by_content = {0}; // the first place in the group that has each
    for (uint32_t i = 0; i < group.len; i++) {
        const Suspect *suspect = &group.items[i];
        const RunPlace *run = &runs.items[suspect->index];
        uint32_t path = intern(arena, &real_paths, path_real(arena, run->directory));
        uint32_t same = map_first(arena, &by_path, path, i);
        if (same == i && reads_files) {
            same = map_first(arena, &by_content, hash_of_run(run), i);
            if (!is_distinctive && group.items[same].standing == suspect->standing)
                continue;
        }
        uint32_t original = group.items[same].index;
        if (originals[suspect->index] == NO_ID && kept_for(originals, original) != suspect->index &&
            runs_are_copies(arena, run, &runs.items[original]))
            originals[suspect->index] = original;
    }
}

// By run: the index of the run of which it is a backup or a copy, or NO_ID.
static uint32_t *find_originals(Arena *arena, RunPlaces runs) {
    Strs names = {0};
    EACH (const RunPlace, run, runs)
        PUSH(arena, &names, run->key.round);
    uint32_t *originals = find_backups(arena, names, false);
    Suspects suspects = list_suspects(arena, runs, originals);
    for (size_t first = 0, end = 0; first < suspects.len; first = end) {
        uint64_t size = suspects.items[first].size;
        while (end < suspects.len && suspects.items[end].size == size)
            end++;
        Suspects group = {suspects.items + first, end - first, 0};
        if (size && group.len > 1)
            find_copies(arena, runs, group, size >= DISTINCTIVE_BYTES && group.len < suspects.len,
                        originals);
    }
    return originals;
}

void pass_over_copied_runs(Arena *arena, RunPlaces *runs) {
    SCRATCH(scratch);
    const uint32_t *originals = find_originals(&scratch, *runs);
    for (uint32_t i = 0; i < runs->len; i++) {
        uint32_t kept = kept_for(originals, i);
        if (kept != i)
            doubt_add(arena, &runs->items[kept].doubts, DOUBT_PASSED_OVER, (RunKey){0}, S(""),
                      NAME " is a copy or a backup of this run, and is passed over",
                      ARG(runs->items[i].key.round));
    }
    size_t count = 0;
    for (size_t i = 0; i < runs->len; i++)
        if (originals[i] == NO_ID)
            runs->items[count++] = runs->items[i];
    runs->len = count;
}

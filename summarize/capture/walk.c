#include "summarize/capture/walk.h"

#include "base/file.h"
#include "base/input_limits.h"
#include "base/parallel.h"
#include "summarize/capture/file_names.h"
#include "summarize/capture/leftovers.h"
#include "summarize/capture/load.h"

#include <sys/stat.h>

// A link that leads to a directory's own ancestor is not followed.
static bool is_loop(Arena *arena, Str directory, Str name) {
    Str path = path_join(arena, directory, name);
    struct stat status;
    if (lstat(path.data, &status) == 0 && !S_ISLNK(status.st_mode))
        return false;
    Str target = path_join(arena, path_real(arena, path), S(""));
    return str_starts(path_join(arena, path_real(arena, directory), S("")), target.data);
}

// `top` is the listing of the place's own directory.
static bool list_below(Arena *arena, RunPlace *place, const Listing *top, Error *error) {
    Strs pending = {0}, seen = {0};
    PUSH(arena, &pending, S(""));
    for (size_t i = 0; i < pending.len; i++) {
        Str relative = pending.items[i], directory = path_join(arena, place->directory, relative);
        Listing listing = *top;
        if (i > 0 && !list_by_kind(arena, directory.data, &listing, error))
            return false;
        EACH (const Str, name, listing.files)
            PUSH(arena, &place->files, path_join(arena, relative, *name));
        size_t depth = 0;
        for (Str rest = relative; rest.len; depth++)
            take_until(&rest, '/');
        EACH (const Str, name, listing.directories) {
            Str real = path_real(arena, path_join(arena, directory, *name));
            if (strs_contain(seen, real) || is_loop(arena, directory, *name))
                continue;
            if (depth == LIMIT_DIRECTORY_DEPTH)
                return FAIL_AT(error, directory, 0,
                               "directories nest deeper than the limit of %d within a run",
                               LIMIT_DIRECTORY_DEPTH);
            PUSH(arena, &seen, real);
            PUSH(arena, &pending, path_join(arena, relative, *name));
        }
    }
    return true;
}

typedef enum { HOLDS_NOTHING, HOLDS_SHEETS, HOLDS_MEASUREMENTS, HOLDS_PROFILE } Holding;

// Looks from the last name back, since "perf" and "profile" come late in the alphabet.
static Holding holding_of(Arena *arena, Str directory, Strs files) {
    Holding most = HOLDS_NOTHING;
    for (size_t i = files.len; i-- > 0 && most != HOLDS_PROFILE;) {
        const Format *format = sniff_file(path_join(arena, directory, files.items[i]).data);
        Role role = format ? format->kind.role : ROLE_STRANGER;
        Holding holding = role == ROLE_PROFILE ? HOLDS_PROFILE
                          : role == ROLE_LOAD || role == ROLE_HARNESS || role == ROLE_CPU ||
                                  role == ROLE_OVERRIDES || is_known_input_name(files.items[i])
                              ? HOLDS_MEASUREMENTS
                          : role == ROLE_SHEET ? HOLDS_SHEETS
                                               : HOLDS_NOTHING;
        most = holding > most ? holding : most;
    }
    return most;
}

// A known name spares opening any file, so that a recording's earlier rounds are only listed.
static bool holds_measurements(Arena *arena, Str directory, Strs files) {
    EACH (const Str, file, files)
        if (is_known_input_name(*file))
            return true;
    return holding_of(arena, directory, files) >= HOLDS_MEASUREMENTS;
}

bool holds_captures(Str directory) {
    Arena scratch = {0};
    RunPlace place = {.directory = str_copy(&scratch, directory)};
    Listing listing;
    if (list_by_kind(&scratch, place.directory.data, &listing, NULL))
        list_below(&scratch, &place, &listing, NULL);
    bool holds = holds_measurements(&scratch, directory, place.files);
    arena_free(&scratch);
    return holds;
}

// Its subdirectories are runs if any holds more than sheets; or, where the arm has nothing else,
// if several hold sheets.
static bool find_repeats(Arena *arena, RunPlace arm, const Listing *listing, RunPlaces *runs,
                         Error *error) {
    Holding own =
        listing->directories.len ? holding_of(arena, arm.directory, listing->files) : HOLDS_PROFILE;
    bool has_measurements = false;
    for (size_t i = 0; own != HOLDS_PROFILE && i < listing->directories.len; i++) {
        Str name = listing->directories.items[i];
        RunPlace run = {.key = {.arm = arm.key.arm, .round = name},
                        .directory = path_join(arena, arm.directory, name)};
        if (is_loop(arena, arm.directory, name))
            continue;
        Listing inner;
        if (!list_by_kind(arena, run.directory.data, &inner, error) ||
            !list_below(arena, &run, &inner, error))
            return false;
        has_measurements = has_measurements || holds_measurements(arena, run.directory, run.files);
        PUSH(arena, runs, run);
    }
    if (!has_measurements && (own != HOLDS_NOTHING || runs->len < 2))
        runs->len = 0;
    return true;
}

static bool find_arm(Arena *arena, RunPlace arm, RunPlaces *places, Error *error) {
    Listing listing;
    RunPlaces runs = {0};
    if (!list_by_kind(arena, arm.directory.data, &listing, error) ||
        !find_repeats(arena, arm, &listing, &runs, error))
        return false;
    if (runs.len == 0) {
        if (!list_below(arena, &arm, &listing, error))
            return false;
        PUSH(arena, places, arm);
    }
    pass_over_copied_runs(arena, &runs);
    EACH (RunPlace, run, runs) {
        // An arm's own capture.txt speaks for all its runs.
        if (strs_contain(listing.files, S("capture.txt")))
            PUSH(arena, &run->files, S("../capture.txt"));
        PUSH(arena, places, *run);
    }
    return true;
}

bool find_runs_of_arm(Arena *arena, Str directory, RunPlaces *places, Error *error) {
    RunPlace arm = {.key.arm = path_base(path_real(arena, directory)), .directory = directory};
    return find_arm(arena, arm, places, error);
}

static bool has_arms(Arena *arena, Str root, const Listing *listing, RunPlaces found) {
    if (!holds_measurements(arena, root, listing->files))
        return true;
    EACH (const RunPlace, place, found)
        if (holds_measurements(arena, place->directory, place->files))
            return true;
    return false;
}

// One directory of the root, and what a worker finds in it.
typedef struct {
    Arena arena;
    RunPlace arm;
    RunPlaces places;
    Error error;
} ArmSearch;

static bool search_arm(void *context, size_t index, size_t worker) {
    (void)worker;
    ArmSearch *search = (ArmSearch *)context + index;
    return find_arm(&search->arena, search->arm, &search->places, &search->error);
}

static bool find_arms(Arena *arena, Str root, Strs names, size_t jobs, RunPlaces *found,
                      Error *error) {
    enum { ARMS_WORTH_A_THREAD = 8 };
    VEC(ArmSearch) searches = {0};
    EACH (const Str, name, names)
        if (!is_loop(arena, root, *name))
            PUSH(
                arena, &searches,
                (ArmSearch){.arm = {.key.arm = *name, .directory = path_join(arena, root, *name)}});
    parallel_for(min_size(jobs, searches.len / ARMS_WORTH_A_THREAD), searches.len, search_arm,
                 searches.items);
    EACH (ArmSearch, search, searches) {
        arena_adopt(arena, &search->arena);
        PUSH_ALL(arena, found, search->places);
        if (failed(&search->error))
            error_set(error, S(""), 0, "%.*s", ARG(search->error.message));
        error_free(&search->error);
    }
    return !failed(error);
}

bool find_runs(Arena *arena, Str root, size_t jobs, RunPlaces *places, Error *error) {
    Listing listing;
    RunPlaces found = {0};
    root = str_copy(arena, root);
    if (!list_by_kind(arena, root.data, &listing, error) ||
        !find_arms(arena, root, listing.directories, jobs, &found, error))
        return false;
    if (!has_arms(arena, root, &listing, found)) {
        found.len = 0;
        PUSH(arena, &found,
             (RunPlace){.key.arm = path_base(path_real(arena, root)), .directory = root});
        if (!list_below(arena, LAST(found), &listing, error))
            return false;
    }
    EACH (RunPlace, place, found) {
        pass_over_backups(arena, place);
        PUSH(arena, places, *place);
    }
    return true;
}

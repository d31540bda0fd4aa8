#include "summarize/capture/layout.h"

#include "base/file.h"
#include "summarize/capture/file_names.h"
#include "summarize/capture/load.h"
#include "summarize/capture/manifest.h"
#include "summarize/capture/walk.h"

static bool has_own_data(Arena *arena, const RunPlace *place) {
    EACH (const Str, file, place->files) {
        const Format *format =
            str_has(*file, "/") ? NULL : sniff_file(path_join(arena, place->directory, *file).data);
        if (format && format->kind.role != ROLE_OVERRIDES && format->kind.role != ROLE_SHEET)
            return true;
    }
    return false;
}

// Whether what was taken for runs are arms: none is named as a run or has data of its own, and some
// hold runs.
static bool runs_lie_deeper(Arena *arena, RunPlaces places) {
    bool holds_runs = false;
    EACH (const RunPlace, place, places) {
        if (is_run_name(place->key.round) || is_usual_baseline(place->key.arm))
            return false;
        EACH (const Str, file, place->files) {
            Str folder;
            if (place->key.round.len && cut(*file, "/", &folder, NULL) && !str_is(folder, ".."))
                holds_runs |= is_run_name(folder) || is_usual_baseline(place->key.round);
        }
    }
    EACH (const RunPlace, place, places)
        holds_runs = holds_runs && !has_own_data(arena, place);
    return holds_runs;
}

static void doubt_layout(Arena *arena, RunPlaces places) {
    EACH (const RunPlace, place, places)
        if (is_usual_baseline(place->key.arm))
            return;
    EACH (RunPlace, place, places)
        if (is_usual_baseline(place->key.round))
            doubt_add(arena, &place->doubts, DOUBT_ASSUMPTION, (RunKey){0}, S(""),
                      "this is taken for a run, and averaged with those beside it")
                ->advice = S("if it is an arm, pass " CODE("--layout scenario/arm"));
}

// Each directory in `root` holds what a root without scenarios does.
static bool find_nested(Arena *arena, Str root, bool is_arm_first, size_t jobs, RunPlaces *places,
                        Error *error) {
    Listing listing;
    Strs empty = {0};
    if (!list_by_kind(arena, str_copy(arena, root).data, &listing, error))
        return false;
    EACH (const Str, name, listing.directories) {
        Str directory = path_join(arena, root, *name);
        RunPlaces inner = {0};
        if (is_auxiliary_name(*name))
            continue;
        if (!find_runs(arena, directory, jobs, &inner, error))
            return false;
        if (!inner.len)
            PUSH(arena, &empty, *name);
        EACH (RunPlace, place, inner) {
            if (str_equal(place->directory, directory))
                return FAIL_AT(
                    error, directory, 0,
                    "holds a run's files, where the layout needs a directory for each %s",
                    is_arm_first ? "scenario" : "arm");
            place->key.scenario = is_arm_first ? place->key.arm : *name;
            place->key.arm = is_arm_first ? *name : place->key.arm;
            if (!is_auxiliary_name(place->key.scenario))
                PUSH(arena, places, *place);
        }
    }
    // A directory that holds nothing stands as an empty run, so that it is missed.
    for (size_t i = 0; places->len && i < empty.len; i++) {
        RunKey key = {.scenario = LAST(*places)->key.scenario, .arm = LAST(*places)->key.arm};
        *(is_arm_first ? &key.arm : &key.scenario) = empty.items[i];
        PUSH(arena, places,
             (RunPlace){.key = key, .directory = path_join(arena, root, empty.items[i])});
    }
    return true;
}

bool find_places(Arena *arena, Str root, const char *layout, size_t jobs, RunPlaces *places,
                 Error *error) {
    if (layout && !str_has(S("|" LAYOUTS "|"), format(arena, "|%s|", layout).data))
        return FAIL(error, "the layout is one of " LAYOUTS ", not " NAME, ARG(str(layout)));
    Strs manifests = manifests_in(arena, root);
    if (manifests.len)
        return find_recorded(arena, root, manifests, places, error);
    if (str_has(str(layout), "scenario"))
        return find_nested(arena, root, str_starts(str(layout), "arm"), jobs, places, error);
    if (!find_runs(arena, root, jobs, places, error))
        return false;
    if (layout)
        return true;
    if (!runs_lie_deeper(arena, *places)) {
        doubt_layout(arena, *places);
        return true;
    }
    places->len = 0;
    return find_nested(arena, root, false, jobs, places, error);
}

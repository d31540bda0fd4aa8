#include "summarize/capture/arm_choice.h"

#include "base/file.h"
#include "summarize/capture/file_names.h"
#include "summarize/capture/leftovers.h"

bool cut_arm_operand(Arena *arena, Str operand, Str *root, Str *selector) {
    if (path_kind(operand.data) != PATH_MISSING)
        return false;
    for (size_t colon = operand.len; colon-- > 0;) {
        if (operand.data[colon] != ':')
            continue;
        *root = str_copy(arena, str_head(operand, colon));
        *selector = str_from(operand, colon + 1);
        if (str_is(*root, "-") || path_kind(root->data) != PATH_MISSING)
            return true;
    }
    return false;
}

static bool is_arm_name(Str name) {
    return is_usual_baseline(name) || str_is(name, "candidate");
}

// An arm of several runs is laid out just as a root of arms with one run each, so only names tell
// them apart. Pooling arms would give a wrong figure, so a doubtful case is a root.
static bool are_runs(RunPlaces places) {
    size_t named_as_runs = 0;
    EACH (const RunPlace, place, places) {
        if (is_arm_name(place->key.round))
            return false;
        named_as_runs += is_run_name(place->key.round);
    }
    return 2 * named_as_runs >= places.len ||
           (is_arm_name(places.items[0].key.arm) && places.len > 1);
}

bool captures_find_in_directory(Captures *captures, Str directory, Error *error) {
    Arena *arena = captures->arena;
    RunPlaces places = {0};
    if (!find_runs_of_arm(arena, directory, &places, error))
        return false;
    RunPlace *first = &places.items[0];
    if (first->key.round.len && !are_runs(places))
        return captures_find(captures, (Strs){&directory, 1, 0}, error);
    // A run that is named by itself still has its arm's capture.txt.
    if (!first->key.round.len && is_run_name(first->key.arm) &&
        path_kind(path_join(arena, directory, S("../capture.txt")).data) == PATH_FILE)
        PUSH(arena, &first->files, S("../capture.txt"));
    EACH (RunPlace, place, places) {
        pass_over_backups(arena, place);
        PUSH(arena, &captures->runs, (RunSource){.place = *place});
    }
    return true;
}

// "arm", or "scenario/arm", since scenarios are never pooled.
static Str arm_label(Arena *arena, RunKey key) {
    return run_key_label(arena, without_round(key));
}

Strs captures_arms(const Captures *captures) {
    Strs arms = {0};
    EACH (const RunSource, source, captures->runs)
        if (!strs_contain(arms, arm_label(captures->arena, source->place.key)))
            PUSH(captures->arena, &arms, arm_label(captures->arena, source->place.key));
    return arms;
}

bool captures_keep(Captures *captures, Str selector) {
    size_t kept = 0;
    EACH (const RunSource, source, captures->runs) {
        RunSource chosen = *source;
        if (str_equal(arm_label(captures->arena, chosen.place.key), selector)) {
            captures->runs.items[kept++] = chosen;
        } else if (str_equal(run_key_label(captures->arena, chosen.place.key), selector)) {
            chosen.place.key.round = S("");
            captures->runs.items[kept++] = chosen;
        }
    }
    if (kept)
        captures->runs.len = kept;
    return kept > 0;
}

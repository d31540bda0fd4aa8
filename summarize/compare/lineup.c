#include "summarize/compare/lineup.h"

// Whether the arm is of the run's recording, but lacks its round.
static bool misses_round(const Arm *arm, const RunSummary *run) {
    bool is_of_recording = false;
    for (size_t i = 0; run->recording.id.len && i < arm->runs.len; i++) {
        const RunSummary *own = arm->runs.items[i];
        if (!str_equal(own->recording.id, run->recording.id))
            continue;
        if (str_equal(own->key.round, run->key.round))
            return false;
        is_of_recording = true;
    }
    return is_of_recording;
}

// Sets aside the rounds that not all arms of a recording have, unless an arm would have none left.
static void keep_common_rounds(Arena *arena, Arm *arms, size_t count) {
    Arm *trimmed = NEW_ARRAY(arena, Arm, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < arms[i].runs.len; k++) {
            const RunSummary *run = arms[i].runs.items[k];
            bool is_common = true;
            for (size_t other = 0; is_common && other < count; other++)
                is_common = other == i || !misses_round(&arms[other], run);
            if (is_common)
                PUSH(arena, &trimmed[i].runs, run);
            else
                PUSH(arena, &trimmed[i].unpaired, run);
        }
        if (!trimmed[i].runs.len)
            return;
    }
    for (size_t i = 0; i < count; i++) {
        arms[i].runs = trimmed[i].runs;
        arms[i].unpaired = trimmed[i].unpaired;
    }
}

static void group_runs(Arena *arena, Arms *arms, RunSummaries runs) {
    size_t first = arms->len;
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        if (!run->has_data)
            continue;
        if (arms->len == first || !same_arm(arm_key(LAST(*arms)), run->key))
            PUSH(arena, arms,
                 (Arm){.name = run_key_arm_label(arena, run->key),
                       .is_saved_baseline = run->key.is_saved});
        PUSH(arena, &LAST(*arms)->runs, run);
    }
    if (arms->len > first)
        keep_common_rounds(arena, &arms->items[first], arms->len - first);
}

static const Arm *find_among(Arms arms, Str name, bool is_saved) {
    EACH (const Arm, arm, arms)
        if (same_arm(arm_key(arm), (RunKey){.arm = name, .is_saved = is_saved}))
            return arm;
    return NULL;
}

const Arm *find_arm(Arms arms, Str name) {
    return find_among(arms, name, false);
}

Str baseline_name(const Settings *settings) {
    return settings->baseline.len ? settings->baseline : settings->rules->baseline;
}

static const Arm *baseline_among(Arms arms, const Settings *settings, bool is_saved) {
    static const char *const usual[] = {"baseline", "base", "main"};
    if (baseline_name(settings).len)
        return find_among(arms, baseline_name(settings), is_saved);
    const Arm *found = NULL;
    EACH (const Arm, arm, arms)
        if (!found && arm->is_saved_baseline == is_saved &&
            arm->runs.items[0]->recording.baseline.len)
            found = find_among(arms, arm->runs.items[0]->recording.baseline, is_saved);
    for (size_t i = 0; i < COUNT_OF(usual) && !found; i++)
        found = find_among(arms, str(usual[i]), is_saved);
    return found;
}

const Arm *find_baseline(Arms arms, const Settings *settings) {
    return baseline_among(arms, settings, false);
}

const Arm *find_saved_baseline(Arms arms, const Settings *settings) {
    return baseline_among(arms, settings, true);
}

Arms line_up_arms(Arena *arena, const Settings *settings, RunSummaries runs, RunSummaries saved) {
    Arms arms = {0};
    group_runs(arena, &arms, saved);
    size_t saved_arms = arms.len;
    group_runs(arena, &arms, runs);
    // In a snapshot: the arm of the same name, else its own baseline, else its only arm.
    const Arm *common = baseline_among(arms, settings, saved_arms > 0);
    if (!common && saved_arms == 1)
        common = &arms.items[0];
    EACH (Arm, arm, arms) {
        const Arm *namesake = saved_arms ? find_among(arms, arm_key(arm).arm, true) : NULL;
        if (!arm->is_saved_baseline && arm != common)
            arm->baseline = namesake ? namesake : common;
        arm_aggregate(arena, settings, arm);
    }
    return arms;
}

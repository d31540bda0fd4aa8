#include "summarize/compare/lineup.h"

static Str round_name(Arena *arena, const RunSummary *run) {
    return format(arena, "%.*s\n%.*s", ARG(run->recording->id), ARG(run->key.round));
}

// The ids of an arm's recordings, and the names of their rounds.
static Interner recorded_names(Arena *arena, const Arm *arm) {
    Interner names = {0};
    for (size_t i = 0; i < arm->runs.len; i++) {
        intern(arena, &names, arm->runs.items[i]->recording->id);
        intern(arena, &names, round_name(arena, arm->runs.items[i]));
    }
    return names;
}

// Whether every arm of the run's recording has its round. `names` is by arm.
static bool is_common(Arena *arena, const RunSummary *run, const Interner *names, size_t count) {
    Str round = round_name(arena, run);
    for (size_t i = 0; run->recording->id.len && i < count; i++)
        if (interned_id(&names[i], run->recording->id) != NO_ID &&
            interned_id(&names[i], round) == NO_ID)
            return false;
    return true;
}

// Sets aside the rounds that not all arms of a recording have, unless an arm would have none left.
static void keep_common_rounds(Arena *arena, Arm *arms, size_t count) {
    SCRATCH(scratch);
    Interner *names = NEW_ARRAY(&scratch, Interner, count);
    for (size_t i = 0; i < count; i++)
        names[i] = recorded_names(&scratch, &arms[i]);
    bool all_keep_one = true;
    for (size_t i = 0; i < count; i++) {
        bool keeps_one = false;
        for (size_t k = 0; k < arms[i].runs.len && !keeps_one; k++)
            keeps_one = is_common(&scratch, arms[i].runs.items[k], names, count);
        all_keep_one &= keeps_one;
    }
    for (Arm *arm = arms; all_keep_one && arm < arms + count; arm++) {
        size_t kept = 0;
        for (size_t k = 0; k < arm->runs.len; k++)
            if (is_common(&scratch, arm->runs.items[k], names, count))
                arm->runs.items[kept++] = arm->runs.items[k];
            else
                PUSH(arena, &arm->unpaired, arm->runs.items[k]);
        arm->runs.len = kept;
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
    if (arms->len > first + 1)
        keep_common_rounds(arena, &arms->items[first], arms->len - first);
}

const Arm *find_arm(Arms arms, Str name, bool is_saved) {
    EACH (const Arm, arm, arms)
        if (same_arm(arm_key(arm), (RunKey){.arm = name, .is_saved = is_saved}))
            return arm;
    return NULL;
}

Str baseline_name(const Settings *settings) {
    return settings->baseline.len ? settings->baseline : settings->rules->baseline;
}

const Arm *find_baseline(Arms arms, const Settings *settings, bool is_saved) {
    static const char *const usual[] = {"baseline", "base", "main"};
    if (baseline_name(settings).len)
        return find_arm(arms, baseline_name(settings), is_saved);
    const Arm *found = NULL;
    EACH (const Arm, arm, arms)
        if (!found && arm->is_saved_baseline == is_saved &&
            arm->runs.items[0]->recording->baseline.len)
            found = find_arm(arms, arm->runs.items[0]->recording->baseline, is_saved);
    for (size_t i = 0; i < COUNT_OF(usual) && !found; i++)
        found = find_arm(arms, str(usual[i]), is_saved);
    return found;
}

Arms line_up_arms(Arena *arena, const Settings *settings, RunSummaries runs, RunSummaries saved) {
    Arms arms = {0};
    group_runs(arena, &arms, saved);
    size_t saved_arms = arms.len;
    group_runs(arena, &arms, runs);
    // In a snapshot: the arm of the same name, else its own baseline, else its only arm.
    const Arm *common = find_baseline(arms, settings, saved_arms > 0);
    if (!common && saved_arms == 1)
        common = &arms.items[0];
    EACH (Arm, arm, arms) {
        const Arm *namesake = saved_arms ? find_arm(arms, arm_key(arm).arm, true) : NULL;
        if (!arm->is_saved_baseline && arm != common)
            arm->baseline = namesake ? namesake : common;
        arm_aggregate(arena, settings, arm);
    }
    return arms;
}

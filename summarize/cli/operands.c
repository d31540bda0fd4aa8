#include "summarize/cli/operands.h"

#include "base/parallel.h"
#include "base/process.h"
#include "summarize/capture/arm_choice.h"

const Flag AFTER_FLAGS[] = {
    {"--symbols-after", FLAG_TEXT, offsetof(ProfileOptions, symbols_after), "FILE",
     "AFTER's sidecar; --symbols is BEFORE's"},
    {"--binary-after", FLAG_TEXT, offsetof(ProfileOptions, binary_after), "FILE",
     "AFTER's program, if it is not --binary"},
    {0},
};

// An operand once it is found: a profile, or else runs.
typedef struct {
    Str root;     // the file or directory
    Str selector; // what follows its colon; empty for none
    const Input *profile;
    Captures captures;
} Found;

static bool find_operand(Invocation *invocation, Str operand, LoadOptions options, Found *found) {
    Arena *arena = &invocation->arena;
    Error *error = &invocation->error;
    *found = (Found){.captures = {.arena = arena, .options = options, .jobs = processor_count()}};
    bool selects = cut_arm_operand(arena, operand, &found->root, &found->selector);
    if (!selects) {
        found->root = operand;
        found->selector = S("");
    }
    PUSH(arena, &invocation->paths_read, found->root);
    if (path_kind(found->root.data) == PATH_DIRECTORY) {
        if (options.symbols)
            return FAIL_AT(error, operand, 0,
                           "a sidecar can be named only for a file; put each run's beside its "
                           "profile");
        if (selects)
            return captures_find(&found->captures, (Strs){&found->root, 1, 0}, error);
        return captures_find_in_directory(&found->captures, found->root, error);
    }
    Loaded *loaded = NEW(arena, Loaded);
    if (!load_file(arena, found->root.data, &options, loaded, error))
        return false;
    if (loaded->input.kind->role == ROLE_SNAPSHOT) {
        captures_add_saved(&found->captures, loaded->runs);
        return true;
    }
    if (selects)
        return FAIL_AT(error, found->root, 0, "this is no snapshot, so it has no arm " NAME,
                       ARG(found->selector));
    found->profile = &loaded->input;
    return require_profile(found->profile, &options, error);
}

// The command as it was typed, with an arm in place of operand `index`: the baseline as the first
// operand, and another as the second. A diff of a root alone gets both.
static Str command_to_type(Arena *arena, const char *command, Strs given, size_t index,
                           const Found *found, Strs arms) {
    size_t first = 0;
    for (size_t i = 0; i < arms.len; i++)
        if (is_usual_baseline(arms.items[i]))
            first = i;
    const char *separator = path_kind(found->root.data) == PATH_DIRECTORY ? "/" : ":";
    Str root = without_last_slashes(found->root);
    Text line = {.arena = arena};
    text_printf(&line, "profsum %s", command);
    size_t count = str_is(str(command), "diff") ? MOST_POOLED_ARMS : given.len;
    for (size_t i = 0; i < count; i++) {
        Str word = given.items[min_size(i, given.len - 1)];
        bool is_same_root = str_equal(word, given.items[index]);
        size_t arm = first + i < arms.len ? first + i : 0;
        if (is_same_root)
            word = format(arena, "%.*s%s%.*s", ARG(root), separator, ARG(arms.items[arm]));
        text_add_item(&line, " ", shell_quoted(arena, word));
    }
    return text_str(&line);
}

static bool choose_arm(Invocation *invocation, const char *command, Strs given, size_t index,
                       Found *found) {
    Arena *arena = &invocation->arena;
    Strs arms = captures_arms(&found->captures);
    if (found->selector.len)
        return captures_keep(&found->captures, found->selector) ||
               FAIL_AT(&invocation->error, found->root, 0,
                       "there is no arm or run " NAME "; the arms are %.*s", ARG(found->selector),
                       ARG(listed_names(arena, arms)));
    if (arms.len == 1)
        return true;
    Str hint = S("");
    bool has_repeats = false;
    EACH (const RunSource, source, found->captures.runs)
        has_repeats |= source->saved || source->place.key.round.len;
    Str root = without_last_slashes(found->root);
    if (!has_repeats && str_first(path_base(root)) != '.') {
        Str parent = path_parent(root).len ? without_last_slashes(path_parent(root)) : S(".");
        hint = format(arena, "; if they are runs of one arm, name it " CODE("%.*s:%.*s"),
                      ARG(parent), ARG(path_base(root)));
    }
    return FAIL_AT(&invocation->error, found->root, 0,
                   "this holds %zu arms (%.*s); choose as in " NAME "%.*s", arms.len,
                   ARG(listed_names(arena, arms)),
                   ARG(command_to_type(arena, command, given, index, found, arms)), ARG(hint));
}

// Two arms may share a name, so each goes by its operand.
static void name_arm(Arena *arena, Found *found, Str operand, Str taken) {
    Str name = without_last_slashes(operand);
    if (str_equal(name, taken))
        name = format(arena, "%.*s (after)", ARG(name));
    EACH (RunSource, source, found->captures.runs)
        source->place.key.arm = name;
}

// A run's cost can come from the `source` rules of the packs that a report adds by itself. A pipe
// cannot be read a second time, so rules from one are used as they stand.
static bool pool_under_report_rules(Invocation *invocation, PoolRequest request, Strs names,
                                    PooledArm *pooled) {
    bool reloads = !invocation->rules.bucket_rules.len;
    EACH (const Str, name, names)
        reloads &= !str_is(*name, "-") && path_kind(name->data) != PATH_SPECIAL;
    Rules rules = {0};
    request.rules = reloads ? &rules : &invocation->rules;
    bool ok =
        !reloads || load_rule_set(&rules, names, (Strs){0}, RULES_WITH_BUCKETS, &invocation->error);
    if (!invocation->rules.skips.len)
        rules.skips.len = 0; // or a note would speak of rules that this command does not apply
    ok = ok && pool_arms(&invocation->arena, &request, pooled, &invocation->paths_read,
                         &invocation->error);
    rules_free(&rules);
    return ok;
}

static LoadOptions options_for(const ProfileOptions *options, bool is_after) {
    LoadOptions load = {.symbols = is_after ? options->symbols_after : options->symbols,
                        .search = options->search,
                        .trigger = str(options->trigger)};
    if (is_after && options->binary_after)
        load.search.binary = options->binary_after;
    return load;
}

// Sets each operand's `input` and `pooled`.
static bool load_operands(Invocation *invocation, const char *command, Strs given,
                          const ProfileOptions *options, OpenProfile *operands) {
    Arena *arena = &invocation->arena;
    Found found[MOST_POOLED_ARMS];
    PooledArm *pooled = NEW_ARRAY(arena, PooledArm, MOST_POOLED_ARMS);
    PoolRequest request = {.metric = str(options->metric)};
    Str taken = S("");
    for (size_t i = 0; i < given.len; i++) {
        if (!find_operand(invocation, given.items[i], options_for(options, i > 0), &found[i]))
            return false;
        if (found[i].profile) {
            operands[i] = (OpenProfile){.input = found[i].profile};
            request.is_per_run = true; // a file does not say how many requests it covers
            continue;
        }
        if (!choose_arm(invocation, command, given, i, &found[i]))
            return false;
        name_arm(arena, &found[i], given.items[i], taken);
        taken = found[i].captures.runs.items[0].place.key.arm;
        operands[i] =
            (OpenProfile){.input = &pooled[request.count].input, .pooled = &pooled[request.count]};
        request.arms[request.count++] = &found[i].captures;
    }
    if (given.len == 1 && str_is(str(command), "diff"))
        return FAIL(&invocation->error, "too few arguments; usage: profsum diff BEFORE AFTER");
    return !request.count || pool_under_report_rules(invocation, request, options->rules, pooled);
}

static bool open_operand(Invocation *invocation, const ProfileOptions *options,
                         OpenProfile *opened) {
    const OpenProfile operand = *opened;
    ProfileOptions own = *options;
    if (operand.pooled && operand.pooled->split_by.len && options->metric &&
        !profile_find_metric(operand.input->profile, str(options->metric)))
        own.metric = NULL;
    if (!open_profile(invocation, operand.input, &own, false, opened))
        return false;
    if (!operand.pooled)
        return true;
    Doubts doubts = {0};
    PUSH_ALL(&invocation->arena, &doubts, operand.pooled->doubts);
    EACH (const Doubt, doubt, opened->doubts)
        doubt_copy(&invocation->arena, &doubts, doubt, (RunKey){.arm = operand.input->path}, S(""));
    opened->pooled = operand.pooled;
    opened->doubts = doubts;
    return true;
}

// A perf script that is weighted by cycles can still be compared with folded stacks, by samples.
static bool shares_only_samples(const Profile *before, const Profile *after) {
    const Metric *usual = profile_default_metric(before);
    return !(usual->traits & METRIC_CPU_CLOCK) && !profile_find_metric(after, usual->name) &&
           profile_find_metric(before, S("samples")) && profile_find_metric(after, S("samples"));
}

bool open_pair(Invocation *invocation, const ProfileOptions *options, OpenProfile pair[2]) {
    ProfileOptions same = *options;
    if (!same.metric && shares_only_samples(pair[0].input->profile, pair[1].input->profile))
        same.metric = "samples";
    if (!open_operand(invocation, &same, &pair[0]))
        return false;
    const Metric *metric = pair[0].ruled.view->metric;
    same.metric = metric->traits & METRIC_CPU_CLOCK ? "cpu" : metric->name.data;
    if (!open_operand(invocation, &same, &pair[1]))
        return false;
    return metric->unit == pair[1].ruled.view->metric->unit ||
           FAIL(&invocation->error,
                "the files count " NAME " in different units; choose another --metric",
                ARG(metric->name));
}

bool open_operands(Invocation *invocation, const char *command, Strs given,
                   const ProfileOptions *options, RuleUse use, OpenProfile *opened) {
    return load_rules(invocation, options->rules, use) &&
           load_operands(invocation, command, given, options, opened) &&
           (given.len == 1 ? open_operand(invocation, options, opened)
                           : open_pair(invocation, options, opened));
}

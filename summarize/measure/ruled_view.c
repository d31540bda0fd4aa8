#include "summarize/measure/ruled_view.h"

// Many frames share a module, and all share a few kinds, so those are looked up once.
typedef struct {
    uint32_t *modules; // by name: its text after renaming, plus one
    uint32_t kinds[FRAME_KIND_COUNT], unresolved;
} KnownTexts;

static KnownTexts known_texts(Arena *arena, Matcher *matcher, const Profile *profile) {
    KnownTexts known = {NEW_ARRAY(arena, uint32_t, profile->names.strings.len),
                        .unresolved = matcher_text(matcher, S("unresolved"))};
    for (size_t kind = 0; kind < FRAME_KIND_COUNT; kind++)
        known.kinds[kind] = matcher_text(matcher, str(FRAME_KIND_NAMES[kind]));
    return known;
}

static void rule_frames(Arena *arena, RuledView *ruled, const Profile *profile,
                        ViewOptions *options) {
    Matcher *matcher = ruled->matcher;
    KnownTexts known = known_texts(arena, matcher, profile);
    FrameName *names = NEW_ARRAY(arena, FrameName, profile->frames.len);
    uint32_t *symbols = NEW_ARRAY(arena, uint32_t, profile->frames.len);
    bool *skipped = NEW_ARRAY(arena, bool, profile->frames.len);
    ruled->facts = NEW_ARRAY(arena, Facts, profile->frames.len);
    for (uint32_t frame = 0; frame < profile->frames.len; frame++) {
        FrameName name = profile_frame_name(profile, frame);
        uint32_t *module = &known.modules[profile->frames.items[frame].module];
        if (!*module)
            *module = matcher_renamed(matcher, FIELD_MODULE, name.module) + 1;
        bool is_unresolved = name.kind != FRAME_KERNEL && symbol_is_unresolved(name.symbol);
        Facts *facts = &ruled->facts[frame];
        facts->of[FIELD_SYMBOL] = matcher_renamed(matcher, FIELD_SYMBOL, name.symbol);
        facts->of[FIELD_MODULE] = *module - 1;
        facts->of[FIELD_KIND] = is_unresolved ? known.unresolved : known.kinds[name.kind];
        symbols[frame] = facts->of[FIELD_SYMBOL];
        names[frame] = name;
        names[frame].symbol = matcher_string(matcher, facts->of[FIELD_SYMBOL]);
        names[frame].module = matcher_string(matcher, facts->of[FIELD_MODULE]);
        skipped[frame] = profile->has_stacks && matcher_any(matcher, matcher->rules->skips, facts);
        options->skipped = skipped[frame] ? skipped : options->skipped;
    }
    options->names = names;
    options->symbols = symbols;
}

RuledView ruled_view(Arena *arena, Matcher *matcher, const Profile *profile, const Metric *metric,
                     const Pattern *thread, bool split_modules) {
    size_t thread_count = profile->threads.strings.len;
    RuledView ruled = {.matcher = matcher, .threads = NEW_ARRAY(arena, uint32_t, thread_count)};
    bool *kept = NEW_ARRAY(arena, bool, thread_count);
    for (uint32_t i = 0; i < thread_count; i++) {
        Str name = interned(&profile->threads, i);
        ruled.threads[i] = matcher_renamed(matcher, FIELD_THREAD, name);
        kept[i] = thread && pattern_matches(thread, &matcher->searcher, name);
    }
    ViewOptions options = {.kept_threads = thread ? kept : NULL, .split_modules = split_modules};
    rule_frames(arena, &ruled, profile, &options);
    ruled.view = view_new(arena, profile, metric, options);
    return ruled;
}

bool *matching_functions(Arena *arena, const RuledView *ruled, const Pattern *pattern,
                         size_t *count) {
    const View *view = ruled->view;
    bool *chosen = NEW_ARRAY(arena, bool, view->functions.len);
    *count = 0;
    for (size_t frame = 0; frame < view->profile->frames.len; frame++) {
        uint32_t function = view->function_of_frame[frame];
        if (chosen[function] || !function_is_present(&view->functions.items[function]))
            continue;
        chosen[function] =
            matcher_test(ruled->matcher, pattern, ruled->facts[frame].of[FIELD_SYMBOL]);
        *count += chosen[function];
    }
    return chosen;
}

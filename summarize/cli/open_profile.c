#include "summarize/cli/open_profile.h"

const Flag PROFILE_FLAGS[] = {
    {"--metric", FLAG_TEXT, offsetof(ProfileOptions, metric), "NAME",
     "what to count; `inspect` lists a file's metrics", .heading = "Reading the profile"},
    {"--thread", FLAG_TEXT, offsetof(ProfileOptions, thread), "REGEX",
     "only the threads whose name matches"},
    {"--limit", FLAG_COUNT, offsetof(ProfileOptions, limit), "N",
     "rows to show (default: 20; 0: all)"},
    {"--rules", FLAG_LIST, offsetof(ProfileOptions, rules), "PACK|FILE",
     "rules to apply; may repeat"},
    {"--symbols", FLAG_TEXT, offsetof(ProfileOptions, symbols), "FILE",
     "the sidecar or address map, if not beside the profile"},
    {"--trigger", FLAG_TEXT, offsetof(ProfileOptions, trigger), "TAG",
     "only the Callgrind parts with this tag"},
    {0},
};

bool load_rules(Invocation *invocation, Strs names, RuleUse use) {
    if (!load_rule_set(&invocation->rules, names, (Strs){0}, use, &invocation->error))
        return false;
    invocation->matcher = matcher_new(&invocation->rules, &invocation->error);
    return true;
}

bool choose_metric(Invocation *invocation, const Input *input, const char *name,
                   const Metric **metric) {
    const Profile *profile = input->profile;
    *metric = name ? profile_find_metric(profile, str(name)) : profile_default_metric(profile);
    Strs names = {0};
    for (size_t i = 0; i < profile->metrics.len; i++)
        PUSH(&invocation->arena, &names, profile->metrics.items[i]->name);
    return *metric || FAIL_AT(&invocation->error, input->path, 0,
                              "there is no metric " NAME "; the file has %.*s", ARG(str(name)),
                              ARG(listed_names(&invocation->arena, names)));
}

static bool check_threads(Invocation *invocation, const OpenProfile *opened) {
    const View *view = opened->ruled.view;
    Strs threads = view->profile->threads.strings;
    if (!view->options.kept_threads)
        return true;
    for (size_t i = 0; i < threads.len; i++)
        if (view->options.kept_threads[i])
            return true;
    bool has_names = threads.len > 1 || threads.items[0].len;
    return FAIL_AT(
        &invocation->error, opened->input->path, 0, "--thread matches no thread; the file has %.*s",
        ARG(has_names ? listed_names(&invocation->arena, threads) : S("no thread names")));
}

static void add_notes(Arena *arena, OpenProfile *opened) {
    enum { MOSTLY_PCT = 50 };
    const View *view = opened->ruled.view;
    Str file = path_base(opened->input->path);
    doubts_adopt(arena, &opened->doubts, opened->input->doubts, (RunKey){0}, file);
    if (percent_of(view->unlisted, view->whole) >= 1)
        doubt_add(arena, &opened->doubts, DOUBT_ROUGH, (RunKey){0}, file,
                  "the rows list %.1f%% of the total",
                  100 - percent_of(view->unlisted, view->whole))
            ->advice = S("the rest is unlisted");
    if (view->total == 0)
        doubt_add(arena, &opened->doubts, DOUBT_INCOMPLETE, (RunKey){0}, file,
                  NAME " is zero throughout", ARG(view->metric->name));
    double unresolved = 0;
    EACH (const Function, function, view->functions)
        unresolved += symbol_is_unresolved(function->name.symbol) ? function->self : 0;
    if (view_share_pct(view, unresolved) > MOSTLY_PCT)
        doubt_add(arena, &opened->doubts, DOUBT_INCOMPLETE, (RunKey){0}, file,
                  "most of the cost is in frames without a symbol")
            ->advice = S("is a sidecar missing, or are debug symbols?");
}

bool open_profile(Invocation *invocation, const Input *input, const ProfileOptions *options,
                  bool split_modules, OpenProfile *opened) {
    const Metric *metric;
    const Pattern *thread;
    if (!choose_metric(invocation, input, options->metric, &metric) ||
        !pattern_from_flag(&invocation->arena, "--thread", options->thread, &thread,
                           &invocation->error))
        return false;
    *opened = (OpenProfile){.input = input,
                            .ruled = ruled_view(&invocation->arena, &invocation->matcher,
                                                input->profile, metric, thread, split_modules),
                            .thread_filter = str(options->thread)};
    add_notes(&invocation->arena, opened);
    return check_threads(invocation, opened) && !failed(&invocation->error);
}

#include "summarize/model/run_key.h"

bool is_usual_baseline(Str arm) {
    static const char *const names[] = {"baseline", "base", "main", NULL};
    return str_among(arm, names);
}

bool is_auxiliary_name(Str name) {
    static const char *const names[] = {"log", "logs",       "report", "reports",
                                        "tmp", "lost+found", NULL};
    return str_among(name, names);
}

RunKey run_key_copy(Arena *arena, RunKey key) {
    return (RunKey){.scenario = str_copy(arena, key.scenario),
                    .arm = str_copy(arena, key.arm),
                    .round = str_copy(arena, key.round),
                    .is_saved = key.is_saved};
}

int run_key_compare(RunKey a, RunKey b) {
    int order = str_compare_natural(a.scenario, b.scenario);
    if (!order)
        order = ORDER(b.is_saved, a.is_saved);
    if (!order)
        order = str_compare_natural(a.arm, b.arm);
    return order ? order : str_compare_natural(a.round, b.round);
}

Str run_key_arm_label(Arena *arena, RunKey key) {
    return key.is_saved ? format(arena, "%.*s (baseline)", ARG(key.arm)) : key.arm;
}

Str run_key_label(Arena *arena, RunKey key) {
    const Str parts[] = {key.scenario, run_key_arm_label(arena, key), key.round};
    Text label = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].len)
            text_add_item(&label, "/", parts[i]);
    return text_str(&label);
}

#include "summarize/cli/project.h"

#include "base/process.h"
#include "summarize/cli/flags.h"

Str find_project_file(Arena *arena, bool looks_above) {
    Str above = S(""), found = S("");
    for (Str directory = path_real(arena, S(".")); directory.len > 1;
         directory = path_parent(without_last_slashes(directory))) {
        Str path = format(arena, "%s" PROJECT_FILE, above.data);
        if (!found.len && path_kind(path.data) != PATH_MISSING)
            found = path;
        if (!looks_above || (found.len && !above.len) ||
            path_kind(path_join(arena, directory, S(".git")).data) != PATH_MISSING)
            return found;
        above = format(arena, "../%s", above.data);
    }
    return S("");
}

typedef struct {
    Invocation *invocation;
    const Flag *table;
    Strs builds;
} Applier;

static bool apply(Applier *applier, const FlagStatement *statement, PlanFlags *flags) {
    Invocation *invocation = applier->invocation;
    Arena *arena = &invocation->arena;
    const Flag *flag = applier->table;
    while (!str_equal(str(flag->name + strlen("--")), statement->name))
        flag++;
    Str value = statement->value;
    if (flag->kind != FLAG_LIST && invocation->is_given[flag->offset])
        return true;
    if (str_is(statement->name, "build")) {
        if (!strs_contain(applier->builds, value))
            PUSH(arena, &applier->builds, value);
        return true;
    }
    if (str_is(statement->name, "share") && str_first(value) != '/')
        value = path_join(arena, path_parent(statement->file), value);
    Error error = {0};
    bool ok = set_flag(arena, flag, value, flags, &error) && check_plan_values(flags, &error);
    if (!ok)
        error_set(&invocation->error, statement->place, 0, "%.*s", ARG(error.message));
    error_free(&error);
    return ok;
}

static bool apply_all(Applier *applier, FlagStatements statements, PlanFlags *flags) {
    EACH (const FlagStatement, statement, statements)
        if (!apply(applier, statement, flags))
            return false;
    return true;
}

static bool add_benchmark(Applier *applier, const BenchmarkRule *rule, PlanFlags *flags) {
    Invocation *invocation = applier->invocation;
    PlanFlags own = *flags;
    if (!apply_all(applier, rule->flags, &own))
        return false;
    if (!own.run)
        return FAIL_AT(&invocation->error, rule->place, 0,
                       "this benchmark needs an indented `run` line below it");
    if (own.benchmark.ready && !own.benchmark.load)
        return FAIL_AT(&invocation->error, rule->place, 0,
                       "`ready` is for servers, so this benchmark needs a `load` too");
    flags->plan.shares = own.plan.shares;
    own.benchmark.name = str_copy(&invocation->arena, rule->name);
    PUSH(&invocation->arena, &flags->declared, (DeclaredBenchmark){own.benchmark, str(own.run)});
    return true;
}

static bool check_chosen(Invocation *invocation, Strs chosen, bool has_command) {
    Arena *arena = &invocation->arena;
    Strs names = {0};
    EACH (const BenchmarkRule, rule, invocation->experiment.rules.benchmarks)
        PUSH(arena, &names, rule->name);
    if (chosen.len && has_command)
        return FAIL(&invocation->error,
                    NAME " would name a benchmark of " PROJECT_FILE
                         ", but a flag gives the command; does that need quotes?",
                    ARG(chosen.items[0]));
    EACH (const Str, name, chosen)
        if (!strs_contain(names, *name))
            return FAIL(&invocation->error, "no benchmark is named " NAME "%.*s", ARG(*name),
                        ARG(names.len ? did_you_mean(arena, *name, names)
                                      : S("; " PROJECT_FILE " is where to name some")));
    return true;
}

// Each has a shell of its own, so that one may change its directory.
static const char *joined_builds(Arena *arena, Strs builds) {
    Text text = {.arena = arena};
    EACH (const Str, build, builds)
        text_add_item(&text, " && ", format(arena, "sh -c %.*s", ARG(shell_quoted(arena, *build))));
    return builds.len == 1 ? builds.items[0].data : str_copy(arena, text_str(&text)).data;
}

bool apply_statements(Invocation *invocation, const Flag *table, Strs chosen, PlanFlags *flags) {
    const Rules *rules = &invocation->experiment.rules;
    Applier applier = {invocation, table};
    bool has_command = flags->run || flags->arms.len;
    if (!check_chosen(invocation, chosen, has_command))
        return false;
    if (flags->arms.len || !(rules->flags.len || rules->benchmarks.len))
        return true;
    if (!apply_all(&applier, rules->flags, flags))
        return false;
    EACH (const BenchmarkRule, rule, rules->benchmarks)
        if (!has_command && (!chosen.len || strs_contain(chosen, rule->name)) &&
            !add_benchmark(&applier, rule, flags))
            return false;
    if (applier.builds.len)
        flags->plan.build = joined_builds(&invocation->arena, applier.builds);
    Str folder = path_parent(rules->flags.len ? rules->flags.items[0].file
                                              : rules->benchmarks.items[0].file);
    if (folder.len && !has_command)
        flags->plan.directory = str_copy(&invocation->arena, folder).data;
    invocation->experiment.settings.is_part_of_suite = flags->declared.len < rules->benchmarks.len;
    return true;
}

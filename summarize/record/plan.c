#include "summarize/record/plan.h"

#include "base/file.h"
#include "summarize/capture/file_names.h"
#include "summarize/model/run_key.h"

#include <math.h>

bool check_plan_values(const PlanFlags *flags, Error *error) {
    const Plan *plan = &flags->plan;
    Str unwinding = str(plan->call_graph), method = take_until(&unwinding, ',');
    if (!str_is(method, "fp") && !str_is(method, "dwarf"))
        return FAIL(error, "--call-graph takes fp or dwarf[,BYTES], not " NAME,
                    ARG(str(plan->call_graph)));
    const struct {
        const char *flag;
        double value;
    } numbers[] = {{"--runs", (double)plan->runs},
                   {"--cpus-each", (double)plan->cpus_each},
                   {"--frequency", (double)plan->frequency_hz},
                   {"--requests", flags->benchmark.requests},
                   {"--timeout", plan->timeout_s},
                   {"--ready-timeout", plan->ready_timeout_s},
                   {"--max-time", plan->most_time_s}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].value == 0)
            return FAIL(error, "%s must be above 0", numbers[i].flag);
    return true;
}

static bool check_flags(const PlanFlags *flags, Error *error) {
    const Plan *plan = &flags->plan;
    if (!flags->arms.len && !plan->against)
        return FAIL(
            error,
            "record needs --arm NAME=COMMAND for each arm, or --against REF and --run COMMAND");
    if (plan->against && (flags->arms.len || flags->commits.len))
        return FAIL(
            error,
            "--against makes the arms and knows their commits, so it takes no --arm or --commit");
    if (!plan->against != !(flags->run || flags->declared.len))
        return FAIL(error, "--against REF and --run COMMAND go together");
    if (flags->declared.len && flags->scenarios.len)
        return FAIL(error, "--scenario is for --run; the rules name their own benchmarks");
    if (!plan->against && (plan->is_exact || plan->shares.len || plan->skips_watch))
        return FAIL(error, "--exactly, --share and --no-watch are for --against");
    if (flags->benchmark.ready && !flags->benchmark.load && !flags->declared.len)
        return FAIL(error, "--ready is for servers, which need --load");
    if (plan->cpus_each != 1 && strcmp(plan->schedule, "turns") == 0)
        return FAIL(
            error,
            "--cpus-each is for arms that run together; those that take turns are not pinned");
    if (plan->host && strpbrk(plan->host, " \t\r\n\"'"))
        return FAIL(error, "--host takes one word");
    return check_plan_values(flags, error);
}

static ArmPlan *find_arm(const Plan *plan, Str name) {
    EACH (ArmPlan, arm, plan->arms)
        if (str_equal(arm->name, name))
            return arm;
    return NULL;
}

static bool add_arm(Arena *arena, Plan *plan, Str name, Error *error) {
    if (!is_plain_name(name))
        return FAIL(error, NAME " cannot name an arm; use letters, digits and _ . -", ARG(name));
    if (find_arm(plan, name))
        return FAIL(error, "--arm names " NAME " twice", ARG(name));
    PUSH(arena, &plan->arms, (ArmPlan){.name = str_copy(arena, name), .commit = S("")});
    return true;
}

// Gives each arm's command too.
static bool add_arms(Arena *arena, const PlanFlags *flags, Plan *plan, Strs *commands,
                     Error *error) {
    if (plan->against) {
        EXTEND(arena, commands, 2, str(flags->run));
        return add_arm(arena, plan, S("baseline"), error) &&
               add_arm(arena, plan, S("candidate"), error);
    }
    Str name, value;
    EACH (const Str, pair, flags->arms) {
        if (!cut(*pair, "=", &name, &value) || !trim(value).len)
            return FAIL(error, "--arm needs NAME=COMMAND, not " NAME, ARG(*pair));
        if (!add_arm(arena, plan, name, error))
            return false;
        PUSH(arena, commands, value);
    }
    EACH (const Str, pair, flags->commits) {
        if (!cut(*pair, "=", &name, &value) || !value.len || strpbrk(value.data, " \t\r\n\"'"))
            return FAIL(error, "--commit needs NAME=SHA, not " NAME, ARG(*pair));
        ArmPlan *arm = find_arm(plan, name);
        if (!arm)
            return FAIL(error, "--commit names " NAME ", which is not an arm", ARG(name));
        arm->commit = value;
    }
    return true;
}

static bool check_benchmark_name(const Plan *plan, Str name, Error *error) {
    if (!is_plain_name(name))
        return FAIL(error, NAME " cannot name a scenario; use letters, digits and _ . -",
                    ARG(name));
    EACH (const BenchmarkPlan, benchmark, plan->benchmarks)
        if (str_equal(benchmark->name, name))
            return FAIL(error, "--scenario names " NAME " twice", ARG(name));
    return true;
}

// A command may end with a line feed, after which the arguments would be a command of their own.
static Str with_arguments(Arena *arena, Str command, Str arguments) {
    return arguments.len ? format(arena, "%.*s %.*s", ARG(trim_end(command)), ARG(arguments))
                         : command;
}

// The arguments go to the load or, where there is none, to each arm's program.
static void add_benchmark(Arena *arena, Plan *plan, const BenchmarkPlan *shared, Str name,
                          Str arguments) {
    BenchmarkPlan benchmark = *shared;
    benchmark.name = str_copy(arena, name);
    if (shared->load) {
        benchmark.load = with_arguments(arena, str(shared->load), arguments).data;
    } else {
        benchmark.run = (Strs){0};
        EACH (const Str, command, shared->run)
            PUSH(arena, &benchmark.run, with_arguments(arena, *command, arguments));
    }
    PUSH(arena, &plan->benchmarks, benchmark);
}

bool plan_from_flags(Arena *arena, const PlanFlags *flags, Plan *plan, Error *error) {
    *plan = flags->plan;
    BenchmarkPlan shared = flags->benchmark;
    if (!check_flags(flags, error) || !add_arms(arena, flags, plan, &shared.run, error))
        return false;
    EACH (const DeclaredBenchmark, declared, flags->declared) {
        PUSH(arena, &plan->benchmarks, declared->plan);
        EXTEND(arena, &LAST(plan->benchmarks)->run, plan->arms.len, declared->run);
    }
    if (!flags->scenarios.len && !flags->declared.len)
        add_benchmark(arena, plan, &shared, S(""), S(""));
    EACH (const Str, pair, flags->scenarios) {
        Str name, arguments;
        if (!cut(*pair, "=", &name, &arguments))
            return FAIL(error, "--scenario needs NAME=ARGUMENTS, not " NAME, ARG(*pair));
        if (!check_benchmark_name(plan, name, error))
            return false;
        add_benchmark(arena, plan, &shared, name, arguments);
    }
    return true;
}

Schedule plan_schedule(const Plan *plan) {
    Schedule named = (Schedule)str_index(str(plan->schedule), SCHEDULE_NAMES, SCHEDULE_COUNT);
    return named == SCHEDULE_BOTH && plan->arms.len == 1 ? SCHEDULE_TURNS : named;
}

Str arm_folder(Arena *arena, const Plan *plan, const BenchmarkPlan *benchmark, Str arm) {
    return path_join(arena, path_join(arena, str(plan->out), benchmark->name), arm);
}

#include "summarize/bisect/steps.h"

#include "base/file.h"
#include "summarize/record/janitor.h"

enum { SHORT_ID = 12 };

static Str step_name(Arena *arena, Question question) {
    Text asked = {.arena = arena};
    text_printf(&asked, "%d %.*s", question.explains,
                ARG(question.benchmark ? question.benchmark->name : S("/")));
    EACH (const Str, gate, question.gates)
        text_add_item(&asked, "\n", *gate);
    return format(arena, STEP_FOLDER_PREFIX "%.*s-%.*s-%08x", SHORT_ID, question.before.data,
                  SHORT_ID, question.after.data, hash_str(text_str(&asked)));
}

static void free_experiment(void *experiment) {
    experiment_free(experiment);
}

static bool open_experiment(const Stepper *stepper, Question question, Experiment *experiment) {
    experiment_free(experiment);
    *experiment = (Experiment){0};
    if (!experiment_open(experiment, stepper->options, stepper->error))
        return false;
    experiment->settings.is_part_of_suite = stepper->is_part_of_suite || question.benchmark;
    size_t kept = 0;
    EACH (const Gate, gate, experiment->rules.gates)
        if (!question.gates.len || strs_contain(question.gates, gate->text))
            experiment->rules.gates.items[kept++] = *gate;
    experiment->rules.gates.len = kept;
    return true;
}

static bool reads_profiles(const Rules *rules) {
    EACH (const Gate, gate, rules->gates)
        if (reads_profile(gate))
            return true;
    return false;
}

// A commit that was just built keeps its tree, whichever arm it is now.
static Plan plan_of(Stepper *stepper, Question question, const BisectStep *step) {
    Plan plan = *stepper->plan;
    plan.against = question.before.data;
    plan.candidate = question.after.data;
    plan.is_exact = true;
    plan.out = step->folder.data;
    plan.skips_profile |= !question.explains && !reads_profiles(&step->experiment.rules);
    if (question.benchmark) {
        plan.benchmarks.items += question.benchmark - plan.benchmarks.items;
        plan.benchmarks.len = 1;
    }
    plan.swaps_trees = str_equal(stepper->built[1], question.before) ||
                       str_equal(stepper->built[0], question.after);
    stepper->built[plan.swaps_trees] = question.before;
    stepper->built[!plan.swaps_trees] = question.after;
    return plan;
}

static void remark(const Stepper *stepper, Str line) {
    stepper->listener->on_remark(stepper->listener->context, line);
}

static bool record_step(Stepper *stepper, Question question, BisectStep *step, size_t runs) {
    if (!open_experiment(stepper, question, &step->experiment))
        return false;
    Plan plan = plan_of(stepper, question, step);
    plan.runs = runs;
    remove_tree(step->folder.data);
    RecordResult result =
        record(stepper->arena, &plan, &step->experiment, stepper->listener, stepper->error);
    if (result.analysis)
        return true;
    stepper->failure = result;
    // The two ends must work, and they are the only step that has every benchmark.
    step->is_broken = question.benchmark && !result.interruption &&
                      str_equal(result.failed_arm, plan.arms.items[1].name);
    if (!step->is_broken)
        return false;
    remark(
        stepper,
        format(stepper->arena, "passing over %.*s: %.*s\n", SHORT_ID, question.after.data,
               ARG(printable(stepper->arena, unmarked(stepper->arena, stepper->error->message)))));
    error_free(stepper->error);
    return true;
}

// What a fixed number of rounds leaves undecided gets as many as it needs.
static bool record_until_decided(Stepper *stepper, Question question, BisectStep *step) {
    size_t runs = stepper->plan->runs;
    if (!record_step(stepper, question, step, runs))
        return false;
    bool is_undecided =
        !step->is_broken && step->experiment.analysis->verdict == VERDICT_INCONCLUSIVE;
    return !is_undecided || runs == ROUNDS_UNTIL_DECIDED ||
           record_step(stepper, question, step, ROUNDS_UNTIL_DECIDED);
}

static bool carry_out(Stepper *stepper, Question question, size_t left, Str name,
                      BisectStep *step) {
    Arena *arena = stepper->arena;
    Str broken = format(arena, "broken %s %.*s", question.after.data,
                        ARG(question.benchmark ? question.benchmark->name : S("")));
    step->is_broken = question.benchmark && journal_has(stepper->journal, broken);
    if (step->is_broken)
        return true;
    if (journal_has(stepper->journal, name))
        return open_experiment(stepper, question, &step->experiment) &&
               experiment_run(&step->experiment, (Strs){&step->folder, 1, 0}, stepper->error);
    remark(stepper, format(arena, "step %zu: %.*s against %.*s; %zu commit%s in question\n",
                           ++stepper->recorded, SHORT_ID, question.after.data, SHORT_ID,
                           question.before.data, left, plural(left)));
    return record_until_decided(stepper, question, step) &&
           journal_note(stepper->journal, step->is_broken ? broken : name, stepper->error);
}

const BisectStep *take_step(Stepper *stepper, Question question, size_t left) {
    Arena *arena = stepper->arena;
    Str name = step_name(arena, question);
    uint32_t id = intern(arena, &stepper->names, name);
    if (id < stepper->steps.len)
        return stepper->steps.items[id];
    BisectStep *step = NEW(arena, BisectStep);
    step->folder = path_join(arena, stepper->journal->folder, name);
    arena_defer(arena, free_experiment, &step->experiment);
    PUSH(arena, &stepper->steps, step);
    return carry_out(stepper, question, left, name, step) ? step : NULL;
}

Str step_settings(Arena *arena, const Plan *plan, const Experiment *experiment) {
    Text text = {.arena = arena};
    text_printf(&text, "%.*s\n%s\n%s %s %zu %zu %zu %d %g\n", ARG(str(plan->build)),
                path_real(arena, str(plan->directory)).data, plan->schedule, plan->call_graph,
                plan->frequency_hz, plan->runs, plan->cpus_each, plan->skips_profile,
                plan->most_time_s);
    EACH (const BenchmarkPlan, benchmark, plan->benchmarks)
        text_printf(&text, "%.*s\n%s\n%.*s\n%.*s\n%g\n", ARG(benchmark->name),
                    benchmark->run.items[0].data, ARG(str(benchmark->load)),
                    ARG(str(benchmark->warmup)), benchmark->requests);
    EACH (const Str, path, plan->shares)
        text_printf(&text, "%.*s\n", ARG(*path));
    EACH (const Gate, gate, experiment->rules.gates)
        text_printf(&text, "%.*s\n", ARG(gate->text));
    return text_str(&text);
}

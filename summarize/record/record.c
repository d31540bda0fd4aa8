#include "summarize/record/record.h"

#include "summarize/record/advice.h"
#include "summarize/record/build.h"
#include "summarize/record/checkout.h"
#include "summarize/record/measuring.h"
#include "summarize/record/useless_gates.h"
#include "summarize/record/workspace.h"

static void free_code_times(void *times) {
    arena_free(&((CodeTimes *)times)->arena);
}

static void open_workloads(Session *session) {
    const Plan *plan = session->plan;
    session->workloads = NEW_ARRAY(&session->arena, Workload, plan->benchmarks.len);
    for (size_t i = 0; i < plan->benchmarks.len; i++) {
        ArmWorkload *arms = NEW_ARRAY(&session->arena, ArmWorkload, plan->arms.len);
        session->workloads[i].arms = arms;
        for (size_t slot = 0; slot < plan->arms.len; slot++)
            arena_defer(&session->arena, free_code_times, &arms[slot].code);
    }
}

RecordResult record(Arena *arena, const Plan *plan, Experiment *experiment,
                    const RecordListener *listener, Error *error) {
    if (!check_gates_can_be_decided(plan, &experiment->settings, error))
        return (RecordResult){0};
    Session session = {
        .plan = plan, .rules = &experiment->rules, .listener = listener, .error = error};
    Workspace workspace = {0};
    open_workloads(&session);
    bool ok = supervisor_open(&session.supervisor, error) &&
              survey_machine(&session.machine, plan->cpus_each, error) && find_commits(&session) &&
              workspace_open(&workspace, &session) && check_out(&session) && build_arms(&session) &&
              measure_arms(&session, experiment);
    supervisor_stop_all(&session.supervisor);
    Str advice = ok ? S("") : advise_on_failure(&session);
    janitor_finish(&workspace.janitor);
    RecordResult result = {.analysis = ok ? experiment->analysis : NULL,
                           .rounds = session.rounds,
                           .interruption = session.supervisor.interruption,
                           .failed_arm = str_copy(arena, session.failed_arm),
                           .log_tail = str_copy(arena, session.log_tail),
                           .advice = str_copy(arena, advice)};
    supervisor_close(&session.supervisor);
    arena_free(&session.arena);
    return result;
}

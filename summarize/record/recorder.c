#include "summarize/record/recorder.h"

bool recorder_judge(const Recorder *recorder) {
    Session *session = recorder->session;
    Str out = str(session->plan->out);
    return experiment_run(recorder->experiment, (Strs){&out, 1, 0}, session->error) &&
           supervisor_wait(&session->supervisor, 0);
}

double recorder_time_left_s(const Recorder *recorder) {
    const Plan *plan = recorder->session->plan;
    return plan->runs == ROUNDS_UNTIL_DECIDED ? recorder->started_s + plan->most_time_s - now_s()
                                              : INFINITY;
}

double recorder_round_s(const Recorder *recorder) {
    return recorder->measuring_s / (double)recorder->session->rounds;
}

void recorder_show_progress(const Recorder *recorder, size_t profiled_round, Resource resource) {
    const Session *session = recorder->session;
    Progress progress = {.rounds = session->rounds,
                         .analysis = recorder->experiment->analysis,
                         .rounds_planned = session->plan->runs,
                         .profiled_round = profiled_round,
                         .resource = resource};
    if (profiled_round || session->plan->runs == ROUNDS_UNTIL_DECIDED)
        progress.rounds_planned = session->rounds;
    progress.left_s =
        recorder_round_s(recorder) * (double)(progress.rounds_planned - progress.rounds);
    session->listener->on_round(session->listener->context, &progress);
}

Needs recorder_needs(const Recorder *recorder, size_t benchmark) {
    return benchmark_needs(recorder->experiment->analysis,
                           recorder->session->plan->benchmarks.items[benchmark].name,
                           &recorder->tallies[benchmark]);
}

// What measuring and explaining share while a recording's rounds go on.
#pragma once

#include "summarize/experiment/experiment.h"
#include "summarize/record/session.h"
#include "summarize/record/stopping.h"

typedef struct {
    Session *session;
    Experiment *experiment;
    Tally *tallies; // by benchmark
    double started_s;
    double measuring_s; // of the time since then
} Recorder;

// Reads what the captures have gained, and replaces the experiment's analysis.
bool recorder_judge(const Recorder *recorder);

// Infinite with a fixed number of rounds.
double recorder_time_left_s(const Recorder *recorder);
// The mean time of a measured round.
double recorder_round_s(const Recorder *recorder);

// `profiled_round` was just run again for a profile of that resource; 0 after a measured round.
void recorder_show_progress(const Recorder *recorder, size_t profiled_round, Resource resource);

Needs recorder_needs(const Recorder *recorder, size_t benchmark);

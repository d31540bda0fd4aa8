// The fields of a sample in perf.data, and those that end its other records.
#pragma once

#include "summarize/formats/profile/perf_data_header.h"

// The slices point into the record, and are empty where it lacks the field.
typedef struct {
    const RecordedEvent *event;
    uint32_t pid, tid; // NO_ID if unknown
    uint64_t ip, data_address, time_ns, period, id;
    Str counts; // what was read from the counters
    Str chain;  // addresses and markers, leaf first
    Str registers, stack;
    bool has_32_bit_registers;
} Sample;

// Both are false if the record is too short, or is of no event. The second gives only the event,
// the thread and the time, but of any record from the kernel.
bool perf_sample_read(const PerfHeader *header, Record record, Sample *sample);
bool perf_sample_identify(const PerfHeader *header, Record record, Sample *sample);

// Takes the next counter's running total off a sample's `counts`. False after the last.
bool perf_sample_take_count(Sample *sample, uint64_t *id, uint64_t *total);

// perf.data, as `perf record` writes it to a file or a pipe: replays its records, and adds each
// sample to the profile.
#include "summarize/formats/profile/perf_data.h"

#include "summarize/formats/perf_tally.h"
#include "summarize/formats/profile/perf_data_records.h"
#include "summarize/formats/profile/perf_data_stack.h"

enum { MISC_FORK_WAS_MADE_UP = 1 << 13, MISC_HAS_BUILD_ID = 1 << 14 };

// What one sample adds to one event.
typedef struct {
    uint32_t event; // in the tally
    uint32_t thread;
    double period;
} Weight;

// A sample whose user frames come when its thread leaves the kernel.
typedef struct {
    uint64_t cookie;
    uint32_t pid;
    Weight weight;
    size_t frames_end; // of its kernel frames, in Deferrals.frames
} Deferred;

typedef struct {
    VEC(Deferred) samples;
    Ids frames;
} Deferrals;

typedef struct {
    Reader *reader;
    Profile *profile;
    PerfHeader header;
    Tasks tasks;
    Modules modules;
    StackBuilder stack;
    Moments *moments; // NULL unless they are wanted

    PerfTally tally;
    Ids tallied; // by the header's event
    VEC(Weight) weights;
    IdMap counter_ids, total_ids;
    VEC(uint64_t) totals; // each counter's last reading
    IdMap deferral_ids;   // by tid
    VEC(Deferrals) deferrals;

    double first_time_s, last_time_s;
    double lost_records, lost_samples, filtered_samples;
} Replay;

static bool add_weight(Replay *replay, const RecordedEvent *event, uint32_t thread,
                       uint64_t period) {
    Arena *scratch = &replay->reader->scratch;
    size_t index = (size_t)(event - replay->header.events.items);
    EXTEND(scratch, &replay->tallied, index + 1, NO_ID);
    // At a frequency, the attribute's figure is no period.
    bool has_periods =
        !event->attr.freq || event->attr.sample_type & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ);
    if (replay->tallied.items[index] == NO_ID) {
        replay->tallied.items[index] = (uint32_t)replay->tally.len;
        if (!perf_tally_event(replay->reader, &replay->tally, event->name, has_periods))
            return false;
    }
    PUSH(scratch, &replay->weights,
         (Weight){replay->tallied.items[index], thread, has_periods ? (double)period : 1});
    return true;
}

// A counter that threads inherit is read for each of them apart.
static uint64_t *last_total(Replay *replay, uint64_t id, const Sample *sample) {
    Arena *scratch = &replay->reader->scratch;
    uint32_t counter = map_number(scratch, &replay->counter_ids, id);
    uint32_t total = map_number(scratch, &replay->total_ids,
                                id_pair(counter, sample->event->attr.inherit ? sample->tid : 0));
    EXTEND(scratch, &replay->totals, (size_t)total + 1, 0);
    return &replay->totals.items[total];
}

// A sample that read its group's counters weighs, for each, what it has grown by.
static bool weigh(Replay *replay, Sample *sample) {
    uint32_t thread = profile_thread(replay->profile, tasks_name(&replay->tasks, sample->tid));
    replay->weights.len = 0;
    if (!sample->counts.len)
        return add_weight(replay, sample->event, thread, sample->period);
    for (uint64_t id, total; perf_sample_take_count(sample, &id, &total);) {
        const RecordedEvent *event = perf_header_event(&replay->header, id);
        if (!event)
            return DAMAGE_FAIL(replay->reader, "a sample");
        uint64_t *last = last_total(replay, id, sample);
        uint64_t growth = total >= *last ? total - *last : total; // a new thread with an old id
        *last = total;
        if (growth && !add_weight(replay, event, thread, growth))
            return false;
    }
    return true;
}

// Gives its row.
static uint32_t add_stack(Replay *replay, Weight weight) {
    uint32_t row = profile_stack_row(replay->profile, replay->stack.frames, weight.thread);
    perf_tally_sample(replay->profile, &replay->tally.items[weight.event], row, weight.period);
    return row;
}

static void note_sample(Replay *replay, const Sample *sample, uint32_t row) {
    if (replay->moments)
        PUSH(&replay->reader->scratch, replay->moments,
             (Moment){.kind = MOMENT_SAMPLE,
                      .pid = sample->pid,
                      .tid = sample->tid,
                      .time_ns = sample->time_ns,
                      .row = row,
                      .data_address = sample->data_address,
                      .module = place_module(replay->stack.leaf),
                      .symbol = place_symbol(replay->stack.leaf)});
}

static void note_moment(Replay *replay, Record record, MomentKind kind) {
    Sample own;
    if (replay->moments && perf_sample_identify(&replay->header, record, &own))
        PUSH(&replay->reader->scratch, replay->moments,
             (Moment){.kind = kind,
                      .pid = own.pid,
                      .tid = own.tid,
                      .time_ns = own.time_ns,
                      .row = NO_ID});
}

static MomentKind kind_of_switch(Record record) {
    if (!(record.misc & PERF_RECORD_MISC_SWITCH_OUT))
        return MOMENT_RESUME;
    return record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? MOMENT_PREEMPT : MOMENT_BLOCK;
}

static Deferrals *deferrals_of(Replay *replay, uint32_t tid) {
    uint32_t id = map_number(&replay->reader->scratch, &replay->deferral_ids, tid);
    EXTEND(&replay->reader->scratch, &replay->deferrals, (size_t)id + 1, (Deferrals){0});
    return &replay->deferrals.items[id];
}

static void defer(Replay *replay, const Sample *sample, uint64_t cookie, Weight weight) {
    Arena *scratch = &replay->reader->scratch;
    Deferrals *waiting = deferrals_of(replay, sample->tid);
    PUSH_ALL(scratch, &waiting->frames, replay->stack.frames);
    PUSH(scratch, &waiting->samples, (Deferred){cookie, sample->pid, weight, waiting->frames.len});
}

// The user frames of a sample with another cookie were lost.
static void complete(Replay *replay, Deferrals *waiting, uint64_t cookie, Str chain) {
    size_t next = 0;
    EACH (const Deferred, sample, waiting->samples) {
        replay->stack.frames.len = 0;
        while (next < sample->frames_end)
            PUSH(&replay->reader->scratch, &replay->stack.frames, waiting->frames.items[next++]);
        if (sample->cookie == cookie)
            stack_add_user_chain(&replay->stack, sample->pid, chain);
        add_stack(replay, sample->weight);
    }
    waiting->samples.len = waiting->frames.len = 0;
}

static bool read_sample(Replay *replay, Record record) {
    Sample sample;
    if (!perf_sample_read(&replay->header, record, &sample))
        return DAMAGE_FAIL(replay->reader, "a sample");
    if (!weigh(replay, &sample))
        return false;
    if (sample.time_ns) {
        replay->first_time_s = fmin(replay->first_time_s, (double)sample.time_ns / 1e9);
        replay->last_time_s = fmax(replay->last_time_s, (double)sample.time_ns / 1e9);
    }
    bool is_in_kernel = (record.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    uint64_t cookie = stack_of_sample(&replay->stack, &sample, is_in_kernel);
    EACH (const Weight, weight, replay->weights) {
        if (cookie)
            defer(replay, &sample, cookie, *weight);
        else
            note_sample(replay, &sample, add_stack(replay, *weight));
    }
    return !failed(replay->reader->stream->error);
}

static void read_deferred_chain(Replay *replay, Record record, Cursor *cursor) {
    Sample sample;
    perf_sample_identify(&replay->header, record, &sample);
    uint64_t cookie = cursor_u64(cursor);
    Str chain = cursor_array(cursor, cursor_u64(cursor), sizeof(uint64_t));
    complete(replay, deferrals_of(replay, sample.tid), cookie, chain);
}

static bool read_mapping(Replay *replay, Record record, Cursor *cursor) {
    enum { IDENTITY_SIZE = 24, BEFORE_BUILD_ID = 4 };
    Arena *scratch = &replay->reader->scratch;
    unsigned mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (record.misc & PERF_RECORD_MISC_MMAP_DATA || mode == PERF_RECORD_MISC_GUEST_KERNEL)
        return true;
    uint32_t pid = (uint32_t)cursor_u64(cursor);
    Region region = {.start = cursor_u64(cursor)};
    if (__builtin_add_overflow(region.start, cursor_u64(cursor), &region.end))
        region.end = UINT64_MAX;
    region.file_offset = cursor_u64(cursor);
    Str build_id = S("");
    if (record.type == PERF_RECORD_MMAP2) {
        Str identity = cursor_bytes(cursor, IDENTITY_SIZE);
        if (record.misc & MISC_HAS_BUILD_ID)
            build_id = build_id_text(scratch, str_head(str_from(identity, BEFORE_BUILD_ID),
                                                       (uint8_t)str_first(identity)));
        cursor_u64(cursor);
    }
    Str path = cursor_text(cursor), anchor = path;
    if (pid == KERNEL_PID && take_prefix(&anchor, "[kernel.kallsyms]")) {
        replay->modules.kernel = (RecordedKernel){.build_id = build_id,
                                                  .anchor = str_copy(scratch, anchor),
                                                  .anchor_address = region.file_offset};
        path.len -= anchor.len;
    }
    if (region.start == region.end)
        return true;
    region.module = modules_add(&replay->modules, pid, path, build_id);
    return tasks_map(&replay->tasks, pid, region) ||
           FILE_FAIL(replay->reader, "its processes have more mappings than the limit");
}

static void read_name(Replay *replay, Record record, Cursor *cursor) {
    uint32_t pid = cursor_u32(cursor), tid = cursor_u32(cursor);
    tasks_rename(&replay->tasks, tid, cursor_text(cursor));
    if (record.misc & PERF_RECORD_MISC_COMM_EXEC) {
        tasks_exec(&replay->tasks, pid);
        note_moment(replay, record, MOMENT_EXEC);
    }
}

static void read_fork(Replay *replay, Record record, Cursor *cursor) {
    uint32_t pid = cursor_u32(cursor), parent_pid = cursor_u32(cursor);
    uint32_t tid = cursor_u32(cursor), parent_tid = cursor_u32(cursor);
    tasks_inherit_name(&replay->tasks, tid, parent_tid);
    if (pid != parent_pid && !(record.misc & MISC_FORK_WAS_MADE_UP))
        tasks_fork(&replay->tasks, pid, parent_pid);
}

// Of a record of lost samples: `perf record --filter` dropped them on purpose.
enum { MISC_DROPPED_BY_FILTER = 1 << 15 };

static bool read_record(void *context, Record record) {
    Replay *replay = context;
    Cursor cursor = {record.body};
    bool ok = true;
    switch (record.type) {
    case PERF_RECORD_SAMPLE:
        return read_sample(replay, record);
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        ok = read_mapping(replay, record, &cursor);
        break;
    case PERF_RECORD_COMM:
        read_name(replay, record, &cursor);
        break;
    case PERF_RECORD_FORK:
        read_fork(replay, record, &cursor);
        break;
    case PERF_RECORD_SWITCH:
        note_moment(replay, record, kind_of_switch(record));
        break;
    case PERF_RECORD_EXIT:
        note_moment(replay, record, MOMENT_EXIT);
        break;
    case RECORD_DEFERRED_CHAIN:
        read_deferred_chain(replay, record, &cursor);
        break;
    case PERF_RECORD_LOST_SAMPLES:
        *(record.misc & MISC_DROPPED_BY_FILTER ? &replay->filtered_samples
                                               : &replay->lost_samples) +=
            (double)cursor_u64(&cursor);
        break;
    case PERF_RECORD_LOST:
        cursor_u64(&cursor);
        replay->lost_records += (double)cursor_u64(&cursor);
        break;
    default:
        break;
    }
    return ok && (!cursor.is_short || DAMAGE_FAIL(replay->reader, "a record"));
}

// What a filter keeps is no fair sample of the CPU time, and does not add up to it.
static void heed_filter(Replay *replay) {
    if (replay->filtered_samples == 0)
        return;
    for (size_t i = 0; i < replay->profile->metrics.len; i++)
        replay->profile->metrics.items[i]->traits &= ~(unsigned)(METRIC_ON_CPU | METRIC_CPU_CLOCK);
    READER_DOUBT(replay->reader, DOUBT_INCOMPLETE,
                 "perf's --filter dropped %.0f samples, so this is no profile of the CPU time",
                 replay->filtered_samples);
}

static void finish(Replay *replay) {
    Reader *reader = replay->reader;
    EACH (Deferrals, waiting, replay->deferrals)
        complete(replay, waiting, 0, S(""));
    perf_tally_finish(reader, replay->tally);
    replay->profile->window_s = replay->last_time_s - replay->first_time_s;
    reader_fact(reader, "host", replay->header.host);
    double lost = fmax(replay->lost_records, replay->lost_samples); // one may repeat the other
    if (lost > 0)
        READER_DOUBT(reader, DOUBT_INCOMPLETE, "perf lost %.0f samples", lost)->advice =
            S("record at a lower frequency, or give perf a larger -m");
    heed_filter(replay);
    modules_doubt(&replay->modules);
    stacks_doubt(&replay->stack);
}

bool perf_data_read_moments(Reader *reader, Moments *moments) {
    Replay replay = {.reader = reader,
                     .moments = moments,
                     .profile = reader_profile(reader, true),
                     .tasks = {.arena = &reader->scratch},
                     .first_time_s = NAN,
                     .last_time_s = NAN};
    WholeInput input;
    bool ok = whole_input_open(reader->stream, &input) &&
              perf_header_read(reader, input.bytes, &replay.header);
    replay.modules = (Modules){.header = &replay.header, .recorded = input.modified};
    replay.stack = (StackBuilder){.modules = &replay.modules, .tasks = &replay.tasks};
    ok = ok && perf_records_visit(&replay.header, &input, read_record, &replay);
    if (ok)
        finish(&replay);
    whole_input_close(&input);
    return ok;
}

static bool read_perf_data(Reader *reader) {
    return perf_data_read_moments(reader, NULL);
}

const Format PERF_DATA_FORMAT = {.kind = {"perf-data", ROLE_PROFILE, 1, SEVERAL_COMPETE},
                                 .openings = {"PERFILE2", "2ELIFREP"},
                                 .read = read_perf_data};

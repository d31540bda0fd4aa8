#include "summarize/formats/profile/perf_data_sample.h"

// Newer than many systems' headers.
enum { BRANCH_HAS_INDEX = 1 << 17, BRANCH_HAS_COUNTERS = 1 << 19 };
enum { WORD = sizeof(uint64_t) };

// The bytes that those of `fields` take which `type` has, at a word each.
static size_t size_of(uint64_t type, uint64_t fields) {
    return (size_t)__builtin_popcountll(type & fields) * WORD;
}

static uint64_t take_if(Cursor *cursor, uint64_t is_there, uint64_t otherwise) {
    return is_there ? cursor_u64(cursor) : otherwise;
}

static void take_thread_and_time(Cursor *cursor, uint64_t type, Sample *sample) {
    uint64_t ids = take_if(cursor, type & PERF_SAMPLE_TID, UINT64_MAX);
    sample->pid = (uint32_t)ids;
    sample->tid = (uint32_t)(ids >> 32);
    sample->time_ns = take_if(cursor, type & PERF_SAMPLE_TIME, 0);
}

// All events put their id at one place.
static bool take_leading_fields(const PerfHeader *header, Cursor *cursor, Sample *sample) {
    uint64_t type = header->events.items[0].attr.sample_type;
    size_t before_id =
        size_of(type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
    Cursor at_id = {str_from(cursor->rest, type & PERF_SAMPLE_IDENTIFIER ? 0 : before_id)};
    sample->id = take_if(&at_id, type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID), 0);
    sample->event = perf_header_event(header, sample->id);
    if (!sample->event)
        return false;
    type = sample->event->attr.sample_type;
    cursor_bytes(cursor, size_of(type, PERF_SAMPLE_IDENTIFIER));
    sample->ip = take_if(cursor, type & PERF_SAMPLE_IP, 0);
    take_thread_and_time(cursor, type, sample);
    return !cursor->is_short;
}

bool perf_sample_identify(const PerfHeader *header, Record record, Sample *sample) {
    *sample = (Sample){.event = header->events.items, .pid = NO_ID, .tid = NO_ID};
    if (!header->events.len)
        return false;
    if (record.type == PERF_RECORD_SAMPLE)
        return take_leading_fields(header, &(Cursor){record.body}, sample);
    if (!sample->event->attr.sample_id_all)
        return true;
    if (sample->event->attr.sample_type & PERF_SAMPLE_IDENTIFIER) {
        Cursor last = {str_from(record.body, record.body.len - WORD)};
        const RecordedEvent *own = perf_header_event(header, cursor_u64(&last));
        if (own) // what perf made up has the id 0
            sample->event = own;
    }
    uint64_t type = sample->event->attr.sample_type;
    size_t size =
        size_of(type, PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                          PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    take_thread_and_time(&(Cursor){str_from(record.body, record.body.len - size)}, type, sample);
    return size <= record.body.len;
}

static size_t times_size(uint64_t format) {
    return size_of(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
}

static Str take_counts(Cursor *cursor, uint64_t format) {
    size_t each = WORD + size_of(format, PERF_FORMAT_ID | FORMAT_LOST);
    if (!(format & PERF_FORMAT_GROUP))
        return cursor_bytes(cursor, each + times_size(format));
    uint64_t members = cursor_u64(cursor);
    cursor_bytes(cursor, times_size(format));
    return cursor_array(cursor, members, each);
}

bool perf_sample_take_count(Sample *sample, uint64_t *id, uint64_t *total) {
    uint64_t format = sample->event->attr.read_format;
    Cursor cursor = {sample->counts};
    *total = cursor_u64(&cursor);
    if (!(format & PERF_FORMAT_GROUP))
        cursor_bytes(&cursor, times_size(format));
    *id = take_if(&cursor, format & PERF_FORMAT_ID, sample->id);
    cursor_bytes(&cursor, size_of(format, FORMAT_LOST));
    sample->counts = cursor.rest;
    return !cursor.is_short;
}

static void skip_branches(Cursor *cursor, uint64_t type) {
    uint64_t count = cursor_u64(cursor);
    cursor_bytes(cursor, size_of(type, BRANCH_HAS_INDEX));
    cursor_array(cursor, count, (size_t)3 * WORD + size_of(type, BRANCH_HAS_COUNTERS));
}

bool perf_sample_read(const PerfHeader *header, Record record, Sample *sample) {
    Cursor cursor = {record.body};
    *sample = (Sample){0};
    if (!header->events.len || !take_leading_fields(header, &cursor, sample))
        return false;
    const struct perf_event_attr *attr = &sample->event->attr;
    uint64_t type = attr->sample_type;
    sample->data_address = take_if(&cursor, type & PERF_SAMPLE_ADDR, 0);
    cursor_bytes(&cursor, size_of(type, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
    sample->period = take_if(&cursor, type & PERF_SAMPLE_PERIOD, attr->sample_period);
    if (type & PERF_SAMPLE_READ)
        sample->counts = take_counts(&cursor, attr->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = cursor_array(&cursor, cursor_u64(&cursor), WORD);
    if (type & PERF_SAMPLE_RAW)
        cursor_bytes(&cursor, cursor_u32(&cursor));
    if (type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(&cursor, attr->branch_sample_type);
    uint64_t abi = take_if(&cursor, type & PERF_SAMPLE_REGS_USER, PERF_SAMPLE_REGS_ABI_NONE);
    if (abi != PERF_SAMPLE_REGS_ABI_NONE)
        sample->registers = cursor_bytes(&cursor, size_of(attr->sample_regs_user, UINT64_MAX));
    sample->has_32_bit_registers = abi == PERF_SAMPLE_REGS_ABI_32;
    Str room = cursor_bytes(&cursor, take_if(&cursor, type & PERF_SAMPLE_STACK_USER, 0));
    sample->stack = str_head(room, (size_t)take_if(&cursor, room.len, 0));
    return !cursor.is_short;
}

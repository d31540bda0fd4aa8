// perf copies each CPU's buffer in turn, so a sample can precede the mapping that it lies in. Only
// after the next round of copies is nothing earlier still to come.
#include "summarize/formats/profile/perf_data_records.h"

#include "base/input_limits.h"
#include "summarize/formats/profile/perf_data_sample.h"
#include "summarize/input/zstd_decoder.h"

typedef struct {
    uint64_t time_ns, arrival;
    Record record;
    char *copy; // owns the body of a record that was inflated
} Waiting;

typedef struct {
    PerfHeader *header;
    WholeInput *input;
    RecordVisitor *visit;
    void *context;

    VEC(Waiting) queue;
    size_t waiting_bytes;
    uint64_t arrivals, latest_ns, latest_before_round_ns;

    ZstdDecoder zstd;
    char *inflated; // begins with the part of a record that is still incomplete
    size_t inflated_len;
} Records;

enum { INFLATED_ROOM = 256 * 1024 };

static int compare_waiting(const void *a, const void *b) {
    const Waiting *x = a, *y = b;
    return x->time_ns != y->time_ns ? ORDER(x->time_ns, y->time_ns) : ORDER(x->arrival, y->arrival);
}

static size_t bytes_held(const Waiting *waiting) {
    return sizeof *waiting + (waiting->copy ? waiting->record.body.len : 0);
}

// Hands on all up to that time, and as many more as leave no more than `most_bytes` waiting.
static bool release(Records *records, uint64_t until_ns, size_t most_bytes) {
    SORT(records->queue, compare_waiting);
    bool ok = true;
    size_t kept = 0;
    EACH (const Waiting, waiting, records->queue) {
        if (!ok || (waiting->time_ns > until_ns && records->waiting_bytes <= most_bytes)) {
            records->queue.items[kept++] = *waiting;
            continue;
        }
        ok = records->visit(records->context, waiting->record);
        records->waiting_bytes -= bytes_held(waiting);
        if (!waiting->copy)
            whole_input_release(records->input,
                                (size_t)(waiting->record.body.data - records->input->bytes.data));
        free(waiting->copy);
    }
    records->queue.len = kept;
    return ok;
}

static bool enqueue(Records *records, Record record, bool is_inflated) {
    Reader *reader = records->header->reader;
    Sample sample;
    if (!perf_sample_identify(records->header, record, &sample))
        return DAMAGE_FAIL(reader, "a record");
    if (!sample.time_ns || sample.time_ns == UINT64_MAX)
        return records->visit(records->context, record);
    Waiting waiting = {.time_ns = sample.time_ns, .arrival = records->arrivals++, .record = record};
    if (is_inflated) {
        waiting.copy = malloc(record.body.len);
        if (!waiting.copy)
            out_of_memory();
        waiting.record.body.data = memcpy(waiting.copy, record.body.data, record.body.len);
    }
    PUSH(&reader->scratch, &records->queue, waiting);
    records->waiting_bytes += bytes_held(&waiting);
    if (sample.time_ns > records->latest_ns)
        records->latest_ns = sample.time_ns;
    if (records->waiting_bytes <= LIMIT_UNSORTED_BYTES)
        return true;
    READER_DOUBT(
        reader, DOUBT_ASSUMPTION,
        "more than %d MiB of records are out of order, so some samples may have the wrong names",
        LIMIT_UNSORTED_BYTES >> 20)
        ->advice = S("record with a smaller -m");
    return release(records, 0, LIMIT_UNSORTED_BYTES / 2);
}

static bool accept(Records *records, Record record, bool is_inflated) {
    if (record.type < RECORD_ATTR)
        return enqueue(records, record, is_inflated);
    if (record.type != RECORD_FINISHED_ROUND)
        return perf_header_record(records->header, record);
    uint64_t until_ns = records->latest_before_round_ns;
    records->latest_before_round_ns = records->latest_ns;
    return release(records, until_ns, SIZE_MAX);
}

// False, leaving the bytes as they were, unless they begin with a whole record.
static bool take_record(Str *bytes, Record *record) {
    Cursor cursor = {*bytes};
    *record = cursor_record(&cursor);
    if (record->type == RECORD_TRACING_DATA)
        cursor_bytes(&cursor, cursor_u32(&(Cursor){record->body}));
    if (record->type == RECORD_AUX_TRACE)
        cursor_bytes(&cursor, cursor_u64(&(Cursor){record->body}));
    if (cursor.is_short || !record->type)
        return false;
    *bytes = cursor.rest;
    return true;
}

// All compressed records form one stream, and an inner record can straddle two of them.
static bool inflate_records(Records *records, Record record) {
    Reader *reader = records->header->reader;
    Cursor cursor = {record.body};
    Str packed = record.body;
    if (record.type == RECORD_COMPRESSED_2)
        packed = cursor_bytes(&cursor, cursor_u64(&cursor));
    if (!records->inflated)
        records->inflated = NEW_BUFFER(&reader->scratch, INFLATED_ROOM);
    for (bool is_full = true; is_full;) {
        size_t room = INFLATED_ROOM - records->inflated_len;
        size_t count =
            zstd_decode(&records->zstd, &packed, records->inflated + records->inflated_len, room);
        if (records->zstd.failure)
            return FILE_FAIL(reader, "%s", records->zstd.failure);
        is_full = count == room;
        Str bytes = {records->inflated, records->inflated_len + count};
        for (Record inner; take_record(&bytes, &inner);)
            if (!accept(records, inner, true))
                return false;
        if (cursor.is_short || bytes.len > UINT16_MAX)
            return DAMAGE_FAIL(reader, "a compressed record");
        memmove(records->inflated, bytes.data, bytes.len);
        records->inflated_len = bytes.len;
    }
    return true;
}

static bool read_records(Records *records) {
    const PerfHeader *header = records->header;
    Str rest = header->data;
    for (Record record; take_record(&rest, &record);) {
        bool is_compressed = record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED_2;
        if (!(is_compressed ? inflate_records(records, record) : accept(records, record, false)))
            return false;
        whole_input_release(records->input, (size_t)(rest.data - records->input->bytes.data));
    }
    if ((rest.len || records->inflated_len) && !header->may_be_cut)
        READER_DOUBT(header->reader, DOUBT_DAMAGE,
                     "the records break off at byte %zu, so the file is damaged or cut off",
                     (size_t)(rest.data - records->input->bytes.data));
    return release(records, UINT64_MAX, 0);
}

bool perf_records_visit(PerfHeader *header, WholeInput *input, RecordVisitor *visit,
                        void *context) {
    Records records = {.header = header, .input = input, .visit = visit, .context = context};
    bool ok = read_records(&records);
    EACH (const Waiting, waiting, records.queue)
        free(waiting->copy);
    zstd_close(&records.zstd);
    return ok;
}

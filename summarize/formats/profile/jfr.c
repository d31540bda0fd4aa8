// Java Flight Recorder files, from the JDK and from async-profiler: which events are which metric.
#include "base/input_limits.h"
#include "summarize/formats/profile/jfr_stacks.h"
#include "summarize/formats/reading.h"
#include "summarize/model/view.h"

// In the order of preference for the default.
typedef enum { CPU, SAMPLES, WALL_SAMPLES, ALLOC_SPACE, NATIVE_SAMPLES, METRIC_COUNT } MetricId;

static const MetricKind METRICS[METRIC_COUNT] = {
    [CPU] = {"cpu", "sampled CPU time", UNIT_NANOSECONDS},
    [SAMPLES] = {"samples", "execution samples", UNIT_COUNT},
    [WALL_SAMPLES] = {"wall_samples", "samples of threads, running or waiting", UNIT_COUNT},
    [ALLOC_SPACE] = {"alloc_space", "bytes allocated, estimated from samples", UNIT_BYTES},
    [NATIVE_SAMPLES] = {"native_samples", "samples in native methods, running or waiting",
                        UNIT_COUNT},
};

typedef struct {
    const char *name, *thread_field;
    const char *weight_field; // NULL if each event counts as one
    MetricId metric;
    bool is_in_ticks; // its weight is a time, in the ticks of the chunk's clock
    bool is_tlab;     // counts the bytes that allocation samples also count
} SampleType;

static const SampleType SAMPLE_TYPES[] = {
    {.name = "jdk.ExecutionSample", .thread_field = "sampledThread", .metric = SAMPLES},
    {.name = "jdk.NativeMethodSample", .thread_field = "sampledThread", .metric = NATIVE_SAMPLES},
    {.name = "jdk.CPUTimeSample",
     .thread_field = "eventThread",
     .weight_field = "samplingPeriod",
     .is_in_ticks = true,
     .metric = CPU},
    {.name = "profiler.WallClockSample",
     .thread_field = "sampledThread",
     .weight_field = "samples",
     .metric = WALL_SAMPLES},
    {.name = "jdk.ObjectAllocationSample",
     .thread_field = "eventThread",
     .weight_field = "weight",
     .metric = ALLOC_SPACE},
    {.name = "jdk.ObjectAllocationInNewTLAB",
     .thread_field = "eventThread",
     .weight_field = "tlabSize",
     .metric = ALLOC_SPACE,
     .is_tlab = true},
    {.name = "jdk.ObjectAllocationOutsideTLAB",
     .thread_field = "eventThread",
     .weight_field = "allocationSize",
     .metric = ALLOC_SPACE,
     .is_tlab = true},
};

// What async-profiler says of its execution samples, in a recording's first chunk only.
typedef struct {
    bool event_is_clock, event_is_cycles, uses_perf_events, uses_wall_engine;
    bool may_be_user_only; // without saying so
    bool is_user_only, is_filtered, adds_wall_samples;
    double interval_ns;
} AsyncSettings;

typedef struct {
    Metric *metric; // NULL until it has an event
    double events, total, truncated;
} Tally;

typedef struct {
    Reader *reader;
    Profile *profile;
    Tally tallies[METRIC_COUNT];
    AsyncSettings settings;
    size_t chunks_read;
    double jdk_window_s, async_window_s; // both may cover the same time
    double samples_not_on_cpu;           // execution samples whose shares are not those of CPU time
    double samples_without_cpu;          // those of chunks that have no CPU time
    double lost_cpu_samples, lost_bytes;
    bool cpu_omits_threads;

    // Of the chunk being read.
    JfrChunk chunk;
    JfrStacks stacks;
    bool is_async, has_allocation_samples;
} Recording;

static bool sniff(Str head) {
    return str_equal(str_head(head, JFR_MAGIC.len), JFR_MAGIC);
}

static void read_setting(AsyncSettings *settings, Str name, Str value) {
    static const char *const clocks[] = {"cpu", "cpu-clock", "itimer", "ctimer", NULL};
    enum { DEFAULT_INTERVAL_NS = 10000000 };
    uint64_t number;
    if (str_is(name, "version")) { // the first of a recording's settings
        *settings = (AsyncSettings){0};
    } else if (str_is(name, "event")) {
        settings->event_is_clock = str_among(value, clocks);
        settings->may_be_user_only = str_is(value, "cpu-clock");
        settings->event_is_cycles = str_is(value, "cycles");
    } else if (str_is(name, "engine")) {
        settings->uses_perf_events = str_is(value, "perf_events");
        settings->uses_wall_engine = str_is(value, "wall");
    } else if (str_is(name, "alluser")) {
        settings->is_user_only = str_is(value, "true");
    } else if (str_is(name, "filter") || str_is(name, "begin")) {
        settings->is_filtered |= value.len > 0;
    } else if (str_is(name, "wall")) {
        settings->adds_wall_samples = true;
    } else if (str_is(name, "interval") && parse_u64(value, 10, &number)) {
        settings->interval_ns = number ? (double)number : DEFAULT_INTERVAL_NS;
    }
}

// Events are in no order, so those that bear on the samples are read before them.
static void survey_chunk(Recording *recording) {
    JfrChunk *chunk = &recording->chunk;
    recording->is_async = jfr_has_type_with_prefix(chunk, "profiler.");
    recording->has_allocation_samples = false;
    Str events = jfr_events(chunk);
    for (JfrValue event; jfr_next_event(chunk, &events, &event);) {
        Str type = jfr_type_name(event);
        if (str_is(type, "jdk.ObjectAllocationSample"))
            recording->has_allocation_samples = true;
        else if (str_is(type, "jdk.CPUTimeSamplesLost"))
            recording->lost_cpu_samples +=
                (double)jfr_integer(chunk, jfr_field(chunk, event, "lostSamples"));
        else if (str_is(type, "jdk.DataLoss"))
            recording->lost_bytes += (double)jfr_integer(chunk, jfr_field(chunk, event, "amount"));
        else if (str_is(type, "jdk.ActiveSetting") && recording->is_async)
            read_setting(&recording->settings, jfr_text(chunk, jfr_field(chunk, event, "name")),
                         jfr_text(chunk, jfr_field(chunk, event, "value")));
    }
}

typedef struct {
    uint32_t row;
    bool is_truncated;
} Sample;

static void add_cost(Recording *recording, MetricId id, Sample sample, double cost) {
    Tally *tally = &recording->tallies[id];
    if (!tally->metric)
        tally->metric = reader_metric(recording->reader, METRICS[id]);
    profile_add(recording->profile, tally->metric, sample.row, cost);
    tally->events++;
    tally->total += cost;
    if (sample.is_truncated)
        tally->truncated += cost;
}

static void add_async_execution_sample(Recording *recording, JfrValue event, Sample sample) {
    JfrChunk *chunk = &recording->chunk;
    const AsyncSettings *settings = &recording->settings;
    // Where it samples both CPU and wall-clock time, only the latter's samples have a state.
    if (settings->adds_wall_samples &&
        !str_is(jfr_text(chunk, jfr_field(chunk, event, "state")), "STATE_DEFAULT")) {
        add_cost(recording, WALL_SAMPLES, sample, 1);
        return;
    }
    add_cost(recording, SAMPLES, sample, 1);
    if (settings->uses_wall_engine || !(settings->event_is_clock || settings->event_is_cycles))
        recording->samples_not_on_cpu++;
    // The other engines' timers fire no faster than the kernel's tick, whatever the interval.
    if (settings->event_is_clock && settings->uses_perf_events && settings->interval_ns > 0) {
        add_cost(recording, CPU, sample, settings->interval_ns);
        recording->cpu_omits_threads |= settings->is_user_only || settings->is_filtered;
    }
}

static void add_sample(Recording *recording, const SampleType *type, JfrValue event) {
    JfrChunk *chunk = &recording->chunk;
    double weight = 1;
    if (type->weight_field) {
        JfrValue field = jfr_field(chunk, event, type->weight_field);
        weight = (double)jfr_integer(chunk, field);
        if (!chunk->problem && (!field.type || weight < 0))
            chunk->problem = "a sample's weight is missing or negative";
    }
    uint64_t ticks_a_second = jfr_header(chunk->bytes).ticks_a_second;
    if (type->is_in_ticks && ticks_a_second)
        weight = round(weight * 1e9 / (double)ticks_a_second);
    JfrValue trace = jfr_field(chunk, event, "stackTrace");
    Sample sample = {
        .row = jfr_row(&recording->stacks, trace, jfr_field(chunk, event, type->thread_field)),
        .is_truncated = jfr_integer(chunk, jfr_field(chunk, trace, "truncated")) != 0};
    if (type->metric == SAMPLES && recording->is_async) {
        add_async_execution_sample(recording, event, sample);
        return;
    }
    add_cost(recording, type->metric, sample, weight);
    // The JDK samples only threads that run Java code, and only a few of them at each tick.
    recording->samples_not_on_cpu += type->metric == SAMPLES;
    // Its CPU-time sampler leaves out the collector's and the compilers' threads.
    recording->cpu_omits_threads |= type->metric == CPU;
}

static void add_samples(Recording *recording) {
    JfrChunk *chunk = &recording->chunk;
    const Tally *cpu = &recording->tallies[CPU], *samples = &recording->tallies[SAMPLES];
    double cpu_before = cpu->events, samples_before = samples->events;
    recording->stacks = (JfrStacks){.chunk = chunk, .profile = recording->profile};
    Str events = jfr_events(chunk);
    for (JfrValue event; jfr_next_event(chunk, &events, &event);) {
        for (const SampleType *type = SAMPLE_TYPES; type < SAMPLE_TYPES + COUNT_OF(SAMPLE_TYPES);
             type++)
            if (str_is(jfr_type_name(event), type->name) &&
                !(type->is_tlab && recording->has_allocation_samples))
                add_sample(recording, type, event);
    }
    if (cpu->events == cpu_before)
        recording->samples_without_cpu += samples->events - samples_before;
}

static bool read_chunk(Recording *recording, Str bytes) {
    jfr_open(&recording->chunk, bytes);
    survey_chunk(recording);
    add_samples(recording);
    double *window_s = recording->is_async ? &recording->async_window_s : &recording->jdk_window_s;
    *window_s += (double)jfr_header(bytes).duration_ns / 1e9;
    const char *problem = recording->chunk.problem;
    const char *state = recording->chunk.is_past_limit ? "too large" : "corrupt";
    arena_free(&recording->chunk.arena);
    recording->chunks_read++;
    return !problem || FILE_FAIL(recording->reader, "chunk %zu of the recording is %s: %s",
                                 recording->chunks_read, state, problem);
}

static bool has_bytes(Stream *stream, uint64_t count) {
    while (stream->unread.len < count)
        if (!stream_fill(stream))
            return false;
    return true;
}

// Ends the reading at a chunk that cannot be used. Those before it still stand.
static bool stop_early(Recording *recording, const char *why) {
    Reader *reader = recording->reader;
    if (failed(reader->stream->error))
        return false;
    if (!recording->chunks_read)
        return FILE_FAIL(reader, "the recording %s", why);
    READER_DOUBT(reader, DOUBT_DAMAGE, "after %zu whole chunk%s, the recording %s",
                 recording->chunks_read, plural(recording->chunks_read), why);
    return true;
}

// An unfinished chunk can be followed by events that its header does not count yet.
static void skip_to_next_chunk(Stream *stream) {
    while (has_bytes(stream, JFR_MAGIC.len) && !sniff(stream->unread))
        stream->unread = str_from(stream->unread, 1);
    if (!sniff(stream->unread))
        stream->unread = str_from(stream->unread, stream->unread.len);
}

static bool read_chunks(Recording *recording) {
    Reader *reader = recording->reader;
    Stream *stream = reader->stream;
    while (has_bytes(stream, 1)) {
        if (!has_bytes(stream, JFR_HEADER_BYTES))
            return stop_early(recording, "is cut off");
        if (!sniff(stream->unread))
            return stop_early(recording, "goes on with something that is no chunk");
        JfrHeader header = jfr_header(stream->unread);
        if (header.major != 2)
            return FILE_FAIL(reader, "JFR version %u.%u is not read, only version 2", header.major,
                             header.minor);
        if (!header.metadata_offset || !header.checkpoint_offset)
            return stop_early(
                recording,
                "ends before any names were written: the JVM was killed, or is still running");
        if (!header.has_varints)
            return FILE_FAIL(reader, "JFR with integers of fixed width is not read");
        if (header.size < JFR_HEADER_BYTES)
            return stop_early(recording, "has a chunk of an impossible size");
        if (header.size > LIMIT_DOCUMENT_BYTES)
            return FILE_FAIL(reader, "a chunk is larger than the limit of %d MiB",
                             LIMIT_DOCUMENT_BYTES >> 20);
        if (!has_bytes(stream, header.size))
            return stop_early(recording, "is cut off");
        if (!read_chunk(recording, str_head(stream->unread, header.size)))
            return false;
        stream->unread = str_from(stream->unread, header.size);
        if (!header.is_finished) {
            READER_DOUBT(reader, DOUBT_DAMAGE,
                         "the recording is unfinished, so its last samples are missing: the JVM "
                         "was killed, or is still running");
            skip_to_next_chunk(stream);
        }
    }
    return true;
}

// Where it may not sample the kernel, async-profiler gives up the event `cpu` for a timer, but goes
// on with `cpu-clock` in user code alone, and its settings do not say so.
static bool fell_back_to_user_time(const Recording *recording) {
    EACH (const Frame, frame, recording->profile->frames)
        if (frame->kind == FRAME_KERNEL)
            return false;
    return recording->settings.may_be_user_only;
}

// Sets the traits, which depend on all chunks, and gives the default metric's tally, if any.
static const Tally *settle_metrics(Recording *recording) {
    enum { MOST_WITHOUT_CPU_PCT = 5 }; // a short chunk may lack CPU samples by chance
    const Tally *cpu = &recording->tallies[CPU], *samples = &recording->tallies[SAMPLES];
    bool cpu_is_partial = cpu->metric && 100 * recording->samples_without_cpu >
                                             MOST_WITHOUT_CPU_PCT * samples->events;
    recording->cpu_omits_threads |= fell_back_to_user_time(recording);
    if (cpu_is_partial)
        READER_DOUBT(recording->reader, DOUBT_INCOMPLETE,
                     CODE("cpu") " covers only some of the recording's chunks");
    else if (cpu->metric)
        cpu->metric->traits =
            METRIC_ON_CPU | (recording->cpu_omits_threads ? 0U : METRIC_CPU_CLOCK);
    if (samples->metric && recording->samples_not_on_cpu == 0)
        samples->metric->traits = METRIC_ON_CPU;
    for (size_t id = cpu_is_partial ? SAMPLES : CPU; id < METRIC_COUNT; id++)
        if (recording->tallies[id].metric)
            return &recording->tallies[id];
    return NULL;
}

static void doubt_losses(Recording *recording, const Tally *usual) {
    enum { NOTEWORTHY_PCT = 1, MANY_LOST_PCT = 10, MANY_TRUNCATED_PCT = 50 };
    Reader *reader = recording->reader;
    if (recording->lost_bytes > 0)
        READER_DOUBT(reader, DOUBT_INCOMPLETE, "the JVM lost %.0f bytes of events",
                     recording->lost_bytes)
            ->advice = S("record with a larger " CODE("memorysize"));
    double lost = recording->lost_cpu_samples;
    double lost_pct = percent_of(lost, lost + recording->tallies[CPU].events);
    if (lost_pct >= NOTEWORTHY_PCT)
        READER_DOUBT(reader, lost_pct >= MANY_LOST_PCT ? DOUBT_INCOMPLETE : DOUBT_ROUGH,
                     "the JVM lost %.0f%% of its CPU-time samples", lost_pct);
    double truncated_pct = percent_of(usual->truncated, usual->total);
    if (truncated_pct >= NOTEWORTHY_PCT)
        READER_DOUBT(reader,
                     truncated_pct >= MANY_TRUNCATED_PCT ? DOUBT_BROKEN_STACKS : DOUBT_ROUGH,
                     "%.0f%% of the cost is in stacks that lost their outer callers", truncated_pct)
            ->advice = S("record with " CODE("-XX:FlightRecorderOptions:stackdepth=2048"));
}

static bool read_jfr(Reader *reader) {
    Recording recording = {.reader = reader, .profile = reader_profile(reader, true)};
    if (!read_chunks(&recording))
        return false;
    const Tally *usual = settle_metrics(&recording);
    if (!usual) { // one that is kept for its other events must not stop a report
        reader->input->profile = NULL;
        READER_DOUBT(reader, DOUBT_READING, "the recording has no samples")->advice =
            S(CODE("settings=profile") " turns them on");
        return true;
    }
    usual->metric->traits |= METRIC_DEFAULT;
    recording.profile->sample_count = usual->events;
    double window_s =
        recording.async_window_s > 0 ? recording.async_window_s : recording.jdk_window_s;
    recording.profile->window_s = window_s > 0 ? window_s : NAN;
    doubt_losses(&recording, usual);
    return true;
}

const Format JFR_FORMAT = {
    .kind = {"jfr", ROLE_PROFILE, 11, SEVERAL_COMPETE}, .sniff = sniff, .read = read_jfr};

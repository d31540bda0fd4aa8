// Reads a snapshot's runs back.
#include "summarize/snapshot/snapshot.h"

#include "summarize/snapshot/snapshot_profile.h"

static Str read_string(Reader *reader, JsonScan *json) {
    return str_copy(reader->arena, json_string(json));
}

static void read_values(JsonScan *json, Values *values) {
    Str key;
    for (json_object(json); json_member(json, &key);) {
        ValueId id = value_named(key);
        if (id < VALUE_COUNT)
            values->of[id] = json_number(json);
    }
}

static Counter read_counter(Reader *reader, JsonScan *json) {
    Counter counter = {.count = NAN, .window_s = NAN};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "name"))
            counter.name = read_string(reader, json);
        else if (str_is(key, "count"))
            counter.count = json_number(json);
        else if (str_is(key, "window_s"))
            counter.window_s = json_number(json);
    return counter;
}

static double read_bound(JsonScan *json) {
    double bound = json_number(json);
    return bound >= 0 ? bound : INFINITY;
}

static Precision read_precision(Reader *reader, JsonScan *json) {
    Precision precision = {0};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "quantity"))
            precision.quantity = read_string(reader, json);
        else if (str_is(key, "below"))
            precision.rounding.below = read_bound(json);
        else if (str_is(key, "above"))
            precision.rounding.above = read_bound(json);
        else if (str_is(key, "standard_error"))
            precision.spread.standard_error = json_number(json);
        else if (str_is(key, "samples"))
            precision.spread.samples = json_number(json);
    return precision;
}

static void read_facts(Reader *reader, JsonScan *json, Input *input) {
    Str key;
    for (json_object(json); json_member(json, &key);)
        PUSH(reader->arena, &input->facts,
             (Fact){str_copy(reader->arena, key), read_string(reader, json)});
}

// Version 1 has notes with a level, where later ones have doubts with a kind.
static DoubtKind kind_of_level(Str level) {
    if (str_is(level, "info"))
        return DOUBT_READING;
    return str_is(level, "warning") ? DOUBT_ASSUMPTION : DOUBT_DAMAGE;
}

// A kind that is not known counts as damage, so that nothing passes on it.
static Doubt read_doubt(Reader *reader, JsonScan *json) {
    Doubt doubt = {.kind = DOUBT_DAMAGE};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "level"))
            doubt.kind = kind_of_level(json_string(json));
        else if (str_is(key, "kind"))
            doubt.kind = doubt_kind_named(json_string(json));
        else if (str_is(key, "file"))
            doubt.file = read_string(reader, json);
        else if (str_is(key, "quantities"))
            json_strings(json, reader->arena, &doubt.quantities);
        else if (str_is(key, "text"))
            doubt.text = read_string(reader, json);
        else if (str_is(key, "advice"))
            doubt.advice = read_string(reader, json);
    if (doubt.kind == DOUBT_KIND_COUNT)
        doubt.kind = DOUBT_DAMAGE;
    return doubt;
}

static void read_doubts(Reader *reader, JsonScan *json, Doubts *doubts) {
    for (json_array(json); json_element(json);)
        PUSH(reader->arena, doubts, read_doubt(reader, json));
}

static void read_saved_row(Reader *reader, JsonScan *json, Sheet *sheet) {
    GridRow row = {.first = (uint32_t)sheet->cells.ends.len};
    for (json_array(json); json_element(json);)
        if (grid_add_cell(&sheet->cells, json_string(json)))
            row.width++;
        else
            STREAM_ERROR(reader->stream,
                         "a CSV is larger than any that profsum saves; the snapshot is damaged");
    PUSH(reader->arena, &sheet->rows, row);
}

static Sheet *read_saved_sheet(Reader *reader, JsonScan *json) {
    Sheet *sheet = NEW(reader->arena, Sheet);
    sheet->cells.text.arena = reader->arena;
    Ids lines = {0};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "separator"))
            sheet->separator = str_first(json_string(json));
        else if (str_is(key, "unterminated"))
            sheet->unterminated = json_boolean(json);
        else if (str_is(key, "lines"))
            json_indexes(json, reader->arena, &lines);
        else if (str_is(key, "rows"))
            for (json_array(json); json_element(json);)
                read_saved_row(reader, json, sheet);
    for (size_t i = 0; i < min_size(lines.len, sheet->rows.len); i++)
        sheet->rows.items[i].line = lines.items[i];
    arena_release(reader->arena, lines.items, lines.cap, sizeof *lines.items);
    sheet_take_header(reader->arena, sheet);
    return sheet;
}

static void read_kind(Reader *reader, Str name, Input *input) {
    const Format *format = format_named(name);
    input->kind = format ? &format->kind : &STRANGER;
    if (!format && !str_is(name, STRANGER.name))
        STREAM_ERROR(reader->stream,
                     "holds the format " NAME ", which this profsum does not know; upgrade it",
                     ARG(name));
}

// The analysis trusts that an input holds what its format gives, as it does after any reader.
static bool is_sound(const Input *input) {
    Role role = input->kind->role;
    bool is_valid = input->path.len &&
                    (role == ROLE_LOAD || (role == ROLE_SHEET) == (input->sheet != NULL)) &&
                    (!input->sheet || input->sheet->headings.len) &&
                    (!input->profile || role == ROLE_PROFILE || role == ROLE_ALLOCATIONS);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        is_valid &= !(input->values.of[i] < 0);
    EACH (const Counter, counter, input->counters)
        is_valid &= counter->name.len && !(counter->count < 0) && !(counter->window_s < 0);
    return is_valid;
}

static Input read_input(Reader *reader, JsonScan *json) {
    Input input = {.values = values_missing()};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "path"))
            input.path = read_string(reader, json);
        else if (str_is(key, "format"))
            read_kind(reader, json_string(json), &input);
        else if (str_is(key, "problem"))
            input.problem = read_string(reader, json);
        else if (str_is(key, "values"))
            read_values(json, &input.values);
        else if (str_is(key, "counters"))
            for (json_array(json); json_element(json);)
                PUSH(reader->arena, &input.counters, read_counter(reader, json));
        else if (str_is(key, "precisions"))
            for (json_array(json); json_element(json);)
                PUSH(reader->arena, &input.precisions, read_precision(reader, json));
        else if (str_is(key, "facts"))
            read_facts(reader, json, &input);
        else if (str_is(key, "doubts") || str_is(key, "notes"))
            read_doubts(reader, json, &input.doubts);
        else if (str_is(key, "sheet"))
            input.sheet = read_saved_sheet(reader, json);
        else if (str_is(key, "profile"))
            input.profile = snapshot_read_profile(reader, json);
    if (!input.kind || !is_sound(&input))
        STREAM_ERROR(reader->stream,
                     "the input " NAME " is not as profsum saves it; the snapshot is damaged",
                     ARG(input.path));
    return input;
}

typedef enum { READ_KEY, READ_WHOLE } Depth;

static Run read_run(Reader *reader, JsonScan *json, Depth depth) {
    Run run = {0};
    Str key;
    for (json_object(json); json_member(json, &key);)
        if (str_is(key, "arm"))
            run.key.arm = read_string(reader, json);
        else if (str_is(key, "scenario"))
            run.key.scenario = read_string(reader, json);
        else if (str_is(key, "run"))
            run.key.round = read_string(reader, json);
        else if (depth == READ_WHOLE && str_is(key, "doubts"))
            read_doubts(reader, json, &run.doubts);
        else if (depth == READ_WHOLE && str_is(key, "inputs"))
            for (json_array(json); json_element(json);)
                PUSH(reader->arena, &run.inputs, read_input(reader, json));
    run.origin = format(reader->arena, "%.*s:%.*s", ARG(reader->stream->path),
                        ARG(run_key_label(reader->arena, run.key)));
    EACH (Input, input, run.inputs)
        if (input->sheet)
            input->sheet->path = run_path_of(reader->arena, &run, input);
    if (!run.key.arm.len)
        STREAM_ERROR(reader->stream, "a run lacks its arm; the snapshot is damaged");
    return run;
}

static bool check_version(Reader *reader, double version) {
    if (version > SNAPSHOT_VERSION)
        return FILE_FAIL(
            reader, "snapshot version %g is newer than this profsum reads (%d); upgrade profsum",
            version, SNAPSHOT_VERSION);
    return (version >= 1 && version == floor(version)) ||
           FILE_FAIL(reader, "the snapshot has no valid version");
}

// A profile's parts were added up when it was saved, so no other choice of them can be made now.
static bool check_trigger(Reader *reader, Runs runs, Str saved) {
    Str wanted = reader->options.trigger;
    if (str_equal(saved, wanted))
        return true;
    EACH (Run, run, runs)
        EACH (Input, input, run->inputs) {
            if (input->kind != &CALLGRIND_FORMAT.kind)
                continue;
            if (wanted.len)
                return FILE_FAIL(reader, "the snapshot was not saved with --trigger " NAME,
                                 ARG(wanted));
            doubt_add(reader->arena, &input->doubts, DOUBT_ASSUMPTION, (RunKey){0}, S(""),
                      "only the parts with the trigger " NAME " were saved", ARG(saved));
        }
    return true;
}

static bool read_runs(Reader *reader, Depth depth, Runs *runs, Str *trigger) {
    reader->input->kind = &SNAPSHOT_FORMAT.kind;
    JsonScan json = json_scan(reader->stream);
    double version = NAN;
    Str key;
    for (json_object(&json); json_member(&json, &key);)
        if (str_is(key, "profsum_snapshot"))
            check_version(reader, version = json_number(&json));
        else if (str_is(key, "trigger"))
            *trigger = read_string(reader, &json);
        else if (str_is(key, "runs"))
            for (json_array(&json); json_element(&json);)
                PUSH(reader->arena, runs, read_run(reader, &json, depth));
    arena_free(&reader->scratch);
    return json_end(&json) && !failed(reader->stream->error) && check_version(reader, version) &&
           (runs->len || FILE_FAIL(reader, "the snapshot holds no runs"));
}

bool snapshot_read(Reader *reader, Runs *runs) {
    Str trigger = S("");
    return read_runs(reader, READ_WHOLE, runs, &trigger) && check_trigger(reader, *runs, trigger);
}

bool snapshot_list(Reader *reader, Runs *runs) {
    Str trigger = S("");
    bool ok = read_runs(reader, READ_KEY, runs, &trigger);
    reader_fact(reader, "trigger", trigger);
    return ok;
}

static bool has_changed(Reader *reader) {
    return FILE_FAIL(reader, "the snapshot changed while it was being read");
}

static bool visit_run(Reader *reader, JsonScan *json, const SnapshotVisitor *visitor,
                      size_t ordinal) {
    Run run = read_run(reader, json, READ_WHOLE);
    bool is_listed = ordinal < visitor->listed.len &&
                     run_key_compare(run.key, visitor->listed.items[ordinal].key) == 0;
    bool ok = !failed(reader->stream->error) && (is_listed || has_changed(reader)) &&
              check_trigger(reader, (Runs){&run, 1, 1}, visitor->saved_trigger) &&
              visitor->visit(visitor->context, &run, ordinal);
    arena_free(reader->arena);
    return ok;
}

static bool visit_runs(Reader *reader, const SnapshotVisitor *visitor) {
    JsonScan json = json_scan(reader->stream);
    size_t count = 0;
    Str key;
    for (json_object(&json); json_member(&json, &key);)
        if (str_is(key, "runs"))
            for (json_array(&json); json_element(&json);)
                if (!visit_run(reader, &json, visitor, count++))
                    return false;
    return json_end(&json) && (count == visitor->listed.len || has_changed(reader));
}

bool snapshot_visit(const char *path, const SnapshotVisitor *visitor, Error *error) {
    Stream stream;
    Str problem;
    Arena of_run = {0};
    Reader reader = {
        .arena = &of_run, .stream = &stream, .options.trigger = visitor->wanted_trigger};
    bool ok = stream_open(&stream, path, error) &&
              (format_detect(&stream.arena, &stream, &problem) == &SNAPSHOT_FORMAT ||
               has_changed(&reader)) &&
              visit_runs(&reader, visitor);
    arena_free(&reader.scratch);
    stream_close(&stream);
    return ok;
}

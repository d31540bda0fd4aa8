// Written as text and not through a cJSON tree, which would take fifteen times the memory.
#include "summarize/snapshot/snapshot.h"

#include "base/private_text.h"

#include <math.h>

static void separate(Text *out) {
    if (out->len && !strchr("[{:", *LAST(*out)))
        text_add_char(out, ',');
}

// Bytes that are not UTF-8 are kept as they are, so that names read back the same.
static void put_string(Text *out, Str text) {
    SCRATCH(scratch);
    text = without_private_parts(&scratch, text);
    separate(out);
    text_add_char(out, '"');
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c < ' ' || c == '"' || c == '\\')
            text_printf(out, c < ' ' ? "\\u%04x" : "\\%c", c);
        else
            text_add_char(out, (char)c);
    }
    text_add_char(out, '"');
}

static void put_number(Text *out, double value) {
    separate(out);
    if (isfinite(value))
        text_printf(out, "%.17g", value);
    else
        text_add(out, S("null"));
}

static void put_id(Text *out, uint32_t id) {
    separate(out);
    text_printf(out, "%ld", id == NO_ID ? -1L : (long)id);
}

// Writes the key, if there is one, and then `start`: a bracket or nothing.
static Text *begin(Text *out, const char *key, const char *start) {
    separate(out);
    if (key)
        text_printf(out, "\"%s\":", key);
    text_add(out, str(start));
    return out;
}

static Text *member(Text *out, const char *key) {
    return begin(out, key, "");
}

static void put_strings(Text *out, const char *key, Strs strings) {
    begin(out, key, "[");
    EACH (const Str, text, strings)
        put_string(out, *text);
    text_add_char(out, ']');
}

static void put_column(Text *out, const char *key, Doubles column) {
    begin(out, key, "[");
    EACH (const double, value, column)
        put_number(out, *value);
    text_add_char(out, ']');
}

static void put_metric(Text *out, const Metric *metric) {
    begin(out, NULL, "{");
    put_string(member(out, "name"), metric->name);
    put_string(member(out, "alias"), metric->alias);
    put_string(member(out, "meaning"), metric->meaning);
    put_string(member(out, "unit"), str(UNIT_NAMES[metric->unit]));
    put_id(member(out, "traits"), metric->traits);
    put_number(member(out, "unlisted"), metric->unlisted);
    put_column(out, "self", metric->self);
    put_column(out, "inclusive", metric->inclusive);
    put_column(out, "events", metric->events);
    put_column(out, "edges", metric->edges);
    if (metric->lines.len)
        put_column(out, "lines", metric->lines);
    text_add_char(out, '}');
}

static void put_pair(Text *out, uint32_t first, uint32_t second) {
    put_id(out, first);
    put_id(out, second);
}

static void put_locations(Text *out, const Profile *profile) {
    begin(out, "has_start_lines", profile->has_start_lines ? "true" : "false");
    begin(out, "locations", "[");
    EACH (const Location, location, profile->locations)
        put_pair(out, location->file, location->line);
    text_add(out, S("],\"frame_locations\":["));
    EACH (const Frame, frame, profile->frames)
        put_id(out, frame->location);
    text_add(out, S("],\"line_rows\":["));
    EACH (const LineRow, line_row, profile->line_rows)
        put_pair(out, line_row->row, line_row->location);
    text_add_char(out, ']');
}

// Names that become equal are one name then, so the profile is built again if any changes.
static const Profile *with_public_names(Arena *arena, const Profile *profile, Str top) {
    Profile renamed = *profile;
    Strs *lists[] = {&renamed.names.strings, &renamed.threads.strings};
    bool has_changed = false;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        lists[i]->items = arena_copy(arena, lists[i]->items, lists[i]->len, sizeof(Str));
        EACH (Str, name, *lists[i]) {
            Str public = publishable(arena, top, *name);
            has_changed |= !str_equal(public, *name);
            *name = public;
        }
    }
    if (!has_changed)
        return profile;
    Profile *copy = profile_new(arena, profile->has_stacks);
    profile_merge(copy, &renamed);
    copy->sample_count = profile->sample_count;
    copy->window_s = profile->window_s;
    return copy;
}

static void put_profile(Text *out, const Profile *profile) {
    begin(out, "profile", "{");
    begin(out, "has_stacks", profile->has_stacks ? "true" : "false");
    begin(out, "has_inclusive_rows", profile->has_inclusive_rows ? "true" : "false");
    put_number(member(out, "sample_count"), profile->sample_count);
    put_number(member(out, "window_s"), profile->window_s);
    put_strings(out, "names", profile->names.strings);
    put_strings(out, "threads", profile->threads.strings);
    begin(out, "frames", "[");
    EACH (const Frame, frame, profile->frames) {
        put_pair(out, frame->symbol, frame->module);
        put_pair(out, frame->kind, frame->from_sidecar);
    }
    text_add(out, S("],\"nodes\":["));
    EACH (const Node, node, profile->nodes)
        put_pair(out, node->parent, node->frame);
    text_add(out, S("],\"rows\":["));
    EACH (const Row, row, profile->rows)
        put_pair(out, row->node, row->thread);
    text_add(out, S("],\"edges\":["));
    EACH (const Edge, edge, profile->edges)
        put_pair(out, edge->caller, edge->callee);
    text_add_char(out, ']');
    if (profile->locations.len)
        put_locations(out, profile);
    put_column(out, "edge_calls", profile->edge_calls);
    begin(out, "metrics", "[");
    for (size_t i = 0; i < profile->metrics.len; i++)
        put_metric(out, profile->metrics.items[i]);
    text_add(out, S("]}"));
}

static void put_sheet(Text *out, const Sheet *sheet) {
    begin(out, "sheet", "{");
    put_string(member(out, "separator"), (Str){&sheet->separator, 1});
    begin(out, "unterminated", sheet->unterminated ? "true" : "false");
    begin(out, "lines", "[");
    put_id(out, (uint32_t)sheet->header_line);
    EACH (const GridRow, row, sheet->rows)
        put_id(out, (uint32_t)row->line);
    text_add(out, S("],\"rows\":["));
    put_strings(out, NULL, sheet->headings);
    EACH (const GridRow, row, sheet->rows) {
        begin(out, NULL, "[");
        for (size_t i = 0; i < row->width; i++)
            put_string(out, sheet_cell(sheet, row, i));
        text_add_char(out, ']');
    }
    text_add(out, S("]}"));
}

static void put_measurements(Text *out, const Input *input) {
    begin(out, "values", "{");
    for (size_t i = 0; i < VALUE_COUNT; i++)
        if (!isnan(input->values.of[i]))
            put_number(member(out, VALUES[i].name.data), input->values.of[i]);
    text_add(out, S("},\"counters\":["));
    EACH (const Counter, counter, input->counters) {
        put_string(member(begin(out, NULL, "{"), "name"), counter->name);
        put_number(member(out, "count"), counter->count);
        put_number(member(out, "window_s"), counter->window_s);
        text_add_char(out, '}');
    }
    text_add_char(out, ']');
}

// An infinite bound is written as null.
static void put_precisions(Text *out, Precisions precisions) {
    begin(out, "precisions", "[");
    EACH (const Precision, precision, precisions) {
        put_string(member(begin(out, NULL, "{"), "quantity"), precision->quantity);
        put_number(member(out, "below"), precision->rounding.below);
        put_number(member(out, "above"), precision->rounding.above);
        put_number(member(out, "standard_error"), precision->spread.standard_error);
        put_number(member(out, "samples"), precision->spread.samples);
        text_add_char(out, '}');
    }
    text_add_char(out, ']');
}

static void put_doubts(Text *out, Doubts doubts) {
    begin(out, "doubts", "[");
    EACH (const Doubt, doubt, doubts) {
        put_string(member(begin(out, NULL, "{"), "kind"), str(DOUBT_KINDS[doubt->kind].name));
        put_string(member(out, "file"), doubt->file);
        put_strings(out, "quantities", doubt->quantities);
        put_string(member(out, "text"), doubt->text);
        if (doubt->advice.len)
            put_string(member(out, "advice"), doubt->advice);
        text_add_char(out, '}');
    }
    text_add_char(out, ']');
}

// Any file may lie in a run, so what an unknown one begins with is left out.
static void put_input(Text *out, const Input *input, Str top) {
    SCRATCH(scratch);
    Str problem = input->problem;
    cut(problem, BEGINNING_QUOTED, &problem, NULL);
    put_string(member(begin(out, NULL, "{"), "path"), input->path);
    put_string(member(out, "format"), str(input->kind->name));
    put_string(member(out, "problem"), problem);
    put_measurements(out, input);
    if (input->precisions.len)
        put_precisions(out, input->precisions);
    begin(out, "facts", "{");
    EACH (const Fact, fact, input->facts) {
        put_string(out, fact->key);
        text_add_char(out, ':');
        put_string(out, fact->value);
    }
    text_add_char(out, '}');
    put_doubts(out, input->doubts);
    if (input->sheet)
        put_sheet(out, input->sheet);
    if (input->profile)
        put_profile(out, with_public_names(&scratch, input->profile, top));
    text_add_char(out, '}');
}

Str snapshot_run_json(Arena *arena, const Run *run, Str top) {
    Text out = {.arena = arena};
    put_string(member(begin(&out, NULL, "{"), "arm"), run->key.arm);
    put_string(member(&out, "scenario"), run->key.scenario);
    put_string(member(&out, "run"), run->key.round);
    put_doubts(&out, run->doubts);
    begin(&out, "inputs", "[");
    EACH (const Input, input, run->inputs)
        put_input(&out, input, top);
    text_add(&out, S("]}"));
    return text_str(&out);
}

Str snapshot_file(Arena *arena, Strs run_jsons, Str trigger) {
    Text out = {.arena = arena};
    text_printf(&out, "{\"profsum_snapshot\":%d", SNAPSHOT_VERSION);
    put_string(member(&out, "trigger"), trigger);
    begin(&out, "runs", "[");
    EACH (const Str, run, run_jsons) {
        separate(&out);
        text_add_char(&out, '\n');
        text_add(&out, *run);
    }
    text_add(&out, S("]}\n"));
    return gzip_compress(arena, text_str(&out));
}

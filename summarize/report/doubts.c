#include "summarize/report/doubts.h"

#include "summarize/report/phrases.h"

enum { PLACES_NAMED = 3 };

static const Tone TONES[EFFECT_COUNT] = {TONE_PLAIN, TONE_DOUBTFUL, TONE_BAD, TONE_BAD};

// The same doubt about many runs is one note, which says where it came from.
typedef struct {
    const Doubt *doubt;
    Text places;
    size_t count;
    bool is_told;
} Note;

typedef VEC(Note) Notes;

static Notes gather_notes(Arena *arena, Doubts doubts, const Doubt *told) {
    Notes notes = {0};
    Interner keys = {0};
    Text key = {.arena = arena};
    EACH (const Doubt, doubt, doubts) {
        key.len = 0;
        text_printf(&key, "%.*s\n%.*s\n%.*s", ARG(doubt->file), ARG(doubt->text),
                    ARG(doubt->advice));
        uint32_t id = intern(arena, &keys, text_str(&key));
        EXTEND(arena, &notes, (size_t)id + 1, (Note){.doubt = doubt, .places.arena = arena});
        Note *note = &notes.items[id];
        note->is_told |= told && doubt->text.data == told->text.data;
        if ((doubt->key.arm.len || doubt->key.scenario.len) && note->count++ < PLACES_NAMED)
            text_add_item(&note->places, ", ",
                          format(arena, NAME, ARG(run_key_label(arena, doubt->key))));
    }
    return notes;
}

static Cell note_cell(Arena *arena, const Note *note, const Rules *rules, size_t run_count) {
    const Doubt *doubt = note->doubt;
    Effect effect = doubt_effect(doubt->kind, rules);
    bool is_of_runs = doubt->kind != DOUBT_EMPTY_RUN && doubt->kind != DOUBT_MISSING_ARM;
    Text place = {.arena = arena};
    if (note->count > PLACES_NAMED && note->count == run_count && is_of_runs)
        text_add(&place, S("Every run"));
    else if (note->count > PLACES_NAMED)
        text_printf(&place, "%.*s and %zu more", ARG(text_str(&note->places)),
                    note->count - PLACES_NAMED);
    else
        text_add(&place, text_str(&note->places));
    Doubt anywhere = *doubt;
    anywhere.key = (RunKey){0};
    text_add_item(&place, doubt->file.len ? ", " : ": ", doubt_sentence(arena, &anywhere));
    if (effect != doubt_effect(doubt->kind, NULL))
        text_printf(&place, " (" CODE("%s") " is allowed)", DOUBT_KINDS[doubt->kind].name);
    const char *label = doubt->kind == DOUBT_DAMAGE ? "Damaged input: " : "";
    return toned_cell(format(arena, "%s%.*s", label, ARG(text_str(&place))), TONES[effect]);
}

void add_doubts_json(Document *document, Doubts doubts, const Rules *rules) {
    Arena *arena = document->arena;
    Json *list = json_add_array(document->json, "doubts");
    if (!list)
        return;
    EACH (const Doubt, doubt, doubts) {
        Json *object = json_add_object(list, NULL);
        json_add_text(object, "kind", str(DOUBT_KINDS[doubt->kind].name));
        json_add_text(object, "effect", str(EFFECT_NAMES[doubt_effect(doubt->kind, rules)]));
        json_add_optional_text(object, "scenario", doubt->key.scenario);
        json_add_optional_text(object, "arm", run_key_arm_label(arena, doubt->key));
        json_add_optional_text(object, "run", doubt->key.round);
        json_add_optional_text(object, "file", doubt->file);
        json_add_text(object, "text", unmarked(arena, doubt_with_advice(arena, doubt)));
    }
}

static Cells add_notes(Document *document, Notes notes, const Rules *rules, size_t run_count) {
    Block *block = document_add(document, BLOCK_LIST, "notes", (Cell){0});
    block->title = S("Notes");
    Json *sentences = json_add_array(document->json, "notes");
    EACH (const Note, note, notes) {
        PUSH(document->arena, &block->items, note_cell(document->arena, note, rules, run_count));
        json_add_text(sentences, NULL, unmarked(document->arena, LAST(block->items)->text));
    }
    return block->items;
}

void report_doubts(Document *document, Doubts doubts) {
    add_notes(document, gather_notes(document->arena, doubts, NULL), NULL, 0);
    add_doubts_json(document, doubts, NULL);
}

static Str gravest_warning(Arena *arena, Cells warnings) {
    if (!warnings.len)
        return S("");
    Str text = warnings.items[0].text,
        count = warnings.len > 1 ? format(arena, " (1 of %zu)", warnings.len) : S("");
    return format(arena, "Warning%.*s: %.*s%s", ARG(count), ARG(text), full_stop(text));
}

void report_analysis_doubts(Document *document, const Analysis *analysis, const Doubt *told) {
    Arena *arena = document->arena;
    const Rules *rules = analysis->settings->rules;
    size_t run_count = 0;
    Analyses scenarios = scenarios_of(&analysis);
    for (size_t i = 0; i < scenarios.len; i++)
        EACH (const Arm, arm, scenarios.items[i]->arms)
            run_count += arm->runs.len;
    Notes notes = gather_notes(arena, analysis->doubts, told);
    Cells cells = add_notes(document, notes, rules, run_count);
    add_doubts_json(document, analysis->doubts, rules);
    Block *warnings = document_add(document, BLOCK_LIST, "warnings", (Cell){0});
    warnings->is_extract = true;
    for (size_t i = 0; i < notes.len; i++)
        if (!notes.items[i].is_told &&
            doubt_effect(notes.items[i].doubt->kind, rules) >= EFFECT_WARN)
            PUSH(arena, &warnings->items, cells.items[i]);
    document_add(document, BLOCK_VALUE, "warning",
                 text_cell(gravest_warning(arena, warnings->items)));
    document_add(
        document, BLOCK_VALUE, "note_count",
        text_cell(notes.len ? format(arena, "%zu note%s", notes.len, plural(notes.len)) : S("")));
}

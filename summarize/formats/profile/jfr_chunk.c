#include "summarize/formats/profile/jfr_chunk.h"

#include "base/input_limits.h"
#include "base/number.h"

enum { METADATA_EVENT = 0, CHECKPOINT_EVENT = 1 };

typedef enum {
    STRING_NULL,
    STRING_EMPTY,
    STRING_KEY,
    STRING_UTF8,
    STRING_UTF16,
    STRING_LATIN1
} StringTag;

typedef enum { SHAPE_FIELDS, SHAPE_INTEGER, SHAPE_FIXED, SHAPE_STRING } Shape;

typedef struct {
    Str name;
    uint64_t type_id;
    const JfrType *type;
    bool is_key, is_array;
} Field;

struct JfrType {
    Str name;
    Shape shape;
    size_t width; // of an integer or a fixed value, in bytes
    VEC(Field) fields;
    IdMap pool; // from a key to its value's offset in the chunk
};

static const char CUT_VALUE[] = "a value runs past the end of its event";

static void fail(JfrChunk *chunk, const char *problem) {
    if (!chunk->problem)
        chunk->problem = problem;
}

void jfr_pass_limit(JfrChunk *chunk, const char *problem) {
    chunk->is_past_limit |= !chunk->problem;
    fail(chunk, problem);
}

static bool spend(JfrChunk *chunk, uint64_t steps) {
    if (steps > chunk->steps_left)
        jfr_pass_limit(chunk, "it takes more steps to decode than the limit for its size");
    else
        chunk->steps_left -= steps;
    return !chunk->problem;
}

// Bytes

static uint64_t big_endian(Str bytes, size_t offset, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | (uint8_t)bytes.data[offset + i];
    return value;
}

JfrHeader jfr_header(Str bytes) {
    return (JfrHeader){.major = (unsigned)big_endian(bytes, 4, 2),
                       .minor = (unsigned)big_endian(bytes, 6, 2),
                       .size = big_endian(bytes, 8, 8),
                       .checkpoint_offset = big_endian(bytes, 16, 8),
                       .metadata_offset = big_endian(bytes, 24, 8),
                       .start_ns = big_endian(bytes, 32, 8),
                       .duration_ns = big_endian(bytes, 40, 8),
                       .start_ticks = big_endian(bytes, 48, 8),
                       .ticks_a_second = big_endian(bytes, 56, 8),
                       .is_finished = bytes.data[64] == 0,
                       .has_varints = bytes.data[67] & 1};
}

static Str take_bytes(JfrChunk *chunk, Str *bytes, uint64_t count) {
    if (count > bytes->len)
        fail(chunk, CUT_VALUE);
    Str taken = str_head(*bytes, count);
    *bytes = str_from(*bytes, count);
    return taken;
}

static uint8_t take_byte(JfrChunk *chunk, Str *bytes) {
    return (uint8_t)str_first(take_bytes(chunk, bytes, 1));
}

// LEB128, but for a ninth byte, which gives all its bits.
static uint64_t take_integer(JfrChunk *chunk, Str *bytes) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint64_t byte = take_byte(chunk, bytes);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)take_byte(chunk, bytes) << 56;
}

// A number of things that each take at least a byte.
static uint64_t take_count(JfrChunk *chunk, Str *bytes) {
    uint64_t count = take_integer(chunk, bytes);
    if (count > bytes->len)
        fail(chunk, CUT_VALUE);
    return chunk->problem ? 0 : count;
}

static void skip_integers(JfrChunk *chunk, Str *bytes, uint64_t count) {
    for (; count && spend(chunk, 1); count--)
        take_integer(chunk, bytes);
}

static void skip_string(JfrChunk *chunk, Str *bytes) {
    uint8_t tag = take_byte(chunk, bytes);
    if (tag == STRING_KEY)
        take_integer(chunk, bytes);
    else if (tag == STRING_UTF16)
        skip_integers(chunk, bytes, take_count(chunk, bytes));
    else if (tag == STRING_UTF8 || tag == STRING_LATIN1)
        take_bytes(chunk, bytes, take_count(chunk, bytes));
    else if (tag > STRING_LATIN1)
        fail(chunk, "a string has an unknown encoding");
}

// The text of a string that is written out; "" for a key.
static Str decode_string(JfrChunk *chunk, Str bytes) {
    uint8_t tag = take_byte(chunk, &bytes);
    uint64_t count = tag >= STRING_UTF8 ? take_count(chunk, &bytes) : 0;
    if (!count || !spend(chunk, count))
        return S("");
    if (tag == STRING_UTF8)
        return str_head(bytes, count);
    Text text = {.arena = &chunk->arena};
    for (uint32_t high = 0; count; count--) {
        uint32_t unit =
            tag == STRING_UTF16 ? (uint16_t)take_integer(chunk, &bytes) : take_byte(chunk, &bytes);
        if (high && unit >> 10 == 0x37)
            unit = 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff));
        high = unit >> 10 == 0x36 ? unit : 0;
        if (!high)
            text_add_code_point(&text, unit);
    }
    return text_str(&text);
}

// Values

// A field that is being skipped.
typedef struct {
    const Field *field;
    uint64_t values_left;
    size_t next_member; // of the current value, if its type has fields
} OpenField;

static OpenField open_field(JfrChunk *chunk, Str *bytes, const Field *field) {
    return (OpenField){.field = field,
                       .values_left = field->is_array ? take_count(chunk, bytes) : 1};
}

// Values have no length, so passing one means walking all that it holds.
static void skip_field(JfrChunk *chunk, Str *bytes, const Field *field) {
    OpenField stack[LIMIT_NESTING];
    size_t depth = 0;
    stack[depth++] = open_field(chunk, bytes, field);
    while (depth && spend(chunk, 1)) {
        OpenField *top = &stack[depth - 1];
        const JfrType *type = top->field->type;
        if (!top->values_left) {
            depth--;
            continue;
        }
        if (top->field->is_key || type->shape == SHAPE_INTEGER) {
            take_integer(chunk, bytes);
        } else if (type->shape == SHAPE_FIXED) {
            take_bytes(chunk, bytes, type->width);
        } else if (type->shape == SHAPE_STRING) {
            skip_string(chunk, bytes);
        } else if (depth == LIMIT_NESTING) {
            jfr_pass_limit(chunk, "a value nests deeper than the limit of 200");
        } else if (top->next_member < type->fields.len) {
            stack[depth++] = open_field(chunk, bytes, &type->fields.items[top->next_member++]);
            continue;
        }
        top->next_member = 0;
        if (--top->values_left == 0)
            depth--;
    }
}

static JfrValue constant(const JfrChunk *chunk, const JfrType *type, uint64_t key) {
    uint32_t offset = type ? map_get(&type->pool, key) : NO_ID;
    if (offset == NO_ID || chunk->problem)
        return (JfrValue){0};
    return (JfrValue){.type = type, .bytes = str_from(chunk->bytes, offset)};
}

JfrValue jfr_field(JfrChunk *chunk, JfrValue value, const char *name) {
    if (!value.type || value.is_array)
        return (JfrValue){0};
    EACH (const Field, field, value.type->fields) {
        if (chunk->problem)
            break;
        if (!str_is(field->name, name))
            skip_field(chunk, &value.bytes, field);
        else if (!field->is_key)
            return (JfrValue){
                .type = field->type, .bytes = value.bytes, .is_array = field->is_array};
        else if (!field->is_array)
            return constant(chunk, field->type, take_integer(chunk, &value.bytes));
        else
            break;
    }
    return (JfrValue){0};
}

JfrArray jfr_array(JfrChunk *chunk, JfrValue value) {
    uint64_t count = value.is_array ? take_count(chunk, &value.bytes) : 0;
    return (JfrArray){.next = {.type = value.type, .bytes = value.bytes}, .count = count};
}

bool jfr_next_element(JfrChunk *chunk, JfrArray *array, JfrValue *element) {
    if (!array->count)
        return false;
    array->count--;
    *element = array->next;
    skip_field(chunk, &array->next.bytes, &(Field){.type = element->type});
    return !chunk->problem;
}

int64_t jfr_integer(JfrChunk *chunk, JfrValue value) {
    if (!value.type || value.is_array)
        return 0;
    if (value.type->shape == SHAPE_FIXED && value.type->width == 1)
        return take_byte(chunk, &value.bytes);
    if (value.type->shape != SHAPE_INTEGER)
        return 0;
    uint64_t bits = take_integer(chunk, &value.bytes);
    return value.type->width == sizeof(int32_t) ? (int32_t)bits : (int64_t)bits;
}

Str jfr_text(JfrChunk *chunk, JfrValue value) {
    if (value.type && value.type->fields.len == 1)
        value = jfr_field(chunk, value, value.type->fields.items[0].name.data);
    if (!value.type || value.type->shape != SHAPE_STRING || value.is_array)
        return S("");
    if (str_first(value.bytes) == STRING_KEY) {
        Str key = str_from(value.bytes, 1);
        value = constant(chunk, chunk->string_type, take_integer(chunk, &key));
    }
    return value.type ? decode_string(chunk, value.bytes) : S("");
}

uint32_t jfr_identity(const JfrChunk *chunk, JfrValue value) {
    return value.type ? (uint32_t)(value.bytes.data - chunk->bytes.data) : 0;
}

Str jfr_type_name(JfrValue value) {
    return value.type ? value.type->name : S("");
}

// Events

static JfrType *find_type(JfrChunk *chunk, uint64_t id) {
    uint32_t index = map_get(&chunk->type_ids, id);
    if (index != NO_ID)
        return chunk->types.items[index];
    fail(chunk, "it uses a type that it does not declare");
    return NULL;
}

static bool take_event(JfrChunk *chunk, Str *events, uint64_t *type_id, Str *body) {
    if (!events->len || chunk->problem)
        return false;
    Str rest = *events;
    uint64_t size = take_integer(chunk, &rest);
    size_t size_bytes = events->len - rest.len;
    if (size <= size_bytes || size > events->len)
        fail(chunk, "an event has an impossible size");
    *body = str_from(take_bytes(chunk, events, size), size_bytes);
    *type_id = take_integer(chunk, body);
    return !chunk->problem;
}

Str jfr_events(const JfrChunk *chunk) {
    return str_from(chunk->bytes, JFR_HEADER_BYTES);
}

bool jfr_next_event(JfrChunk *chunk, Str *events, JfrValue *event) {
    uint64_t id;
    for (Str body; take_event(chunk, events, &id, &body);) {
        if (id == METADATA_EVENT || id == CHECKPOINT_EVENT)
            continue;
        *event = (JfrValue){.type = find_type(chunk, id), .bytes = body};
        return !chunk->problem;
    }
    return false;
}

// Metadata

// A node of the metadata's tree, with the attributes that matter here.
typedef struct {
    Str tag, name;
    uint64_t id, class_id, child_count;
    bool is_key, is_array;
} Element;

static Str take_listed_string(JfrChunk *chunk, Str *bytes, Strs strings) {
    uint64_t index = take_integer(chunk, bytes);
    if (index < strings.len)
        return strings.items[index];
    fail(chunk, "its metadata refers to a string that it does not hold");
    return S("");
}

static Element take_element(JfrChunk *chunk, Str *bytes, Strs strings) {
    Element element = {.tag = take_listed_string(chunk, bytes, strings), .name = S("")};
    for (uint64_t count = take_count(chunk, bytes); count; count--) {
        Str key = take_listed_string(chunk, bytes, strings);
        Str value = take_listed_string(chunk, bytes, strings);
        if (!spend(chunk, value.len))
            break;
        if (str_is(key, "name"))
            element.name = value;
        else if (str_is(key, "id"))
            parse_u64(value, 10, &element.id);
        else if (str_is(key, "class"))
            parse_u64(value, 10, &element.class_id);
        else if (str_is(key, "constantPool"))
            element.is_key = str_is(value, "true");
        else if (str_is(key, "dimension"))
            element.is_array = !str_is(value, "0");
    }
    element.child_count = take_count(chunk, bytes);
    return element;
}

static JfrType *add_type(JfrChunk *chunk, const Element *element) {
    static const struct {
        const char *name;
        Shape shape;
        size_t width;
    } primitives[] = {
        {"boolean", SHAPE_FIXED, 1},
        {"byte", SHAPE_FIXED, 1},
        {"float", SHAPE_FIXED, 4},
        {"double", SHAPE_FIXED, 8},
        {"char", SHAPE_INTEGER, 2},
        {"short", SHAPE_INTEGER, 2},
        {"int", SHAPE_INTEGER, 4},
        {"long", SHAPE_INTEGER, 8},
        {"java.lang.String", SHAPE_STRING, 0},
    };
    JfrType *type = NEW(&chunk->arena, JfrType);
    type->name = element->name;
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (str_is(type->name, primitives[i].name)) {
            type->shape = primitives[i].shape;
            type->width = primitives[i].width;
        }
    }
    if (type->shape == SHAPE_STRING)
        chunk->string_type = type;
    *map_slot(&chunk->arena, &chunk->type_ids, element->id) = (uint32_t)chunk->types.len;
    PUSH(&chunk->arena, &chunk->types, type);
    return type;
}

static void read_metadata(JfrChunk *chunk, Str bytes) {
    skip_integers(chunk, &bytes, 3); // start, duration and id
    uint64_t string_count = take_count(chunk, &bytes);
    if (string_count > LIMIT_JFR_DECLARATIONS)
        jfr_pass_limit(chunk, "its metadata has more strings than the limit of 1,000,000");
    Strs strings = {0};
    for (; string_count && !chunk->problem; string_count--) {
        PUSH(&chunk->arena, &strings, str_copy(&chunk->arena, decode_string(chunk, bytes)));
        skip_string(chunk, &bytes);
    }
    // The tree is written parent first, so a field belongs to the class last seen.
    JfrType *type = NULL;
    for (uint64_t seen = 0, expected = 1; seen < expected && !chunk->problem; seen++) {
        Element element = take_element(chunk, &bytes, strings);
        expected += element.child_count;
        if (expected > LIMIT_JFR_DECLARATIONS)
            jfr_pass_limit(chunk, "its metadata has more elements than the limit of 1,000,000");
        else if (str_is(element.tag, "class"))
            type = add_type(chunk, &element);
        else if (str_is(element.tag, "field") && type)
            PUSH(&chunk->arena, &type->fields,
                 (Field){.name = element.name,
                         .type_id = element.class_id,
                         .is_key = element.is_key,
                         .is_array = element.is_array});
    }
    for (size_t i = 0; i < chunk->types.len; i++)
        EACH (Field, field, chunk->types.items[i]->fields)
            field->type = find_type(chunk, field->type_id);
}

static void read_checkpoint(JfrChunk *chunk, Str bytes) {
    skip_integers(chunk, &bytes, 3); // start, duration and the distance to the previous one
    take_byte(chunk, &bytes);        // its purpose
    for (uint64_t pools = take_count(chunk, &bytes); pools && !chunk->problem; pools--) {
        JfrType *type = find_type(chunk, take_integer(chunk, &bytes));
        if (!type)
            return;
        for (uint64_t count = take_count(chunk, &bytes); count && !chunk->problem; count--) {
            uint32_t *offset = map_slot(&chunk->arena, &type->pool, take_integer(chunk, &bytes));
            if (*offset == NO_ID)
                *offset = (uint32_t)(bytes.data - chunk->bytes.data);
            skip_field(chunk, &bytes, &(Field){.type = type});
        }
    }
    if (bytes.len)
        fail(chunk, "a checkpoint is longer than its constants");
}

void jfr_open(JfrChunk *chunk, Str bytes) {
    *chunk =
        (JfrChunk){.bytes = bytes, .steps_left = LIMIT_JFR_STEPS_PER_BYTE * (uint64_t)bytes.len};
    Str events = str_from(bytes, jfr_header(bytes).metadata_offset), body;
    uint64_t id;
    if (take_event(chunk, &events, &id, &body) && id == METADATA_EVENT)
        read_metadata(chunk, body);
    else
        fail(chunk, "its metadata is not where its header says");
    // A key can be used before it is defined, so all checkpoints come first.
    for (events = jfr_events(chunk); take_event(chunk, &events, &id, &body);)
        if (id == CHECKPOINT_EVENT)
            read_checkpoint(chunk, body);
}

bool jfr_has_type_with_prefix(const JfrChunk *chunk, const char *prefix) {
    for (size_t i = 0; i < chunk->types.len; i++)
        if (str_starts(chunk->types.items[i]->name, prefix))
            return true;
    return false;
}

#include "summarize/mcp/tool.h"

#include "base/number.h"
#include "summarize/render/markdown.h"

#include <math.h>

// The official client closes the connection on a message of 10 MiB, and no model reads even this.
enum { MOST_ANSWER_BYTES = 1 << 20 };

static const struct {
    const char *schema_type, *phrase;
    JsonType type;
} KINDS[] = {
    [FLAG_TEXT] = {"string", "a string", JSON_STRING},
    [FLAG_LIST] = {"array", "an array of strings", JSON_ARRAY},
    [FLAG_COUNT] = {"integer", "a whole number, not negative", JSON_NUMBER},
    [FLAG_NUMBER] = {"number", "a number, not negative", JSON_NUMBER},
    [FLAG_SWITCH] = {"boolean", "true or false", JSON_BOOLEAN},
};

static void describe_parameters(Json *schema, const Parameter *parameters) {
    json_add_text(schema, "type", S("object"));
    Json *properties = json_add_object(schema, "properties"), *required = NULL;
    for (const Parameter *parameter = parameters; parameter->name; parameter++) {
        Json *property = json_add_object(properties, parameter->name);
        json_add_text(property, "type", str(KINDS[parameter->kind].schema_type));
        json_add_text(property, "description", str(parameter->description));
        if (parameter->kind == FLAG_LIST)
            json_add_text(json_add_object(property, "items"), "type", S("string"));
        if (parameter->kind == FLAG_COUNT || parameter->kind == FLAG_NUMBER)
            json_add_number(property, "minimum", 0);
        if (!parameter->is_required)
            continue;
        if (!required)
            required = json_add_array(schema, "required");
        json_add_text(required, NULL, str(parameter->name));
    }
    json_add_bool(schema, "additionalProperties", false);
}

void describe_tool(Json *list, const Tool *tool) {
    Json *object = json_add_object(list, NULL);
    json_add_text(object, "name", str(tool->name));
    json_add_text(object, "description", str(tool->description));
    describe_parameters(json_add_object(object, "inputSchema"), tool->parameters);
    Json *hints = json_add_object(object, "annotations");
    json_add_bool(hints, "readOnlyHint", !tool->changes_session);
    json_add_bool(hints, "destructiveHint", tool->changes_session);
    json_add_bool(hints, "openWorldHint", tool->reaches_network);
}

static bool is_given(const Member *argument) {
    return argument->type != JSON_INVALID && argument->type != JSON_NULL &&
           (argument->type != JSON_STRING || argument->text.len) &&
           (!argument->has_only_texts || argument->texts.len);
}

const Member *call_argument(const Call *call, const char *name) {
    return member_named(call->arguments, name);
}

const char *call_text(const Call *call, const char *name) {
    const Member *argument = call_argument(call, name);
    return is_given(argument) ? argument->text.data : NULL;
}

double call_number(const Call *call, const char *name, double if_absent) {
    const Member *argument = call_argument(call, name);
    return is_given(argument) ? argument->number : if_absent;
}

// Models often quote a number, or leave the brackets off a list of one.
static void convert(Arena *arena, Member *argument, FlagKind kind) {
    if (argument->type != JSON_STRING)
        return;
    if (kind == FLAG_LIST) {
        PUSH(arena, &argument->texts, argument->text);
        argument->has_only_texts = true;
    } else if (kind != FLAG_TEXT && parse_double(argument->text, &argument->number)) {
        argument->type = JSON_NUMBER;
    }
}

static bool is_of_kind(const Member *argument, FlagKind kind) {
    if (kind == FLAG_LIST)
        return argument->has_only_texts;
    double number = argument->number; // 0 for a text
    bool is_count = number <= INT32_MAX && number == floor(number);
    return argument->type == KINDS[kind].type && number >= 0 && (kind != FLAG_COUNT || is_count);
}

// What follows a zero byte would pass the checks, but be lost on the system.
static bool has_zero_byte(const Member *argument) {
    bool found = strlen(argument->text.data) < argument->text.len;
    EACH (const Str, text, argument->texts)
        found |= strlen(text->data) < text->len;
    return found;
}

// A mistyped argument that was passed over would give a right answer to another question.
static bool check_argument(Invocation *invocation, const Tool *tool, Member *argument) {
    Arena *arena = &invocation->arena;
    Strs names = {0};
    const Parameter *parameter = tool->parameters;
    for (; parameter->name && !str_is(argument->key, parameter->name); parameter++)
        PUSH(arena, &names, str(parameter->name));
    if (!parameter->name)
        return FAIL(&invocation->error, "%s has no argument " NAME "%.*s", tool->name,
                    ARG(argument->key), ARG(did_you_mean(arena, argument->key, names)));
    if (!is_given(argument))
        return true;
    convert(arena, argument, parameter->kind);
    if (!is_of_kind(argument, parameter->kind))
        return FAIL(&invocation->error, "the argument `%s` must be %s", parameter->name,
                    KINDS[parameter->kind].phrase);
    return !has_zero_byte(argument) ||
           FAIL(&invocation->error, "the argument `%s` holds a zero byte", parameter->name);
}

bool call_tool(const Tool *tool, Session *session, Invocation *invocation,
               const Member *arguments) {
    Call call = {session, invocation, document_new(&invocation->arena, false), arguments};
    EACH (Member, argument, arguments->members)
        if (!check_argument(invocation, tool, argument))
            return false;
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        if (parameter->is_required && !is_given(call_argument(&call, parameter->name)))
            return FAIL(&invocation->error, "%s needs the argument `%s`", tool->name,
                        parameter->name);
    if (!tool->run(&call) || failed(&invocation->error))
        return false;
    if (!invocation->outcome.output.len)
        invocation->outcome.output = markdown_document(&invocation->arena, call.answer);
    return invocation->outcome.output.len <= MOST_ANSWER_BYTES ||
           FAIL(&invocation->error, "the answer is larger than 1 MiB; ask for less");
}

#include "summarize/mcp/message.h"

#include "base/input_limits.h"

static void read_texts(Arena *arena, JsonScan *json, Member *member) {
    member->has_only_texts = true;
    for (json_array(json); json_element(json);) {
        if (json_peek(json) == JSON_STRING) {
            PUSH(arena, &member->texts, str_copy(arena, json_string(json)));
        } else {
            member->has_only_texts = false;
            json_skip(json);
        }
    }
}

static Member read_member(Arena *arena, JsonScan *json, Str key) {
    Member member = {str_copy(arena, key), json_peek(json), S("")};
    if (member.type == JSON_STRING)
        member.text = str_copy(arena, json_string(json));
    else if (member.type == JSON_NUMBER)
        member.number = json_number(json);
    else if (member.type == JSON_BOOLEAN)
        member.number = json_boolean(json);
    else if (member.type == JSON_ARRAY)
        read_texts(arena, json, &member);
    else
        json_skip(json);
    return member;
}

// Opens the next value if it is an object, and passes over any other.
static bool enter_object(JsonScan *json, JsonType *type) {
    *type = json_peek(json);
    if (*type == JSON_OBJECT)
        json_object(json);
    else
        json_skip(json);
    return *type == JSON_OBJECT;
}

static void read_arguments(Arena *arena, JsonScan *json, Message *message) {
    Str key;
    if (enter_object(json, &message->arguments))
        while (json_member(json, &key))
            PUSH(arena, &message->argument_list, read_member(arena, json, key));
}

static void read_meta(Arena *arena, JsonScan *json, Message *message) {
    JsonType type;
    if (!enter_object(json, &type))
        return;
    for (Str key; json_member(json, &key);) {
        if (str_is(key, "io.modelcontextprotocol/protocolVersion"))
            message->revision = read_member(arena, json, key);
        else if (str_is(key, "io.modelcontextprotocol/clientCapabilities"))
            message->capabilities = read_member(arena, json, key);
        else
            json_skip(json);
    }
}

static void read_params(Arena *arena, JsonScan *json, Message *message) {
    if (!enter_object(json, &message->params))
        return;
    for (Str key; json_member(json, &key);) {
        if (str_is(key, "arguments"))
            read_arguments(arena, json, message);
        else if (str_is(key, "_meta"))
            read_meta(arena, json, message);
        else if (str_is(key, "requestId"))
            message->request_id = read_member(arena, json, key);
        else if (str_is(key, "name"))
            message->tool = read_member(arena, json, key);
        else if (str_is(key, "protocolVersion"))
            message->protocol_version = read_member(arena, json, key);
        else
            json_skip(json);
    }
}

static Message read_message(Arena *arena, JsonScan *json) {
    Message message = {0};
    JsonType type;
    if (!enter_object(json, &type))
        return message;
    for (Str key; json_member(json, &key);) {
        message.is_response |= str_is(key, "result") || str_is(key, "error");
        if (str_is(key, "params"))
            read_params(arena, json, &message);
        else if (str_is(key, "jsonrpc"))
            message.version = read_member(arena, json, key);
        else if (str_is(key, "id"))
            message.id = read_member(arena, json, key);
        else if (str_is(key, "method"))
            message.method = read_member(arena, json, key);
        else
            json_skip(json);
    }
    return message;
}

bool read_delivery(Arena *arena, Str line, Delivery *delivery) {
    Stream stream;
    // After a blank, no line looks like gzip to the stream.
    Text padded = {.arena = arena};
    text_add_char(&padded, ' ');
    text_add(&padded, line);
    // The scanner's message would quote the line, and with it perhaps a token.
    stream_from_memory(&stream, S(""), text_str(&padded), NULL);
    JsonScan json = json_scan(&stream);
    *delivery = (Delivery){.is_batch = json_peek(&json) == JSON_ARRAY};
    if (delivery->is_batch) {
        for (json_array(&json); json_element(&json);) {
            Message message = read_message(arena, &json);
            if (delivery->messages.len <= MOST_BATCHED)
                PUSH(arena, &delivery->messages, message);
        }
    } else {
        PUSH(arena, &delivery->messages, read_message(arena, &json));
    }
    delivery->is_too_deep = json.depth > LIMIT_NESTING;
    bool ok = json_end(&json);
    stream_close(&stream);
    return ok;
}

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

// NOLINTNEXTLINE(misc-no-recursion): `levels` bounds it, and not the input
static Member read_member(Arena *arena, JsonScan *json, Str key, size_t levels) {
    Member member = {str_copy(arena, key), json_peek(json), S("")};
    if (member.type == JSON_STRING)
        member.text = str_copy(arena, json_string(json));
    else if (member.type == JSON_NUMBER)
        member.number = json_number(json);
    else if (member.type == JSON_BOOLEAN)
        member.number = json_boolean(json);
    else if (member.type == JSON_ARRAY)
        read_texts(arena, json, &member);
    else if (member.type == JSON_OBJECT && levels > 0)
        for (json_object(json); json_member(json, &key);)
            PUSH(arena, &member.members, read_member(arena, json, key, levels - 1));
    else
        json_skip(json);
    return member;
}

const Member *member_named(const Member *object, const char *key) {
    static const Member absent = {.text.data = ""};
    const Member *last = &absent;
    EACH (const Member, member, object->members)
        if (str_is(member->key, key))
            last = member;
    return last;
}

bool read_delivery(Arena *arena, Str line, Delivery *delivery) {
    enum { LEVELS = 3 }; // the message, its params, and their arguments or _meta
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
            Member message = read_member(arena, &json, S(""), LEVELS);
            if (delivery->messages.len <= MOST_BATCHED)
                PUSH(arena, &delivery->messages, message);
        }
    } else {
        PUSH(arena, &delivery->messages, read_member(arena, &json, S(""), LEVELS));
    }
    delivery->is_too_deep = json.depth > LIMIT_NESTING;
    bool ok = json_end(&json);
    stream_close(&stream);
    return ok;
}

// A line of JSON-RPC, read down to the level of a tool's arguments.
#pragma once

#include "summarize/input/json_scan.h"

// A member that is absent has the type JSON_INVALID. Texts are C strings too.
typedef struct Member Member;
struct Member {
    Str key;
    JsonType type;
    Str text;
    double number; // 1 or 0 for a boolean
    Strs texts;    // an array's strings
    bool has_only_texts;
    VEC(Member) members; // an object's
};

// The last of that name, or else one that is absent.
const Member *member_named(const Member *object, const char *key);

typedef struct {
    bool is_batch;
    VEC(Member) messages;
    bool is_too_deep; // to be read, though it may be valid
} Delivery;

enum { MOST_BATCHED = 100 };

// Fails only if the line is not JSON. Of a longer batch, keeps one message more than MOST_BATCHED.
bool read_delivery(Arena *arena, Str line, Delivery *delivery);

#include "summarize/model/run.h"

#include "base/file.h"

bool input_is_data(const Input *input) {
    Role role = input->kind->role;
    return role != ROLE_STRANGER && role != ROLE_SHEET && role != ROLE_SNAPSHOT;
}

Str input_fact(const Input *input, const char *key) {
    EACH (const Fact, fact, input->facts)
        if (str_is(fact->key, key))
            return fact->value;
    return S("");
}

void input_add_fact(Arena *arena, Input *input, const char *key, Str value) {
    if (trim(value).len && !input_fact(input, key).len)
        PUSH(arena, &input->facts, (Fact){str(key), str_copy(arena, trim(value))});
}

Str run_path_of(Arena *arena, const Run *run, const Input *input) {
    return path_join(arena, run->origin, input->path);
}

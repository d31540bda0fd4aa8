#include "base/embedded.h"

static bool name_of(const EmbeddedFile *file, const char *prefix, const char *suffix, Str *name) {
    *name = str(file->path);
    return take_prefix(name, prefix) && take_suffix(name, suffix);
}

bool embedded_find(const char *prefix, Str name, const char *suffix, Str *content) {
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        Str candidate;
        if (name_of(file, prefix, suffix, &candidate) && str_equal(candidate, name)) {
            *content = (Str){(const char *)file->bytes, file->size};
            return true;
        }
    }
    return false;
}

Strs embedded_names(Arena *arena, const char *prefix, const char *suffix) {
    Strs names = {0};
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        Str name;
        if (name_of(file, prefix, suffix, &name))
            PUSH(arena, &names, name);
    }
    return names;
}

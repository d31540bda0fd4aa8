// The files of collectors/, rules/ and templates/, which the build embeds in the program.
#pragma once

#include "base/str.h"

typedef struct {
    const char *path; // such as "rules/auto.rules"
    const unsigned char *bytes;
    size_t size;
} EmbeddedFile;

// Generated; sorted by path, and ended by an entry without one.
extern const EmbeddedFile EMBEDDED_FILES[];

// Finds the file whose path is prefix + name + suffix.
bool embedded_find(const char *prefix, Str name, const char *suffix, Str *content);
// The names of all files with this prefix and suffix.
Strs embedded_names(Arena *arena, const char *prefix, const char *suffix);
